package dev.weir.core.change;

import dev.weir.core.ExitCode;
import dev.weir.core.settings.Invocation;
import dev.weir.core.sql.Sql;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Describes what a run would do, and what a replay after it would do.
 *
 * @param latestRelease the release that readers see, or 0 if there is none
 * @param replayReasons why each table that needs a replay does, as a sentence
 * @param replay null if no table needs one
 */
public record PlanResult(
    long latestRelease, Step run, Map<String, String> replayReasons, @Nullable Step replay) {

  /** Tells whether a replay is needed that would fail, or block a table. */
  public boolean replayFails() {
    return replay != null && (replay.release() == null || replay.exitCode() != ExitCode.PASSED);
  }

  public String replayCommand(Invocation weir) {
    return weir.line(Sql.concat(List.of("replay"), replayReasons.keySet()).toArray());
  }

  /**
   * Describes the run or the replay.
   *
   * @param release the release that it would make, if any
   * @param tables those that it affects
   */
  public record Step(
      @Nullable Long release, ExitCode exitCode, List<TableChange> tables, List<String> notices) {}
}
