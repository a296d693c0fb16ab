package dev.weir.pipeline.publish;

import dev.weir.core.engine.TableName;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.core.settings.Settings;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.LoadRecord;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.lake.damage.DamageException;
import dev.weir.lake.iceberg.StagedTable;
import dev.weir.pipeline.read.DamagedTables;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Publishes an earlier release's tables, quarantine and watermarks again, as a new release. */
public final class Rollback {
  private final Lake lake;
  private final long target;
  private final long release;

  /**
   * What a rollback did.
   *
   * @param release the new one
   * @param undone the deliveries that now hold their tables
   */
  public record Result(long release, long restored, List<Outcome> undone) {}

  private Rollback(Lake lake, long target) {
    this.lake = lake;
    this.target = target;
    this.release = lake.history().latestRelease() + 1;
  }

  public static Result execute(Settings settings, long target) {
    try (Lake lake = Lake.require(settings);
        Lease lease = lake.lock(settings.engine().progress())) {
      lake.history().requireKept(target);
      Result result = new Rollback(lake, target).publish(lease);
      new DamagedTables(lake, lease).afterRepair();
      return result;
    }
  }

  /** Why a delivery that a rollback undid is blocked. */
  public static Verdict verdict() {
    return Verdict.unread(
        CheckResult.builtIn(
            Verdict.UNDONE,
            "a delivery that was undone must be replayed or skipped",
            Status.FAILED,
            "weir rollback took its records out of the table"));
  }

  private Result publish(Lease lease) {
    Map<String, TableState> then = lake.history().tables(target);
    List<TableState> changed = new ArrayList<>();
    for (TableState now : lake.history().tables().values()) {
      TableState restored =
          then.getOrDefault(
              now.name(), TableState.empty(now.name(), release, now.definition() != null));
      if (!restored.equals(now)) {
        changed.add(restored);
      }
    }
    Map<TableName, StagedTable> staged = restoreTables(changed);
    List<Outcome> undone = new ArrayList<>();
    lake.iceberg()
        .prepare(staged, release)
        .apply(
            lease,
            () -> {
              lake.history().addRelease(release, changed, target);
              undone.addAll(restoreDeliveries());
              lake.history().addRun(undone);
              lake.loads().setHolds(List.of());
            });
    return new Result(release, target, undone);
  }

  /** A damaged table that has not changed since the target stays as it is, and stops no other. */
  private Map<TableName, StagedTable> restoreTables(List<TableState> changed) {
    Map<TableName, StagedTable> staged = new LinkedHashMap<>();
    for (TableName name : lake.iceberg().names()) {
      try {
        staged.put(name, lake.iceberg().restore(name, target, release - 1));
      } catch (DamageException e) {
        if (changed.isEmpty()
            || changed.stream().anyMatch(table -> table.name().equals(e.damage().table()))) {
          throw e;
        }
      }
    }
    lake.damage().stopAll();
    return staged;
  }

  /** Returns the outcomes of those that it undid. */
  private List<Outcome> restoreDeliveries() {
    Map<Long, LoadRecord> then = lake.loads().changed(target, target);
    Map<Long, LoadRecord> now = lake.loads().changed(target, release);
    List<Outcome> undone = new ArrayList<>();
    for (LoadRecord is : now.values()) {
      LoadRecord was = then.get(is.delivery());
      if (is.equals(was)) {
        continue;
      }
      Delivery delivery = lake.deliveries().byId(is.delivery());
      if (was != null
          && (was.isLoaded() || (was.state() == DeliveryState.REPLACED && is.isLoaded()))) {
        lake.loads().add(release, was);
        lake.deliveries()
            .update(
                delivery.outcome(
                    was.state(),
                    was.isLoaded() ? "" : "A later delivery took its place.",
                    null,
                    lake.clock()));
      } else if (is.isLoaded()) {
        lake.loads().add(release, is.withdrawn(DeliveryState.BLOCKED));
        lake.deliveries()
            .update(
                delivery.outcome(DeliveryState.BLOCKED, verdict().reason(), null, lake.clock()));
        undone.add(
            delivery.outcome(DeliveryState.BLOCKED, verdict().reason(), verdict(), lake.clock()));
      }
    }
    return undone;
  }
}
