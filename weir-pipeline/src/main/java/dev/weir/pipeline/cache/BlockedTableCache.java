package dev.weir.pipeline.cache;

import dev.weir.core.result.DeliveryState;
import dev.weir.lake.catalog.Delivery;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Spares a follower from planning and judging a blocked table again in every batch. A result is
 * used again for up to a minute, as long as nothing that it depends on has changed. A single run
 * starts with an empty cache.
 */
public final class BlockedTableCache {
  /** A verdict may turn with the clock, and an error may pass. */
  private static final Duration LIFETIME = Duration.ofMinutes(1);

  private final Clock clock;
  private final Map<List<?>, Entry> entries = new HashMap<>();
  private final Map<String, Instant> clockLooks = new HashMap<>();

  private String secrecy = "";

  private record Entry(Object inputs, Instant until, Object result) {}

  public BlockedTableCache(Clock clock) {
    this.clock = clock;
  }

  /** Forgets all results if they may show values that have since been hidden or erased. */
  public void keepOnlyUnder(String present) {
    if (!present.equals(secrecy)) {
      entries.clear();
      secrecy = present;
    }
  }

  /**
   * Returns what was kept for some tables with equal inputs. Otherwise it does the work, and keeps
   * what {@code toKeep} gives for the result.
   */
  public <T> T get(
      Class<T> type,
      List<String> tables,
      Object inputs,
      Supplier<T> work,
      Function<T, Optional<T>> toKeep) {
    List<?> key = List.of(type, tables);
    Entry entry = entries.get(key);
    if (entry != null && clock.instant().isBefore(entry.until()) && entry.inputs().equals(inputs)) {
      return type.cast(entry.result());
    }
    entries.remove(key);
    T result = work.get();
    toKeep
        .apply(result)
        .ifPresent(
            kept -> entries.put(key, new Entry(inputs, clock.instant().plus(LIFETIME), kept)));
    return result;
  }

  /** Keeps a result for the deliveries of one table, if an earlier run has stopped any of them. */
  public <T> T whileHeldUp(Class<T> type, List<Delivery> own, Object inputs, Supplier<T> work) {
    boolean isHeldUp = own.stream().anyMatch(each -> each.state() != DeliveryState.PENDING);
    return isHeldUp
        ? get(type, List.of(own.get(0).table()), inputs, work, Optional::of)
        : work.get();
  }

  /**
   * Tells whether to look again at a table for which only the time has changed. All calls of one
   * run count as one look.
   */
  public boolean isClockDue(String table, Instant now) {
    Instant last = clockLooks.get(table);
    boolean isDue =
        last == null
            || last.equals(now)
            || Duration.between(last, now).abs().compareTo(LIFETIME) >= 0;
    if (isDue) {
      clockLooks.put(table, now);
    }
    return isDue;
  }
}
