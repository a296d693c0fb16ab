package dev.weir.pipeline.evaluate.draft;

import dev.weir.core.gate.Rank;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.LoadHistory;
import dev.weir.lake.catalog.LoadRecord;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts each delivery's loaded, quarantined and waiting records for a {@link DraftTable}. */
public final class DraftLoads {
  private final LoadHistory loads;
  private final String table;
  private final long release;
  private final Map<Long, LoadRecord> changed = new TreeMap<>();
  private @Nullable Map<Long, LoadRecord> known;
  private @Nullable Instant lastLoadTime;

  public DraftLoads(LoadHistory loads, String table, long release) {
    this.loads = loads;
    this.table = table;
    this.release = release;
  }

  public LoadRecord of(long delivery) {
    LoadRecord own = changed.get(delivery);
    return own != null ? own : loads.of(delivery, release);
  }

  /** Returns the deliveries of which records wait. The release must be the latest. */
  public List<LoadRecord> waiting() {
    return over(loads.waiting(table)).filter(load -> load.waiting() > 0).toList();
  }

  /** Returns the deliveries that the table holds, in their order. */
  public List<LoadRecord> loaded() {
    return over(known())
        .filter(LoadRecord::isLoaded)
        .sorted(Comparator.comparingLong(LoadRecord::rank))
        .toList();
  }

  /** Returns the loaded deliveries, and the replaced ones whose ranks superseded rows may have. */
  List<LoadRecord> timeline() {
    return LoadRecord.timeline(over(known()).toList());
  }

  /** Returns a time later than any before it, even if the clock has been set back. */
  Instant nextLoadTime(Clock clock) {
    Instant last = lastLoadTime != null ? lastLoadTime : loads.lastLoadTime(table);
    Instant now = clock.instant().truncatedTo(ChronoUnit.MICROS);
    lastLoadTime = now.isAfter(last) ? now : last.plus(1, ChronoUnit.MICROS);
    return lastLoadTime;
  }

  public void put(LoadRecord load) {
    changed.put(load.delivery(), load);
  }

  public Collection<LoadRecord> changes() {
    return changed.values();
  }

  /** Returns the stored counts, with those of the draft in their place. */
  private Stream<LoadRecord> over(Map<Long, LoadRecord> stored) {
    Map<Long, LoadRecord> all = new TreeMap<>(stored);
    all.putAll(changed);
    return all.values().stream();
  }

  private Map<Long, LoadRecord> known() {
    if (known == null) {
      known = loads.of(table, release);
    }
    return known;
  }

  /** Returns the test of whether a row of the table is of one of these deliveries. */
  public Expr isOf(Collection<Long> deliveries) {
    List<Expr> ranges = new ArrayList<>();
    long before = 0;
    // In a merge of messages each row has a rank of its own, up to that of its delivery.
    for (LoadRecord load : loaded()) {
      if (deliveries.contains(load.delivery())) {
        ranges.add(
            Sql.and(
                Rank.VALUE.gt(Sql.literal(before)),
                Sql.not(Rank.VALUE.gt(Sql.literal(load.rank())))));
      }
      before = load.rank();
    }
    return Sql.or(ranges.stream());
  }
}
