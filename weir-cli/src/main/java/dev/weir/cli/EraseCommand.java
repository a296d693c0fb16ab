package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.project.Project;
import dev.weir.core.result.EraseResult;
import dev.weir.core.settings.Operator;
import dev.weir.core.settings.Settings;
import dev.weir.pipeline.EraseRun;
import dev.weir.pipeline.erase.EraseRequest;
import dev.weir.report.docs.DataDocsUpdater;
import dev.weir.report.text.EraseText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs {@code weir erase}, which removes rows from all that the lake holds. */
@Command(
    description = "Remove rows from everything that the lake holds, for good.",
    footer = {
      "",
      "Examples:",
      "  weir erase customers --where \"email = 'ann@example.org'\" --cascade --dry-run",
      "  weir erase customers --where \"customer_id = 7\" --cascade --reason 'Request 4711'",
      "",
      "No rollback undoes it. If it is killed, repeat the command."
    })
final class EraseCommand implements Subcommand {
  @Parameters(paramLabel = "TABLE", description = "A delivered table.")
  String table = "";

  @Option(
      names = "--where",
      required = true,
      paramLabel = "SQL",
      description = "A condition on a row. If any version of a key matches, all its versions go.")
  String where = "";

  @Option(names = "--cascade", description = "Also erase the rows that reference these.")
  boolean cascade;

  @Option(names = "--dry-run", description = "List what would go, and change nothing.")
  boolean dryRun;

  @Mixin ReasonOption reason = new ReasonOption();

  @Override
  public ExitCode run(WeirCommand weir) {
    Settings settings = weir.settings();
    Project project = Project.read(settings);
    DataDocsUpdater docs = weir.dataDocs(settings);
    EraseRequest request =
        new EraseRequest(table, where, cascade, Operator.of(settings, reason.text));
    EraseResult result =
        dryRun ? EraseRun.dryRun(project, request) : EraseRun.erase(project, request);
    if (!dryRun) {
      docs.renewAfterErasure();
    }
    weir.print(() -> result, style -> EraseText.of(result, style));
    return ExitCode.PASSED;
  }
}
