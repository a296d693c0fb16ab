package dev.weir.pipeline.collect;

import dev.weir.core.Lists;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.origin.Origin;
import dev.weir.core.project.Project;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Verdict;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.DeliveryStore;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.pipeline.plan.NotReady;
import dev.weir.pipeline.read.LakeView;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the collectors share, and where they note what they have found.
 *
 * @param arrival the number for all deliveries that this run is the first to see
 * @param stalls by table, why its source could not be read to the end
 * @param unfinished by delivery, what each folder that is not whole waits for
 */
record CollectContext(
    LakeView view,
    Lease lease,
    CollectRequest request,
    long arrival,
    Map<String, Outcome> stalls,
    Map<Long, NotReady> unfinished,
    List<String> notices) {
  void notice(String table, String text) {
    notices.add(table + ": " + text);
  }

  Project project() {
    return view.project();
  }

  Lake lake() {
    return view.lake();
  }

  DeliveryStore deliveries() {
    return lake().deliveries();
  }

  EngineSession session() {
    return view.session();
  }

  void write(Runnable transaction) {
    lease.writeDeferred(transaction);
  }

  Instant now() {
    return view.clock().instant();
  }

  /** Blocks a table whose source could not be read. */
  void unreadable(String table, String place, Verdict verdict) {
    stalls.put(
        table, NotReady.blocked(verdict).stall(table, place, Outcome.timestamp(view.clock())));
  }

  void supersede(Delivery old, String reason) {
    deliveries().update(old.outcome(DeliveryState.SUPERSEDED, reason, null, view.clock()));
  }

  /** Returns the deliveries at a path that have not been superseded, the oldest first. */
  Stream<Delivery> standingAt(String table, String path) {
    return deliveries().atPath(table, path).stream()
        .filter(delivery -> delivery.state() != DeliveryState.SUPERSEDED);
  }

  /** Returns the open deliveries of the tables that are delivered as files. */
  List<Delivery> openFiles() {
    Set<String> tables = project().origins(Origin::asSource).keySet();
    return Lists.filter(deliveries().open(), each -> tables.contains(each.table()));
  }
}
