package dev.weir.pipeline.collect;

import dev.weir.core.Progress;
import dev.weir.core.contract.Contract;
import dev.weir.core.project.Project;
import dev.weir.pipeline.cache.BlockedTableCache;
import java.util.function.Predicate;

/**
 * How much one run does: all that there is, or a follower's batch.
 *
 * @param reads whether to look at a table's source; if not, what the last run found stands
 * @param waiting hears of the wait for the lock, and may end it by throwing
 */
public record CollectRequest(
    boolean isFollowing,
    Predicate<Contract> reads,
    TopicConnections taps,
    BlockedTableCache standstills,
    Progress waiting) {
  public static CollectRequest whole(Project project, TopicConnections taps) {
    return new CollectRequest(
        false,
        contract -> true,
        taps,
        new BlockedTableCache(),
        project.settings().engine().progress());
  }
}
