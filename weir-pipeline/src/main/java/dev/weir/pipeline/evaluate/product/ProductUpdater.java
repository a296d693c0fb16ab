package dev.weir.pipeline.evaluate.product;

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
import dev.weir.pipeline.cache.BlockedTableCache;
import dev.weir.pipeline.disclosure.Disclosure;
import dev.weir.pipeline.evaluate.checks.OrphanFinder;
import dev.weir.pipeline.evaluate.draft.Changes;
import dev.weir.pipeline.fingerprint.Fingerprints;
import dev.weir.pipeline.plan.NotReady;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds and checks the products that are out of date, from the tables as they would be published.
 */
public final class ProductUpdater {
  private final LakeView run;
  private final Changes changes;
  private final BlockedTableCache standstills;

  public ProductUpdater(LakeView run, Changes changes, BlockedTableCache standstills) {
    this.run = run;
    this.changes = changes;
    this.standstills = standstills;
  }

  /**
   * Loads each group of linked tables and builds all products. A product that a group is checked
   * against comes before that group if it can, so that new rows find their new parents.
   */
  public void buildAround(List<List<Contract>> groups, Function<List<Contract>, Changes> load) {
    List<List<Contract>> toCome = new ArrayList<>(groups);
    while (!toCome.isEmpty()) {
      List<Contract> next =
          toCome.stream()
              .filter(
                  group ->
                      toCome.stream()
                          .noneMatch(other -> !other.equals(group) && reads(group, other)))
              .findFirst()
              .orElse(toCome.get(0));
      buildBefore(next, toCome.stream().flatMap(List::stream).toList());
      changes.addAll(load.apply(next));
      toCome.remove(next);
    }
    build();
  }

  /** Builds those that have not had their turn. */
  public void build() {
    build(run.dependencies().products());
    // A product's checks have seen those after it on trial, and these now have their versions.
    for (Contract product : run.dependencies().products()) {
      InputFingerprint basis =
          changes.bases.getOrDefault(product.table(), Map.of()).get(Fingerprints.BUILD);
      if (basis != null && changes.drafts.containsKey(product.table())) {
        InputFingerprint last = run.fingerprints().ofBuild(product, changes.versions(run));
        changes.bases.put(
            product.table(), Map.of(Fingerprints.BUILD, basis.withVersions(last.versions())));
      }
    }
  }

  /** Builds those of these products that have not had their turn, in this order. */
  void build(List<Contract> products) {
    for (Contract product : products) {
      if (changes.settled.add(product.table())) {
        update(product).ifPresent(changes.outcomes::add);
      }
    }
  }

  private void buildBefore(List<Contract> group, List<Contract> toCome) {
    for (Contract product : run.dependencies().products()) {
      if (reads(group, List.of(product))
          && !reads(List.of(product), toCome)
          && changes.settled.add(product.table())) {
        Optional<Outcome> outcome = update(product);
        // The rows that it would orphan may leave with the group's deliveries.
        if (outcome.filter(found -> found.failed(OrphanFinder.CHECK)).isPresent()) {
          changes.settled.remove(product.table());
          return;
        }
        outcome.ifPresent(changes.outcomes::add);
      }
    }
  }

  private boolean reads(List<Contract> readers, List<Contract> tables) {
    return readers.stream()
        .map(reader -> run.dependencies().upstream(reader.table()))
        .anyMatch(read -> tables.stream().map(Contract::table).anyMatch(read::contains));
  }

  /** Empty if it is up to date, or lacks an input. */
  private Optional<Outcome> update(Contract product) {
    String table = product.table();
    if (run.lake().damage().isStopped(table)
        || (!run.replayed().isEmpty()
            && !run.replayed().contains(table)
            && Collections.disjoint(run.dependencies().upstream(table), changes.drafts.keySet()))) {
      return Optional.empty();
    }
    List<String> inputs = run.dependencies().inputs(table);
    List<String> stuck =
        inputs.stream()
            .filter(
                input ->
                    run.lake().damage().isStopped(input)
                        || (isStuck(input) && !mustFollow(table, input)))
            .toList();
    if (!stuck.isEmpty()) {
      return Optional.of(
          Outcome.ofTable(
              table, DeliveryState.HELD, "It waits for " + Names.list(stuck) + ".", null));
    }
    if (inputs.stream().anyMatch(input -> changes.state(input, run) == null)) {
      return Optional.empty();
    }
    Fingerprints.Cause cause =
        run.replayed().contains(table) ? Fingerprints.Cause.TABLES : cause(product);
    // After a block, only a published build shows that the product has recovered.
    boolean mayStay = cause == Fingerprints.Cause.CLOCK && !wasBlocked(table);
    return cause == null || (mayStay && !standstills.isClockDue(table, run.bench().now()))
        ? Optional.empty()
        : standstills.build(run, product, changes, () -> build(product, mayStay));
  }

