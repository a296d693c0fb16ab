package dev.weir.pipeline.repair;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Progress;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.result.Decision;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.RunResult;
import dev.weir.core.settings.Settings;
import dev.weir.core.sql.Sql;
import dev.weir.lake.Lake;
import dev.weir.lake.LakeOverlay;
import dev.weir.lake.catalog.CatalogRewind;
import dev.weir.lake.catalog.ContractStore;
import dev.weir.lake.catalog.GenerationStore;
import dev.weir.lake.catalog.LoadRecord;
import dev.weir.lake.catalog.ReleaseChanges;
import dev.weir.lake.damage.DamageLog;
import dev.weir.lake.iceberg.IcebergTables;
import dev.weir.pipeline.cache.BlockedTableCache;
import dev.weir.pipeline.evaluate.Evaluator;
import dev.weir.pipeline.evaluate.draft.RecordedClock;
import dev.weir.pipeline.plan.CollectResult;
import dev.weir.pipeline.plan.Planner;
import dev.weir.pipeline.plan.Readmission;
import dev.weir.pipeline.plan.RunPlan;
import dev.weir.pipeline.plan.RunScope;
import dev.weir.pipeline.publish.Candidate;
import dev.weir.pipeline.publish.Publisher;
import dev.weir.pipeline.publish.Rollback;
import dev.weir.pipeline.publish.TableDrop;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeSnapshotReader;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.read.ReadmissionLog;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Makes releases again on an overlay, one after another, each from the deliveries, the contracts
 * and the clock that it had. It makes only some tables, and changes nothing in the lake.
 */
final class ReleaseRedo implements AutoCloseable {
  private final Lake real;
  private final ContractHistory contracts;
  private final EngineSession session;
  private final Set<String> tables;
  private final RecordedClock clock;
  private final LakeOverlay overlay;
  private final Lake lake;
  private final CatalogRewind catalog;
  private final Publisher publisher;

  ReleaseRedo(
      Settings settings,
      Lake real,
      ContractHistory contracts,
      EngineSession session,
      Set<String> tables) {
    this.real = real;
    this.contracts = contracts;
    this.session = session;
    this.tables = tables;
    this.clock = new RecordedClock();
    clock.set(session.now(), Map.of());
    this.overlay =
        LakeOverlay.of(
            new Settings(
                settings.root(),
                settings.place(),
                settings.engine().with(clock),
                settings.file(),
                settings.environment()));
    this.lake = overlay.lake();
    this.catalog = new CatalogRewind(real.database(), lake.database());
    this.publisher = new Publisher(lake, overlay.lease(), Progress.NONE);
  }

  Lake lake() {
    return lake;
  }

  Set<String> tables() {
    return tables;
  }

  long release() {
    return lake.history().latestRelease();
  }

  /** Goes back to a kept release or to 0, and keeps only the tables that {@code isKept} names. */
  void startAt(long release, Predicate<String> isKept) {
    new IcebergTables(lake.database(), lake.storage(), new DamageLog())
        .repair()
        .rewind()
        .to(release, isKept, overlay.lease());
    overlay.lease().write(() -> catalog.to(release, isKept));
  }

  void advanceTo(long last) {
    for (long release = release() + 1; release <= last; release++) {
      session.progress().step("Repeating release " + release);
      redo(ReleaseChanges.of(real.database(), release));
      if (release() < release) {

        publisher.passOver();
      }
    }
  }

  /** Builds a product from the present tables, under the contract and the clock of a release. */
  void build(String product, long builtIn) {
    overlay
        .lease()
        .write(() -> catalog.offer(ReleaseChanges.of(real.database(), 0), table -> false));
    LakeView view = view(builtIn, Map.of());
    RunScope scope =
        new RunScope(Set.of(), Set.of(product), Set.of(), others(view, Set.of(product)));
    evaluate(view, Set.of(), scope, planner -> List.of(new RunPlan.BuildProducts()), () -> {});
  }

