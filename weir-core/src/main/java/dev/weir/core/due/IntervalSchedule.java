package dev.weir.core.due;

import dev.weir.core.Plural;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;

/** Expects each delivery within a length of time after a run took the one before it. */
record IntervalSchedule(Duration every) implements Schedule {
  static final Duration LONGEST = Duration.ofDays(3660);

  @Override
  public Instant firstDue(Instant since) {
    return since.plus(every);
  }

  @Override
  public Instant nextDue(List<Receipt> receipts) {
    return receipts.get(receipts.size() - 1).taken().plus(every);
  }

  @Override
  public Duration spacing(Instant near) {
    return every;
  }

  @Override
  public ZoneId zone() {
    return ZoneId.of("UTC");
  }

  @Override
  public String describe() {
    return "within " + Plural.of(every) + " of the last";
  }
}
