package dev.weir.report.text;

import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.change.PlanResult;
import dev.weir.core.change.RowChanges;
import dev.weir.core.change.TableChange;
import dev.weir.core.change.TableChange.Effect;
import java.util.List;

/** Holds the sentences and the summary table that a plan has in a terminal and in Markdown. */
final class PlanWording {
  static final List<String> HEADER =
      List.of("Table", "Effect", "Rows", "Added", "Removed", "Changed", "Quarantined");

  private PlanWording() {}

  /**
   * Gives the verdict on the run, and says whether a replay must follow. It holds no text of the
   * user's.
   */
  static String ofRun(PlanResult plan) {
    PlanResult.Step run = plan.run();
    String release =
        run.release() == null
            ? "A run would publish nothing."
            : "A run would publish " + release(run);
    // A mistyped or unmounted lake would otherwise pass for production's.
    String empty = plan.latestRelease() == 0 ? "The lake has no release yet. " : "";
    return empty + blocks(run) + release + replayNeed(plan);
  }

  private static String replayNeed(PlanResult plan) {
    PlanResult.Step replay = plan.replay();
    if (replay == null || !plan.replayFails()) {
      return replay == null ? "" : " A replay is needed.";
    }
    return replay.release() == null
        ? " A replay is needed, and it would fail."
        : " A replay is needed, and it would leave a table blocked.";
  }

  /** Gives the verdict on the replay, likewise. */
  static String ofReplay(PlanResult.Step replay) {
    return blocks(replay)
        + (replay.release() == null
            ? "The replay would fail, and change nothing."
            : "The replay would publish " + release(replay));
  }

  private static String release(PlanResult.Step step) {
    long changed = step.tables().stream().filter(PlanWording::differs).count();
    String tables = changed == 0 ? "no table's rows or columns" : Plural.of(changed, "table");
    return "release " + step.release() + ", which changes " + tables + ".";
  }

  private static boolean differs(TableChange table) {
    return !table.difference().same() || table.effect() == Effect.CHANGED;
  }

  private static String blocks(PlanResult.Step step) {
    long blocked = step.tables().stream().filter(table -> table.effect() == Effect.BLOCKED).count();
    return blocked == 0 ? "" : Plural.of(blocked, "table") + " would be blocked. ";
  }

  /** Returns a table's cells under {@link #HEADER}, except for its name. */
  static List<String> cells(TableChange table, boolean needsReplay) {
    RowChanges rows = table.difference();
    return List.of(
        effect(table, needsReplay),
        count(table.rows()),
        Plural.number(rows.added()),
        Plural.number(rows.removed()),
        Plural.number(rows.changed()),
        count(table.quarantined()));
  }

  static String effect(TableChange table, boolean needsReplay) {
    String effect =
        switch (table.effect()) {
          case EQUAL -> "equal rows";
          case NO_CONTRACT -> "no contract";
          default -> Names.of(table.effect());
        };
    return !needsReplay
        ? effect
        : table.effect() == Effect.UNCHANGED ? "needs a replay" : effect + ", needs a replay";
  }

  static String count(TableChange.Count count) {
    return Plural.number(count.before())
        + (count.before() == count.after() ? "" : " to " + Plural.number(count.after()));
  }
}
