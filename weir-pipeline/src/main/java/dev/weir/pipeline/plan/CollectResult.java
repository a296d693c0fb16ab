package dev.weir.pipeline.plan;

import dev.weir.core.result.Outcome;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells the planner which deliveries are incomplete, and which sources could not be read.
 *
 * @param arrival the number that all deliveries have which this run was the first to see
 * @param notReady by delivery, why one cannot be judged yet
 * @param stalls by table, why its source could not be read to the end
 * @param selection the run's tables, with those that their manifests have brought
 */
public record CollectResult(
    long arrival,
    Map<Long, NotReady> notReady,
    Map<String, Outcome> stalls,
    List<String> notices,
    RunSelection selection) {
  /** Creates the result for all tables. */
  public CollectResult(
      long arrival,
      Map<Long, NotReady> notReady,
      Map<String, Outcome> stalls,
      List<String> notices) {
    this(arrival, notReady, stalls, notices, RunSelection.ALL);
  }

  public CollectResult {
    notices = List.copyOf(notices);
    notReady = Map.copyOf(notReady);
    stalls = Collections.unmodifiableMap(new LinkedHashMap<>(stalls));
  }
}
