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
import dev.weir.core.result.RunResult;
import dev.weir.core.settings.Settings;
import dev.weir.lake.upkeep.RetentionPolicy;
import dev.weir.notify.MonitoringServer;
import dev.weir.notify.Notifier;
import dev.weir.pipeline.follow.Follower;
import dev.weir.report.docs.DataDocsUpdater;
import dev.weir.report.text.FollowerText;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code weir run --follow}: what it prints, writes and serves. */
final class FollowReporter implements Follower.Listener {
  private static final String USUAL_PORT = "9464";
  private static final Duration DOCS_INTERVAL = Duration.ofMinutes(1);

  private final Main weir;
  private final boolean noDocs;
  private @Nullable MonitoringServer monitor;
  private @Nullable DataDocsUpdater page;
  private @Nullable Notifier actions;
  private Instant docsDue = Instant.MIN;
  private List<String> told = List.of();
  private boolean hasStaleDocs;
  private boolean isFirstLook = true;
  private ExitCode standing = ExitCode.PASSED;

  FollowReporter(Main weir, boolean noDocs) {
    this.weir = weir;
    this.noDocs = noDocs;
  }

  ExitCode follow(@Nullable String interval, @Nullable String poll, @Nullable String listen) {
    Follower.Pace pace =
        new Follower.Pace(
            option("--interval", interval, "1s").duration(),
            option("--poll", poll, "1m").duration());
    // A progress bar for each batch would only flicker.
    EngineSettings asked = weir.engineSettings();
    EngineSettings engine = new EngineSettings(asked.name(), asked.memoryBytes(), Progress.NONE);
    Follower follower =
        new Follower(
            () -> Project.read(Settings.read(weir.folder(), engine, weir.environment())),
            pace,
            this);
    try (MonitoringServer served = "off".equals(listen) ? null : serve(listen)) {
      monitor = served;
      StopSignals.onStop(follower::stop);
      follower.follow();
    }

    weir.warn("Stopped.");
    return ExitCode.PASSED;
  }

  private static Node option(String name, @Nullable String given, String usual) {
    return Node.scalar(name, Node.Kind.TEXT, Objects.requireNonNullElse(given, usual));
  }

  /** Another follower may have the usual port, and then any will do. */
  private MonitoringServer serve(@Nullable String listen) {
    InetSocketAddress address = MonitoringServer.address(option("--listen", listen, USUAL_PORT));
    try {
      return new MonitoringServer(address);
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
    DataDocsUpdater newPage = new DataDocsUpdater(weir, settings);
    actions =
        settings.file().get("notify").map(notify -> Notifier.read(notify, project)).orElse(null);
    weir.warn(
        page != null
            ? "Took up the changes to the project."
            : "Following until SIGTERM or Ctrl-C."
                + (monitor == null ? "" : " /metrics and /health are at " + monitor.url()));
    if (page == null) {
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
    page = newPage;
    docsDue = Instant.MIN;
  }

  @Override
  public void batch(RunResult run, RunResult news, Journal journal, Map<String, Long> lags) {
    DataDocsUpdater docs = requireNonNull(page);
    if (news.hasNews()) {
      weir.out()
          .print(
              weir.json
                  ? Json.compact(news) + "\n"
                  : journal
                      .project()
                      .withRealFiles(
                          FollowerText.of(news, docs.path(), weir.command(), weir.style())));
    }
    if (standing != ExitCode.PASSED && run.exitCode() == ExitCode.PASSED) {
      weir.warn("Nothing is blocked any longer.");
    }
    weir.flush();
    if (monitor != null) {
      monitor.update(run, journal, lags);
    }
    boolean isEventful =
        standing != run.exitCode()
            || news.outcomes().stream()
                .anyMatch(
                    outcome ->
                        outcome.state().isOpen()
                            || (outcome.path() != null && !outcome.isOfTopic()));
    standing = run.exitCode();
    if (!noDocs && (isEventful || Instant.now().isAfter(docsDue))) {
      docs.update(news, journal);
      docsDue = Instant.now().plus(DOCS_INTERVAL);
      hasStaleDocs = false;
    } else {
      hasStaleDocs |= !noDocs && run.release() != null;
      docs.protect(journal);
    }
    if (actions != null) {
      actions.perform(run, journal, weir::warn);
    }
    weir.flush();
  }

  @Override
  public void trouble(List<String> problems) {
    problems.stream()
        .filter(problem -> !told.contains(problem))
        .flatMap(String::lines)
        .forEach(weir::warn);
    if (problems.isEmpty() && !told.isEmpty()) {
      weir.warn("That has passed.");
    }
    // Only once the cause changes, because sending may take long.
    if (!problems.isEmpty() && !problems.equals(told)) {
      RunCommand.tellFailure(weir, problems.get(0));
    } else if (problems.isEmpty() && (isFirstLook || !told.isEmpty()) && actions != null) {
      actions.recover(weir::warn);
    }
    isFirstLook = false;
    weir.flush();
    told = problems;
    if (monitor != null) {
      monitor.setTroubled(!problems.isEmpty());
    }
  }

  @Override
  public void end() {
    if (hasStaleDocs && told.isEmpty()) {
      requireNonNull(page).update();
    }
  }
}
