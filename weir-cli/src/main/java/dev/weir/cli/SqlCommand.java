package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.pipeline.inspect.LakeQuery;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs {@code weir sql}, which queries a release. */
@Command(
    description =
        "Query one release: its tables, quarantine.TABLE, quality.deliveries, quality.results,"
            + " quality.releases and quality.decisions.",
    footer = {
      "",
      "Examples:",
      "  weir sql \"select count(*) from orders\"",
      "  weir sql \"select line, raw, errors from quarantine.orders\"",
      "  weir sql \"select * from orders\" --release 1 --format csv"
    })
final class SqlCommand implements Subcommand {
  @Parameters(paramLabel = "QUERY", description = "One SELECT, in DuckDB's SQL.")
  String query = "";

  @Option(names = "--release", paramLabel = "N", description = "Default: the latest.")
  @Nullable Long release;

  @Mixin RowFormatOption output = new RowFormatOption();

  @Override
  public boolean isAlwaysEmbedded() {
    return true;
  }

  @Override
  public ExitCode run(WeirCommand weir) {
    LakeQuery.execute(weir.settings(), query, release, output.to(weir));
    return ExitCode.PASSED;
  }
}
