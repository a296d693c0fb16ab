package dev.weir.pipeline.plan;

import dev.weir.core.Plural;
import dev.weir.core.contract.Contract;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.lake.catalog.Delivery;
import java.time.Clock;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Why a delivery cannot be judged yet.
 *
 * @param verdict null while it merely waits, and otherwise the verdict that blocks it
 */
public record NotReady(String reason, @Nullable Verdict verdict) {
  /** A delivery that a rollback undid stays blocked until it is replayed or skipped. */
  public static final NotReady UNDONE =
      blocked(
          failed(
              Verdict.UNDONE,
              "a delivery that was undone must be replayed or skipped",
              "weir rollback took its records out of the table"));

  /**
   * Waits until {@code max_wait} is over, and then blocks. {@code what} completes "It has waited
   * for".
   */
  public static NotReady waiting(String what, String since, Contract contract, Instant now) {
    String sentence = "has waited since " + since + " for " + what;
    return !isOverdue(since, contract, now)
        ? new NotReady("It " + sentence + ".", null)
        : blocked(overdue("a delivery must be complete", contract, "it " + sentence));
  }

  public static NotReady blocked(Verdict verdict) {
    return new NotReady(verdict.reason(), verdict);
  }

  /** Returns the verdict on something that has not met a demand within {@code max_wait}. */
  public static Verdict overdue(String demand, Contract contract, String finding) {
    return failed(Verdict.MAX_WAIT, demand + " within " + Plural.of(contract.maxWait()), finding);
  }

  private static Verdict failed(String check, String rule, String finding) {
    return Verdict.unread(CheckResult.builtIn(check, rule, Status.FAILED, finding));
  }

  public static boolean isOverdue(String since, Contract contract, Instant now) {
    return !Instant.parse(since).plus(contract.maxWait()).isAfter(now);
  }

  public Outcome outcomeOf(Delivery delivery, Clock clock) {
    return delivery.outcome(state(), reason, verdict, clock);
  }

  /** Returns the outcome of a table whose source could not be read past a path. */
  public Outcome stall(String table, String path, String since) {
    return new Outcome(table, null, path, state(), reason, verdict, null, since);
  }

  DeliveryState state() {
    return verdict == null ? DeliveryState.WAITING : DeliveryState.BLOCKED;
  }
}
