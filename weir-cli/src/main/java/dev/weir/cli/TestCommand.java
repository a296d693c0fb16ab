package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableSelection;
import dev.weir.core.result.TestReport;
import dev.weir.core.settings.Settings;
import dev.weir.notify.JunitXml;
import dev.weir.pipeline.unittest.TestRunner;
import dev.weir.report.text.TerminalStyle;
import dev.weir.report.text.TestText;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs {@code weir test}, which runs the contracts' tests on given rows. */
@Command(
    description = "Run the tests in the contracts on their given rows, with no lake or source.",
    footer = {
      "",
      "Examples:",
      "  weir test",
      "  weir test revenue orders+",
      "  weir test --junit tests.xml",
      "",
      "Exits with 1 if a test fails, and with 2 if one is written wrongly or there are none."
    })
final class TestCommand implements Subcommand {
  @Parameters(
      paramLabel = "TABLE",
      description = "Only the tests of these tables. TABLE+ adds what is built from it.")
  List<String> tables = new ArrayList<>();

  @Option(
      names = "--junit",
      paramLabel = "FILE",
      description = "Also write the results as JUnit XML.")
  @Nullable Path junit;

  @Override
  public ExitCode run(WeirCommand weir) {
    // This comes before the try, because a failure in there is written to the file.
    if (junit != null) {
      weir.outputs().option("--junit", junit).verify();
    }
    try {
      Project project = Project.readWithoutSources(settings(weir));
      TestReport report = TestRunner.run(project, TableSelection.parse(tables, project));
      weir.print(() -> report, style -> TestText.of(report, style));
      TerminalStyle plain = new TerminalStyle(false);
      weir.save(
          junit,
          () -> JunitXml.of(report, test -> TestText.details(test, plain), Clock.systemUTC()));
      return report.exitCode();
    } catch (WeirException e) {
      weir.save(junit, () -> JunitXml.ofFailure(e.getMessage(), Clock.systemUTC()));
      throw e;
    }
  }

  /**
   * The lake is never opened, so any place serves, and a variable that names it need not be set.
   */
  private static Settings settings(WeirCommand weir) {
    Node anyLake = Node.of(Settings.FILE, weir.folder().resolve("lake").toString());
    Settings settings =
        Settings.read(weir.folder(), weir.engineSettings(), weir.environment(), anyLake);
    weir.requireEngine(settings.engine());
    return settings;
  }
}
