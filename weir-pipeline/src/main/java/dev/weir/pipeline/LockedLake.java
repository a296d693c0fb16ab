package dev.weir.pipeline;

import dev.weir.core.Progress;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.project.Project;
import dev.weir.core.result.ProjectStatus;
import dev.weir.core.settings.Settings;
import dev.weir.lake.Lake;
import dev.weir.lake.LakeOverlay;
import dev.weir.lake.catalog.ErasureStore;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.pipeline.erase.ErasedRecordFilter;
import dev.weir.pipeline.inspect.LakeJournal;
import dev.weir.pipeline.publish.Publisher;
import dev.weir.pipeline.read.DamagedTables;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.status.StatusReader;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Holds a lake that one command may write to, with the parts that all such commands share. */
record LockedLake(
    Lake lake, Lease lease, EngineSession session, DamagedTables damaged, Publisher publisher) {
  private LockedLake(Lake lake, Lease lease, EngineSession session) {
    this(
        lake,
        lease,
        session,
        new DamagedTables(lake, lease),
        new Publisher(lake, lease, session.progress()));
  }

  /** Does the work under the lock of the project's lake, which must exist. */
  static <T> T with(Project project, Function<LockedLake, T> work) {
    Settings settings = project.settings();
    return with(settings, Lake.require(settings), settings.engine().progress(), work);
  }

  static <T> T with(Settings settings, Lake lake, Progress lockWait, Function<LockedLake, T> work) {
    try (lake;
        Lease lease = lake.lock(lockWait);
        EngineSession session = settings.engine().open(lake::scratch)) {
      return work.apply(new LockedLake(lake, lease, session));
    }
  }

  /** Does the work on an overlay, so that the project's lake is only read. */
  static <T> T withOverlay(Project project, Function<LockedLake, T> work) {
    try (LakeOverlay overlay = LakeOverlay.of(project.settings());
        EngineSession session = project.settings().engine().open(overlay.lake()::scratch)) {
      return work.apply(new LockedLake(overlay.lake(), overlay.lease(), session));
    }
  }

  LakeView view(Project project) {
    return LakeView.of(project, lake, session);
  }

  /**
   * Takes records that were erased earlier out of new deliveries, and returns what to say of it.
   */
  List<String> keepErasedRecordsOut(LakeView view) {
    Map<String, ErasureStore.Searched> tables = lake.erasures().searched();
    return tables.isEmpty() ? List.of() : ErasedRecordFilter.apply(view, lease, tables);
  }

  LakeJournal journal(LakeView view) {
    Supplier<ProjectStatus> status = () -> StatusReader.brief(view);
    return new LakeJournal(
        view.project(), view.dependencies(), lake, lease, view.session(), status);
  }
}
