package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.settings.Settings;
import dev.weir.lake.verify.Verification;
import dev.weir.lake.verify.VerifyReport;
import dev.weir.pipeline.RepairRun;
import dev.weir.pipeline.RunListener;
import dev.weir.pipeline.repair.RepairReport;
import dev.weir.report.docs.DataDocsUpdater;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs {@code weir verify}, which checks every file of the lake. */
@Command(
    description =
        "Check every file of the lake against its checksum, and the catalog against them.",
    footer = {
      "",
      "Examples:",
      "  weir verify",
      "  weir verify --json",
      "  weir verify --repair",
      "",
      "Without --repair it takes no lock and changes nothing. It exits with 1 for damage that"
          + " remains."
    })
final class VerifyCommand implements Subcommand {
  @Option(
      names = "--repair",
      description = "Also rebuild what is damaged, in one release. It takes the lock.")
  boolean repair;

  @Override
  public ExitCode run(WeirCommand weir) {
    return repair ? repair(weir) : verify(weir);
  }

  private static ExitCode repair(WeirCommand weir) {
    Settings settings = weir.settings();
    DataDocsUpdater docs = weir.dataDocs(settings);
    RunListener listener =
        (run, journal) -> {
          docs.update(journal);
          try {
            WeirCommand.notifier(journal.project())
                .ifPresent(notifier -> notifier.perform(run, journal, weir::warn));
          } catch (WeirException e) {
            weir.warn("No alert was sent or ended: " + e.getMessage());
          }
        };
    RepairReport report = RepairRun.repair(settings, listener);
    weir.print(() -> report, style -> VerifyText.of(report, style));
    return report.exitCode();
  }

  private static ExitCode verify(WeirCommand weir) {
    VerifyReport report = Verification.execute(weir.settings(weir.engineSettings()));
    weir.print(() -> report, style -> VerifyText.of(report, weir.command(), style));
    return report.exitCode();
  }
}
