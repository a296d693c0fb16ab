package dev.weir.pipeline.follow;

import dev.weir.core.ExitCode;
import dev.weir.core.Progress;
import dev.weir.core.WeirException;
import dev.weir.core.journal.Journal;
import dev.weir.core.origin.Origin;
import dev.weir.core.origin.Source;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableSelection;
import dev.weir.core.result.Deadline;
import dev.weir.core.result.RunResult;
import dev.weir.core.result.TableStatus;
import dev.weir.core.settings.Settings;
import dev.weir.core.sql.Sql;
import dev.weir.lake.upkeep.Cleanup;
import dev.weir.lake.upkeep.RetentionPolicy;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.RunListener;
import dev.weir.pipeline.RunMemory;
import dev.weir.pipeline.collect.CollectRequest;
import dev.weir.pipeline.collect.TopicConnections;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Runs whenever a source has something new, until it is stopped. Each batch is an ordinary run, so
 * it holds the lock, the catalog and the engine only while it works.
 */
public final class Follower {
  /**
   * The least pause between batches. It is longer than a waiting run takes to try the lock again.
   */
  private static final Duration GAP = Duration.ofMillis(150);

  /** How often to run with nothing new, to find what other commands and the clock have changed. */
  private static final Duration IDLE = Duration.ofSeconds(5);

  private static final Duration RETRY = Duration.ofSeconds(2);
  private static final Duration BROKER_PATIENCE = Duration.ofSeconds(1);

  private static final Duration EXPIRY_INTERVAL = Duration.ofMinutes(1);
  private static final int EXPIRY_RELEASES = 50;

  private final Supplier<Project> reader;
  private final Function<Project, TableSelection> selector;
  private final Pace pace;
  private final Clock clock;
  private final Listener listener;
  private final CountDownLatch stopped = new CountDownLatch(1);
  private boolean hasRun;

  /**
   * How often a follower looks at its sources.
   *
   * @param interval how often it looks at topics and files
   * @param poll how often it reads databases
   */
  public record Pace(Duration interval, Duration poll) {}

  /** Hears what a follower does. */
  public interface Listener {
    /** Takes up a project, at the start and after each change. It may refuse it by throwing. */
    void adopt(Project project);

    /**
     * Hears of a batch while the lake is locked.
     *
     * @param news the same, without what the batch before it said already
     * @param lags how many messages it left in each table's topic
     */
    void batch(RunResult run, RunResult news, Journal journal, Map<String, Long> lags);

    /** Hears, after each look, why it could not run or could not take up a change, if so. */
    void problems(List<WeirException> problems);

    /** Hears that it has stopped, unless another run had the lock just then. */
    void end();
  }

  /**
   * The {@code selector} gives the tables to follow. If they are to be rebuilt, the first batch
   * does that.
   */
  public Follower(
      Supplier<Project> reader,
      Function<Project, TableSelection> selector,
      Pace pace,
      Clock clock,
      Listener listener) {
    this.selector = selector;
    this.clock = clock;
    this.reader = reader;
    this.pace = pace;
    this.listener = listener;
  }

  /** Stops following once the batch in progress is finished. Any thread may call it. */
  public void stop() {
    stopped.countDown();
  }

  /** Follows until it is stopped. It throws only if the project is wrong from the start. */
  public void follow() {
    Project first = reader.get();
    ProjectWatcher watcher = new ProjectWatcher(reader, first, clock);
    TableSelection asked = selector.apply(first);
    ProjectRuns runs = new ProjectRuns(first, asked);
    try {
      for (Duration pause = Duration.ZERO; !isStoppedWithin(pause); ) {
        Instant start = clock.instant();
        ProjectRuns next = watcher.next(project -> new ProjectRuns(project, asked)).orElse(null);
        if (next != null) {
          runs.memory.close();
          runs = next;
        }
        List<WeirException> problems = new ArrayList<>(watcher.problem().stream().toList());
        try {
          boolean isBehind = runs.step();
          Duration rest = Duration.between(clock.instant(), start.plus(pace.interval()));
          pause = isBehind ? GAP : Collections.max(List.of(GAP, rest));
        } catch (CancellationException whileWaitingForTheLock) {
          return;
        } catch (WeirException e) {
          if (e.exitCode() == ExitCode.INVALID && runs.project.equals(first) && runs.isFresh) {
            throw e;
          }
          problems.add(e);
          pause = RETRY;
        }
        listener.problems(problems);
      }
      listener.end();
    } finally {
      runs.memory.close();
    }
  }

