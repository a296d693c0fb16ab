package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.contract.Project;
import dev.weir.core.contract.Settings;
import dev.weir.core.result.RunResult;
import dev.weir.lake.run.Run;
import dev.weir.report.text.RunText;
import java.nio.file.Files;
import picocli.CommandLine.Command;

@Command(
    description = "Take what is new, check it, build products, publish, and report.",
    footer = {
      "",
      "Examples:",
      "  weir run",
      "  weir run -C examples/shop --json",
      "",
      "Exits with 1 for as long as a delivery or a product is blocked."
    })
final class RunCommand implements Subcommand {
  @Override
  public ExitCode run(Weir weir) {
    Settings settings = weir.settings();
    ReportPage page = new ReportPage(weir, settings);
    RunResult result =
        Run.execute(
            Project.read(settings),
            (run, status) -> {
              weir.print(() -> run, style -> RunText.of(run, page.path(), weir.command(), style));
              if (run.hasNews() || !Files.exists(page.path())) {
                page.write(status);
              }
            });
    return result.exitCode();
  }
}
