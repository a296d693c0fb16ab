package dev.weir.cli;

import dev.weir.core.WeirException;
import dev.weir.core.engine.RowSink;
import dev.weir.core.sql.Schema;
import dev.weir.report.text.RowPrinter;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --format} option of the commands that print rows. */
final class RowFormatOption {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), csv or json.")
  RowPrinter.@Nullable Format format;

  Function<Schema, RowSink> to(WeirCommand weir) {
    RowPrinter.Format usual = weir.json ? RowPrinter.Format.JSON : RowPrinter.Format.TABLE;
    RowPrinter.Format chosen = format == null ? usual : format;
    if (weir.json && chosen != usual) {
      throw WeirException.invalid("--json and --format ask for different formats. Remove one.");
    }
    return columns -> RowPrinter.start(chosen, columns, weir.out(), weir.style());
  }
}
