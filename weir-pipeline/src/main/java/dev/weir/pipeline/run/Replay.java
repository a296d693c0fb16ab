package dev.weir.pipeline.run;

import static java.util.Objects.requireNonNull;

import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.origin.Source;
import dev.weir.core.project.Project;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.RunResult;
import dev.weir.core.settings.Settings;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.DeliveryStore;
import dev.weir.lake.catalog.LoadRecord;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.pipeline.cache.BlockedTableCache;
import dev.weir.pipeline.disclosure.Disclosure;
import dev.weir.pipeline.evaluate.checks.PublishedRowReview;
import dev.weir.pipeline.evaluate.delivery.GroupLoader;
import dev.weir.pipeline.evaluate.draft.Changes;
import dev.weir.pipeline.evaluate.product.ProductUpdater;
import dev.weir.pipeline.plan.Drops;
import dev.weir.pipeline.plan.NotReady;
import dev.weir.pipeline.read.DamagedTables;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.read.Rebuilds;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Rebuilds tables from their kept deliveries under today's contracts. It is a run that takes
 * nothing new, starts those tables empty, and publishes nothing if one of their deliveries fails.
 */
public final class Replay {
  /** Each failure costs another pass over the deliveries before it. */
  public static final int MOST_FAILURES = 10;

  private final LakeView run;
  private final Lease lease;

  /** Whether to publish what passes. */
  public enum Mode {
    PUBLISH,
    DRY_RUN
  }

  private Replay(LakeView run, Lease lease) {
    this.run = run;
    this.lease = lease;
  }

  public static RunResult execute(
      Project project, Set<String> tables, Mode mode, Run.Reporter reporter) {
    tables.forEach(table -> project.require(table));
    Settings settings = project.settings();
    try (Lake lake = Lake.require(settings);
        Lease lease = lake.lock(settings.engine().progress());
        EngineSession bench = settings.engine().open(lake::scratch)) {
      DamagedTables damaged = new DamagedTables(lake, lease);
      damaged.recheck();
      Rebuilds rebuilds = Rebuilds.of(project, tables, lake, bench);
      LakeView run = LakeView.of(project, lake, bench, rebuilds.tables()).at(bench.now());
      RunResult result =
          damaged.around(() -> new Replay(run, lease).execute(mode, rebuilds.notices()));
      damaged.afterRepair();
      reporter.report(result, Reports.journal(run, lease).after(result));
      return result;
    }
  }

  private RunResult execute(Mode mode, List<String> repairs) {
    run.project()
        .contracts()
        .values()
        .forEach(each -> Run.refuseConflict(run.project(), each, run.states().values()));
    Drops drops = new Drops(run);
    Changes changes = new Changes();
    for (List<Contract> linked : drops.groups()) {
      if (linked.stream().map(Contract::table).anyMatch(run.replayed()::contains)) {
        List<Delivery> deliveries = deliveries(linked.stream().map(Contract::table).toList());
        for (Delivery delivery : deliveries) {
          if (run.replayed().contains(delivery.table()) && !delivery.isAbsent()) {
            run.bench().progress().step("Verifying " + delivery.path());
            run.lake().raw().verify(delivery);
          }
        }
        changes.addAll(
            new GroupLoader(run.after(changes), drops, linked, deliveries)
                .load(holdups(deliveries)));
      }
    }
    long latest = run.lake().history().latestRelease();
    List<String> notices = new ArrayList<>();
    Predicate<String> hasFailed =
        table -> changes.isStuck(table) || !changes.drafts.containsKey(table);
    if (run.replayed().stream()
        .filter(table -> !run.project().contract(table).isProduct())
        .noneMatch(hasFailed)) {
      new ProductUpdater(run, changes, new BlockedTableCache()).build();
    }
    run.lake().damage().requireNoNewDamage();
    if (run.replayed().stream().anyMatch(hasFailed)) {
      run.replayed().forEach(table -> changes.outcomes.addAll(damagedInputs(table)));
      List<Outcome> stopped =
          shown(changes).stream().filter(outcome -> outcome.state().isOpen()).toList();
      if (stopped.stream().filter(Outcome::holdsProducts).count() == MOST_FAILURES) {
        notices.add("The replay stopped after " + MOST_FAILURES + " deliveries had failed.");
      }
      return new RunResult(null, latest, stopped, notices);
    }
    new PublishedRowReview(run, changes).update(new BlockedTableCache());
    run.lake().damage().requireNoNewDamage();
    notices.addAll(repairs);
    if (mode == Mode.DRY_RUN) {
      return new RunResult(null, latest, shown(changes), notices);
    }

    return new Run(run, lease).publish(changes, notices, new BlockedTableCache());
  }

  private List<Outcome> damagedInputs(String table) {
    return run.lake().damage().all().values().stream()
        .filter(damage -> run.dependencies().upstream(table).contains(damage.table()))
        .map(DamagedTables::outcome)
        .toList();
  }

  private List<Outcome> shown(Changes changes) {
    return changes.outcomes.stream()
        .map(Disclosure.of(run.project(), run.lake(), changes.lineage)::ofNew)
        .toList();
  }

  /** With the open deliveries of linked tables, since the table's own must not publish alone. */
  private List<Delivery> deliveries(List<String> linked) {
    DeliveryStore catalog = run.lake().deliveries();
    // While a file of a linked table is unfinished, the new drop is not whole.
    boolean isWhole =
        linked.size() == 1 || linked.stream().allMatch(name -> catalog.stall(name).isEmpty());
    return linked.stream()
        .flatMap(
            name ->
                (run.replayed().contains(name)
                        ? kept(name).stream()
                        : catalog.open(name).stream().takeWhile(delivery -> !delivery.isUndone()))
                    .takeWhile(delivery -> isWhole || delivery.state() != DeliveryState.PENDING))
        .toList();
  }

  /** In the order in which they were loaded, and then those that are open. */
  private List<Delivery> kept(String table) {
    Map<Long, LoadRecord> tallies = run.lake().loads().of(table, Long.MAX_VALUE);
    List<Delivery> kept = new ArrayList<>(run.lake().deliveries().published(table));
    kept.sort(
        Comparator.comparingLong(delivery -> requireNonNull(tallies.get(delivery.id())).rank()));
    kept.addAll(run.lake().deliveries().open(table));
    if (kept.isEmpty()) {
      throw WeirException.invalid(
          table + " has no kept deliveries to replay. To take some: weir run");
    }
    return kept;
  }

  /** Only a run looks at the sources, so what the last one found about manifests stands. */
  private Map<Long, NotReady> holdups(List<Delivery> deliveries) {
    Map<Long, NotReady> holdups = new HashMap<>();
    for (Delivery delivery : deliveries) {
      boolean isUnconfirmed =
          run.lake()
              .manifests()
              .of(delivery)
              .map(listing -> !listing.confirmed())
              .orElseGet(() -> delivery.isAbsent() || needsManifest(delivery));
      if (delivery.state().isOpen() && isUnconfirmed) {
        holdups.put(
            delivery.id(),
            run.lake()
                .history()
                .verdict(delivery)
                .filter(verdict -> delivery.state() == DeliveryState.BLOCKED)
                .map(NotReady::blocked)
                .orElse(
                    new NotReady(
                        delivery.reason().isEmpty()
                            ? "It waits for a run to compare it with its manifest."
                            : delivery.reason(),
                        null)));
      }
    }
    return holdups;
  }

  private boolean needsManifest(Delivery delivery) {
    return run.project().contract(delivery.table()).origin() instanceof Source source
        && source.manifestOf(delivery.path()).isPresent();
  }
}
