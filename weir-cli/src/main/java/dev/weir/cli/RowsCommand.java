package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.project.Project;
import dev.weir.pipeline.status.FailedRowFinder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs {@code weir rows}, which shows the rows that failed a check. */
@Command(
    description = "Show all the rows that failed a check, with their delivery and line.",
    footer = {
      "",
      "Examples:",
      "  weir rows orders amount_between",
      "  weir rows orders records --delivery 13 --format csv",
      "",
      "It shows sensitive values as they are."
    })
final class RowsCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "TABLE", description = "A delivered table or a product.")
  String table = "";

  @Parameters(
      index = "1",
      paramLabel = "CHECK",
      description = "A check's name, or records for those that did not parse.")
  String check = "";

  @Option(
      names = "--delivery",
      paramLabel = "N",
      description = "Default: the blocked one, else all that are published.")
  @Nullable Long delivery;

  @Mixin RowFormatOption output = new RowFormatOption();

  @Override
  public ExitCode run(WeirCommand weir) {
    FailedRowFinder.execute(Project.read(weir.settings()), table, check, delivery, output.to(weir))
        .forEach(weir::warn);
    return ExitCode.PASSED;
  }
}
