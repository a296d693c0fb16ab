package dev.weir.pipeline.evaluate.delivery;

import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Verdict;
import dev.weir.pipeline.evaluate.draft.EvaluationContext;
import dev.weir.pipeline.evaluate.draft.PendingChanges;
import dev.weir.pipeline.plan.RunPlan;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Carries out the step of a plan that readmits records, and loads the rows that waited for them.
 */
public final class ReadmissionLoader {
  private ReadmissionLoader() {}

  /** Returns the changes, which are none if no record moves and none is corrected. */
  public static PendingChanges load(
      EvaluationContext evaluation, RunPlan.Readmit step, Consumer<ReadmissionTally> tallies) {
    Optional<LoadFailure> block = Optional.empty();
    // Waiting rows that cannot be loaded are a run's concern, and must not stop the readmission.
    for (Set<String> barred : List.of(Set.<String>of(), Set.copyOf(step.group().names()))) {
      var task =
          new LoadAttempt.Task(PendingChanges.NONE, step.group(), List.of(), Set.of(), barred);
      LoadAttempt attempt = new LoadAttempt(evaluation, task, new HashMap<>());
      block = attempt.readmit(step);
      if (block.isEmpty()) {
        tallies.accept(attempt.tally(step.table()));
        return attempt.changes();
      }
    }
    Verdict verdict = block.orElseThrow().verdict();
    String reason = "Its records cannot be readmitted. " + verdict.reason();
    Clock clock = evaluation.view().clock();
    return PendingChanges.of(
        Outcome.ofTable(step.table(), DeliveryState.BLOCKED, reason, verdict, clock));
  }
}
