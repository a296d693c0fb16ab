package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.contract.Project;
import dev.weir.core.result.ProjectStatus;
import dev.weir.lake.run.StatusReader;
import dev.weir.report.text.StatusText;
import picocli.CommandLine.Command;

@Command(
    description = "Show what is published, waiting, blocked or stale, why, and what to do next.",
    footer = {
      "",
      "Examples:",
      "  weir status",
      "  weir status -C examples/shop --json",
      "",
      "It changes nothing. While something is blocked, it exits as the last run did."
    })
final class StatusCommand implements Subcommand {
  @Override
  public ExitCode run(Weir weir) {
    ProjectStatus status = StatusReader.of(Project.read(weir.settings()));
    weir.print(() -> status, style -> StatusText.of(status, weir.command(), style));
    return status.exitCode();
  }
}
