package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.lake.verify.Verification;
import dev.weir.lake.verify.VerifyReport;
import picocli.CommandLine.Command;

/** Runs {@code weir verify}, which checks every file of the lake. */
@Command(
    description =
        "Check every file of the lake against its checksum, and the catalog against them.",
    footer = {
      "",
      "Examples:",
      "  weir verify",
      "  weir verify --json",
      "",
      "It takes no lock and changes nothing. It exits with 1 if it finds damage."
    })
final class VerifyCommand implements Subcommand {
  @Override
  public ExitCode run(WeirCommand weir) {
    VerifyReport report = Verification.execute(weir.settings(weir.engineSettings()));
    weir.print(() -> report, style -> VerifyText.of(report, weir.command(), style));
    return report.exitCode();
  }
}
