package dev.weir.pipeline.run;

import dev.weir.core.engine.EngineSession;
import dev.weir.core.journal.Journal;
import dev.weir.core.project.Project;
import dev.weir.core.settings.Settings;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.pipeline.disclosure.Disclosure;
import dev.weir.pipeline.inspect.LakeJournal;
import dev.weir.pipeline.read.DamagedTables;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.status.StatusReader;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Opens a lake for reports. */
public final class Reports {
  private Reports() {}

  /** Takes the lock, and first hides whatever has become sensitive since the last run. */
  public static void read(Project project, Consumer<Journal> reporter) {
    Settings settings = project.settings();
    try (Lake lake = Lake.require(settings);
        Lease lease = lake.lock(settings.engine().progress());
        EngineSession bench = settings.engine().open(lake::scratch)) {
      LakeView run = LakeView.of(project, lake, bench, Set.of());
      Optional<String> unused = Disclosure.of(project, lake).remember(lease);
      DamagedTables damaged = new DamagedTables(lake, lease);
      damaged.search();
      reporter.accept(journal(run, lease));
      damaged.stop();
      lake.damage().requireNone();
    }
  }

  static LakeJournal journal(LakeView run, Lease lease) {
    return new LakeJournal(
        run.project(),
        run.dependencies(),
        run.lake(),
        lease,
        run.bench(),
        () -> StatusReader.brief(run));
  }
}
