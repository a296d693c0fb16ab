package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableSelection;
import dev.weir.notify.JunitXml;
import dev.weir.notify.Notifier;
import dev.weir.pipeline.Pipeline;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs {@code weir run}, and passes the result on to the reports and alerts. */
@Command(
    description = "Take what is new, check it, build products, publish, and report.",
    footer = {
      "",
      "Examples:",
      "  weir run",
      "  weir run orders+",
      "  weir run revenue --rebuild",
      "  weir run -C examples/shop --json",
      "  weir run --follow",
      "",
      "Exits with 1 for as long as a delivery or a product is blocked."
    })
final class RunCommand implements Subcommand {
  @Parameters(
      paramLabel = "TABLE",
      description =
          "Only these tables, with those that they need or must publish with. TABLE+ adds what is"
              + " built from it. Default: all.")
  List<String> tables = new ArrayList<>();

  @Option(
      names = "--rebuild",
      description = "Build the selected products even if they are current.")
  boolean rebuild;

  @Option(
      names = "--junit",
      paramLabel = "FILE",
      description = "Also write the results as JUnit XML.")
  @Nullable Path junit;

  @Option(names = "--no-docs", description = "Leave the Data Docs to a later run, or to weir docs.")
  boolean noDocs;

  @Option(names = "--follow", description = "Go on in small batches until SIGTERM or Ctrl-C.")
  boolean follow;

  @Option(
      names = "--interval",
      paramLabel = "TIME",
      description = "With --follow: how often to look at topics and files. Default: 1s.")
  @Nullable String interval;

  @Option(
      names = "--poll",
      paramLabel = "TIME",
      description = "With --follow: how often to read databases. Default: 1m.")
  @Nullable String poll;

  @Option(
      names = "--listen",
      paramLabel = "ADDRESS",
      description =
          "With --follow: the PORT or HOST:PORT of /metrics and /health, or off. Default: 9464 on"
              + " loopback.")
  @Nullable String listen;

  @Override
  public ExitCode run(WeirCommand weir) {
    if (follow) {
      if (junit != null) {
        throw WeirException.invalid(
            "--junit is for one run. With --follow, use 'junit' under 'notify' in weir.yml.");
      }
    } else if (interval != null || poll != null || listen != null) {
      throw WeirException.invalid("--interval, --poll and --listen need --follow.");
    }
    // This comes before the try, because a failure in there is written to the file.
    if (junit != null) {
      RunReporter.verifyJunit(weir, junit);
    }
    try {
      return follow
          ? new FollowReporter(weir, tables, noDocs).follow(this::selection, interval, poll, listen)
          : new RunReporter(weir, noDocs, junit)
              .report(
                  notifier -> notifier.recover(tables, weir::warn),
                  (project, listener) -> Pipeline.run(project, selection(project), listener));
    } catch (SparkLauncher.Needed e) {
      throw e;
    } catch (RuntimeException | VirtualMachineError e) {
      WeirException failure =
          e instanceof WeirException known
              ? known
              : WeirException.couldNotRun(e.getClass().getName());
      weir.save(junit, () -> JunitXml.ofFailure(failure.getMessage(), Clock.systemUTC()));
      tellFailure(weir, tables, failure);
      throw e;
    }
  }

  static void tellFailure(WeirCommand weir, List<String> tables, WeirException failure) {
    try {
      Notifier.fail(weir.settings(), tables, failure, Clock.systemUTC(), weir::warn);
    } catch (WeirException | SparkLauncher.Needed unusableSettings) {
      // The command's own message says what is wrong with them.
    }
  }

  private TableSelection selection(Project project) {
    return TableSelection.parse(tables, project).rebuilding(rebuild);
  }
}
