package dev.weir.cli;

import dev.weir.core.WeirException;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.FilePattern;
import dev.weir.core.input.InputHints;
import dev.weir.core.input.PipedInput;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.sql.Sql;
import dev.weir.core.store.ObjectStore;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to read the files that a command names, where they leave it unclear. */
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

  @Option(names = "--sheet", paramLabel = "NAME", description = "The sheet of a workbook.")
  @Nullable String sheet;

  @Option(
      names = "--record",
      paramLabel = "PATH",
      description = "The path to the records in JSON or XML, such as data.orders.")
  @Nullable String record;

  /** Refuses an option that none of the data can use, since it was meant to change something. */
  void requireEffect(List<String> data) {
    InputHints hints = hints();
    for (String key :
        Sql.concat(
            List.copyOf(hints.keys().keySet()),
            format == null ? List.of() : List.of("input-format"))) {
      if (data.stream().flatMap(this::names).noneMatch(name -> ReadOptions.mayApply(key, name))) {
        throw WeirException.invalid(
            "--"
                + key
                + " is for "
                + ReadOptions.purposeOf(key)
                + ", and this command reads none. Remove it.");
      }
    }
  }

  /**
   * The names that tell the formats. A table or a database has none, and a pipe or a bucket keeps
   * its own.
   */
  private Stream<String> names(String data) {

    List<DataFile> files =
        data.contains("://") || PipedInput.isPipe(data)
            ? List.of()
            : new FilePattern(data).find(Path.of(""), null);
    boolean isTable =
        files.isEmpty()
            && !PipedInput.isPipe(data)
            && !ObjectStore.isRemote(data)
            && (data.contains(":") || !data.matches(".*[./].*"));
    if (isTable) {
      return Stream.empty();
    }
    return format != null
        ? Stream.of("data." + format)
        : files.isEmpty() ? Stream.of(data) : files.stream().map(DataFile::name);
  }

  InputHints hints() {
    Map<String, String> keys = new LinkedHashMap<>();
    keys.put("encoding", encoding);
    keys.put("delimiter", delimiter);
    keys.put("sheet", sheet);
    keys.put("record", record);
    keys.values().removeIf(Objects::isNull);
    return new InputHints(format, keys);
  }
}
