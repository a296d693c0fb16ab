package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.settings.Settings;
import dev.weir.pipeline.publish.Rollback;
import dev.weir.report.docs.DataDocsUpdater;
import dev.weir.report.text.RollbackText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Runs {@code weir rollback}, which publishes an earlier release again. */
@Command(
    description = "Publish an earlier release's state again, as a new release.",
    footer = {
      "",
      "Examples:",
      "  weir rollback 12",
      "",
      "The deliveries that it undoes hold their tables until they are replayed or skipped."
    })
final class RollbackCommand implements Subcommand {
  @Parameters(paramLabel = "RELEASE", description = "Its number, as quality.releases shows it.")
  long release;

  @Mixin ReasonOption reason = new ReasonOption();

  @Override
  public ExitCode run(WeirCommand weir) {
    Settings settings = weir.settings();
    DataDocsUpdater docs = weir.dataDocs(settings);
    Rollback.Result result = Rollback.execute(settings, release, reason.text);
    docs.update();
    weir.print(
        () -> result,
        style ->
            RollbackText.of(
                result.release(), result.restored(), result.undone(), weir.command(), style));
    return ExitCode.PASSED;
  }
}
