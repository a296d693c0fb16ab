package dev.weir.pipeline.run;

import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.TableName;
import dev.weir.core.journal.Journal;
import dev.weir.core.project.Project;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.RunResult;
import dev.weir.core.result.Verdict;
import dev.weir.core.settings.Settings;
import dev.weir.core.sql.Sql;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.InputFingerprint;
import dev.weir.lake.catalog.LoadRecord;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.lake.iceberg.MultiTableCommit;
import dev.weir.lake.iceberg.StagedTable;
import dev.weir.pipeline.cache.BlockedTableCache;
import dev.weir.pipeline.collect.CollectRequest;
import dev.weir.pipeline.collect.Collector;
import dev.weir.pipeline.collect.TopicConnections;
import dev.weir.pipeline.disclosure.Disclosure;
import dev.weir.pipeline.evaluate.checks.DeliveryClock;
import dev.weir.pipeline.evaluate.checks.PublishedRowReview;
import dev.weir.pipeline.evaluate.delivery.GroupLoader;
import dev.weir.pipeline.evaluate.delivery.WaitingRecords;
import dev.weir.pipeline.evaluate.draft.Changes;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.evaluate.product.ProductUpdater;
import dev.weir.pipeline.plan.Drops;
import dev.weir.pipeline.plan.NotReady;
import dev.weir.pipeline.plan.TablesWithoutContract;
import dev.weir.pipeline.publish.Rollback;
import dev.weir.pipeline.read.DamagedTables;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Takes what is new, checks it, builds products, and publishes at most one release. */
public final class Run {
  private final LakeView run;
  private final Lease lease;

  Run(LakeView run, Lease lease) {
    this.run = run;
    this.lease = lease;
  }

  /** Hears of a run while the lake is still locked, so that reports are written in order. */
  public interface Reporter {
    void report(RunResult result, Journal journal);

    /** An error has stopped the run. The text is what {@link Journal#secrecy} would give. */
    default void stopped(String secrecy) {}
  }

  public static RunResult execute(Project project, Reporter reporter) {
    try (TopicConnections taps = new TopicConnections(project)) {
      return execute(project, CollectRequest.whole(project, taps), reporter);
    }
  }

  public static RunResult execute(Project project, CollectRequest round, Reporter reporter) {
    Settings settings = project.settings();
    try (Lake lake = Lake.create(settings);
        Lease lease = lake.lock(round.waiting());
        EngineSession bench = settings.engine().open(lake::scratch)) {
      // First, so that the lake knows what is sensitive even if the contracts then prove wrong.
      Disclosure disclosure = Disclosure.of(project, lake);
      Optional<String> redacted = disclosure.remember(lease);
      LakeView run;
      DamagedTables damaged = new DamagedTables(lake, lease);
      RunResult result;
      try {
        run = LakeView.of(project, lake, bench, Set.of());
        damaged.recheck();
        result = new Run(run, lease).execute(round, damaged, redacted);
      } catch (WeirException e) {
        reporter.stopped(disclosure.sensitivity().fingerprint());
        throw lease.explain(e);
      }
      reporter.report(result, Reports.journal(run, lease).after(round.standstills().news(result)));
      round.standstills().remember(result);
      damaged.reportNews();
      return result;
    }
  }

  private RunResult execute(
      CollectRequest round, DamagedTables damaged, Optional<String> redacted) {

    List<String> notices = new ArrayList<>();
    if (lease.followsCrash()) {
      notices.add(RunResult.AFTER_CRASH);
    }
    redacted.ifPresent(notices::add);
    notices.addAll(TablesWithoutContract.notices(run.project(), run.states().values()));
    Collector collector = new Collector(run, lease, round);
    for (Contract contract : run.project().contracts().values()) {
      refuseConflict(run.project(), contract, run.states().values());
    }
    Map<Long, NotReady> holdups = new HashMap<>(collector.collect());
    run.lake().deliveries().open().stream()
        .filter(Delivery::isUndone)
        .forEach(undone -> holdups.put(undone.id(), NotReady.blocked(Rollback.verdict())));
    // The clock stops only now, so that no row which has just been taken lies in its future.
    Run stopped = new Run(run.at(run.bench().now()), lease);
    return damaged.around(
        () ->
            stopped.evaluate(
                round,
                collector,
                holdups,
                damaged.blocks(run.project()),
                new ArrayList<>(notices)));
  }

  private RunResult evaluate(
      CollectRequest round,
      Collector collector,
      Map<Long, NotReady> holdups,
      List<Outcome> damage,
      List<String> notices) {
    Changes changes = new Changes();
    changes.outcomes.addAll(damage);
    changes.outcomes.addAll(collector.blocks());
    Drops drops = new Drops(run);
    new ProductUpdater(run, changes, round.standstills())
        .buildAround(
            drops.groups(),
            linked -> {
              List<Delivery> ready = collector.ready(linked);
              GroupLoader tables = new GroupLoader(run.after(changes), drops, linked, ready);
              return round
                  .standstills()
                  .load(run, changes, linked, ready, holdups, () -> tables.load(holdups));
            });
    new PublishedRowReview(run, changes).update(round.standstills());
    notices.addAll(collector.notices());
    for (Contract contract : run.project().contracts().values()) {
      TableState table = changes.state(contract.table(), run);
      if (table != null && table.waiting() > 0 && !changes.isStuck(table.name())) {
        DraftTable draft = changes.drafts.get(table.name());
        Collection<LoadRecord> tallies =
            draft != null
                ? draft.ledger().waiting()
                : run.lake().loads().waiting(table.name()).values();
        notices.add(table.name() + ": " + WaitingRecords.of(contract, tallies).sentence() + ".");
      }
    }
    return publish(changes, notices, round.standstills());
  }

