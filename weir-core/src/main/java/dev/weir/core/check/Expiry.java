package dev.weir.core.check;

import dev.weir.core.result.CheckResult;
import java.time.Instant;

/** Says until when the result of a check that reads the clock, such as freshness, is valid. */
public interface Expiry {
  /**
   * Returns the first moment at which the same rows may give another result than they gave at
   * {@code moment}, or {@link Instant#MAX} if they never will.
   */
  Instant of(Args args, CheckResult result, Instant moment);
}
