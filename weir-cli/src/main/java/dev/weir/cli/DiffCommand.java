package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.diff.DiffInput;
import dev.weir.core.diff.DiffOptions;
import dev.weir.core.diff.Difference;
import dev.weir.core.engine.EngineSession;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs {@code weir diff}, which compares two datasets. */
@Command(
    description =
        "Compare the columns and rows of two datasets. Exit code 0 means the same, and 1"
            + " different.",
    footer = {
      "",
      "Examples:",
      "  weir diff export.csv orders.parquet",
      "  weir diff old.parquet new.parquet --key order_id --atol 0.005",
      "  weir diff orders@3 orders --key order_id",
      "",
      "The order of rows and of columns is ignored, and copies of a row are counted."
    })
final class DiffCommand implements Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "A",
      description = "A file, a folder or a glob; or the project's TABLE, or TABLE@RELEASE.")
  String first = "";

  @Parameters(
      index = "1",
      paramLabel = "B",
      description = "The same. What only B has is called added.")
  String second = "";

  @Option(
      names = "--key",
      paramLabel = "COLS",
      split = ",",
      description = "Pair rows by these columns, and show what changed in them.")
  List<String> key = new ArrayList<>();

  @Option(
      names = "--rtol",
      paramLabel = "X",
      description = "Numbers may differ by this share of the larger, such as 1e-9.")
  double rtol;

  @Option(
      names = "--atol",
      paramLabel = "X",
      description = "Numbers may also differ by this much, such as 0.005.")
  double atol;

  @Option(names = "--ordered", description = "Pair the rows of two files by their order.")
  boolean ordered;

  @Option(
      names = "--ignore",
      paramLabel = "COLS",
      split = ",",
      description = "Leave these columns out.")
  List<String> ignored = new ArrayList<>();

  @Option(
      names = "--sensitive",
      paramLabel = "COLS",
      split = ",",
      description = "Hide these columns' values, as a table's contract does.")
  List<String> sensitive = new ArrayList<>();

  @Option(
      names = "--examples",
      paramLabel = "N",
      description = "The most rows to list of each kind. Default: 10.")
  int examples = DiffOptions.DEFAULT.examples();

  @Mixin InputOptions input = new InputOptions();

  @Override
  public ExitCode run(WeirCommand weir) {
    DiffOptions options = new DiffOptions(key, rtol, atol, ordered, ignored, sensitive, examples);
    input.hints().requireEffect(List.of(first, second));
    ProjectOrFiles data = ProjectOrFiles.of(weir);
    try (EngineSession session = data.open()) {
      Difference difference =
          DiffInput.compare(
              session,
              input(data, session, first),
              input(data, session, second),
              options,
              weir::warn);
      weir.print(() -> difference, style -> DiffText.of(difference, style));
      return difference.exitCode();
    }
  }

  private DiffInput input(ProjectOrFiles data, EngineSession session, String name) {
    Optional<Dataset> table = data.table(name);
    if (table.isPresent() && ordered) {
      throw WeirException.invalid("The rows of the table " + name + " have no order. Use --key.");
    }
    return table
        .map(rows -> DiffInput.table(name, rows))
        .orElseGet(() -> DiffInput.files(session, name, input.hints(), data.hiding(name)));
  }
}
