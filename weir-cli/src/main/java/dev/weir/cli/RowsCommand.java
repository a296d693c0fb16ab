package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.project.Project;
import dev.weir.pipeline.readmit.QuarantineSheet;
import dev.weir.pipeline.status.FailedRowFinder;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs {@code weir rows}, which shows the rows that failed a check. */
@Command(
    description =
        "Show a table's quarantine, or all the rows that failed a check, with their delivery and"
            + " line.",
    footer = {
      "",
      "Examples:",
      "  weir rows orders --format csv > bad.csv",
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
      arity = "0..1",
      description =
          "A check's name, or records for those that did not parse. Default: the whole quarantine,"
              + " ready to correct for weir readmit.")
  @Nullable String check;

  @Option(
      names = "--delivery",
      paramLabel = "N",
      description = "Default: the blocked one, else all that are published.")
  @Nullable Long delivery;

  @Mixin RowFormatOption output = new RowFormatOption();

  @Override
  public ExitCode run(WeirCommand weir) {
    Project project = Project.read(weir.settings());
    List<String> notices =
        check == null
            ? QuarantineSheet.execute(project, table, delivery, output.to(weir))
            : FailedRowFinder.execute(project, table, check, delivery, output.to(weir));
    notices.forEach(weir::warn);
    return ExitCode.PASSED;
  }
}
