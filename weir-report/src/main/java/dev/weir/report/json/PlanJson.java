package dev.weir.report.json;

import dev.weir.core.Lists;
import dev.weir.core.change.PlanResult;
import dev.weir.core.change.TableChange;
import dev.weir.core.settings.Invocation;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Shapes what {@code weir plan --json} prints. */
public final class PlanJson {
  private PlanJson() {}

  public static Map<String, @Nullable Object> of(PlanResult plan, Invocation weir) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("latest_release", plan.latestRelease());
    json.putAll(step(plan.run(), weir));
    Map<String, @Nullable Object> replay = null;
    if (plan.replay() != null) {
      replay = new LinkedHashMap<>();
      replay.put("command", plan.replayCommand(weir));
      replay.put("reasons", plan.replayReasons());
      replay.putAll(step(plan.replay(), weir));
    }
    json.put("replay", replay);
    return json;
  }

  private static Map<String, @Nullable Object> step(PlanResult.Step step, Invocation weir) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("release", step.release());
    json.put("exit_code", step.exitCode().number());
    json.put("tables", Lists.map(step.tables(), PlanJson::table));
    json.put("notices", Lists.map(step.notices(), weir::address));
    return json;
  }

  private static Map<String, @Nullable Object> table(TableChange table) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("table", table.table());
    json.put("effect", table.effect());
    json.put("reasons", table.reasons());
    json.put("rows", table.rows());
    json.put("quarantined", table.quarantined());
    json.put("added", table.difference().added());
    json.put("removed", table.difference().removed());
    json.put("changed", table.difference().changed());
    json.putAll(table.difference().details());
    json.put("side_tables", table.sideTables());
    json.put("checks", table.checks());
    json.put("outcomes", table.outcomes());
    return json;
  }
}
