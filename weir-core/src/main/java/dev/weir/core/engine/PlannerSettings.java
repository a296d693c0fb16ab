package dev.weir.core.engine;

import java.util.function.Consumer;

/**
 * Says how checks are planned.
 *
 * @param leastRows the number of rows from which shortcuts are worth their first look at the data
 * @param keyBytes the most memory for keys while repeats are sought; the rest goes to disk
 * @param explainer receives each step of the plan, as a sentence
 */
public record PlannerSettings(long leastRows, long keyBytes, Consumer<String> explainer) {
  public static final PlannerSettings DEFAULT =
      new PlannerSettings(
          200_000, Math.min(128L << 20, Runtime.getRuntime().maxMemory() / 4), step -> {});

  /** Takes no shortcuts, and so gives the plan that all others must agree with. */
  public static final PlannerSettings PLAIN = new PlannerSettings(Long.MAX_VALUE, 0, step -> {});

  public PlannerSettings explainedTo(Consumer<String> listener) {
    return new PlannerSettings(leastRows, keyBytes, listener);
  }
}
