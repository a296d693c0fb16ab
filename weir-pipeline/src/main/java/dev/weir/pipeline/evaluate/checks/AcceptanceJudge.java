package dev.weir.pipeline.evaluate.checks;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.builtin.KeyChecks;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckType;
import dev.weir.core.gate.FailureListener;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Decision;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.InputFingerprint;
import dev.weir.lake.catalog.LoadRecord;
import dev.weir.pipeline.evaluate.draft.DraftLoads;
import dev.weir.pipeline.evaluate.draft.PendingChanges;
import dev.weir.pipeline.plan.Acceptance;
import dev.weir.pipeline.read.LakeView;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides which failures an operator has accepted, and marks them so. It asks the catalog only once
 * something has failed.
 */
public final class AcceptanceJudge {
  private final LakeView view;
  private final Map<Long, Acceptance> proposed = new TreeMap<>();
  private final Map<String, List<Acceptance>> recorded = new HashMap<>();

  /** The {@code changes} have the acceptances that are not recorded yet. */
  public AcceptanceJudge(LakeView view, PendingChanges changes) {
    this.view = view;
    changes.acceptances().forEach(each -> proposed.put(each.delivery(), each));
  }

  /** Returns the acceptances that are not recorded yet, with what it has learnt about them. */
  public List<Acceptance> proposed() {
    return List.copyOf(proposed.values());
  }

  /** Returns what identifies a check, or one of Weir's own tests, in an acceptance. */
  private String idOf(String table, CheckResult result) {
    return checkOf(table, result).map(Check::fingerprint).orElse(result.check());
  }

  private Optional<Check> checkOf(String table, CheckResult result) {
    return Lists.find(
        view.contract(table).checks(),
        check -> result.version() != null && check.name().equals(result.name()));
  }

  /** Returns the acceptances of a table that cover a failure of one check. */
  private List<Acceptance> of(String table, String check) {
    List<Acceptance> known =
        recorded.computeIfAbsent(
            table,
            unused ->
                Lists.map(
                    view.lake().decisions().of(Decision.Kind.ACCEPT, table), Acceptance::recorded));
    return Lists.filter(
        Sql.concat(known, proposed()),
        each -> table.equals(each.decision().table()) && each.failure(check).isPresent());
  }

  /** Returns the deliveries for which a check's failure is accepted, each with its failing rows. */
  public Map<Long, Long> deliveries(String table, Check check) {
    Map<Long, Long> rows = new TreeMap<>();
    String id = check.fingerprint();
    of(table, id).forEach(each -> rows.put(each.delivery(), each.failure(id).orElseThrow().rows()));
    return rows;
  }

  private static boolean hasFailed(CheckResult result) {
    return result.status() == Status.FAILED && !result.stopped();
  }

  public Verdict ofDelivery(Delivery delivery, Verdict verdict) {
    return verdict.map(result -> ofDelivery(delivery, verdict.delivered(), result));
  }

  /** Marks a failure of a delivery's own records, if no more of them fail than were accepted. */
  public CheckResult ofDelivery(Delivery delivery, long delivered, CheckResult result) {
    if (!hasFailed(result) && result.status() != Status.WARNED) {
      return result;
    }
    Optional<Check> check = checkOf(delivery.table(), result);
    // In a replay, a history check only warns of a published delivery.
    boolean isFailure =
        hasFailed(result) || check.filter(its -> its.type().needsHistory()).isPresent();
    if (!isFailure || check.filter(its -> its.judgesWholeTable(view.engine())).isPresent()) {
      return result;
    }
    // A replay may put a late delivery first, and then its duplicates are found in the other one.
    boolean mayBeTwin =
        delivery.release() != null
            && check
                .filter(
                    its ->
                        its.type().judges() == CheckType.Judges.RELATED_ROWS
                            && its.type() != KeyChecks.REFERENCES)
                .isPresent();
    String id = idOf(delivery.table(), result);
    for (Acceptance each : of(delivery.table(), id)) {
      boolean isOwn = each.delivery() == delivery.id() && each.terms().delivered() == delivered;
      if ((isOwn || (mayBeTwin && each.delivery() > delivery.id()))
          && result.failedRows() <= each.failure(id).orElseThrow().rows()) {
        return result.as(Status.ACCEPTED);
      }
    }
    return result;
  }

