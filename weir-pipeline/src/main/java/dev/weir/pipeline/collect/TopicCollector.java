package dev.weir.pipeline.collect;

import static java.util.Objects.requireNonNull;

import dev.weir.core.WeirException;
import dev.weir.core.gate.Gate;
import dev.weir.core.input.DataFile;
import dev.weir.core.origin.Topic;
import dev.weir.core.result.DeliveryState;
import dev.weir.lake.RawStore;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.DeliveryStore;
import dev.weir.lake.store.RawCopy;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Takes what is new from topics. A range's delivery and the cursor after it are entered in one
 * transaction, once its copy is safe, so that no crash repeats or loses a message.
 */
record TopicCollector(CollectContext context, TopicConnections topics) {
  /**
   * While a table is blocked, its messages are still kept before they expire, but at most this
   * often.
   */
  private static final Duration REST = Duration.ofMinutes(1);

  /** Each connection has a shorter time-out of its own. */
  private static final Duration NO_LIMIT = Duration.ofDays(1);

  /** A topic that cannot be read blocks its own table. */
  void collect(Predicate<String> reads) {
    topics.start(
        reads, context.request().waitsForSources() ? NO_LIMIT : TopicConnections.FIRST_PATIENCE);
    for (var entry : topics.watches().entrySet()) {
      String table = entry.getKey();
      if (!reads.test(table)) {
        continue;
      }
      TopicConnections.Watch watch = entry.getValue();
      String topic = context.project().originOf(table).asTopic().orElseThrow().name();
      watch.extent().ifPresent(extent -> collect(table, topic, watch, extent));
      watch.failure().ifPresent(cause -> context.unreadable(table, topic, Gate.stopped(cause)));
    }
  }

  private void collect(
      String table, String topic, TopicConnections.Watch watch, Topic.Extent extent) {
    DeliveryStore deliveries = context.lake().deliveries();
    List<Delivery> open = deliveries.open(table);
    boolean isHeldUp =
        open.stream().anyMatch(delivery -> delivery.state() != DeliveryState.PENDING);
    boolean rests =
        !context.request().waitsForSources()
            && isHeldUp
            && Instant.parse(open.get(open.size() - 1).arrivedAt())
                .plus(REST)
                .isAfter(context.now());
    String cursor = deliveries.cursor(table).orElse(null);
    boolean goesOn =
        open.stream().anyMatch(TopicCollector::isRestart) || (!rests && extent.isBeyond(cursor));
    while (goesOn) {
      Taken taken = new Taken();
      Instant start = context.now();
      try {
        taken.keep(table, topic, extent, cursor);
      } catch (WeirException e) {
        watch.fail(e, Duration.between(start, context.now()));
        break;
      }
      context.write(() -> taken.enter(table));
      String before = cursor;
      cursor = deliveries.cursor(table).orElse(null);
      goesOn =
          !Objects.equals(cursor, before)
              && extent.isBeyond(cursor)
              && (context.request().waitsForSources() || isHeldUp);
    }
    watch.recordCursor(cursor, isHeldUp);
  }

  private static boolean isRestart(Delivery delivery) {
    return DataFile.baseName(delivery.path()).startsWith(Topic.RESTART)
        && delivery.path().endsWith(Topic.EXTENSION);
  }

  /** One range of messages, with its raw copy if it makes a delivery. */
  private final class Taken {
    private Topic.@Nullable Range range;
    private @Nullable RawCopy copy;

    void keep(String table, String topic, Topic.Extent extent, @Nullable String cursor) {
      RawStore.Bytes bytes =
          out -> {
            range = extent.take(cursor, out);
            return range.kind() == Topic.Kind.RESTART
                ? entered(table, range).isEmpty()
                : range.kind() != Topic.Kind.NOTHING;
          };
      copy = context.lake().raw().keepRange(table, topic, bytes, context.session()).orElse(null);
    }

    private Optional<Delivery> entered(String table, Topic.Range restart) {
      return context.standingAt(table, restart.path()).findFirst();
    }

    void enter(String table) {
      Topic.Range taken = requireNonNull(range);
      DeliveryStore deliveries = context.lake().deliveries();
      for (Delivery open : deliveries.open(table)) {
        if (isRestart(open) && !open.path().equals(taken.path())) {
          context.supersede(open, "The topic is no longer that one.");
        }
      }
      if (copy != null) {
        deliveries.add(table, taken.path(), "", context.arrival(), copy);
      }
      if (taken.kind() != Topic.Kind.RESTART
          || entered(table, taken)
              .filter(restart -> restart.state() == DeliveryState.SKIPPED)
              .isPresent()) {
        deliveries.setCursor(table, taken.cursor());
      }
    }
  }
}
