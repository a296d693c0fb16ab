package dev.weir.cli;

import static java.util.Objects.requireNonNull;

import dev.weir.core.ExitCode;
import dev.weir.core.Json;
import dev.weir.core.Plural;
import dev.weir.core.Progress;
import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.journal.Journal;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableSelection;
import dev.weir.core.result.RunResult;
import dev.weir.core.settings.Settings;
import dev.weir.lake.upkeep.RetentionPolicy;
import dev.weir.notify.MonitoringServer;
import dev.weir.notify.Notifier;
import dev.weir.pipeline.follow.Follower;
import dev.weir.report.docs.DataDocsUpdater;
import dev.weir.report.docs.FollowerDocsSchedule;
import dev.weir.report.json.RunJson;
import dev.weir.report.text.FollowerText;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@code weir run --follow}, and passes each batch on to the terminal, the Data Docs, the
 * alerts and the monitoring server.
 */
final class FollowReporter implements Follower.Listener {
  private static final String DEFAULT_PORT = "9464";

  private final WeirCommand weir;
  private final List<String> tables;
  private final boolean noDocs;
  private final FollowerDocsSchedule docsSchedule = new FollowerDocsSchedule(Clock.systemUTC());
  private @Nullable MonitoringServer monitor;
  private @Nullable DataDocsUpdater dataDocs;
  private @Nullable Notifier notifier;

  private List<String> reportedProblems = List.of();

  private boolean isFirstLook = true;
  private ExitCode lastExitCode = ExitCode.PASSED;

  FollowReporter(WeirCommand weir, List<String> tables, boolean noDocs) {
    this.tables = tables;
    this.weir = weir;
    this.noDocs = noDocs;
  }

  ExitCode follow(
      Function<Project, TableSelection> selector,
      @Nullable String interval,
      @Nullable String poll,
      @Nullable String listen) {
    Follower.Pace pace =
        new Follower.Pace(
            option("--interval", interval, "1s").duration(),
            option("--poll", poll, "1m").duration());
    // A progress bar for each batch would only flicker.
    EngineSettings asked = weir.engineSettings();
    EngineSettings engine = new EngineSettings(asked.name(), asked.memoryBytes(), Progress.NONE);
    Follower follower =
        new Follower(
            () -> Project.read(weir.settings(engine)), selector, pace, Clock.systemUTC(), this);
    try (MonitoringServer served = "off".equals(listen) ? null : serve(listen)) {
      monitor = served;
      StopSignals.onStop(follower::stop);
      follower.follow();
    }

    weir.warn("Stopped.");
    return ExitCode.PASSED;
  }

  private static Node option(String name, @Nullable String given, String fallback) {
    return Node.scalar(name, Node.Kind.TEXT, Objects.requireNonNullElse(given, fallback));
  }

  /** Another follower may have the default port, and then any will do. */
  private MonitoringServer serve(@Nullable String listen) {
    InetSocketAddress address = MonitoringServer.address(option("--listen", listen, DEFAULT_PORT));
    try {
      return new MonitoringServer(address, Clock.systemUTC());
    } catch (IOException e) {
      if (listen != null) {
        throw WeirException.cannot("listen at " + listen, e);
      }
      return serve("0");
    }
  }

  @Override
  public void adopt(Project project) {
    Settings settings = project.settings();
    DataDocsUpdater newDocs = weir.dataDocs(settings);
    notifier = WeirCommand.notifier(project).orElse(null);
    weir.warn(
        dataDocs != null
            ? "Took up the changes to the project."
            : "Following until SIGTERM or Ctrl-C."
                + (monitor == null ? "" : " /metrics and /health are at " + monitor.url()));
    if (dataDocs == null) {
      RetentionPolicy kept = RetentionPolicy.whileFollowing(project);
      weir.warn(
          "By 'retention', it expires all releases but the last "
              + Plural.number(kept.keep())
              + " and those of the last "
              + Plural.of(kept.olderThan())
              + (kept.keepsLandmarks()
                  ? ". For a week, it also keeps one a day and those around each table's last"
                      + " changes."
                  : "."));
    }
    weir.flush();
    dataDocs = newDocs;
    docsSchedule.reset();
  }

  @Override
  public void batch(RunResult run, RunResult news, Journal journal, Map<String, Long> lags) {
    DataDocsUpdater docs = requireNonNull(dataDocs);
    if (news.hasNews()) {
      weir.out()
          .print(
              weir.json
                  ? Json.compact(RunJson.of(news, journal.project())) + "\n"
                  : FollowerText.of(
                      journal.project(),
                      news,
                      noDocs ? null : docs.path(),
                      weir.command(),
                      weir.style(),
                      Clock.systemUTC()));
    }
    if (lastExitCode != ExitCode.PASSED && run.exitCode() == ExitCode.PASSED) {
      weir.warn("Nothing is blocked any longer.");
    }
    weir.flush();
    if (monitor != null) {
      monitor.update(run, journal, lags);
    }
    if (noDocs) {
      docs.protect(journal);
    } else {
      docsSchedule.afterBatch(docs, run, news, journal, lastExitCode != run.exitCode());
    }
    lastExitCode = run.exitCode();
    if (notifier != null) {
      notifier.perform(run, journal, weir::warn);
    }
    weir.flush();
  }

  @Override
  public void problems(List<WeirException> errors) {
    List<String> problems = errors.stream().map(WeirException::getMessage).toList();
    problems.stream()
        .filter(problem -> !reportedProblems.contains(problem))
        .flatMap(String::lines)
        .forEach(weir::warn);
    if (problems.isEmpty() && !reportedProblems.isEmpty()) {
      weir.warn("That has passed.");
    }
    // An alert is sent only when the cause changes, because sending may take long.
    if (!problems.isEmpty() && !problems.equals(reportedProblems)) {
      RunCommand.tellFailure(weir, tables, errors.get(0));
    } else if (problems.isEmpty()
        && (isFirstLook || !reportedProblems.isEmpty())
        && notifier != null) {
      notifier.recover(tables, weir::warn);
    }
    isFirstLook = false;
    weir.flush();
    reportedProblems = problems;
    if (monitor != null) {
      monitor.setTroubled(!problems.isEmpty());
    }
  }

  @Override
  public void end() {
    if (docsSchedule.isStale() && reportedProblems.isEmpty()) {
      requireNonNull(dataDocs).update();
    }
  }
}
