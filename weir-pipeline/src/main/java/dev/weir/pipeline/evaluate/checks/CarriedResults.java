package dev.weir.pipeline.evaluate.checks;

import dev.weir.core.builtin.KeyChecks;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.OnFail;
import dev.weir.core.check.Waiver;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Engine;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.lake.catalog.InputFingerprint;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.evaluate.draft.PendingChanges;
import dev.weir.pipeline.fingerprint.CheckExtent;
import dev.weir.pipeline.read.LakeView;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reuses the results of checks that the gate has already proved for a table's new version, so that
 * a small delivery does not cost a pass over a large table.
 */
final class CarriedResults {
  private final LakeView view;
  private final PendingChanges changes;
  private final Contract contract;
  private final Engine engine;
  private final Map<String, InputFingerprint> recorded;
  private final boolean isRebuilt;
  private final boolean isAllNew;

  /** For each check, its last result on the rows that this run has loaded. */
  private final Map<String, Judged> latest = new HashMap<>();

  private final Set<String> wasWaived = new HashSet<>();

  private record Judged(@Nullable Long delivery, CheckResult result) {}

  CarriedResults(LakeView view, PendingChanges changes, Contract contract, boolean isRebuilt) {
    this.view = view;
    this.changes = changes;
    this.contract = contract;
    this.engine = view.engine();
    this.isRebuilt = isRebuilt;
    this.isAllNew = isRebuilt || !view.states().containsKey(contract.table());
    this.recorded = isAllNew ? Map.of() : view.fingerprints().recorded(contract.table());
    for (Outcome outcome : changes.outcomes()) {
      Verdict verdict = outcome.verdict();
      boolean isOwn = outcome.table().equals(contract.table());
      if (isOwn && outcome.state() == DeliveryState.PUBLISHED && verdict != null) {
        for (CheckResult each : verdict.checks()) {
          latest.put(each.name(), new Judged(outcome.delivery(), each));
          if (each.waiver() != null && !each.waiver().ended()) {
            wasWaived.add(each.name());
          }
        }
      }
    }
  }

  boolean isDelivered(Check check) {
    return latest.containsKey(check.name());
  }

  /**
   * Returns what a check's standing result depends on, or null if it has never judged the table.
   */
  @Nullable InputFingerprint of(Check check) {
    if ((isRebuilt || wasWaived.contains(check.name())) && check.hasWaiver(Waiver.State.ENDED)) {
      // Old deliveries and readmissions are repeated under the waiver, so they prove nothing today.
      return null;
    }
    InputFingerprint present = view.fingerprints().ofCheck(contract, check, changes.versions(view));
    CheckExtent extent = CheckExtent.of(check, engine);
    Judged judged = latest.get(check.name());
    InputFingerprint known = recorded.get(check.name());
    if (judged != null && extent != CheckExtent.ROWS) {
      known = byVerdict(present, check, judged);
    } else if (extent == CheckExtent.ROWS && isAllNew) {
      known = present.withResult(Status.PASSED, "");
    } else if (extent == CheckExtent.ROWS
        && known != null
        && known.status() != Status.FAILED
        && known.status() != Status.UNDECIDED) {
      known = known.withVersions(carried(check, known, present));
    }
    return known != null && judged != null && sawLessThanTheRelease(check, extent)
        ? known.withVersions(Map.of())
        : known;
  }

  private InputFingerprint byVerdict(InputFingerprint present, Check check, Judged judged) {
    Instant now = view.session().now();
    Instant moment =
        judged.delivery() == null || !check.readsClock(engine)
            ? now
            : new DeliveryClock(view)
                .earliestMomentOf(view.lake().deliveries().byId(judged.delivery()));
    InputFingerprint fingerprint =
        view.fingerprints().judged(present, check, judged.result(), moment);
    return moment.isAfter(now) ? fingerprint.validBetween(now, fingerprint.until()) : fingerprint;
  }

  /**
   * Returns the recorded versions of the tables. Each moves on if this run's change to it cannot
   * break the check.
   */
  private Map<String, Long> carried(Check check, InputFingerprint known, InputFingerprint present) {
    Map<String, Long> versions = new TreeMap<>(known.versions());
    for (var version : present.versions().entrySet()) {
      String table = version.getKey();
      DraftTable draft = changes.drafts().get(table);
      if (draft != null && isHarmless(check, draft)) {
        versions.replace(table, view.fingerprints().published().of(table), version.getValue());
      }
    }
    return versions;
  }

  private boolean isHarmless(Check check, DraftTable changed) {
    String table = changed.contract().table();
    if (OrphanFinder.refersTo(check, table)) {
      // Unless it only warns, a parent that would leave orphans has been blocked.
      return check.onFail() != OnFail.WARN || !OrphanFinder.mayOrphan(changed, check);
    }
    // New rows were judged as they came, but a subquery on them may turn against old ones.
    return table.equals(contract.table())
        && !(check.type().judges() == CheckType.Judges.ROWS
            && view.tablesReadBy(check).contains(table));
  }

  /** Tells whether the verdict on this run's deliveries saw less than the release will hold. */
  private boolean sawLessThanTheRelease(Check check, CheckExtent extent) {
    boolean sawSomeGroups =
        extent == CheckExtent.TABLE
            && check.type().judges() == CheckType.Judges.MEASURE
            && !check.by().isEmpty();
    // The check may have seen a trial build of a product that the release builds anew.
    boolean sawTrial =
        (extent == CheckExtent.TABLE
                || check.type() != KeyChecks.REFERENCES
                || check.onFail().setsAside())
            && view.readsProductOf(check, contract.table());
    return sawSomeGroups || sawTrial;
  }
}
