package dev.weir.pipeline.evaluate.product;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Gate;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.InputFingerprint;
import dev.weir.pipeline.disclosure.Disclosure;
import dev.weir.pipeline.evaluate.checks.OrphanFinder;
import dev.weir.pipeline.evaluate.draft.EvaluationContext;
import dev.weir.pipeline.evaluate.draft.PendingChanges;
import dev.weir.pipeline.fingerprint.FingerprintTracker;
import dev.weir.pipeline.plan.NotReady;
import dev.weir.pipeline.plan.RunScope;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Builds and checks the products that are out of date, from the tables as they would be published.
 */
public record ProductUpdater(EvaluationContext evaluation, LakeView view, RunScope scope) {
  public ProductUpdater(EvaluationContext evaluation) {
    this(evaluation, evaluation.view(), evaluation.scope());
  }

  /**
   * Updates products before the tables whose checks read them. It stops at one that would leave
   * orphans, because those rows may yet leave with the coming deliveries.
   */
  public PendingChanges updateParents(PendingChanges before, List<Contract> products) {
    return update(before, products, outcome -> outcome.failed(OrphanFinder.CHECK));
  }

  /** Updates all products that have not had their turn. */
  public PendingChanges updateAll(PendingChanges before) {
    PendingChanges changes = update(before, view.dependencies().products(), outcome -> false);
    // A product's checks have seen later products only on trial, and those now have their versions.
    for (Contract product : view.dependencies().products()) {
      var own = changes.fingerprints().getOrDefault(product.table(), Map.of());
      InputFingerprint built = own.get(FingerprintTracker.BUILD);
      if (built != null && changes.drafts().containsKey(product.table())) {
        InputFingerprint last = view.fingerprints().ofBuild(product, changes.versions(view));
        changes = changes.withBuild(product.table(), built.withVersions(last.versions()));
      }
    }
    return changes;
  }

  /**
   * Updates in order those of these products that have not had their turn, until one is postponed.
   */
  PendingChanges update(
      PendingChanges before, List<Contract> products, Predicate<Outcome> isPostponed) {
    PendingChanges changes = before;
    for (Contract product : products) {
      if (!changes.visited().contains(product.table())) {
        PendingChanges started = changes.visiting(Set.of(product.table()));
        PendingChanges built = update(started, product);
        if (built.outcomes().stream().anyMatch(isPostponed)) {
          break;
        }
        changes = started.plus(built);
      }
    }
    return changes;
  }

  /** Returns what one product adds, which is nothing if it is up to date or lacks an input. */
  private PendingChanges update(PendingChanges changes, Contract product) {
    String table = product.table();
    boolean isRebuilt = scope.rebuilt().contains(table);
    boolean readsChange =
        !Collections.disjoint(view.dependencies().upstream(table), changes.drafts().keySet());
    if (view.lake().damage().isStopped(table)
        || !(isRebuilt || readsChange || scope.refreshed().contains(table))) {
      return PendingChanges.NONE;
    }
    List<String> inputs = view.dependencies().inputs(table);
    List<String> stuck = Lists.filter(inputs, input -> holds(changes, input, table));
    if (!stuck.isEmpty()) {
      String reason = "It waits for " + Names.list(stuck) + ".";
      return PendingChanges.of(
          Outcome.ofTable(table, DeliveryState.HELD, reason, null, view.clock()));
    }
    if (inputs.stream().anyMatch(input -> changes.state(input, view) == null)) {
      return PendingChanges.NONE;
    }
    FingerprintTracker.Cause cause =
        isRebuilt ? FingerprintTracker.Cause.TABLES : cause(changes, product);
    // After a block, only a published build shows that the product has recovered.
    boolean mayStay = cause == FingerprintTracker.Cause.CLOCK && !wasBlocked(table);
    if (cause == null || (mayStay && !evaluation.cache().isClockDue(table, view.session().now()))) {
      return PendingChanges.NONE;
    }
    Supplier<PendingChanges> build = () -> build(changes, product, mayStay);
    List<String> own = List.of(table);
    return readsChange
        ? build.get()
        : evaluation.unlessStillBlocked(own, changes.versionsReadBy(own, view), build);
  }

