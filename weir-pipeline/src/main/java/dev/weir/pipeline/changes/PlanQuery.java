package dev.weir.pipeline.changes;

import dev.weir.core.Names;
import dev.weir.core.engine.RowSink;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.sql.Schema;
import dev.weir.pipeline.inspect.LakeQuery;
import dev.weir.pipeline.overlay.PlannedReplay;
import dev.weir.pipeline.overlay.PlannedRun;
import dev.weir.pipeline.read.LakeView;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs a user's query on the state that a planned run, and any replay after it, would leave. */
public final class PlanQuery {
  private PlanQuery() {}

  /**
   * First tells {@code notes} what the rows do not show: a block, and whether they are replayed.
   */
  public static void execute(
      PlannedRun plan, String sql, Function<Schema, RowSink> sinks, Consumer<String> notes) {
    List<String> stuck =
        plan.run().result().outcomes().stream()
            .filter(
                outcome ->
                    outcome.state() == DeliveryState.BLOCKED
                        || outcome.state() == DeliveryState.HELD)
            .map(Outcome::table)
            .distinct()
            .toList();
    if (!stuck.isEmpty()) {
      notes.accept(
          "A run would block or hold %s, and the query sees only what would be published. Leave out --sql to see why."
              .formatted(Names.list(stuck)));
    }
    plan.replay().map(PlanQuery::note).ifPresent(notes);
    LakeView view = ChangeFinder.last(plan).view();
    LakeQuery.execute(view.project().settings(), view.lake(), sql, sinks);
  }

  private static String note(PlannedReplay replay) {
    String tables = Names.list(replay.reasons().keySet());
    return replay.release().result().release() == null
        ? "A replay of "
            + tables
            + " is needed, but would fail. The query sees the tables without it."
        : "A replay of "
            + tables
            + " is needed. The query sees the tables as they would be after it.";
  }
}
