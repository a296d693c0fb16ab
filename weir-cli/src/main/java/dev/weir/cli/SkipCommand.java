package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.contract.Project;
import dev.weir.core.contract.Settings;
import dev.weir.core.result.Outcome;
import dev.weir.lake.run.Skip;
import dev.weir.lake.run.StatusReader;
import dev.weir.report.text.Style;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "Give up on a blocked or waiting delivery. Its raw copy is kept.",
    footer = {"", "Examples:", "  weir skip 13", "  weir skip inbox/2026-03-04/orders.csv"})
final class SkipCommand implements Subcommand {
  @Parameters(
      paramLabel = "DELIVERY",
      description = "Its number or its path, as weir status shows them.")
  String delivery = "";

  @Override
  public ExitCode run(Weir weir) {
    Settings settings = weir.settings();
    ReportPage page = new ReportPage(weir, settings);
    Outcome skipped =
        Skip.execute(
            settings, delivery, () -> page.write(() -> StatusReader.of(Project.read(settings))));
    weir.print(
        () -> skipped,
        style ->
            "Skipped delivery "
                + skipped.delivery()
                + " ("
                + Style.inert(String.valueOf(skipped.path()))
                + "). To publish what it held: "
                + weir.command()
                + " run\n");
    return ExitCode.PASSED;
  }
}
