package dev.weir.cli;

import dev.weir.core.engine.RowSink;
import dev.weir.core.sql.Schema;
import dev.weir.report.text.RowPrinter;
import java.util.function.Function;
import picocli.CommandLine.Option;

/** The option of the commands that print rows. */
final class RowOutput {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), csv or json.")
  RowPrinter.Format format = RowPrinter.Format.TABLE;

  Function<Schema, RowSink> to(Weir weir) {
    return columns ->
        RowPrinter.start(
            weir.json ? RowPrinter.Format.JSON : format, columns, weir.out(), weir.style());
  }
}
