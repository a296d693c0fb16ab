package dev.weir.pipeline.overlay;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.project.TableSelection;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.RunResult;
import dev.weir.core.result.Verdict;
import dev.weir.pipeline.evaluate.checks.OrphanFinder;
import dev.weir.pipeline.evaluate.checks.PublishedRowReview;
import dev.weir.pipeline.fingerprint.ReadingFingerprint;
import dev.weir.pipeline.fingerprint.ReadingFingerprint.Match;
import dev.weir.pipeline.plan.RunSelection;
import dev.weir.pipeline.read.LakeView;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Finds the delivered tables that need a replay after a planned run: those whose contract no longer
 * fits the stored table, and those whose published deliveries it would read differently.
 * Fingerprints say which tables may be among them, and a {@link ReadingTrial} decides.
 */
public final class ReplayFinder {
  private final TableSelection selection;
  private final Map<String, Match> matches = new LinkedHashMap<>();
  private final Set<String> rereadInVain = new TreeSet<>();

  /** Takes the lake before the run, which records today's contract for each table that it loads. */
  public ReplayFinder(LakeView before, TableSelection selection) {
    this.selection = selection;
    RunSelection selected = RunSelection.of(selection, before.project(), before.dependencies());
    for (Contract contract : before.project().contracts().values()) {
      String table = contract.table();
      if (selected.has(table)
          && !contract.isProduct()
          && PublishedRowReview.hasDeliveries(before.states().get(table))) {
        matches.put(table, match(before, table));
      }
    }
  }

  private static Match match(LakeView view, String table) {
    return ReadingFingerprint.of(view.contract(table), view.fingerprints()).match();
  }

  /** Replays the tables that need it, with a function that does so on the overlay. */
  public Optional<PlannedReplay> after(
      PlannedRelease run, Function<Set<String>, RunResult> replay) {
    Map<String, String> reasons = new LinkedHashMap<>();
    for (String table : Lists.filter(matches.keySet(), each -> !run.view().readsDamaged(each))) {
      reason(run, table).ifPresent(why -> reasons.put(table, why));
    }
    if (reasons.isEmpty()) {
      return Optional.empty();
    }
    PlannedRelease replayed;
    do {
      replayed = PlannedRelease.of(run.view(), () -> attempt(run, reasons.keySet(), replay));
    } while (addsChildren(replayed, reasons));
    return Optional.of(new PlannedReplay(reasons, replayed));
  }

  /** Says how to spare later plans the trials that {@link #after} would make each time. */
  public List<String> notices() {
    String notice =
        "%1$s has deliveries from under an earlier contract, so every plan reads them again. They"
            + " give the same rows. To end that: weir replay %1$s";
    return Lists.map(rereadInVain, notice::formatted);
  }

  private static RunResult attempt(
      PlannedRelease run, Set<String> tables, Function<Set<String>, RunResult> replay) {
    try {
      return replay.apply(tables);
    } catch (WeirException e) {
      // What the run would do is known, and a replay that cannot start does not change that.
      String notice = "The replay would stop with an error: " + e.getMessage();
      return new RunResult(null, run.after(), List.of(), List.of(notice));
    }
  }

  /** A replay that takes parents away passes only with the tables that set their orphans aside. */
  private static boolean addsChildren(PlannedRelease replayed, Map<String, String> reasons) {
    if (replayed.result().release() != null) {
      return false;
    }
    int known = reasons.size();
    for (Outcome outcome : replayed.result().outcomes()) {
      if (outcome.failed(OrphanFinder.CHECK)) {
        String why =
            "It refers to " + outcome.table() + ", whose replay would leave rows without a parent.";
        replayed.view().project().contracts().values().stream()
            .filter(child -> setsOrphansAside(replayed.view(), child, outcome.table()))
            .forEach(child -> reasons.putIfAbsent(child.table(), why));
      }
    }
    return reasons.size() > known;
  }

  private static boolean setsOrphansAside(LakeView view, Contract child, String parent) {
    return !child.isProduct()
        && PublishedRowReview.hasDeliveries(view.states().get(child.table()))
        && child.checks().stream()
            .anyMatch(check -> check.onFail().setsAside() && OrphanFinder.refersTo(check, parent));
  }

  private Optional<String> reason(PlannedRelease run, String table) {
    boolean isBlocked =
        run.result().outcomes().stream()
            .anyMatch(each -> each.table().equals(table) && each.failed(Verdict.COLUMNS_CHANGED));
    // This is asked after the run, which may have replaced all rows.
    if (!isBlocked && match(run.view(), table) == Match.ALL) {
      return Optional.empty();
    }
    try {
      ReadingTrial trial = new ReadingTrial(run.view(), table);
      List<String> conflicts = trial.conflicts();
      if (isBlocked || !conflicts.isEmpty()) {
        String cause = conflicts.isEmpty() ? "" : ": " + String.join("; ", conflicts);
        return Optional.of("Its deliveries are blocked until it is replayed" + cause + ".");
      }
      // A trial reads all deliveries, so it must be asked for where no change is on record.
      Match before = requireNonNull(matches.get(table));
      if (before == Match.ALL_RECORDED && !selection.named().contains(table)) {
        return Optional.empty();
      }
      ReadingTrial.Result result = trial.run();
      if (before == Match.LATEST && result == ReadingTrial.Result.SAME_ROWS) {
        rereadInVain.add(table);
      }
      return reason(result, before);
    } catch (WeirException shownByTheReplay) {
      return Optional.of("Its published rows may be read differently under this contract.");
    }
  }

  private static Optional<String> reason(ReadingTrial.Result result, Match match) {
    return switch (result) {
      case SAME_ROWS -> Optional.empty();
      case FAILS -> Optional.of("A delivery that is published would fail under this contract.");
      case OTHER_ROWS ->
          Optional.of(
              switch (match) {
                case UNKNOWN, ALL_RECORDED ->
                    "The lake has no record of its earlier contract, and this one gives other"
                        + " rows.";
                case LATEST ->
                    "Its older rows were loaded under an earlier contract, and would be read"
                        + " differently under this one.";
                case ALL, NONE ->
                    "Its published rows would be read differently under this contract.";
              });
    };
  }
}