  /**
   * Marks the failures of checks of the whole table that find nothing but accepted violations.
   *
   * @param delivery the one that is being judged, if any
   * @param judgeAgain runs one check again for a listener
   */
  public Verdict ofTable(
      String table,
      DraftLoads loads,
      @Nullable Delivery delivery,
      Verdict verdict,
      BiConsumer<Check, FailureListener> judgeAgain) {
    return verdict.map(
        result -> {
          Check check = hasFailed(result) ? checkOf(table, result).orElse(null) : null;
          if (check == null || !check.judgesWholeTable(view.engine())) {
            return result;
          }
          List<Acceptance> standing = standing(table, check, loads, delivery);
          if (standing.isEmpty()) {
            return result;
          }
          Optional<Map<String, BigDecimal>> found =
              check.type().judges().isOneValue()
                  ? TableViolations.ofValue(check, result)
                  : TableViolations.ofQuery(
                      check, result, view.engine(), listener -> judgeAgain.accept(check, listener));
          return covers(standing, check, result, found.orElse(null), delivery)
              ? result.as(Status.ACCEPTED)
              : result;
        });
  }

  /** An acceptance stands while its delivery is in the table, and until the check has passed. */
  private List<Acceptance> standing(
      String table, Check check, DraftLoads loads, @Nullable Delivery judged) {
    List<Acceptance> all = of(table, check.fingerprint());
    if (all.isEmpty()) {
      return all;
    }
    InputFingerprint last = view.fingerprints().recorded(table).get(check.name());
    boolean hasPassed = last != null && last.status() == Status.PASSED;
    Set<Long> loaded = new HashSet<>();
    for (LoadRecord load : hasPassed ? loads.changes() : loads.loaded()) {
      if (load.isLoaded()) {
        loaded.add(load.delivery());
      }
    }
    Optional.ofNullable(judged).ifPresent(own -> loaded.add(own.id()));
    return Lists.filter(all, each -> loaded.contains(each.delivery()));
  }

  private boolean covers(
      List<Acceptance> standing,
      Check check,
      CheckResult result,
      @Nullable Map<String, BigDecimal> found,
      @Nullable Delivery judged) {
    String id = check.fingerprint();
    List<Map<String, BigDecimal>> known = new ArrayList<>();
    for (Acceptance each : standing) {
      Acceptance.Failure failure = each.failure(id).orElseThrow();
      boolean isUnknown = found == null || failure.violations() == null;
      if (check.type().judges().isOneValue()) {
        if (isUnknown && judged != null && judged.id() == each.delivery()) {
          return true;
        }
      } else if (result.failedRows() <= failure.rows()
          // A replay may give the same rows other columns.
          && (isUnknown || (judged != null && judged.release() != null))) {
        if (!each.isRecorded()) {
          proposed.put(
              each.delivery(), each.with(new Acceptance.Failure(id, result.failedRows(), found)));
        }
        return true;
      }
      Optional.ofNullable(failure.violations()).ifPresent(known::add);
    }
    return found != null && !known.isEmpty() && TableViolations.areWithin(found, known);
  }

  /**
   * Completes the verdict on a delivery that passes. A check across tables judges only a table's
   * last delivery, so its accepted failure would be missing from that of an earlier one.
   */
  public Verdict completed(Delivery delivery, Verdict verdict) {
    Acceptance own = proposed.get(delivery.id());
    return own == null
        ? verdict
        : verdict.with(
            requireNonNull(own.seen()).checks().stream()
                .filter(
                    result -> result.version() != null && verdict.result(result.name()).isEmpty())
                .map(result -> result.as(Status.ACCEPTED))
                .toList());
  }

  /**
   * Takes a new acceptance back if other records would be loaded than the operator saw, as when a
   * check has lost its {@code on_fail: quarantine} since.
   */
  public Verdict ifAsSeen(Delivery delivery, Verdict verdict) {
    Acceptance own = proposed.get(delivery.id());
    return own == null || requireNonNull(own.seen()).rejected() == verdict.rejected()
        ? verdict
        : withdrawn(delivery, verdict);
  }

  /** Nothing is accepted of a delivery that stays blocked, unless that was recorded before. */
  public Verdict withdrawn(Delivery delivery, Verdict verdict) {
    return !proposed.containsKey(delivery.id())
        ? verdict
        : verdict.map(
            result -> result.status() == Status.ACCEPTED ? result.as(Status.FAILED) : result);
  }
}
