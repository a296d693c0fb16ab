package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.journal.Journal;
import dev.weir.core.project.OutputFileGuard;
import dev.weir.core.project.Project;
import dev.weir.core.result.RunResult;
import dev.weir.core.settings.Settings;
import dev.weir.notify.JunitXml;
import dev.weir.notify.Notifier;
import dev.weir.pipeline.RunListener;
import dev.weir.report.docs.DataDocsUpdater;
import dev.weir.report.json.RunJson;
import dev.weir.report.text.RunText;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Prints one run, and passes it on to the Data Docs, the alerts and a JUnit report. */
record RunReporter(WeirCommand weir, boolean noDocs, @Nullable Path junit) {
  /** Refuses a report that would overwrite a file of the project. */
  static void verifyJunit(WeirCommand weir, Path junit) {
    outputs(weir).option("--junit", junit).verify();
  }

  private static OutputFileGuard outputs(WeirCommand weir) {
    try {
      OutputFileGuard notified = Notifier.outputs(weir.settings());
      notified.verify();
      return notified;
    } catch (WeirException reportedByTheRun) {
      return weir.outputs();
    }
  }

  ExitCode report(BiFunction<Project, RunListener, RunResult> command) {
    return report(notifier -> {}, command);
  }

  /** Calls {@code beforeAlerts} once the command has got as far as a result. */
  ExitCode report(
      Consumer<Notifier> beforeAlerts, BiFunction<Project, RunListener, RunResult> command) {
    Settings settings = weir.settings();
    Project project = Project.read(settings);
    DataDocsUpdater docs = weir.dataDocs(settings);
    Optional<Notifier> notifier = WeirCommand.notifier(project);
    StringBuilder report = new StringBuilder();
    RunResult result =
        command.apply(
            project,
            new RunListener() {
              @Override
              public void stopped(String secrecy) {
                docs.withdraw(secrecy);
              }

              @Override
              public void report(RunResult run, Journal journal) {
                weir.print(
                    () -> RunJson.of(run, project),
                    style ->
                        RunText.of(
                            project, run, noDocs ? null : docs.path(), weir.command(), style));
                if (noDocs) {
                  docs.protect(journal);
                } else {
                  docs.update(run, journal);
                }
                notifier.ifPresent(beforeAlerts);
                notifier.ifPresent(each -> each.perform(run, journal, weir::warn));
                if (junit != null) {
                  report.append(JunitXml.of(run, journal.status(), Clock.systemUTC()));
                }
              }
            });
    weir.save(junit, report::toString);
    return result.exitCode();
  }
}
