package dev.weir.pipeline.overlay;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableSelection;
import dev.weir.core.result.RunResult;
import dev.weir.pipeline.evaluate.checks.PublishedRowReview;
import dev.weir.pipeline.fingerprint.ReadingFingerprint;
import dev.weir.pipeline.plan.RunSelection;
import dev.weir.pipeline.publish.Candidate;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/**
 * Finds the delivered tables that need a replay after a planned run, and makes that replay on the
 * overlay. Fingerprints say which tables may need one. Those are replayed on trial, and a table
 * that comes out as it is needs none.
 */
public final class ReplayFinder {
  /** Replays tables on the overlay, and publishes the candidate there if it passes a test. */
  public interface Replayer {
    RunResult replay(Project project, Set<String> tables, Predicate<Candidate> isToPublish);
  }

  private final Project project;
  private final TableSelection selection;
  private final Replayer replayer;
  private final Map<String, ReadingFingerprint.Match> matches = new LinkedHashMap<>();

  /** Takes the lake before the run, which records today's contract for each table that it loads. */
  public ReplayFinder(
      Project project, TableSelection selection, LakeView before, Replayer replayer) {
    this.project = project;
    this.selection = selection;
    this.replayer = replayer;
    RunSelection selected = RunSelection.of(selection, project, before.dependencies());
    for (Contract contract : before.project().contracts().values()) {
      String table = contract.table();
      if (selected.has(table)
          && !contract.isProduct()
          && PublishedRowReview.hasDeliveries(before.states().get(table))) {
        matches.put(table, ReadingFingerprint.of(contract, before.fingerprints()).match());
      }
    }
  }

  public Optional<PlannedReplay> after(PlannedRelease run) {
    List<ReplayNeed> needs = new ArrayList<>();
    matches.forEach((table, match) -> needs.add(new ReplayNeed(run, table, match)));
    needs.removeIf(need -> !need.isWorthTrying(selection.named().contains(need.table())));
    while (!needs.isEmpty()) {
      Map<String, String> reasons = new LinkedHashMap<>();
      PlannedRelease replay = PlannedRelease.of(run.view(), () -> tryOut(needs, reasons, run));
      // The replay that is shown must be of exactly the tables that need one.
      if (!needs.removeIf(need -> !reasons.containsKey(need.table()))) {
        return Optional.of(new PlannedReplay(reasons, replay));
      }
    }
    return Optional.empty();
  }

  /** Notes the reasons that the replay confirms, and publishes it only if it confirms all. */
  private RunResult tryOut(
      List<ReplayNeed> needs, Map<String, String> reasons, PlannedRelease run) {
    AtomicBoolean fails = new AtomicBoolean();
    Predicate<Candidate> isAllNeeded =
        candidate -> {
          fails.set(candidate.isAbandoned());
          if (!fails.get()) {
            needs.forEach(need -> need.note(candidate, reasons));
          }
          return reasons.size() == needs.size();
        };
    try {
      Set<String> tables = new LinkedHashSet<>(Lists.map(needs, ReplayNeed::table));
      RunResult result = replayer.replay(project, tables, isAllNeeded);
      if (fails.get()) {
        needs.forEach(need -> tryReading(need, reasons));
      }
      return result;
    } catch (WeirException e) {
      // What the run would do is known, and a replay that cannot start does not change that.
      needs.forEach(need -> reasons.put(need.table(), need.reasonWithoutTrial()));
      String notice = "The replay would stop with an error: " + e.getMessage();
      return new RunResult(null, run.after(), List.of(), List.of(notice));
    }
  }

  /** A replay that fails shows no rows, so one table is read again without what only judges it. */
  private void tryReading(ReplayNeed need, Map<String, String> reasons) {
    Map<String, Contract> contracts = new TreeMap<>(project.contracts());
    contracts.put(need.table(), need.onlyReading(project.contract(need.table())));
    var unused =
        replayer.replay(
            new Project(project.settings(), contracts, project.files()),
            Set.of(need.table()),
            candidate -> {
              need.note(candidate, reasons);
              return false;
            });
  }
}
