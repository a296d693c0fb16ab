package dev.weir.pipeline;

import dev.weir.core.project.Project;
import dev.weir.core.result.RunResult;
import dev.weir.core.sql.Sql;
import dev.weir.pipeline.cache.BlockedTableCache;
import dev.weir.pipeline.collect.Collector;
import dev.weir.pipeline.evaluate.Evaluator;
import dev.weir.pipeline.plan.CollectResult;
import dev.weir.pipeline.plan.Planner;
import dev.weir.pipeline.plan.RunPlan;
import dev.weir.pipeline.publish.Candidate;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeSnapshotReader;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.read.ReplayedTables;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Does the work of {@code weir replay}. */
public final class ReplayRun {
  private ReplayRun() {}

  /** Rebuilds tables from their kept deliveries under today's contracts. It collects nothing. */
  public static RunResult replay(Project project, Set<String> tables, RunListener listener) {
    tables.forEach(project::require);
    return LockedLake.with(project, locked -> rebuild(locked, project, tables, listener));
  }

  /** Judges the deliveries as a replay would, on an overlay of the lake. */
  public static RunResult dryRun(Project project, Set<String> tables, RunListener listener) {
    tables.forEach(project::require);
    return LockedLake.withOverlay(
        project, locked -> rebuild(locked, project, tables, candidate -> false, listener));
  }

  static RunResult rebuild(
      LockedLake locked, Project project, Set<String> tables, RunListener listener) {
    return rebuild(locked, project, tables, candidate -> !candidate.isAbandoned(), listener);
  }

  private static RunResult rebuild(
      LockedLake locked,
      Project project,
      Set<String> tables,
      Predicate<Candidate> isToPublish,
      RunListener listener) {
    locked.damaged().recheck();
    ReplayedTables rebuilds = ReplayedTables.of(project, tables, locked.lake(), locked.session());
    LakeView view = locked.view(project).at(locked.session().now());
    view.refuseConflicts();
    List<String> notices = Sql.concat(rebuilds.notices(), locked.keepErasedRecordsOut(view));
    CollectResult found = Collector.lastFound(project, locked.lake());
    RunResult result =
        locked
            .damaged()
            .retryAround(
                () -> {
                  DeliveryReader reader = new DeliveryReader(view);
                  BlockedTableCache cache = new BlockedTableCache(locked.lake().clock());
                  Planner planner =
                      LakeSnapshotReader.planner(view, reader, found, rebuilds.tables(), cache);
                  RunPlan plan = planner.planReplay(rebuilds.tables(), notices);
                  Candidate candidate = new Evaluator(view, reader, cache, plan).evaluate();
                  return isToPublish.test(candidate)
                      ? locked.publisher().publish(candidate, view.project(), outcome -> true)
                      : locked.publisher().preview(candidate, view.project());
                });
    locked.damaged().afterRepair();
    listener.report(result, locked.journal(view).after(result));
    return result;
  }
}
