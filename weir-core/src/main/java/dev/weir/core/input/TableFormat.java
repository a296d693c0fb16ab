package dev.weir.core.input;

import java.util.regex.Pattern;

/** Lists the formats that keep a table as data files, with a log that says which of them count. */
enum TableFormat {
  DELTA("a Delta Lake", "_delta_log", ".+"),
  HUDI("a Hudi", ".hoodie", ".+"),
  /** Any folder may be called metadata, so only Iceberg's own names for its files count. */
  ICEBERG(
      "an Iceberg",
      "metadata",
      "(?:v[0-9]+|[0-9]{5}-[^/]+|[0-9]+-[0-9a-f-]{36})(?:[.]gz)?[.]metadata[.]json(?:[.]gz)?"
          + "|[0-9a-f-]{36}-m[0-9]+[.]avro|snap-[0-9]+-[0-9]+-[0-9a-f-]{36}[.]avro");

  private final String title;
  private final String logFolder;
  private final Pattern logFile;

  TableFormat(String title, String logFolder, String logFile) {
    this.title = title;
    this.logFolder = logFolder + "/";
    this.logFile = Pattern.compile(logFile);
  }

  /** Returns the name of the log's folder within the table's, with a slash at its end. */
  String logFolder() {
    return logFolder;
  }

  /** Tells whether a file of this name in the log's folder proves that there is a table. */
  boolean isLogFile(String name) {
    return logFile.matcher(name).matches();
  }

  /** Explains why a file of the table in this folder is not read. */
  String refusal(String file, String folder) {
    return "%s belongs to %s table, whose log is in %s%s. Its files may hold rows that the table has removed, so Weir does not read them as plain files. Export the table's rows to a folder outside it, or narrow the pattern so that it leaves the table out.%s"
        .formatted(
            file,
            title,
            folder,
            logFolder,
            this == ICEBERG ? " Read a table of Weir's own lake by its name, with weir sql." : "");
  }
}
