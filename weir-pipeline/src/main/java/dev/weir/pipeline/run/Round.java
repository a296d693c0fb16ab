package dev.weir.pipeline.run;

import dev.weir.core.Progress;
import dev.weir.core.contract.Contract;
import dev.weir.core.project.Project;
import java.util.function.Predicate;

/**
 * How much one run does: all that there is, or a follower's batch.
 *
 * @param reads whether to look at a table's source; if not, what the last run found stands
 * @param waiting hears of the wait for the lock, and may end it by throwing
 */
record Round(
    boolean isFollowing,
    Predicate<Contract> reads,
    Taps taps,
    Standstills standstills,
    Progress waiting) {
  static Round whole(Project project, Taps taps) {
    return new Round(
        false, contract -> true, taps, new Standstills(), project.settings().engine().progress());
  }
}
