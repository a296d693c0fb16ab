package dev.weir.pipeline.plan;

import dev.weir.core.Plural;
import dev.weir.core.contract.Contract;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Why a delivery cannot be judged yet.
 *
 * @param verdict null while it merely waits
 */
public record NotReady(String reason, @Nullable Verdict verdict) {
  /** It waits for something, which completes "waited for", until {@code max_wait} is over. */
  public static NotReady waiting(String what, String since, Contract contract) {
    String sentence = "has waited since " + since + " for " + what;
    return !isOverdue(since, contract)
        ? new NotReady("It " + sentence + ".", null)
        : blocked(overdue("a delivery must be complete", contract, "it " + sentence));
  }

  /** The verdict on what has not met a demand within {@code max_wait}. */
  public static Verdict overdue(String demand, Contract contract, String finding) {
    return Verdict.unread(
        CheckResult.builtIn(
            Verdict.MAX_WAIT,
            demand + " within " + Plural.of(contract.maxWait()),
            Status.FAILED,
            finding));
  }

  public static boolean isOverdue(String since, Contract contract) {
    return !Instant.parse(since).plus(contract.maxWait()).isAfter(Instant.now());
  }

  public static NotReady blocked(Verdict verdict) {
    return new NotReady(verdict.reason(), verdict);
  }

  public DeliveryState state() {
    return verdict == null ? DeliveryState.WAITING : DeliveryState.BLOCKED;
  }
}
