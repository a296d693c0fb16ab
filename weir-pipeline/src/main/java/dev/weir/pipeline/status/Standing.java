package dev.weir.pipeline.status;

import dev.weir.core.check.Check;
import dev.weir.core.check.Waiver;
import dev.weir.core.contract.Contract;
import dev.weir.core.project.BlockAdvice;
import dev.weir.core.project.Project;
import dev.weir.core.result.Advice;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.TableStatus.Condition;
import java.util.List;

/**
 * Says which condition a table is in, why, and what to do.
 *
 * @param outcomes its open deliveries or builds and the latest others, the newest first
 */
record Standing(Condition condition, String reason, Advice advice, List<Outcome> outcomes) {
  static final String RUN = "Run";
  static final String CLEAR_BLOCK = "Clear that block, then run";

  /** Returns the advice to run, after some words that lead up to the command. */
  static Advice toRun(String purpose, Project project) {
    return Advice.NONE.and(purpose, project.settings().invocation().line("run"));
  }

  static Standing blocked(Outcome block, Project project, List<Outcome> outcomes) {
    String which =
        block.delivery() == null
            ? ""
            : "Delivery " + block.delivery() + " (" + block.path() + ") is blocked. ";
    return new Standing(
        Condition.BLOCKED, which + block.reason(), BlockAdvice.of(block, project), outcomes);
  }

  /** Returns the standing of the same table once it is late. A block is still the worse news. */
  Standing late(String why, Advice step) {
    if (condition == Condition.BLOCKED) {
      return new Standing(condition, reason.strip() + " It is late too. " + why, advice, outcomes);
    }
    boolean hasOpen = outcomes.stream().anyMatch(outcome -> outcome.state().isOpen());
    return new Standing(Condition.LATE, why + " " + reason, hasOpen ? advice : step, outcomes);
  }

  Standing noting(String sentence) {
    return new Standing(condition, reason.strip() + " " + sentence, advice, outcomes);
  }

  /** Notes the waivers that hold, and those whose end may be why the table is not ready. */
  Standing withWaivers(Contract contract) {
    Standing noted = this;
    for (Check check : contract.checks()) {
      Waiver waiver = check.waiver();
      boolean isFailing = condition == Condition.STALE || condition == Condition.BLOCKED;
      if (waiver != null && (isFailing || !waiver.note().ended())) {
        noted = noted.noting(check.name() + " " + waiver.note().phrase() + ".");
      }
    }
    return noted;
  }
}
