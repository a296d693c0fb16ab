package dev.weir.pipeline.overlay;

import dev.weir.core.result.RunResult;
import dev.weir.lake.catalog.ReleaseHistory;
import dev.weir.pipeline.disclosure.Disclosure;
import dev.weir.pipeline.read.LakeView;
import java.util.function.Supplier;

/**
 * Describes what a run or a replay has done to an overlay, and so would do to the lake.
 *
 * @param result its outcomes, with sensitive values hidden
 * @param view the overlay as it left it, in which both releases can be read
 * @param before the release that it started from, or 0 if there was none
 * @param lastRun the last run before it that judged something
 */
public record PlannedRelease(RunResult result, LakeView view, long before, long lastRun) {
  /** Does the work on the overlay that the view is of. */
  public static PlannedRelease of(LakeView view, Supplier<RunResult> work) {
    ReleaseHistory history = view.lake().history();
    long before = history.latestRelease();
    long lastRun = history.latestRun();
    RunResult result = work.get();
    return new PlannedRelease(result, view.reread(), before, lastRun);
  }

  /** Returns the release that would result, which is the one before if nothing is published. */
  public long after() {
    return result.latestRelease();
  }

  public Disclosure disclosure() {
    return Disclosure.of(view.project(), view.lake());
  }
}
