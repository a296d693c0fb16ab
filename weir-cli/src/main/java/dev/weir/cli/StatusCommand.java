package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.project.Project;
import dev.weir.core.result.ProjectStatus;
import dev.weir.pipeline.status.StatusReader;
import dev.weir.report.text.StatusText;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs {@code weir status}, which shows the state of each table. */
@Command(
    description =
        "Show what is published, waiting, late, blocked or stale, why, and what to do next.",
    footer = {
      "",
      "Examples:",
      "  weir status",
      "  weir status -C examples/shop --json",
      "  weir status orders revenue --ready",
      "",
      "It changes nothing. While something is blocked, it exits as the last run did."
    })
final class StatusCommand implements Subcommand {
  @Parameters(
      paramLabel = "TABLE",
      description = "Only these tables, and those that they are built from.")
  List<String> tables = new ArrayList<>();

  @Option(
      names = "--ready",
      description = "Exit with 1 also while a table waits, is late or is stale, as a sensor.")
  boolean ready;

  @Override
  public ExitCode run(WeirCommand weir) {
    Project project = Project.read(weir.settings());
    ProjectStatus all = ready ? StatusReader.forSensor(project) : StatusReader.of(project);
    ProjectStatus status = tables.isEmpty() ? all : all.of(tables);
    weir.print(() -> status, style -> StatusText.of(project, status, weir.command(), style));
    return ready ? status.readiness(tables) : status.exitCode();
  }
}
