package dev.weir.pipeline.plan;

import dev.weir.core.Lists;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.ManifestStore;
import dev.weir.lake.catalog.TableState;
import java.time.Clock;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Holds what the planner knows of a lake. It is read after collecting, and never changes.
 *
 * @param clock stands at the moment of reading
 * @param tables the state of each table in the latest release
 * @param open the deliveries that are not published yet, in the order of their arrival
 * @param manifests for each open delivery that has a manifest, what that says of it
 * @param logs all deliveries of those tables whose files may be loaded
 * @param loaded the published deliveries of the tables to replay, in the order of their loading
 */
public record LakeSnapshot(
    Clock clock,
    Map<String, TableState> tables,
    List<Delivery> open,
    Map<Long, ManifestStore.Listing> manifests,
    Map<String, DeliveryLog> logs,
    Map<String, List<Delivery>> loaded) {
  public LakeSnapshot {
    open = List.copyOf(open);
    manifests = Map.copyOf(manifests);
    logs = Map.copyOf(logs);
    loaded = Map.copyOf(loaded);
    tables = Collections.unmodifiableMap(new LinkedHashMap<>(tables));
  }

  public List<Delivery> open(String table) {
    return Lists.filter(open, delivery -> delivery.table().equals(table));
  }
}