  private boolean isStoppedWithin(Duration pause) {
    try {
      return stopped.await(pause.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return true;
    }
  }

  /** Ends a wait for the lock once the follower is stopped. */
  private final class LockWait implements Progress {
    @Override
    public void step(String label) {
      if (stopped.getCount() == 0) {
        throw new CancellationException();
      }
    }

    @Override
    public void track(DoubleSupplier fraction) {}
  }

  /** The batches under one version of the project. */
  private final class ProjectRuns {
    private final Project project;
    private final TableSelection selection;
    private final RetentionPolicy retention;
    private final TopicConnections topics;
    private final RunMemory memory;
    private Map<String, Integer> listings = Map.of();
    private Set<String> failing = Set.of();
    private boolean isFresh = true;
    private Instant sweep = Instant.MIN;
    private Instant poll = Instant.MIN;
    private Instant feedDeadline = Instant.MAX;
    private Instant expiry = Instant.MIN;
    private int releases;

    ProjectRuns(Project project, TableSelection asked) {
      this.project = project;
      this.selection = asked.within(project);
      this.retention = RetentionPolicy.whileFollowing(project);
      listener.adopt(project);
      this.memory = new RunMemory(project);
      this.topics = memory.topics();
      memory.tables().addAll(selection.isAll() ? project.contracts().keySet() : selection.named());
    }

    /** Runs if there is cause, and tells whether a topic has more already. */
    boolean step() {
      topics.look(BROKER_PATIENCE);
      // The first answer may take long, so it is awaited before the lock is taken.
      topics.start(memory.tables()::contains, TopicConnections.FIRST_PATIENCE);
      Map<String, Integer> listed = listings();
      Instant now = clock.instant();
      boolean sweeps = now.isAfter(sweep);
      // A database must not be called late for rows that came since it was last read.
      boolean polls = now.isAfter(poll) || now.isAfter(feedDeadline);
      if (!sweeps
          && !polls
          && listed.equals(listings)
          && failing().equals(failing)
          && !hasMessages()) {
        return false;
      }
      Set<String> feeds = project.origins(Origin::asFeed).keySet();
      Set<String> files = watchedSources().keySet();
      Predicate<String> reads =
          table ->
              feeds.contains(table)
                  ? polls
                  : !files.contains(table)
                      || sweeps
                      || !Objects.equals(listed.get(table), listings.get(table));
      RunListener reports =
          (batch, journal) -> {
            listener.batch(batch, memory.repeats().news(batch), journal, lags());
            feedDeadline = nextDeadline(feeds, journal);
          };
      CollectRequest request = new CollectRequest(reads, false);
      TableSelection tables = hasRun ? selection.rebuilding(false) : selection;
      RunResult result = Pipeline.run(project, tables, request, memory, new LockWait(), reports);
      hasRun = true;
      isFresh = false;
      listings = listed;
      failing = failing();
      Duration idle = Collections.max(List.of(IDLE, pace.interval()));
      sweep = sweeps ? clock.instant().plus(idle) : sweep;
      poll = polls ? clock.instant().plus(pace.poll()) : poll;
      if (result.release() != null) {
        releases++;
        Map<String, TopicConnections.Watch> free = new HashMap<>(topics.watches());
        result.outcomes().stream()
            .filter(outcome -> outcome.state().isOpen())
            .forEach(open -> free.remove(open.table()));
        free.values().forEach(TopicConnections.Watch::wake);
      }
      expire();
      return result.release() != null && hasMessages();
    }

    /** Returns when the first of these tables will be late. */
    private Instant nextDeadline(Set<String> tables, Journal journal) {
      Instant next = Instant.MAX;
      for (TableStatus table :
          project.hasDeadlines() ? journal.status().tables() : List.<TableStatus>of()) {
        Deadline due = table.due();
        if (due != null && !due.late() && tables.contains(table.table())) {
          next = Collections.min(List.of(next, Instant.parse(due.at())));
        }
      }
      return next;
    }

    private void expire() {
      if (releases >= EXPIRY_RELEASES || (releases > 0 && clock.instant().isAfter(expiry))) {
        releases = 0;
        expiry = clock.instant().plus(EXPIRY_INTERVAL);
        var unused = Cleanup.executeAroundDamage(project.settings(), retention, new LockWait());
      }
    }

    private Map<String, Source> watchedSources() {
      Map<String, Source> sources = project.origins(Origin::asSource);
      sources.keySet().retainAll(memory.tables());
      return sources;
    }

    private boolean hasMessages() {
      return topics.watches().values().stream().anyMatch(TopicConnections.Watch::hasNewMessages);
    }

    private Set<String> failing() {
      return topics.watches().entrySet().stream()
          .filter(watch -> watch.getValue().failure().isPresent())
          .map(Map.Entry::getKey)
          .collect(Collectors.toSet());
    }

    private Map<String, Long> lags() {
      Map<String, Long> lags = new TreeMap<>();
      topics
          .watches()
          .forEach((table, watch) -> watch.lag().ifPresent(lag -> lags.put(table, lag)));
      return lags;
    }

    /**
     * Returns for each table a hash of its finished files. A change that this misses waits for the
     * next idle run.
     */
    private Map<String, Integer> listings() {
      Map<String, Integer> hashes = new HashMap<>();
      Settings settings = project.settings();
      for (var entry : watchedSources().entrySet()) {
        Source source = entry.getValue();
        try {
          hashes.put(
              entry.getKey(),
              Sql.concat(source.arrivals(settings), source.manifests(settings)).stream()
                  .filter(Source.Arrival::seemsComplete)
                  .mapToInt(file -> Objects.hash(file.path(), file.version()))
                  .sum());
        } catch (WeirException reportedByTheRun) {
          hashes.remove(entry.getKey());
        }
      }
      return hashes;
    }
  }
}
