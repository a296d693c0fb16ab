package dev.weir.pipeline.evaluate.checks;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.Check;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Gate;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.lake.catalog.InputFingerprint;
import dev.weir.lake.catalog.TableState;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.evaluate.draft.EvaluationContext;
import dev.weir.pipeline.evaluate.draft.PendingChanges;
import dev.weir.pipeline.evaluate.draft.ViolationCollector;
import dev.weir.pipeline.evaluate.draft.ViolationTables;
import dev.weir.pipeline.fingerprint.FingerprintTracker;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Judges a delivered table's checks again, on its published rows, where their fingerprints have
 * changed. No delivery is at fault then, so a failure warns and blocks nothing; the table is not
 * ready until the check passes.
 */
public record PublishedRowReview(LakeView view, PendingChanges changes, Contract contract) {

  /** Tells whether a table holds any delivery. One that a rollback has emptied does not. */
  public static boolean hasDeliveries(@Nullable TableState table) {
    return table != null && table.rank() > 0;
  }

  /**
   * Reviews the tables that the plan refreshes, and those that read something which has changed.
   */
  public static PendingChanges reviewAll(EvaluationContext evaluation, PendingChanges before) {
    LakeView view = evaluation.view();
    Set<String> changed = before.drafts().keySet();
    PendingChanges changes = before;
    for (Contract contract : view.project().contracts().values()) {
      String table = contract.table();
      boolean isConcerned =
          evaluation.scope().refreshed().contains(table)
              || changed.contains(table)
              || !Collections.disjoint(view.dependencies().reads(table), changed);
      if (!contract.isProduct()
          && isConcerned
          && !view.readsDamaged(table)
          && hasDeliveries(changes.state(table, view))) {
        changes = changes.plus(new PublishedRowReview(view, changes, contract).update(evaluation));
      }
    }
    return changes;
  }

  private PendingChanges update(EvaluationContext evaluation) {
    boolean isRebuilt = evaluation.scope().rebuilt().contains(contract.table());
    CarriedResults standing = new CarriedResults(view, changes, contract, isRebuilt);
    Map<String, InputFingerprint> fingerprints = new TreeMap<>();
    Map<Check, FingerprintTracker.Cause> due = new LinkedHashMap<>();
    for (Check check : contract.checks()) {
      InputFingerprint known = standing.of(check);
      if (known != null) {
        fingerprints.put(check.name(), known);
      }
      FingerprintTracker.change(known, present(check), view.session().now())
          .ifPresent(change -> due.put(check, change.cause()));
    }
    boolean isOnlyClock =
        !changes.drafts().containsKey(contract.table())
            && due.values().stream().allMatch(FingerprintTracker.Cause.CLOCK::equals);
    boolean isDue =
        !due.isEmpty()
            && (!isOnlyClock
                || evaluation.cache().isClockDue(contract.table(), view.session().now()));
    PendingChanges found =
        (isDue ? review(due, standing, fingerprints) : PendingChanges.NONE)
            .withFingerprints(contract.table(), fingerprints);
    List<String> unmet =
        Lists.filter(
            fingerprints.keySet(),
            name -> requireNonNull(fingerprints.get(name)).status() == Status.FAILED);
    String notice = contract.table() + " is not ready, because its published rows do not meet ";
    return unmet.isEmpty() ? found : found.withNotices(List.of(notice + Names.list(unmet) + "."));
  }

  private InputFingerprint present(Check check) {
    return view.fingerprints().ofCheck(contract, check, changes.versions(view));
  }

  /**
   * Judges the checks that are due, updates their fingerprints, and reports the results that have
   * changed.
   */
  private PendingChanges review(
      Map<Check, FingerprintTracker.Cause> due,
      CarriedResults standing,
      Map<String, InputFingerprint> fingerprints) {
    ViolationCollector seen =
        new ViolationCollector(view.session(), check -> keepsViolations(check));
    Verdict results;
    try {
      results =
          new PublishedRowJudge(view, changes, contract).judge(List.copyOf(due.keySet()), seen);
    } catch (WeirException e) {
      due.keySet().forEach(check -> fingerprints.remove(check.name()));
      return blocked(Gate.stopped(e, contract));
    }
    List<Check> told = new ArrayList<>();
    List<CheckResult> news = new ArrayList<>();
    List<String> postponed = new ArrayList<>();
    for (Check check : due.keySet()) {
      FingerprintTracker.Cause cause = requireNonNull(due.get(check));
      CheckResult result = results.result(check.name()).orElse(null);
      InputFingerprint present = present(check);
      InputFingerprint before = fingerprints.put(check.name(), present);
      boolean isEdited = cause.compareTo(FingerprintTracker.Cause.DEFINITION) <= 0;
      if (result == null) {
        if (isEdited && !check.type().needsHistory() && !standing.isDelivered(check)) {
          postponed.add(check.name());
        }
        continue;
      }
      InputFingerprint after =
          view.fingerprints().judged(present, check, result, view.session().now());
      fingerprints.put(check.name(), after);
      // A rule's violations are kept for each release that changes what it reads.
      boolean isKept =
          keepsViolations(check)
              && cause != FingerprintTracker.Cause.CLOCK
              && !standing.isDelivered(check);
      if (isKept || !after.findings().equals(before == null || isEdited ? "" : before.findings())) {
        told.add(check);
        news.add(result.status() == Status.FAILED ? result.as(Status.WARNED) : result);
      }
    }
    String notice =
        "%s: %s will judge the next delivery. To judge the earlier ones: weir replay %1$s"
            + " --dry-run";
    PendingChanges found =
        postponed.isEmpty()
            ? PendingChanges.NONE
            : PendingChanges.NONE.withNotices(
                List.of(notice.formatted(contract.table(), Names.list(postponed))));
    Verdict verdict = Verdict.of(news);
    if (verdict.blocked()) {
      // A check without a fingerprint is tried again by the next run.
      told.forEach(check -> fingerprints.remove(check.name()));
      return found.plus(blocked(verdict));
    }
    return news.isEmpty() ? found : found.plus(report(told, verdict, seen));
  }

  private PendingChanges report(List<Check> told, Verdict verdict, ViolationCollector seen) {
    Verdict kept = verdict;
    List<DraftTable> drafts = List.of();
    if (told.stream().anyMatch(check -> seen.of(check).isPresent())) {
      seen.retain(told);
      DraftTable draft = changes.drafts().get(contract.table());
      drafts = List.of(draft != null ? draft : new DraftTable(view, contract));
      kept = drafts.get(0).violations().keep(verdict, seen);
    }
    String reason = "Its published rows were judged again.";
    return PendingChanges.of(
            Outcome.ofTable(contract.table(), DeliveryState.PUBLISHED, reason, kept, view.clock()))
        .withDrafts(drafts);
  }

  private PendingChanges blocked(Verdict verdict) {
    return PendingChanges.of(Outcome.blocked(contract.table(), verdict, view.clock()));
  }

  private boolean keepsViolations(Check check) {
    return check.named()
        && !check.type().judges().isOneValue()
        && !check.onFail().setsAside()
        && ViolationTables.isWhole(contract, check, view.engine());
  }
}
