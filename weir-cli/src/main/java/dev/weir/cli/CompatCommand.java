package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.compat.Compatibility;
import dev.weir.core.compat.CompatibilityLevel;
import dev.weir.core.compat.ContractChange;
import dev.weir.core.settings.Settings;
import dev.weir.interop.compat.ContractComparison;
import dev.weir.report.text.CompatibilityText;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs {@code weir contract compat}, which compares two versions of a contract. */
@Command(
    name = "compat",
    description =
        "Tell whether a change to a contract is backward compatible (NEW accepts all data that OLD"
            + " did), forward compatible (the reverse) or both. It reads no data.",
    footer = {
      "",
      "Examples:",
      "  weir contract compat <(git show main:tables/orders.yml) tables/orders.yml",
      "  weir contract compat old.yml orders --require full --json",
      "  weir contract compat ../old/tables/revenue.yml revenue"
    })
final class CompatCommand implements Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "OLD",
      description = "A contract's file, or a table of the project.")
  String old = "";

  @Parameters(index = "1", paramLabel = "NEW", description = "The same, after the change.")
  String next = "";

  @Option(
      names = "--require",
      paramLabel = "DIRECTION",
      description =
          "Exit with 1 unless the change is compatible so: backward (default), forward, full or"
              + " none.")
  CompatibilityLevel required = CompatibilityLevel.BACKWARD;

  /** What {@code --json} prints. */
  public record Result(
      CompatibilityLevel compatibility,
      CompatibilityLevel required,
      boolean passed,
      boolean needsReplay,
      List<ContractChange> changes) {}

  @Override
  public ExitCode run(WeirCommand weir) {
    Settings project = ProjectOrFiles.of(weir).settings();
    Compatibility found =
        ContractComparison.ofFiles(
            ContractCommand.fileOf(old, project),
            ContractCommand.fileOf(next, project),
            project,
            weir.environment(),
            weir::warn);
    boolean passed = found.direction().meets(required);
    weir.print(
        () -> new Result(found.direction(), required, passed, found.needsReplay(), found.changes()),
        style -> CompatibilityText.of(found, required, style));
    return passed ? ExitCode.PASSED : ExitCode.DATA_FAILED;
  }
}
