package dev.weir.core.plan;

import dev.weir.core.WeirException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Holds the value of each metric that the planner measured, or the error that stopped it. */
public final class Measurements {
  private final Map<Metric, Map<List<@Nullable Object>, @Nullable Object>> values = new HashMap<>();
  private final Map<Metric, WeirException> failures = new HashMap<>();

  synchronized void put(Metric metric, List<@Nullable Object> group, @Nullable Object value) {
    values.computeIfAbsent(metric, unused -> new LinkedHashMap<>()).put(group, value);
  }

  synchronized void fail(Metric metric, WeirException failure) {
    failures.put(metric, failure);
  }

  public boolean has(Metric metric) {
    return !failures.containsKey(metric);
  }

  /** Returns a metric's values by group, or throws its error. Without groups, the key is empty. */
  public Map<List<@Nullable Object>, @Nullable Object> of(Metric metric) {
    WeirException failure = failures.get(metric);
    if (failure != null) {
      throw failure;
    }
    return values.getOrDefault(metric, Map.of());
  }
}