  static void refuseConflict(Project project, Contract contract, Collection<TableState> published) {
    for (TableState table : published) {
      boolean isSame = table.name().equals(contract.table());
      if (isSame
          ? contract.isProduct() != (table.definition() != null)
          : table.name().equalsIgnoreCase(contract.table())) {
        throw WeirException.invalid(
            project.fileOf(contract.table())
                + ": the lake has a "
                + (table.definition() != null ? "product" : "delivered table")
                + " named "
                + table.name()
                + ". Give this table another name.");
      }
    }
  }

  RunResult publish(Changes changes, List<String> notices, BlockedTableCache standstills) {
    Lake lake = run.lake();
    lake.damage().requireNoNewDamage();
    long latest = lake.history().latestRelease();
    Long release = changes.drafts.isEmpty() ? null : latest + 1;
    changes.drafts.values().forEach(draft -> changes.lineage.putAll(draft.lineageOfShifted()));
    // Before anything is published, so that no release has a product whose sources are unknown.
    Disclosure disclosure = Disclosure.of(run.project(), lake, changes.lineage);
    disclosure.remember(lease).ifPresent(notices::add);
    List<Outcome> outcomes =
        changes.outcomes.stream()
            .map(disclosure::ofNew)
            .map(
                outcome ->
                    outcome.state() == DeliveryState.PUBLISHED
                            && (outcome.delivery() != null
                                || changes.drafts.containsKey(outcome.table()))
                        ? outcome.in(latest + 1)
                        : outcome)
            .toList();
    MultiTableCommit commit = release == null ? null : prepare(changes, release);
    List<TableState> states = changes.drafts.values().stream().map(DraftTable::state).toList();
    List<Outcome> holds = holds(outcomes);
    List<Outcome> news = standstills.news(outcomes);
    Map<TableState, Map<String, InputFingerprint>> bases = newBases(changes);
    Runnable record =
        () -> {
          new DeliveryClock(run).record(news);
          if (release != null) {
            lake.history().addRelease(release, states, null);
            changes.drafts.values().forEach(draft -> draft.spellings().record(release));
            changes.baselines.forEach(entry -> lake.baselines().add(release, entry));
            changes
                .drafts
                .values()
                .forEach(
                    draft ->
                        draft
                            .ledger()
                            .changes()
                            .forEach(tally -> lake.loads().add(release, tally)));
          }
          bases.forEach(lake.fingerprints()::put);
          changes.identities.forEach(lake.identities()::add);
          if (run.replayed().isEmpty()) {
            lake.loads().setHolds(holds);
          }
          news.stream()
              .filter(outcome -> outcome.delivery() != null)
              .forEach(lake.deliveries()::update);
          lake.history().addRun(news);
        };
    if (commit != null) {
      commit.apply(lease, record);
    } else if (!outcomes.isEmpty() || !run.holds().isEmpty() || !bases.isEmpty()) {
      lease.write(record);
    }
    return new RunResult(
        release,
        release == null ? latest : release,
        outcomes,
        Sql.concat(notices, changes.notices));
  }

  /** What each table now stands on, where the catalog does not have that yet. */
  private Map<TableState, Map<String, InputFingerprint>> newBases(Changes changes) {
    Map<TableState, Map<String, InputFingerprint>> all = new HashMap<>();
    for (String table : run.project().contracts().keySet()) {
      TableState state = changes.state(table, run);
      Map<String, InputFingerprint> bases = changes.bases.get(table);
      if (bases == null) {
        bases = changes.drafts.containsKey(table) ? Map.of() : run.fingerprints().recorded(table);
      }
      if (state != null && !run.fingerprints().isStored(state, bases)) {
        all.put(state, bases);
      }
    }
    return all;
  }

  /**
   * What later runs and the status must know: the blocks that no delivery has, and since when a
   * product waits.
   */
  private List<Outcome> holds(List<Outcome> outcomes) {
    List<Outcome> holds = new ArrayList<>();
    for (Outcome outcome : outcomes) {
      if (outcome.path() != null || outcome.failed(Verdict.DAMAGED)) {
        continue;
      }
      if (!run.project().contract(outcome.table()).isProduct()) {
        if (outcome.state() == DeliveryState.BLOCKED) {
          holds.add(outcome);
        }
      } else if (outcome.state() == DeliveryState.WAITING || outcome.failed(Verdict.MAX_WAIT)) {
        Outcome earlier = run.holds().get(outcome.table());
        holds.add(earlier == null ? outcome : outcome.since(earlier.at()));
      }
    }
    return holds;
  }

  private MultiTableCommit prepare(Changes changes, long release) {
    run.bench().progress().step("Publishing release " + release);
    Map<TableName, StagedTable> opened = new LinkedHashMap<>();
    for (DraftTable draft : changes.drafts.values()) {
      draft.finish(product -> Optional.ofNullable(changes.state(product, run)));
      opened.putAll(draft.staged());
    }
    run.lake().damage().requireNoNewDamage();
    return run.lake().iceberg().prepare(opened, release);
  }
}
