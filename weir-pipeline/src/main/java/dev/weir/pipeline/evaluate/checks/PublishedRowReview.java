package dev.weir.pipeline.evaluate.checks;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckScope;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Gate;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.validation.Validator;
import dev.weir.lake.catalog.InputFingerprint;
import dev.weir.lake.catalog.TableState;
import dev.weir.pipeline.cache.BlockedTableCache;
import dev.weir.pipeline.evaluate.draft.Changes;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.evaluate.draft.ViolationCollector;
import dev.weir.pipeline.evaluate.draft.ViolationTables;
import dev.weir.pipeline.fingerprint.Fingerprints;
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
 * Judges a delivered table's checks again, on its published rows, where their {@link Fingerprints}
 * have changed. No delivery is at fault then, so a failure warns and blocks nothing; the table is
 * not ready until the check passes.
 */
public record PublishedRowReview(LakeView run, Changes changes) {
  /** Judges checks of a whole table, and keeps their violations unless they block. */
  public static Verdict judge(LakeView run, DraftTable draft, List<Check> checks, Tables tables) {
    ViolationCollector seen = new ViolationCollector(run.bench(), check -> true);
    Dataset table = draft.current().orElseThrow();
    CheckScope scope =
        new CheckScope(
            draft.contract().table(),
            table.with(new Relation.Empty(table.schema().with(Position.FIELD))),
            0,
            table.rows(),
            tables,
            List.of(),
            Set.of());
    Verdict verdict =
        verdictOf(
            new Gate(run.bench(), draft.contract(), seen)
                .judge(checks, scope).stream().map(Validator.Judged::result).toList());
    return verdict.blocked() ? verdict : draft.violations().keep(verdict, seen);
  }

  private static Verdict verdictOf(List<CheckResult> results) {
    return new Verdict(0, 0, 0, List.of(), results);
  }

  /** False also for a table that a rollback has emptied. */
  public static boolean hasDeliveries(@Nullable TableState table) {
    return table != null && table.rank() > 0;
  }

  public void update(BlockedTableCache standstills) {
    Set<String> changed = Set.copyOf(changes.drafts.keySet());
    for (Contract contract : run.project().contracts().values()) {
      String table = contract.table();
      boolean isConcerned =
          run.replayed().isEmpty()
              || changed.contains(table)
              || !Collections.disjoint(run.dependencies().reads(table), changed);
      if (!contract.isProduct()
          && isConcerned
          && !run.readsDamaged(table)
          && hasDeliveries(changes.state(table, run))) {
        update(contract, standstills);
      }
    }
  }

  private void update(Contract contract, BlockedTableCache standstills) {
    CarriedResults standing = new CarriedResults(run, changes, contract);
    Map<String, InputFingerprint> bases = new TreeMap<>();
    Map<Check, Fingerprints.Cause> due = new LinkedHashMap<>();
    for (Check check : contract.checks()) {
      InputFingerprint known = standing.of(check);
      if (known != null) {
        bases.put(check.name(), known);
      }
      Fingerprints.change(known, present(contract, check), run.bench().now())
          .ifPresent(change -> due.put(check, change.cause()));
    }
    boolean isOnlyClock =
        !changes.drafts.containsKey(contract.table())
            && due.values().stream().allMatch(Fingerprints.Cause.CLOCK::equals);
    if (!due.isEmpty()
        && (!isOnlyClock || standstills.isClockDue(contract.table(), run.bench().now()))) {
      review(contract, due, standing, bases);
    }
    changes.bases.put(contract.table(), bases);
    List<String> unmet =
        bases.keySet().stream()
            .filter(name -> requireNonNull(bases.get(name)).status() == Status.FAILED)
            .toList();
    if (!unmet.isEmpty()) {
      changes.notices.add(
          contract.table()
              + " is not ready, because its published rows do not meet "
              + Names.list(unmet)
              + ".");
    }
  }

  private InputFingerprint present(Contract contract, Check check) {
    return run.fingerprints().ofCheck(contract, check, changes.versions(run));
  }

  /** Judges the checks that are due, updates their bases, and reports the results that are news. */
  private void review(
      Contract contract,
      Map<Check, Fingerprints.Cause> due,
      CarriedResults standing,
      Map<String, InputFingerprint> bases) {
    ViolationCollector seen =
        new ViolationCollector(run.bench(), check -> keepsViolations(contract, check));
    List<CheckResult> results;
    try {
      results =
          new PublishedRowJudge(run, changes, contract).judge(List.copyOf(due.keySet()), seen);
    } catch (WeirException e) {
      due.keySet().forEach(check -> bases.remove(check.name()));
      changes.outcomes.add(blocked(contract, Gate.stopped(e, contract)));
      return;
    }
    List<Check> told = new ArrayList<>();
    List<CheckResult> news = new ArrayList<>();
    List<String> postponed = new ArrayList<>();
    due.forEach(
        (check, cause) -> {
          CheckResult result =
              results.stream()
                  .filter(each -> each.name().equals(check.name()))
                  .findAny()
                  .orElse(null);
          InputFingerprint present = present(contract, check);
          InputFingerprint before = bases.put(check.name(), present);
          boolean isEdited = cause.compareTo(Fingerprints.Cause.DEFINITION) <= 0;
          if (result == null) {
            if (isEdited && !check.type().needsHistory() && !standing.isDelivered(check)) {
              postponed.add(check.name());
            }
            return;
          }
          InputFingerprint after =
              run.fingerprints().judged(present, check, result, run.bench().now());
          bases.put(check.name(), after);
          // A rule's violations are kept for each release that changes what it reads.
          boolean isKept =
              keepsViolations(contract, check)
                  && cause != Fingerprints.Cause.CLOCK
                  && !standing.isDelivered(check);
          if (isKept
              || !after.findings().equals(before == null || isEdited ? "" : before.findings())) {
            told.add(check);
            news.add(result.status() == Status.FAILED ? result.as(Status.WARNED) : result);
          }
        });
    if (!postponed.isEmpty()) {
      changes.notices.add(
          contract.table()
              + ": "
              + Names.list(postponed)
              + " will judge the next delivery. To judge the earlier ones: weir replay "
              + contract.table()
              + " --dry-run");
    }
    Verdict verdict = verdictOf(news);
    if (verdict.blocked()) {
      // Without a basis, the next run tries them again.
      told.forEach(check -> bases.remove(check.name()));
      changes.outcomes.add(blocked(contract, verdict));
    } else if (!news.isEmpty()) {
      report(contract, told, verdict, seen);
    }
  }

  private void report(
      Contract contract, List<Check> told, Verdict verdict, ViolationCollector seen) {
    Verdict kept = verdict;
    if (told.stream().anyMatch(check -> seen.of(check).isPresent())) {
      seen.retain(told);
      kept =
          changes
              .drafts
              .computeIfAbsent(contract.table(), unused -> new DraftTable(run, contract))
              .violations()
              .keep(verdict, seen);
    }
    changes.outcomes.add(
        Outcome.ofTable(
            contract.table(),
            DeliveryState.PUBLISHED,
            "Its published rows were judged again.",
            kept));
  }

  private static Outcome blocked(Contract contract, Verdict verdict) {
    return Outcome.ofTable(contract.table(), DeliveryState.BLOCKED, verdict.reason(), verdict);
  }

  private boolean keepsViolations(Contract contract, Check check) {
    return check.named()
        && !check.type().judges().isOneValue()
        && !check.onFail().setsAside()
        && ViolationTables.isWhole(contract, check, run.bench().engine());
  }
}