  /** Returns why a product must be built, counting the later products that its checks read. */
  private FingerprintTracker.@Nullable Cause cause(PendingChanges changes, Contract product) {
    FingerprintTracker.Cause own = ownCause(changes, product);
    TrialBuilds trials = new TrialBuilds(evaluation, changes);
    if ((own != null && own != FingerprintTracker.Cause.CLOCK)
        || !trials.isNeededBy(product.table())) {
      return own;
    }
    // The status makes no trial builds, so only a new build tells it that the block is over.
    return wasBlocked(product.table())
        ? FingerprintTracker.Cause.TABLES
        : ownCause(trials.changes(product.table(), Map.of()), product);
  }

  private FingerprintTracker.@Nullable Cause ownCause(PendingChanges changes, Contract product) {
    return view.fingerprints()
        .change(product, changes.versions(view), view.session().now())
        .map(FingerprintTracker.Change::cause)
        .orElse(null);
  }

  private boolean wasBlocked(String product) {
    return view.lake().history().builds(product, 1).stream()
        .anyMatch(build -> build.state() == DeliveryState.BLOCKED);
  }

  /** Tells whether an input keeps a product from being built. */
  private boolean holds(PendingChanges changes, String input, String product) {
    boolean isStuck =
        changes.isStuck(input)
            || (scope.standingBlocks().contains(input) && !changes.drafts().containsKey(input));
    return view.lake().damage().isStopped(input)
        || (isStuck && !mustFollow(changes, input, product));
  }

  /**
   * Tells whether this release publishes deliveries that passed against the product as built with
   * them. The product must then be built, although a later delivery of its input is blocked.
   */
  private boolean mustFollow(PendingChanges changes, String input, String product) {
    return view.dependencies().linkedSources().stream()
        .map(group -> Lists.map(group, Contract::table))
        .filter(group -> group.contains(input))
        .flatMap(List::stream)
        .filter(changes.drafts()::containsKey)
        .anyMatch(table -> view.dependencies().upstream(table).contains(product));
  }

  /** A product that {@code mayStay} is not published again if the build gives what it has. */
  private PendingChanges build(PendingChanges changes, Contract product, boolean mayStay) {
    try {
      ProductBuild build = new ProductBuild(evaluation, changes, product);
      String obstacle = build.alignment().obstacle();
      if (obstacle != null) {
        return PendingChanges.of(waiting(product, obstacle));
      }
      return (mayStay ? build.unchanged() : Optional.<InputFingerprint>empty())
          .map(same -> PendingChanges.NONE.withBuild(product.table(), same))
          .orElseGet(build::evaluate);
    } catch (WeirException e) {
      List<Contract> inputs =
          Lists.map(view.dependencies().inputs(product.table()), view::contract);
      Verdict verdict = Gate.stopped(e, Sql.concat(List.of(product), inputs));
      return PendingChanges.of(Outcome.blocked(product.table(), verdict, view.clock()));
    }
  }

  /**
   * Lets a product wait for its aligned inputs, and blocks it once {@code max_wait} has run out.
   */
  private Outcome waiting(Contract product, String obstacle) {
    Outcome hold = view.holds().get(product.table());
    if (hold == null
        || !scope.refreshed().contains(product.table())
        || !NotReady.isOverdue(hold.at(), product, view.clock().instant())) {
      return Outcome.ofTable(product.table(), DeliveryState.WAITING, obstacle, null, view.clock());
    }
    String finding =
        "it could not be built since " + hold.at() + ". " + obstacle.replaceAll("\\.$", "");
    Verdict verdict =
        NotReady.overdue("its aligned inputs must reach a common mark", product, finding)
            .map(check -> check.from(Map.of(CheckResult.FINDING, shownWatermarks(product))));
    return Outcome.blocked(product.table(), verdict, view.clock());
  }

  /** Returns the columns whose values an obstacle quotes, which may yet become sensitive. */
  private List<ColumnName> shownWatermarks(Contract product) {
    List<ColumnName> columns = new ArrayList<>();
    for (String input : view.dependencies().aligned(product.table())) {
      Optional.ofNullable(view.contract(input).load().watermark())
          .ifPresent(column -> columns.add(new ColumnName(input, column)));
    }
    return Disclosure.of(view.project(), view.lake()).hidesWatermark(product.table())
        ? List.of()
        : columns;
  }
}
