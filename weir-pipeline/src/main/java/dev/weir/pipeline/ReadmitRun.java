package dev.weir.pipeline;

import dev.weir.core.journal.Journal;
import dev.weir.core.project.Project;
import dev.weir.core.result.ReadmitResult;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.readmit.Readmit;
import java.util.function.BiConsumer;

/** Does the work of {@code weir readmit}. */
public final class ReadmitRun {
  private ReadmitRun() {}

  /** Judges quarantined records again, as they are or as a file corrects them. */
  public static ReadmitResult readmit(
      Project project, Readmit.Request request, BiConsumer<ReadmitResult, Journal> listener) {
    request.verify(project);
    return LockedLake.with(project, locked -> judgeAgain(locked, project, request, listener));
  }

  private static ReadmitResult judgeAgain(
      LockedLake locked,
      Project project,
      Readmit.Request request,
      BiConsumer<ReadmitResult, Journal> listener) {
    locked.damaged().recheck();
    LakeView view = locked.view(project).at(locked.session().now());
    view.refuseConflicts();
    ReadmitResult result =
        locked.damaged().retryAround(new Readmit(view, locked.publisher(), request)::execute);
    listener.accept(result, locked.journal(view).after(result.run()));
    locked.damaged().throwNewDamage();
    return result;
  }
}
