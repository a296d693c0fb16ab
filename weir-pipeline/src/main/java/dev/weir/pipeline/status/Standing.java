package dev.weir.pipeline.status;

import dev.weir.core.project.BlockAdvice;
import dev.weir.core.project.Project;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.TableStatus.Condition;
import java.util.List;

/**
 * Says which condition a table is in, why, and what to do.
 *
 * @param outcomes its open deliveries or builds and the latest others, the newest first
 */
record Standing(Condition condition, String reason, String nextStep, List<Outcome> outcomes) {
  static final String RUN = "Run: weir run";
  static final String CLEAR_BLOCK = "Clear that block, then run: weir run";

  static Standing blocked(Outcome block, Project project, List<Outcome> outcomes) {
    String which =
        block.delivery() == null
            ? ""
            : "Delivery " + block.delivery() + " (" + block.path() + ") is blocked. ";
    return new Standing(
        Condition.BLOCKED, which + block.reason(), BlockAdvice.nextStep(block, project), outcomes);
  }

  /** Returns the standing of the same table once it is late. A block is still the worse news. */
  Standing late(String why, String step) {
    if (condition == Condition.BLOCKED) {
      return new Standing(
          condition, reason.strip() + " It is late too. " + why, nextStep, outcomes);
    }
    boolean hasOpen = outcomes.stream().anyMatch(outcome -> outcome.state().isOpen());
    return new Standing(Condition.LATE, why + " " + reason, hasOpen ? nextStep : step, outcomes);
  }

  Standing noting(String sentence) {
    return new Standing(condition, reason.strip() + " " + sentence, nextStep, outcomes);
  }
}
