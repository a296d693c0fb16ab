package dev.weir.pipeline;

import dev.weir.core.project.Project;
import dev.weir.core.project.TableSelection;
import dev.weir.core.sensitivity.SensitivityMemory;
import dev.weir.lake.catalog.SensitivityStore;
import dev.weir.pipeline.collect.CollectRequest;
import dev.weir.pipeline.overlay.PlannedRelease;
import dev.weir.pipeline.overlay.PlannedReplay;
import dev.weir.pipeline.overlay.PlannedRun;
import dev.weir.pipeline.overlay.ReplayFinder;
import dev.weir.pipeline.read.LakeView;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Does the work of {@code weir plan}. */
public final class OverlayRun {
  private OverlayRun() {}

  /**
   * Makes a run on an overlay of the lake, and then the replay that changed contracts call for. The
   * lake itself is only read. The reader may query the result until it returns.
   */
  public static <T> T plan(
      Project project, TableSelection selection, Function<PlannedRun, T> reader) {
    return LockedLake.withOverlay(
        project, locked -> reader.apply(plan(locked, project, selection)));
  }

  private static PlannedRun plan(LockedLake locked, Project project, TableSelection selection) {
    SensitivityMemory remembered = new SensitivityStore(locked.lake().database()).read();
    LakeView before = locked.view(project);
    RunListener nobody = (result, journal) -> {};
    ReplayFinder replays = new ReplayFinder(before, selection);
    try (RunMemory memory = new RunMemory(project)) {
      PlannedRelease run =
          PlannedRelease.of(
              before,
              () ->
                  Pipeline.run(
                      locked,
                      project,
                      selection,
                      CollectRequest.EVERYTHING,
                      List.of(),
                      memory,
                      nobody));
      Optional<PlannedReplay> replay =
          replays.after(run, tables -> ReplayRun.rebuild(locked, project, tables, nobody));
      return new PlannedRun(run, replay, remembered, replays.notices());
    }
  }
}
