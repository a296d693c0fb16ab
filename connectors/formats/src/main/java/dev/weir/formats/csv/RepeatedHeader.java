package dev.weir.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Recognises a header that comes again, as where files were joined end to end. */
final class RepeatedHeader {
  static final String REASON = "repeats the header";

  private static final byte CASE_BIT = 0x20;

  private final CsvHeader header;
  private final boolean[] ignored = new boolean[256];
  private final byte[] foldedNames;

  RepeatedHeader(CsvHeader header, CsvDialect dialect) {
    this.header = header;
    for (byte b : ("\" \t\uFEFF" + dialect.separator()).getBytes(UTF_8)) {
      ignored[b & 0xFF] = true;
    }
    byte[] names = String.join("", header.names()).getBytes(UTF_8);
    int size = 0;
    for (byte b : names) {
      if (!ignored[b & 0xFF]) {
        names[size++] = (byte) (b | CASE_BIT);
      }
    }
    foldedNames = Arrays.copyOf(names, size);
  }

  boolean matches(CsvRecordSplitter record) {
    byte[] bytes = record.buffer.bytes;
    int matched = 0;
    for (int at = record.buffer.start; at < record.end; at++) {
      byte b = bytes[at];
      if (!ignored[b & 0xFF]
          && (matched == foldedNames.length || foldedNames[matched++] != (b | CASE_BIT))) {
        return false;
      }
    }
    return matched == foldedNames.length && hasSameNames(record.fields());
  }

  /** A joined file's byte-order mark comes before its first quote, which then stays in the name. */
  private boolean hasSameNames(CsvFields fields) {
    for (int field = 0; field < Math.min(header.reach(), fields.count); field++) {
      String name = header.names().get(field).replace("\"", "");
      String value = fields.trimmed(field).replace("\"", "");
      if (header.reach() == 1 ? !name.equals(value) : !name.equalsIgnoreCase(value)) {
        return false;
      }
    }
    return true;
  }
}
