package dev.weir.pipeline;

import dev.weir.core.project.Project;
import dev.weir.core.result.EraseResult;
import dev.weir.lake.Lake;
import dev.weir.pipeline.erase.EraseRequest;
import dev.weir.pipeline.erase.Erasure;
import dev.weir.pipeline.erase.LeftoverSweep;
import dev.weir.pipeline.read.LakeView;

/** Does the work of {@code weir erase}. */
public final class EraseRun {
  private EraseRun() {}

  /** Erases rows from all that the lake holds but the Data Docs, which are then out of date. */
  public static EraseResult erase(Project project, EraseRequest request) {
    request.verify();
    return LockedLake.with(
        project,
        locked -> {
          locked.damaged().recheck();
          EraseResult result = stage(locked, project, request).commit(locked.publisher());
          return result.withLeftovers(
              LeftoverSweep.execute(project.settings(), locked.lake(), locked.lease()));
        });
  }

  /** Says what would go, and only reads the lake. */
  public static EraseResult dryRun(Project project, EraseRequest request) {
    request.verify();
    Lake.require(project.settings()).close();
    return LockedLake.withOverlay(project, locked -> stage(locked, project, request).preview());
  }

  private static Erasure stage(LockedLake locked, Project project, EraseRequest request) {
    LakeView view = locked.view(project);
    view.refuseConflicts();
    return Erasure.stage(view, request);
  }
}
