package dev.weir.lake.catalog;

import dev.weir.core.Lists;
import dev.weir.core.result.DeliveryState;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Counts a delivery's records as of one release: how many were loaded, quarantined or left waiting.
 *
 * @param state {@code BLOCKED} if a rollback undid it
 * @param release the release that loaded it
 * @param rank see {@link dev.weir.core.gate.Rank}
 * @param watermark the watermark from which an aligned product reads it
 * @param waiting the quarantined records that wait for their parents
 * @param superseded the loaded records that lost to a newer version of their key
 * @param deleted the loaded records that removed their key
 * @param since when its records began to wait
 * @param loadedAt when it was first loaded; this differs between any two of a table's deliveries
 */
public record LoadRecord(
    long delivery,
    String table,
    DeliveryState state,
    long release,
    long rank,
    @Nullable Watermark watermark,
    long loaded,
    long quarantined,
    long waiting,
    long superseded,
    long deleted,
    String since,
    Instant loadedAt) {

  /**
   * Returns a table's loaded deliveries by rank, and the replaced ones whose ranks are still free.
   */
  public static List<LoadRecord> timeline(Collection<LoadRecord> loads) {
    TreeMap<Long, LoadRecord> byRank = new TreeMap<>();
    loads.stream()
        .filter(load -> load.state() == DeliveryState.REPLACED)
        .forEach(load -> byRank.put(load.rank(), load));
    // A replay or a rollback gives ranks out anew.
    long last = 0;
    for (LoadRecord load : Lists.filter(List.copyOf(loads), LoadRecord::isLoaded)) {
      byRank.put(load.rank(), load);
      last = Math.max(last, load.rank());
    }
    return List.copyOf(byRank.headMap(last, true).values());
  }

  public boolean isLoaded() {
    return state == DeliveryState.PUBLISHED;
  }

  /** Returns the counts after its records have left the table. */
  public LoadRecord withdrawn(DeliveryState now) {
    return with(now, loaded, quarantined, 0, superseded, since);
  }

  public LoadRecord waitingSince(String time) {
    return with(state, loaded, quarantined, waiting, superseded, time);
  }

  /**
   * Returns the counts after {@code admitted} waiting records were loaded, of which {@code lost}
   * were superseded, and {@code refused} others were quarantined for good.
   */
  public LoadRecord admitting(long admitted, long lost, long refused) {
    long left = waiting - admitted - refused;
    return with(state, loaded + admitted, quarantined - admitted, left, superseded + lost, since);
  }

  /** Returns the counts after a readmission. Each argument says by how much its count rises. */
  public LoadRecord readmitting(long admitted, long lost, long deletes, long waits) {
    return new LoadRecord(
        delivery,
        table,
        state,
        release,
        rank,
        watermark,
        loaded + admitted,
        quarantined - admitted,
        waiting + waits,
        superseded + lost,
        deleted + deletes,
        since,
        loadedAt);
  }

  private LoadRecord with(
      DeliveryState now, long in, long aside, long left, long lost, String time) {
    return new LoadRecord(
        delivery, table, now, release, rank, watermark, in, aside, left, lost, deleted, time,
        loadedAt);
  }
}
