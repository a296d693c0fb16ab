package dev.weir.pipeline.plan;

import dev.weir.core.result.Outcome;
import java.util.List;
import java.util.Map;

/**
 * What the collect step hands to the planner, beside the deliveries that it has entered in the
 * lake.
 *
 * @param arrival the number that all deliveries have which this run was the first to see
 * @param notReady by delivery, why one cannot be judged yet
 * @param stalls by table, why its source could not be read to the end
 */
public record Collected(
    long arrival,
    Map<Long, NotReady> notReady,
    Map<String, Outcome> stalls,
    List<String> notices) {}
