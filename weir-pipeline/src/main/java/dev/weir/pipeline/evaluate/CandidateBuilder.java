package dev.weir.pipeline.evaluate;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.engine.TableName;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.InputFingerprint;
import dev.weir.lake.catalog.LoadRecord;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.iceberg.StagedTable;
import dev.weir.pipeline.evaluate.checks.DeliveryClock;
import dev.weir.pipeline.evaluate.checks.PublishedRowReview;
import dev.weir.pipeline.evaluate.delivery.GroupLoader;
import dev.weir.pipeline.evaluate.delivery.WaitingRecords;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.evaluate.draft.EvaluationContext;
import dev.weir.pipeline.evaluate.draft.PendingChanges;
import dev.weir.pipeline.fingerprint.FingerprintTracker;
import dev.weir.pipeline.fingerprint.ReadingFingerprint;
import dev.weir.pipeline.publish.Candidate;
import dev.weir.pipeline.publish.CatalogUpdate;
import dev.weir.pipeline.publish.StagedRelease;
import dev.weir.pipeline.read.DamagedTables;
import dev.weir.pipeline.read.LakeView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns the {@link PendingChanges} into the {@link Candidate} that the publisher takes. */
record CandidateBuilder(EvaluationContext evaluation, LakeView view, PendingChanges changes) {

  Candidate build(List<String> notices) {
    view.lake().damage().requireNoNewDamage();
    Map<ColumnName, Set<ColumnName>> lineage = new TreeMap<>(evaluation.lineage());
    changes.drafts().values().forEach(draft -> draft.addLineageOfShifted(lineage));
    StagedRelease release = changes.drafts().isEmpty() ? null : stage();
    List<Outcome> outcomes = changes.outcomes();
    Map<Delivery, Instant> moments = new DeliveryClock(view).changedMoments(outcomes);
    CatalogUpdate update =
        new CatalogUpdate(
            outcomes, holds(), newFingerprints(), changes.identities(), moments, List.of());
    return new Candidate(
        release,
        update,
        lineage,
        Sql.concat(notices, waitingRecords()),
        Sql.concat(changes.notices(), productsLeftBehind()),
        false,
        view.session().now());
  }

  /** Returns a candidate that only reports why tables could not be rebuilt. */
  Candidate abandoned() {
    view.lake().damage().requireNoNewDamage();
    List<Outcome> stopped =
        new ArrayList<>(Lists.filter(changes.outcomes(), outcome -> outcome.state().isOpen()));
    for (String table : evaluation.scope().rebuilt()) {
      view.lake().damage().all().values().stream()
          .filter(damage -> view.dependencies().upstream(table).contains(damage.table()))
          .forEach(damage -> stopped.add(DamagedTables.outcome(damage, view.clock())));
    }
    long failed = stopped.stream().filter(Outcome::holdsProducts).count();
    List<String> notices =
        failed == GroupLoader.MOST_FAILURES
            ? List.of("The replay stopped after " + failed + " deliveries had failed.")
            : List.of();
    return new Candidate(
        null,
        CatalogUpdate.of(stopped, null),
        evaluation.lineage(),
        notices,
        List.of(),
        true,
        view.session().now());
  }

  private StagedRelease stage() {
    Collection<DraftTable> drafts = changes.drafts().values();
    Map<TableName, StagedTable> files = new LinkedHashMap<>();
    for (DraftTable draft : drafts) {
      draft.finish(product -> Optional.ofNullable(changes.state(product, view)));
      files.putAll(draft.staged());
    }
    view.lake().damage().requireNoNewDamage();
    return new StagedRelease(
        view.lake().history().latestRelease() + 1,
        null,
        Lists.map(drafts, DraftTable::state),
        files,
        drafts.stream().flatMap(draft -> draft.loads().changes().stream()).toList(),
        drafts.stream().flatMap(draft -> draft.spellings().update().stream()).toList(),
        changes.baselines());
  }

  private List<String> waitingRecords() {
    List<String> notices = new ArrayList<>();
    for (String name : evaluation.scope().refreshed()) {
      TableState table = changes.state(name, view);
      if (table != null && table.waiting() > 0 && !changes.isStuck(name)) {
        DraftTable draft = changes.drafts().get(name);
        Collection<LoadRecord> loads =
            draft != null ? draft.loads().waiting() : view.lake().loads().waiting(name).values();
        notices.add(name + ": " + WaitingRecords.of(view.contract(name), loads).sentence() + ".");
      }
    }
    return notices;
  }

  private List<String> productsLeftBehind() {
    List<String> stale =
        evaluation.scope().leftOut().stream()
            .filter(view.states()::containsKey)
            .filter(
                table ->
                    changes.drafts().values().stream()
                        .filter(DraftTable::isChanged)
                        .anyMatch(
                            draft ->
                                view.dependencies().isBuiltFrom(table, draft.contract().table())))
            .sorted()
            .toList();
    String notice = "This leaves %s stale. To build what is stale: weir run";
    return stale.isEmpty() ? List.of() : List.of(notice.formatted(Names.list(stale)));
  }

  /** Returns what each table was built or judged on, where the catalog does not have that yet. */
  private Map<TableState, Map<String, InputFingerprint>> newFingerprints() {
    Map<TableState, Map<String, InputFingerprint>> all = new HashMap<>();
    for (String table : view.project().contracts().keySet()) {
      TableState state = changes.state(table, view);
      Map<String, InputFingerprint> own = changes.fingerprints().get(table);
      if (own == null) {
        own = changes.drafts().containsKey(table) ? Map.of() : view.fingerprints().recorded(table);
      }
      if (state != null && !view.contract(table).isProduct()) {
        own = new TreeMap<>(own);
        own.put(FingerprintTracker.BUILD, reading(table));
      }
      if (state != null && !view.fingerprints().isStored(state, own)) {
        all.put(state, own);
      }
    }
    return all;
  }

  private InputFingerprint reading(String table) {
    boolean startsEmpty =
        evaluation.scope().rebuilt().contains(table)
            || !PublishedRowReview.hasDeliveries(view.states().get(table));
    boolean loads =
        changes.outcomes().stream()
            .filter(outcome -> outcome.table().equals(table) && outcome.path() != null)
            .anyMatch(outcome -> outcome.state() == DeliveryState.PUBLISHED);
    ReadingFingerprint known = ReadingFingerprint.of(view.contract(table), view.fingerprints());
    return loads ? known.afterLoad(startsEmpty) : known.withoutLoad();
  }

  /**
   * Returns the blocks that belong to no delivery and the products that wait, or null if the stored
   * ones stand.
   */
  private @Nullable List<Outcome> holds() {
    List<Outcome> holds = new ArrayList<>(view.holds().values());
    holds.removeIf(hold -> !evaluation.scope().leftOut().contains(hold.table()));
    for (Outcome outcome : changes.outcomes()) {
      if (outcome.path() != null || outcome.failed(Verdict.DAMAGED)) {
        continue;
      }
      if (!view.contract(outcome.table()).isProduct()) {
        if (outcome.state() == DeliveryState.BLOCKED) {
          holds.add(outcome);
        }
      } else if (outcome.state() == DeliveryState.WAITING || outcome.failed(Verdict.MAX_WAIT)) {
        Outcome earlier = view.holds().get(outcome.table());
        holds.add(earlier == null ? outcome : outcome.since(earlier.at()));
      }
    }
    return evaluation.scope().refreshed().isEmpty() || (holds.isEmpty() && view.holds().isEmpty())
        ? null
        : holds;
  }
}
