package dev.weir.pipeline.status;

import dev.weir.core.check.Dataset;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.Gate;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.LoadRecord;
import dev.weir.pipeline.cache.BlockedTableCache;
import dev.weir.pipeline.collect.Collector;
import dev.weir.pipeline.disclosure.ReleaseTables;
import dev.weir.pipeline.plan.CollectResult;
import dev.weir.pipeline.plan.Planner;
import dev.weir.pipeline.plan.TablePlan;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeSnapshotReader;
import dev.weir.pipeline.read.LakeView;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Reconstructs the tables as a delivery's checks saw them, or will see them.
 *
 * @param isAlone whether the check reads no row but the one that it judges
 * @param notices gets a notice if a release that is needed has expired
 */
record TablesAtDelivery(
    LakeView view,
    DeliveryReader reader,
    Contract contract,
    boolean isAlone,
    List<String> notices) {
  /**
   * Returns the delivery's own table as it was just before it, and the other tables as they were
   * with its drop.
   */
  Tables of(Delivery delivery) {
    Long loadedIn = delivery.release();
    if (loadedIn == null) {
      return unpublished(delivery);
    }
    long release = nearestKeptRelease(loadedIn);
    long rank = view.lake().loads().of(delivery.id(), release).rank();
    Set<Long> later =
        view.lake().loads().of(contract.table(), release).values().stream()
            .filter(other -> other.release() >= loadedIn && other.rank() >= rank)
            .map(LoadRecord::delivery)
            .collect(Collectors.toSet());
    return ReleaseTables.of(view.lake(), view.project(), release, later);
  }

  /** Returns a release, or the nearest to it that has not expired. */
  long nearestKeptRelease(long release) {
    long next = view.lake().history().keptFrom(release);
    String notice =
        "Some releases have expired, so other rows and tables are taken as the next one that is"
            + " kept has them.";
    if (release < next && !notices.contains(notice)) {
      notices.add(notice);
    }
    return Math.max(release, next);
  }

  /** Returns the latest release, with the open deliveries that a run loads before this one. */
  private Tables unpublished(Delivery delivery) {
    CollectResult found =
        new CollectResult(
            0, Map.of(), Collector.lastFound(view.project(), view.lake()).stalls(), List.of());
    Planner planner =
        LakeSnapshotReader.planner(
            view, reader, found, Set.of(), new BlockedTableCache(view.clock()));
    Set<Long> replaced = new HashSet<>();
    Map<Delivery, Batch> ahead = new LinkedHashMap<>();
    for (Contract linked : linkedTo(contract)) {
      List<Delivery> all = view.lake().deliveries().open(linked.table());
      TablePlan plan =
          planner.planTable(linked, all.stream().takeWhile(open -> !open.isAbsent()).toList());
      boolean isOwn = linked.table().equals(contract.table());
      for (Delivery open : plan.deliveries()) {
        if (!isOwn && !isReady(open)) {
          break;
        }
        plan.replaced(open).forEach(old -> replaced.add(old.id()));
        if (isOwn && (open.id() == delivery.id() || !delivery.state().isOpen())) {
          break;
        }

        ahead.put(open, reader.read(open, view.schemaOf(linked.table())));
      }
    }
    Tables tables =
        ReleaseTables.of(
            view.lake(), view.project(), view.lake().history().latestRelease(), replaced);
    for (Map.Entry<Delivery, Batch> next : ahead.entrySet()) {
      if (!replaced.contains(next.getKey().id())) {
        tables = with(tables, view.contract(next.getKey().table()), next.getValue());
      }
    }
    return tables;
  }

  /** Returns the tables that the contract's checks can reach, with parents first. */
  private List<Contract> linkedTo(Contract own) {
    if (isAlone) {
      return List.of();
    }
    Set<String> reached = new HashSet<>(Set.of(own.table()));
    for (int size = 0; size < reached.size(); ) {
      size = reached.size();
      List.copyOf(reached).forEach(table -> reached.addAll(view.dependencies().reads(table)));
    }
    return view.dependencies().linkedSources().stream()
        .flatMap(List::stream)
        .filter(other -> reached.contains(other.table()))
        .toList();
  }

  private boolean isReady(Delivery open) {
    return open.state() == DeliveryState.HELD && !view.lake().manifests().isUnconfirmed(open);
  }

  private Tables with(Tables tables, Contract other, Batch batch) {
    Optional<Dataset> before = tables.find(other.table());
    Dataset accepted =
        new Gate(view.session(), other).screen(batch, before.orElse(null), tables).accepted();
    // The rows are computed now, because the SQL of its checks holds only until other tables are
    // bound.
    Relation added = view.session().materialize(accepted.visible()).rows();
    Relation all =
        before.isEmpty() || LoadStrategy.of(other).isSnapshot()
            ? added
            : Sql.union(List.of(before.get().as(accepted.schema()), added));
    return tables.with(Tables.of(Map.of(other.table(), accepted.with(all))));
  }
}
