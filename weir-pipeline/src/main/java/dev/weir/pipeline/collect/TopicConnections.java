package dev.weir.pipeline.collect;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.origin.Origin;
import dev.weir.core.origin.Topic;
import dev.weir.core.project.Project;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The connections to a project's topics, which outlast a follower's runs. Brokers are asked on
 * other threads, so that one that is down holds up no other table.
 */
public final class TopicConnections implements AutoCloseable {
  private static final Duration RETRY = Duration.ofSeconds(2);

  /** How long a follower waits for the first answer of a broker. */
  public static final Duration FIRST_PATIENCE = Duration.ofMinutes(1);

  private final Clock clock;
  private final Map<String, Watch> all = new TreeMap<>();
  private final Map<String, Watch> watches = new TreeMap<>();

  public TopicConnections(Project project, Clock clock) {
    this.clock = clock;
    project
        .origins(Origin::asTopic)
        .forEach((table, topic) -> all.put(table, new Watch(topic.open(project.settings()))));
  }

  /**
   * Begins to watch those of these tables' topics that it does not watch yet, with a first look.
   */
  public void start(Predicate<String> tables, Duration patience) {
    List<Watch> added = new ArrayList<>();
    all.forEach(
        (table, watch) -> {
          if (tables.test(table) && watches.putIfAbsent(table, watch) == null) {
            added.add(watch);
          }
        });
    look(added, patience);
  }

  /** Returns the topics that it watches, by table. It never contacts the others. */
  public Map<String, Watch> watches() {
    return watches;
  }

  /**
   * Asks where each topic ends, and waits for the answers, but not for those that failed before.
   */
  public void look(Duration patience) {
    look(watches.values(), patience);
  }

  private void look(Collection<Watch> topics, Duration patience) {
    Instant giveUp = clock.instant().plus(patience);
    topics.forEach(Watch::ask);
    topics.forEach(watch -> watch.await(giveUp));
  }

  @Override
  public void close() {
    all.values().forEach(watch -> watch.connection.close());
  }

  /** What is known of one topic. */
  public final class Watch {
    private final Topic.Connection connection;
    private @Nullable Future<Topic.Extent> asked;
    private Topic.@Nullable Extent extent;
    private @Nullable WeirException failure;
    private Instant retry = Instant.MIN;
    private @Nullable String cursor;
    private boolean isResting;

    private Watch(Topic.Connection connection) {
      this.connection = connection;
    }

    private void ask() {
      if (asked == null && clock.instant().isAfter(retry)) {
        extent = null;
        asked = CompletableFuture.supplyAsync(connection::look, Watch::start);
      }
    }

    private static void start(Runnable work) {
      Thread thread = new Thread(work, "weir-topic");
      thread.setDaemon(true);
      thread.start();
    }

    private void await(Instant giveUp) {
      if (asked == null) {
        return;
      }
      try {
        extent =
            asked.get(
                failure != null ? 0 : Duration.between(clock.instant(), giveUp).toMillis(),
                TimeUnit.MILLISECONDS);
        failure = null;
        asked = null;
      } catch (TimeoutException stillAsking) {
        // The question stays open, and a later look takes its answer.
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new WeirException(ExitCode.COULD_NOT_RUN, "Interrupted while waiting.", e);
      } catch (ExecutionException e) {
        asked = null;
        if (!(e.getCause() instanceof WeirException known)) {
          throw new IllegalStateException(e.getCause());
        }
        fail(known, Duration.ZERO);
      }
    }

    /**
     * Returns where the topic ends, or nothing while the broker has yet to answer and after a
     * failure.
     */
    Optional<Topic.Extent> extent() {
      return Optional.ofNullable(extent);
    }

    public Optional<WeirException> failure() {
      return Optional.ofNullable(failure);
    }

    /**
     * Notes a failure. The longer the try has held up the other tables, the later the next one
     * comes.
     */
    void fail(WeirException cause, Duration wasted) {
      extent = null;
      failure = cause;
      retry = clock.instant().plus(RETRY).plus(wasted.multipliedBy(3));
    }

    /** Takes note of how far a run has come, and of whether its table is held up. */
    void recordCursor(@Nullable String place, boolean rests) {
      cursor = place;
      isResting = rests;
    }

    public void wake() {
      isResting = false;
    }

    public boolean hasNewMessages() {
      return !isResting && extent != null && extent.isBeyond(cursor);
    }

    public OptionalLong lag() {
      return extent == null ? OptionalLong.empty() : OptionalLong.of(extent.lag(cursor));
    }
  }
}
