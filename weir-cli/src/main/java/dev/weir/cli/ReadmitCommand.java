package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.project.Project;
import dev.weir.core.settings.Operator;
import dev.weir.core.settings.Settings;
import dev.weir.notify.Notifier;
import dev.weir.pipeline.ReadmitRun;
import dev.weir.pipeline.readmit.Readmit;
import dev.weir.report.docs.DataDocsUpdater;
import dev.weir.report.text.ReadmitText;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Runs {@code weir readmit}, which judges quarantined records again. */
@Command(
    description = "Judge quarantined records again, as they are or as corrected in a file.",
    footer = {
      "",
      "Examples:",
      "  weir readmit orders",
      "  weir rows orders --format csv > bad.csv",
      "  weir readmit orders bad.csv --reason 'Prices confirmed by the shop'",
      "",
      "Records that still fail stay in quarantine, which exits with 0 as in a run."
    })
final class ReadmitCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "TABLE", description = "A delivered table.")
  String table = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FILE",
      description =
          "The CSV of weir rows, corrected in an editor or a spreadsheet. It may be saved as xlsx.")
  @Nullable Path file;

  @Mixin ReasonOption reason = new ReasonOption();

  @Override
  public ExitCode run(WeirCommand weir) {
    Settings settings = weir.settings();
    Project project = Project.read(settings);
    DataDocsUpdater docs = weir.dataDocs(settings);
    Optional<Notifier> notifier = WeirCommand.notifier(project);
    return ReadmitRun.readmit(
            project,
            new Readmit.Request(table, file, Operator.of(settings, reason.text)),
            (result, journal) -> {
              weir.print(
                  () -> result,
                  style -> ReadmitText.of(project, result, docs.path(), weir.command(), style));
              if (result.delivery() != null) {
                docs.update(result.run(), journal);
                notifier.ifPresent(each -> each.perform(result.run(), journal, weir::warn));
              }
            })
        .run()
        .exitCode();
  }
}
