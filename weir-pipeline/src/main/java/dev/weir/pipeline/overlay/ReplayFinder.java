package dev.weir.pipeline.overlay;

import dev.weir.pipeline.plan.RunSelection;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.project.TableSelection;
import dev.weir.core.result.RunResult;
import dev.weir.pipeline.evaluate.checks.PublishedRowReview;
import dev.weir.pipeline.fingerprint.ReadingFingerprint;
import dev.weir.pipeline.publish.Candidate;
import dev.weir.pipeline.read.LakeView;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Finds the delivered tables that need a replay after a planned run, and makes that replay on the
 * overlay. Fingerprints say which tables may need one. Those are replayed on trial, and a table
 * that comes out as it is needs none.
 */
public final class ReplayFinder {
  /** Replays tables on the overlay, and publishes the candidate there if it passes a test. */
  public interface Replayer {
    RunResult replay(Set<String> tables, Predicate<Candidate> isToPublish);
  }

  private final TableSelection selection;
  private final Map<String, ReadingFingerprint.Match> matches = new LinkedHashMap<>();

  /** Takes the lake before the run, which records today's contract for each table that it loads. */
  public ReplayFinder(LakeView before, TableSelection selection) {
    this.selection = selection;
    RunSelection selected = RunSelection.of(selection, before.project(), before.dependencies());
    for (Contract contract : before.project().contracts().values()) {
      String table = contract.table();
      if (selected.has(table)
          && !contract.isProduct()
          && PublishedRowReview.hasDeliveries(before.states().get(table))) {
        matches.put(table, ReadingFingerprint.of(contract, before.fingerprints()).match());
      }
    }
  }

  public Optional<PlannedReplay> after(PlannedRelease run, Replayer replayer) {
    Map<String, ReplayNeed> needs = new LinkedHashMap<>();
    matches.forEach((table, match) -> needs.put(table, new ReplayNeed(run, table, match)));
    needs.values().removeIf(need -> !need.isWorthTrying(selection.named().contains(need.table())));
    while (!needs.isEmpty()) {
      Map<String, String> reasons = new LinkedHashMap<>();
      PlannedRelease replay =
          PlannedRelease.of(run.view(), () -> tryOut(run, needs, replayer, reasons));
      // The replay that is shown must be of exactly the tables that need one.
      if (!needs.keySet().retainAll(reasons.keySet())) {
        return Optional.of(new PlannedReplay(reasons, replay));
      }
    }
    return Optional.empty();
  }

  /** Notes the reasons that the replay confirms, and publishes it only if it confirms all. */
  private static RunResult tryOut(
      PlannedRelease run,
      Map<String, ReplayNeed> needs,
      Replayer replayer,
      Map<String, String> reasons) {
    Predicate<Candidate> isAllNeeded =
        candidate -> {
          reasons.clear();
          needs.forEach(
              (table, need) -> need.reason(candidate).ifPresent(why -> reasons.put(table, why)));
          return !candidate.isAbandoned() && reasons.size() == needs.size();
        };
    try {
      return replayer.replay(new LinkedHashSet<>(needs.keySet()), isAllNeeded);
    } catch (WeirException e) {
      // What the run would do is known, and a replay that cannot start does not change that.
      needs.forEach((table, need) -> reasons.put(table, need.reasonWithoutTrial()));
      String notice = "The replay would stop with an error: " + e.getMessage();
      return new RunResult(null, run.after(), List.of(), List.of(notice));
    }
  }
}
