package dev.weir.pipeline.read;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.contract.Contract;
import dev.weir.core.origin.Origin;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.LoadRecord;
import dev.weir.lake.catalog.ManifestStore;
import dev.weir.pipeline.cache.BlockedTableCache;
import dev.weir.pipeline.plan.CollectResult;
import dev.weir.pipeline.plan.DeliveryInspector;
import dev.weir.pipeline.plan.DeliveryLog;
import dev.weir.pipeline.plan.DeliveryOrder;
import dev.weir.pipeline.plan.Drops;
import dev.weir.pipeline.plan.LakeSnapshot;
import dev.weir.pipeline.plan.Planner;
import dev.weir.pipeline.plan.TablePlan;
import dev.weir.pipeline.plan.TablePlanInput;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Reads from the catalog the values that the planner works on. */
public final class LakeSnapshotReader {
  private LakeSnapshotReader() {}

  /**
   * Returns a planner for the lake as it is now. It knows the published deliveries of the {@code
   * replayed} tables.
   */
  public static Planner planner(
      LakeView view,
      DeliveryReader reader,
      CollectResult collected,
      Set<String> replayed,
      BlockedTableCache cache) {
    LakeSnapshot snapshot = read(view, replayed, cache);
    DeliveryInspector files = new RawCopyInspector(view, reader);
    // Planning may parse files, which a follower must not do for the same blocked ones in every
    // batch.
    Function<TablePlanInput, TablePlan> plans =
        input -> {
          Supplier<TablePlan> plan = () -> TablePlan.of(input, files, snapshot.clock());
          return cache.whileHeldUp(TablePlan.class, input.deliveries(), input, plan);
        };
    return new Planner(view.project(), view.dependencies(), snapshot, collected, plans);
  }

  private static LakeSnapshot read(LakeView view, Set<String> replayed, BlockedTableCache cache) {
    Lake lake = view.lake();
    List<Delivery> open = lake.deliveries().open();
    Map<Long, ManifestStore.Listing> manifests = manifests(lake, open);
    Map<String, List<Delivery>> byTable = Lists.groupBy(open, Delivery::table);
    Map<String, DeliveryLog> logs = new HashMap<>();
    for (String table : view.project().origins(Origin::asSource).keySet()) {
      List<Delivery> own = byTable.getOrDefault(table, List.of());
      if (!own.isEmpty() || replayed.contains(table)) {
        // A log grows with the table's age, so a follower does not read it in every batch either.
        List<?> listings = Lists.map(own, each -> manifests.get(each.id()));
        List<?> inputs = Arrays.asList(own, listings, view.states().get(table));
        logs.put(table, cache.whileHeldUp(DeliveryLog.class, own, inputs, () -> log(lake, table)));
      }
    }
    Map<String, List<Delivery>> loaded = new HashMap<>();
    replayed.forEach(table -> loaded.put(table, loaded(lake, table)));
    Clock now = Clock.fixed(lake.clock().instant(), ZoneOffset.UTC);
    return new LakeSnapshot(now, view.states(), open, manifests, logs, loaded);
  }

  private static Map<Long, ManifestStore.Listing> manifests(Lake lake, List<Delivery> open) {
    Map<Long, ManifestStore.Listing> manifests = new HashMap<>();
    open.forEach(each -> lake.manifests().of(each).ifPresent(its -> manifests.put(each.id(), its)));
    return manifests;
  }

  /** Reads which of the open deliveries belong together. */
  public static Drops drops(LakeView view) {
    List<Delivery> open = view.lake().deliveries().open();
    LakeSnapshot snapshot =
        new LakeSnapshot(
            view.clock(), view.states(), open, manifests(view.lake(), open), Map.of(), Map.of());
    return new Drops(view.project(), view.dependencies(), snapshot);
  }

  /** Reads the order of a table's deliveries as the catalog has it. */
  public static DeliveryOrder order(Lake lake, Contract contract) {
    return new DeliveryOrder(contract, log(lake, contract.table()));
  }

  private static DeliveryLog log(Lake lake, String table) {
    return new DeliveryLog(
        lake.deliveries().all(table),
        lake.manifests().watermarks(table),
        lake.identities().modified(table),
        lake.identities().corrections(table),
        lake.identities().parts(table),
        lake.manifests().hashes(table));
  }

  private static List<Delivery> loaded(Lake lake, String table) {
    Map<Long, LoadRecord> loads = lake.loads().of(table, Long.MAX_VALUE);
    return lake.deliveries().published(table).stream()
        .sorted(
            Comparator.comparingLong(delivery -> requireNonNull(loads.get(delivery.id())).rank()))
        .toList();
  }
}
