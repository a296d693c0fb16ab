package dev.weir.pipeline.publish;

import dev.weir.core.Lists;
import dev.weir.core.engine.TableName;
import dev.weir.core.result.Decision;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.settings.Operator;
import dev.weir.core.settings.Settings;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.GenerationStore;
import dev.weir.lake.catalog.LoadRecord;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.lake.damage.DamageException;
import dev.weir.lake.iceberg.StagedTable;
import dev.weir.pipeline.plan.NotReady;
import dev.weir.pipeline.read.DamagedTables;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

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

  public static Result execute(Settings settings, long target, String reason) {
    Operator operator = Operator.of(settings, reason);
    try (Lake lake = Lake.require(settings);
        Lease lease = lake.lock(settings.engine().progress())) {
      lake.history().requireKept(target);
      Publisher publisher = new Publisher(lake, lease, settings.engine().progress());
      Result result = new Rollback(lake, target).publish(publisher, operator);
      new DamagedTables(lake, lease).afterRepair();
      return result;
    }
  }

  /** Makes a rollback again, on an overlay whose last release is the one before it. */
  public static void repeat(Publisher publisher, long target) {
    var unused =
        new Rollback(publisher.lake(), target)
            .publish(publisher, new Operator("", "", publisher.lake().clock()));
  }

  private Result publish(Publisher publisher, Operator operator) {
    Map<String, TableState> then = lake.history().tables(target);
    Map<String, TableState> present = lake.history().tables();
    Map<String, Long> generations = generations(then.keySet(), present.keySet());
    List<TableState> changed =
        new ArrayList<>(Lists.filter(then.values(), table -> !present.containsKey(table.name())));
    for (TableState now : present.values()) {
      TableState restored =
          then.getOrDefault(
              now.name(), TableState.empty(now.name(), release, now.definition() != null));
      if (!restored.equals(now)) {
        changed.add(restored);
      }
    }
    Map<TableName, StagedTable> staged = restoreTables(changed, generations);
    List<LoadRecord> loads =
        Lists.filter(restoreLoads(), load -> isPresentAfter(generations, load.table()));
    List<Outcome> outcomes = Lists.map(loads, this::outcomeOf);
    Decision decision =
        operator.decides(Decision.Kind.ROLLBACK, null, null, "Restored release " + target + ".");
    publisher.commit(
        new StagedRelease(
            release, target, changed, staged, loads, List.of(), List.of(), generations),
        CatalogUpdate.of(outcomes, List.of()).deciding(List.of(decision)));
    return new Result(release, target, Lists.filter(outcomes, outcome -> outcome.state().isOpen()));
  }

  /**
   * Returns the tables that change their generation. One that was dropped after the target comes
   * back. One that the target had dropped, or whose name it has in other letter case, is dropped.
   */
  private Map<String, Long> generations(Set<String> then, Set<String> present) {
    Map<String, Long> was = lake.history().generations().at(target);
    Map<String, Long> is = lake.history().generations().at(release);
    Map<String, Long> changes = new TreeMap<>();
    for (String table : then) {
      if (!was.getOrDefault(table, 0L).equals(is.getOrDefault(table, 0L))) {
        changes.put(table, was.getOrDefault(table, 0L));
      }
    }
    for (String table : Lists.filter(present, name -> !then.contains(name))) {
      if (is.getOrDefault(table, 0L) < was.getOrDefault(table, 0L)
          || then.stream().anyMatch(table::equalsIgnoreCase)) {
        changes.put(table, release);
      }
    }
    return changes;
  }

  /** The deliveries of any other generation stay as they are, for a rollback that resumes it. */
  private static boolean isPresentAfter(Map<String, Long> generations, String filedAs) {
    String table = GenerationStore.tableOf(filedAs);
    Long resumed = generations.get(table);
    return filedAs.equals(resumed == null ? table : GenerationStore.filedAs(table, resumed));
  }

  /** A damaged table that has not changed since the target stays as it is, and stops no other. */
  private Map<TableName, StagedTable> restoreTables(
      List<TableState> changed, Map<String, Long> generations) {
    Map<TableName, StagedTable> staged = new LinkedHashMap<>();
    Set<TableName> names = new LinkedHashSet<>(lake.iceberg().names());
    generations.forEach(
        (table, generation) -> {
          if (generation == release) {
            staged.putAll(lake.iceberg().drop(table, release - 1));
          } else {
            names.add(TableName.of(table));
          }
        });
    names.removeAll(staged.keySet());
    for (TableName name : names) {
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

  /**
   * Returns the counts of the target for each delivery that has changed since. One that was loaded
   * later is undone.
   */
  private List<LoadRecord> restoreLoads() {
    Map<Long, LoadRecord> then = lake.loads().changed(target, target);
    List<LoadRecord> restored = new ArrayList<>();
    for (LoadRecord is : lake.loads().changed(target, release).values()) {
      LoadRecord was = then.get(is.delivery());
      if (is.equals(was)) {
        continue;
      }
      if (was != null && was.state() == DeliveryState.APPLIED) {
        restored.add(was);
      } else if (is.state() == DeliveryState.APPLIED) {
        restored.add(is.withdrawn(DeliveryState.REVERTED));
      } else if (was != null
          && (was.isLoaded() || (was.state() == DeliveryState.REPLACED && is.isLoaded()))) {
        restored.add(was);
      } else if (is.isLoaded()) {
        restored.add(is.withdrawn(DeliveryState.BLOCKED));
      }
    }
    return restored;
  }

  private Outcome outcomeOf(LoadRecord load) {
    Delivery delivery = lake.deliveries().byId(load.delivery());
    String reason =
        switch (load.state()) {
          case APPLIED, REVERTED -> delivery.reason();
          case REPLACED -> "A later delivery took its place.";
          default -> "";
        };
    return load.state() == DeliveryState.BLOCKED
        ? NotReady.UNDONE.outcomeOf(delivery, lake.clock())
        : delivery.outcome(load.state(), reason, null, lake.clock());
  }
}
