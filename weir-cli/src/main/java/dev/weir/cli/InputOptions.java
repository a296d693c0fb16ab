package dev.weir.cli;

import dev.weir.core.input.InputHints;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how to read files, where the files themselves leave it unclear. */
final class InputOptions {
  @Option(
      names = "--input-format",
      paramLabel = "FORMAT",
      description = "The files' format, such as csv or jsonl, whatever their names say.")
  @Nullable String format;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "Of all text without a byte-order mark, such as windows-1251. Default: UTF-8.")
  @Nullable String encoding;

  @Option(names = "--delimiter", paramLabel = "CHAR", description = "Between fields, or tab.")
  @Nullable String delimiter;

  @Option(
      names = "--escape",
      paramLabel = "WHERE",
      description = "Where a backslash escapes: none, in_quotes or everywhere.")
  @Nullable String escape;

  @Option(
      names = "--header",
      negatable = true,
      description = "Whether the first line names the columns.")
  @Nullable Boolean header;

  @Option(
      names = "--skip-rows",
      paramLabel = "N",
      description = "Lines under the header that are not data.")
  @Nullable String skipRows;

  @Option(names = "--totals", paramLabel = "data", description = "Read totals as rows.")
  @Nullable String totals;

  @Option(
      names = "--notes",
      paramLabel = "data",
      description = "Read lines that look like notes or further headers as rows.")
  @Nullable String notes;

  @Option(names = "--sheet", paramLabel = "NAME", description = "The sheet of a workbook.")
  @Nullable String sheet;

  @Option(
      names = "--merged-numbers",
      paramLabel = "HOW",
      description = "Read an amount that is merged over cells: once or repeat.")
  @Nullable String mergedNumbers;

  @Option(
      names = "--record",
      paramLabel = "PATH",
      description = "The path to the records in JSON or XML, such as data.orders.")
  @Nullable String record;

  InputHints hints() {
    Map<String, String> keys = new LinkedHashMap<>();
    keys.put("encoding", encoding);
    keys.put("delimiter", delimiter);
    keys.put("escape", escape);
    keys.put("header", Objects.toString(header, null));
    keys.put("skip_rows", skipRows);
    keys.put("totals", totals);
    keys.put("notes", notes);
    keys.put("sheet", sheet);
    keys.put("merged_numbers", mergedNumbers);
    keys.put("record", record);
    keys.values().removeIf(Objects::isNull);
    return new InputHints(format, keys);
  }
}