  /** Why it must be built, counting the products that its checks read and that come after it. */
  private Fingerprints.@Nullable Cause cause(Contract product) {
    Fingerprints.Cause own = cause(product, changes);
    TrialBuilds lookahead = new TrialBuilds(run, changes);
    if ((own != null && own != Fingerprints.Cause.CLOCK)
        || !lookahead.isNeededBy(product.table())) {
      return own;
    }
    // The status cannot look ahead, so only a new build tells it that the block is over.
    return wasBlocked(product.table())
        ? Fingerprints.Cause.TABLES
        : cause(product, lookahead.changes(product.table(), Map.of()));
  }

  private Fingerprints.@Nullable Cause cause(Contract product, Changes release) {
    return run.fingerprints()
        .change(product, release.versions(run), run.bench().now())
        .map(Fingerprints.Change::cause)
        .orElse(null);
  }

  private boolean wasBlocked(String product) {
    return run.lake().history().builds(product, 1).stream()
        .anyMatch(build -> build.state() == DeliveryState.BLOCKED);
  }

  /** A replay does not judge the deliveries of unrelated tables again, but their blocks stand. */
  private boolean isStuck(String input) {
    return changes.isStuck(input)
        || (!run.replayed().isEmpty()
            && !changes.drafts.containsKey(input)
            && run.lake().deliveries().open(input).stream()
                .anyMatch(delivery -> delivery.state() == DeliveryState.BLOCKED));
  }

  /**
   * Whether deliveries that this release publishes passed against the product as built with them.
   * It must then be built, although a later delivery of theirs is blocked.
   */
  private boolean mustFollow(String product, String input) {
    return run.dependencies().linkedSources().stream()
        .map(group -> group.stream().map(Contract::table).toList())
        .filter(group -> group.contains(input))
        .flatMap(List::stream)
        .anyMatch(
            table ->
                changes.drafts.containsKey(table)
                    && run.dependencies().upstream(table).contains(product));
  }

  /** Empty if it {@code mayStay} as it is published, and a build shows that it can. */
  private Optional<Outcome> build(Contract contract, boolean mayStay) {
    try {
      ProductBuild build = new ProductBuild(run, changes, contract);
      InputAlignment alignment = build.alignment();
      if (alignment.obstacle() != null) {
        return Optional.of(waiting(contract, alignment.obstacle()));
      }
      Optional<InputFingerprint> same = mayStay ? build.unchanged() : Optional.empty();
      if (same.isPresent()) {
        changes.bases.put(contract.table(), Map.of(Fingerprints.BUILD, same.get()));
        return Optional.empty();
      }
      Verdict verdict = build.publish();
      return Optional.of(
          verdict.blocked()
              ? blocked(contract, verdict)
              : Outcome.ofTable(
                  contract.table(), DeliveryState.PUBLISHED, alignment.sentence(), verdict));
    } catch (WeirException e) {
      return Optional.of(blocked(contract, Gate.stopped(e, withInputs(contract))));
    }
  }

  private List<Contract> withInputs(Contract product) {
    return Sql.concat(
        List.of(product),
        run.dependencies().inputs(product.table()).stream().map(run.project()::contract).toList());
  }

  /** Its hold from the last run tells since when. */
  private Outcome waiting(Contract product, String obstacle) {
    Outcome hold = run.holds().get(product.table());
    return hold != null && run.replayed().isEmpty() && NotReady.isOverdue(hold.at(), product)
        ? blocked(
            product,
            NotReady.overdue(
                    "its aligned inputs must reach a common mark",
                    product,
                    "it could not be built since "
                        + hold.at()
                        + ". "
                        + obstacle.replaceAll("\\.$", ""))
                .map(check -> check.from(Map.of(CheckResult.FINDING, shownWatermarks(product)))))
        : Outcome.ofTable(product.table(), DeliveryState.WAITING, obstacle, null);
  }

  private static Outcome blocked(Contract contract, Verdict verdict) {
    return Outcome.ofTable(contract.table(), DeliveryState.BLOCKED, verdict.reason(), verdict);
  }

  /** The columns whose values an obstacle quotes, which may yet become sensitive. */
  private List<ColumnName> shownWatermarks(Contract product) {
    List<Contract> aligned =
        run.dependencies().aligned(product.table()).stream().map(run.project()::contract).toList();
    return Disclosure.of(run.project(), run.lake()).hidesWatermark(product.table())
        ? List.of()
        : aligned.stream()
            .flatMap(
                input ->
                    Stream.ofNullable(input.load().watermark())
                        .map(column -> new ColumnName(input.table(), column)))
            .toList();
  }
}
