package dev.weir.pipeline;

import dev.weir.core.Lists;
import dev.weir.core.Progress;
import dev.weir.core.WeirException;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableSelection;
import dev.weir.core.result.RunResult;
import dev.weir.lake.Lake;
import dev.weir.pipeline.collect.CollectRequest;
import dev.weir.pipeline.collect.Collector;
import dev.weir.pipeline.disclosure.Disclosure;
import dev.weir.pipeline.evaluate.Evaluator;
import dev.weir.pipeline.inspect.LakeJournal;
import dev.weir.pipeline.plan.Acceptance;
import dev.weir.pipeline.plan.CollectResult;
import dev.weir.pipeline.plan.Planner;
import dev.weir.pipeline.plan.RunPlan;
import dev.weir.pipeline.plan.RunSelection;
import dev.weir.pipeline.publish.Candidate;
import dev.weir.pipeline.publish.Publisher;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeSnapshotReader;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.status.DeadlineReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Puts the four steps together: {@link Collector}, {@link Planner}, {@link Evaluator} and {@link
 * Publisher}. Start here to follow a run.
 */
public final class Pipeline {
  private Pipeline() {}

  /** Takes what is new, checks it, builds products, and publishes at most one release. */
  public static RunResult run(Project project, RunListener listener) {
    return run(project, TableSelection.ALL, listener);
  }

  /** Runs the selected tables, with those that they need or must publish with. */
  public static RunResult run(Project project, TableSelection selection, RunListener listener) {
    Progress progress = project.settings().engine().progress();
    try (RunMemory memory = new RunMemory(project)) {
      return run(project, selection, CollectRequest.EVERYTHING, memory, progress, listener);
    }
  }

  /**
   * Makes one of a follower's runs. {@code lockWait} hears of the wait for the lock, and may end it
   * by throwing.
   */
  public static RunResult run(
      Project project,
      TableSelection selection,
      CollectRequest request,
      RunMemory memory,
      Progress lockWait,
      RunListener listener) {
    Function<LockedLake, RunResult> work =
        locked -> run(locked, project, selection, request, List.of(), memory, listener);
    return LockedLake.with(project.settings(), Lake.create(project.settings()), lockWait, work);
  }

  static RunResult run(
      LockedLake locked,
      Project project,
      TableSelection selection,
      CollectRequest request,
      List<Acceptance> acceptances,
      RunMemory memory,
      RunListener listener) {
    List<String> notices =
        new ArrayList<>(locked.lease().followsCrash() ? List.of(RunResult.AFTER_CRASH) : List.of());
    // This comes first, so that the lake knows what is sensitive even if the contracts then prove
    // wrong.
    Disclosure disclosure = Disclosure.of(project, locked.lake());
    disclosure.remember(locked.lease()).ifPresent(notices::add);
    // It is read now, because what stops the run may be a catalog that no longer answers.
    String secrecy = disclosure.secrecy();
    memory.blocked().keepOnlyUnder(secrecy);
    RunResult result;
    LakeJournal journal;
    try {
      LakeView view = locked.view(project);
      locked.damaged().recheck();
      view.refuseConflicts();
      RunSelection tables = RunSelection.of(selection, view.project(), view.dependencies());
      CollectResult collected =
          Collector.collect(view, locked.lease(), request, tables, memory.topics());
      memory
          .tables()
          .addAll(Lists.filter(project.contracts().keySet(), collected.selection()::has));
      journal = locked.journal(view).havingRead(request.reads().and(collected.selection()::has));
      // The clock stops only now, so that no row which has just been taken lies in its future.
      LakeView frozen = view.at(locked.session().now());
      notices.addAll(locked.keepErasedRecordsOut(frozen));
      result =
          locked
              .damaged()
              .retryAround(
                  () -> {
                    DeliveryReader reader = new DeliveryReader(frozen);
                    Planner planner =
                        LakeSnapshotReader.planner(
                            frozen, reader, collected, Set.of(), memory.blocked());
                    RunPlan plan =
                        planner
                            .planRun(locked.damaged().blocks(project), notices)
                            .accepting(acceptances);
                    Candidate candidate =
                        new Evaluator(frozen, reader, memory.blocked(), plan).evaluate();
                    return locked
                        .publisher()
                        .publish(candidate, frozen.project(), memory.repeats()::isNew);
                  });
      if (project.hasDeadlines()) {
        result =
            result.withNotices(DeadlineReader.afterRun(view, locked.lease(), journal::isUnread));
      }
    } catch (WeirException e) {
      listener.stopped(secrecy);
      throw locked.lease().explain(e);
    }
    listener.report(result, journal.after(memory.repeats().news(result)));
    memory.repeats().remember(result);
    locked.damaged().throwNewDamage();
    return result;
  }
}