  private void redo(ReleaseChanges release) {
    Set<String> changed = new TreeSet<>(Lists.filter(release.tables().keySet(), tables::contains));
    if (changed.isEmpty()) {
      return;
    }
    if (release.restores() > 0) {
      Rollback.repeat(publisher, release.restores());
      return;
    }
    if (!release.dropped().isEmpty()) {
      TableDrop.repeat(publisher, changed);
      return;
    }
    overlay.lease().write(() -> catalog.offer(release, tables::contains));
    LakeView view = view(release.release(), release.loads());
    changed.retainAll(view.project().contracts().keySet());
    Set<String> replayed = new TreeSet<>(Lists.filter(release.replayed(), changed::contains));
    Set<String> rebuilt = new TreeSet<>(replayed);
    Set<String> refreshed = new TreeSet<>();
    for (String table : changed) {
      if (!view.contract(table).isProduct()) {
        refreshed.add(table);
      } else if (requireNonNull(release.tables().get(table))) {
        rebuilt.add(table);
      }
    }
    Set<String> leftOut = others(view, new TreeSet<>(Sql.concat(refreshed, rebuilt)));
    LoadRecord readmission = release.readmission().orElse(null);
    if (readmission != null && changed.contains(GenerationStore.tableOf(readmission.table()))) {
      readmit(view, readmission, new RunScope(Set.of(), rebuilt, Set.of(), leftOut));
    } else if (replayed.isEmpty()) {
      evaluate(
          view,
          replayed,
          new RunScope(refreshed, rebuilt, Set.of(), leftOut),
          planner -> planner.planRun(List.of(), List.of()).steps(),
          () -> {});
    } else {
      evaluate(
          view,
          replayed,
          new RunScope(Set.of(), rebuilt, Set.of(), leftOut),
          planner -> planner.planReplay(replayed, List.of()).steps(),
          () -> {});
    }
  }

  private void readmit(LakeView view, LoadRecord entry, RunScope scope) {
    String table = GenerationStore.tableOf(entry.table());
    Decision decision =
        Lists.find(
                real.decisions().all(),
                each ->
                    each.kind() == Decision.Kind.READMIT
                        && Objects.equals(each.delivery(), entry.delivery()))
            .orElseThrow();
    Readmission readmission = ReadmissionLog.read(lake.raw().resolve(decision.terms()));
    evaluate(
        view,
        Set.of(),
        scope,
        planner -> planner.planReadmission(table, entry.delivery(), readmission).steps(),
        () -> catalog.enter(entry.delivery(), table, DeliveryState.APPLIED));
  }

  private static Set<String> others(LakeView view, Set<String> changed) {
    return Set.copyOf(
        Lists.filter(view.project().contracts().keySet(), table -> !changed.contains(table)));
  }

  private LakeView view(long release, Map<Long, LoadRecord> loads) {
    Instant moment =
        new ContractStore(real.database())
            .moment(release)
            .orElseGet(() -> Instant.parse(real.history().publishedAt(release)));
    clock.set(moment, loads);
    return LakeView.of(contracts.project(tables, release), lake, session.at(moment));
  }

  private void evaluate(
      LakeView view,
      Set<String> replayed,
      RunScope scope,
      Function<Planner, List<RunPlan.Step>> steps,
      Runnable entry) {
    DeliveryReader reader = new DeliveryReader(view);
    BlockedTableCache cache = new BlockedTableCache(clock);
    CollectResult whole = new CollectResult(Long.MAX_VALUE, Map.of(), Map.of(), List.of());
    RunPlan plan =
        new RunPlan(
            steps.apply(LakeSnapshotReader.planner(view, reader, whole, replayed, cache)),
            scope,
            List.of(),
            List.of());
    Candidate candidate = new Evaluator(view, reader, cache, plan).evaluate();
    RunResult result = publisher.publish(candidate, view.project(), outcome -> true, entry);
    for (Outcome outcome : result.outcomes()) {
      if (outcome.state() == DeliveryState.BLOCKED
          && (outcome.delivery() != null || scope.rebuilt().contains(outcome.table()))) {
        String what =
            outcome.delivery() == null
                ? outcome.table()
                : "delivery " + outcome.delivery() + " of " + outcome.table();
        throw WeirException.couldNotRun("%s cannot be made again: %s", what, outcome.reason());
      }
    }
  }

  @Override
  public void close() {
    overlay.close();
  }
}
