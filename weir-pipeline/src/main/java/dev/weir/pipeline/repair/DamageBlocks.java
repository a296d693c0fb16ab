package dev.weir.pipeline.repair;

import dev.weir.core.ExitCode;
import dev.weir.core.Lists;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.sql.Sql;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.lake.damage.Damage;
import dev.weir.pipeline.read.DamagedTables;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Lets the tables go on that a repair has restored, and stops those that are still damaged. */
public record DamageBlocks(Lake lake, Lease lease, DamagedTables damaged) {
  /** {@code stopped} names the tables that runs had found damaged. */
  public void update(FileRepair.Result files, Set<String> stopped) {
    damaged.afterRepair();
    List<RepairReport.Entry> ofTables =
        Lists.filter(
            files.damage(),
            entry -> !entry.tables().isEmpty() && entry.kind() != Damage.Kind.RAW_COPY);
    Lists.groupBy(ofTables, entry -> entry.tables().get(0))
        .forEach(
            (table, entries) ->
                lake.iceberg()
                    .repair()
                    .inspect(table, Set.copyOf(Lists.map(entries, RepairReport.Entry::file))));
    damaged.stop();
    Set<String> mended = new HashSet<>(stopped);
    files.repaired().forEach(entry -> mended.addAll(entry.tables()));
    files.damage().forEach(entry -> entry.tables().forEach(mended::remove));
    if (!mended.isEmpty()) {
      // Damage also blocks the deliveries of the tables that are checked against it.
      reopen(table -> files.damage().isEmpty() || mended.contains(table));
    }
  }

  /** The deliveries that damage had blocked were never judged, so they wait for the next run. */
  private void reopen(Predicate<String> isFree) {
    List<Delivery> open = lake.deliveries().open();
    List<Delivery> blocked =
        Lists.filter(open, delivery -> delivery.state() == DeliveryState.BLOCKED);
    List<Delivery> freed =
        Lists.filter(
            blocked,
            delivery ->
                delivery.awaitsFirstLoad()
                    && isFree.test(delivery.table())
                    && lake.history()
                        .verdict(delivery)
                        .filter(verdict -> verdict.exitCode() == ExitCode.COULD_NOT_RUN)
                        .isPresent());
    if (freed.isEmpty()) {
      return;
    }
    // Another block may be what holds a delivery.
    List<Delivery> held =
        freed.size() < blocked.size()
            ? List.of()
            : Lists.filter(
                open,
                delivery -> delivery.state() == DeliveryState.HELD && delivery.awaitsFirstLoad());
    lease.write(
        () ->
            Sql.concat(freed, held)
                .forEach(
                    delivery ->
                        lake.deliveries()
                            .update(
                                delivery.outcome(DeliveryState.PENDING, "", null, lake.clock()))));
  }
}
