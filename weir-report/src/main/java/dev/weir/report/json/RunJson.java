package dev.weir.report.json;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.project.BlockAdvice;
import dev.weir.core.project.Project;
import dev.weir.core.result.Advice;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.RunResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives the JSON of a run, in which each blocked outcome also has its ways out. */
public final class RunJson {
  private RunJson() {}

  public static Map<String, @Nullable Object> of(RunResult run, Project project) {
    return ofReplay(run, project, Set.of());
  }

  public static Map<String, @Nullable Object> ofReplay(
      RunResult run, Project project, Set<String> tables) {
    List<Object> outcomes = new ArrayList<>();
    for (Outcome outcome : run.outcomes()) {
      Map<String, @Nullable Object> fields = Json.fields(outcome);
      if (outcome.state() == DeliveryState.BLOCKED) {
        Advice advice = BlockAdvice.ofReplay(outcome, project, tables);
        fields.put("advice", advice);
        fields.put("next_step", advice.toString());
      }
      outcomes.add(fields);
    }
    Map<String, @Nullable Object> all = Json.fields(run);
    all.put("outcomes", outcomes);
    all.put("notices", Lists.map(run.notices(), project.settings().invocation()::address));
    return all;
  }
}
