package dev.weir.pipeline.evaluate.delivery;

import dev.weir.core.Lists;
import dev.weir.core.check.Check;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.evaluate.checks.OrphanFinder;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.plan.Drops;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Remembers the states through which parent tables pass in one attempt. A row must not be set aside
 * because a later delivery drops its parent. {@link OrphanFinder} judges what is left in the end.
 */
final class ParentHistory {
  private final LakeView view;
  private final Set<String> emptied;
  private final Supplier<OrphanFinder> orphans;
  private final List<Delivery> staged = new ArrayList<>();
  private final Map<Delivery, Dataset> left = new HashMap<>();
  private final Set<String> hasUsedPastParents = new HashSet<>();

  ParentHistory(LakeView view, Set<String> emptied, Supplier<OrphanFinder> orphans) {
    this.orphans = orphans;
    this.emptied = emptied;
    this.view = view;
  }

  void add(Delivery delivery, DraftTable draft) {
    if (LoadStrategy.of(draft.contract()).displacesRows()) {
      staged.add(delivery);
      left.put(delivery, draft.current().orElseThrow());
    }
  }

  /**
   * Returns the tables, in which each parent also has the rows that it had at the child's own drop.
   */
  Tables of(Delivery child, Tables tables) {
    Contract contract = view.contract(child.table());
    Map<String, Dataset> parents = new HashMap<>();
    for (Check check : contract.checks()) {
      if (setsAside(check, contract)) {
        String parent = OrphanFinder.parentOf(check);
        Dataset then = atDropOf(child, parent).orElse(null);
        if (then != null) {
          Dataset now = tables.find(parent).orElseThrow();
          parents.put(parent, now.with(Sql.union(List.of(now.visible(), then.as(now.schema())))));
          hasUsedPastParents.add(child.table());
        }
      }
    }
    return tables.with(Tables.of(parents));
  }

  /**
   * Returns a parent as it was at the child's drop, or nothing if no later delivery has changed it.
   */
  private Optional<Dataset> atDropOf(Delivery child, String parent) {
    Delivery last = null;
    for (Delivery delivery : staged) {
      if (delivery.table().equals(parent)) {
        if (Drops.isOfEarlierDrop(child, delivery)) {
          return last == null ? view.published().find(parent) : Optional.ofNullable(left.get(last));
        }
        last = delivery;
      }
    }
    return Optional.empty();
  }

  /** Tells whether the table may have taken rows whose parents are gone. */
  boolean hasUsedPastParents(String table) {
    return hasUsedPastParents.contains(table);
  }

  /**
   * Lifts the limits on references for a replayed delivery, because the parents of its time may be
   * gone.
   */
  Contract lenient(Delivery delivery, Contract contract) {
    UnaryOperator<Check> lift =
        check ->
            setsAside(check, contract) && !emptied.contains(OrphanFinder.parentOf(check))
                ? check.unlimited(check.onFail())
                : check;
    return delivery.state() == DeliveryState.PUBLISHED
        ? contract.with(Lists.map(contract.checks(), lift))
        : contract;
  }

  private boolean setsAside(Check check, Contract child) {
    return check.onFail().setsAside() && orphans.get().mayLoseParent(check, child);
  }
}
