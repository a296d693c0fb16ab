package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.project.Project;
import dev.weir.core.settings.Settings;
import dev.weir.pipeline.ReplayRun;
import dev.weir.pipeline.RunListener;
import dev.weir.report.docs.DataDocsUpdater;
import dev.weir.report.json.RunJson;
import dev.weir.report.text.RunText;
import java.util.LinkedHashSet;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs {@code weir replay}, which rebuilds tables from their kept deliveries. */
@Command(
    description =
        "Rebuild a table from its kept deliveries under today's contract, in one release.",
    footer = {
      "",
      "Examples:",
      "  weir replay orders --dry-run",
      "  weir replay orders",
      "",
      "If one of the table's deliveries fails, nothing changes."
    })
final class ReplayCommand implements Subcommand {
  @Parameters(
      paramLabel = "TABLE",
      arity = "1..*",
      description = "A delivered table, or a damaged product. Several are rebuilt together.")
  Set<String> tables = new LinkedHashSet<>();

  @Option(names = "--dry-run", description = "Only judge the deliveries, and change nothing.")
  boolean dryRun;

  @Override
  public ExitCode run(WeirCommand weir) {
    Settings settings = weir.settings();
    DataDocsUpdater docs = weir.dataDocs(settings);
    Project project = Project.read(settings);
    RunListener listener =
        (run, journal) -> {
          weir.print(
              () -> RunJson.ofReplay(run, project, tables),
              style ->
                  RunText.ofReplay(
                      journal.project(), tables, run, docs.path(), weir.command(), style));
          if (run.release() != null) {
            docs.update(run, journal);
          }
        };
    return (dryRun
            ? ReplayRun.dryRun(project, tables, listener)
            : ReplayRun.replay(project, tables, listener))
        .exitCode();
  }
}
