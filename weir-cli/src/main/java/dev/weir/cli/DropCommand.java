package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.result.DropResult;
import dev.weir.core.settings.Settings;
import dev.weir.pipeline.publish.TableDrop;
import dev.weir.report.docs.DataDocsUpdater;
import dev.weir.report.text.DropText;
import java.util.LinkedHashSet;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Runs {@code weir drop}, which removes tables whose contracts are gone. */
@Command(
    description = "Remove a table whose contract is gone, in a release.",
    footer = {
      "",
      "Examples:",
      "  weir drop old_orders",
      "",
      "Earlier releases keep the table, a rollback brings it back, and its raw copies stay."
    })
final class DropCommand implements Subcommand {
  @Parameters(
      paramLabel = "TABLE",
      arity = "1..*",
      description = "A table that weir status shows without a contract.")
  Set<String> tables = new LinkedHashSet<>();

  @Mixin ReasonOption reason = new ReasonOption();

  @Override
  public ExitCode run(WeirCommand weir) {
    Settings settings = weir.settings();
    DataDocsUpdater docs = weir.dataDocs(settings);
    DropResult result = TableDrop.execute(settings, tables, reason.text);
    docs.update();
    weir.print(() -> result, style -> DropText.of(result, weir.command(), style));
    return ExitCode.PASSED;
  }
}
