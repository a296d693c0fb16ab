package dev.weir.pipeline;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableDependencies;
import dev.weir.core.result.RunResult;
import dev.weir.core.settings.Operator;
import dev.weir.core.settings.Settings;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.DamageStore;
import dev.weir.lake.upkeep.CatalogRepair;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.repair.DamageBlocks;
import dev.weir.pipeline.repair.FileRepair;
import dev.weir.pipeline.repair.RepairRelease;
import dev.weir.pipeline.repair.RepairReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Does the work of {@code weir verify --repair}. */
public final class RepairRun {
  private RepairRun() {}

  /**
   * Repairs the catalog and then the files, and records that in one release. It collects nothing.
   *
   * @param listener hears of that release, unless the project's contracts cannot be read
   */
  public static RepairReport repair(Settings settings, RunListener listener) {
    Operator operator = Operator.of(settings, "");
    List<String> catalog = CatalogRepair.execute(settings);
    return LockedLake.with(
        settings,
        Lake.require(settings),
        settings.engine().progress(),
        locked -> repair(locked, settings, operator, catalog, listener));
  }

  private static RepairReport repair(
      LockedLake locked,
      Settings settings,
      Operator operator,
      List<String> catalog,
      RunListener listener) {
    Lake lake = locked.lake();
    List<String> notices = new ArrayList<>();
    Project project = today(locked, settings, notices).orElse(null);
    Set<String> stopped = new DamageStore(lake.database()).recorded().keySet();
    FileRepair.Result files =
        new FileRepair(
                settings,
                lake,
                locked.lease(),
                locked.session(),
                project == null ? Map.of() : project.contracts())
            .execute();
    new DamageBlocks(lake, locked.lease(), locked.damaged()).update(files, stopped);
    RepairRelease release = new RepairRelease(locked.publisher(), operator, catalog, files);
    LakeView view = project == null ? null : locked.view(project).at(locked.session().now());
    RunResult run = locked.damaged().retryAround(() -> release.publish(view, stopped));
    if (view != null && (files.isNews() || !catalog.isEmpty() || !stopped.isEmpty())) {
      listener.report(run, locked.journal(view).after(run));
    }
    notices.addAll(run.notices());
    return new RepairReport(
        run.release(),
        catalog,
        files.repaired(),
        files.lost(),
        Lists.map(files.damage(), entry -> entry.carriedInto(run.release())),
        files.unchecked(),
        notices);
  }

  /** A repair needs none of today's contracts, so an error in them does not stop it. */
  private static Optional<Project> today(
      LockedLake locked, Settings settings, List<String> notices) {
    try {
      Project project = Project.readWithoutSources(settings);
      var unused = TableDependencies.of(project, locked.session().engine());
      return Optional.of(project);
    } catch (WeirException e) {
      notices.add(
          "The project's contracts cannot be read, so the Data Docs and the alerts wait for the"
              + " next weir run.");
      return Optional.empty();
    }
  }
}
