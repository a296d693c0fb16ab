package dev.weir.core.due;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;

/**
 * Expects a delivery for each time of a cron expression. A delivery comes between two deadlines,
 * and counts for one of them: it is either late for the last or in time for the next.
 */
record CronSchedule(CronTimes times) implements Schedule {
  /** The margin around a deadline is the time between two deadlines, divided by this. */
  private static final int MARGINS = 4;

  @Override
  public Instant firstDue(Instant since) {
    return times.after(since);
  }

  @Override
  public Instant nextDue(List<Receipt> receipts) {
    Instant due = Instant.MIN;
    // The last deadline that was met in time, and how long before it the delivery came.
    Instant met = Instant.MIN;
    Duration usualLead = Duration.ZERO;
    for (Receipt receipt : receipts) {
      Instant came = receipt.came();
      Instant last = times.before(came);
      Instant next = times.after(last);
      Duration lead = Duration.between(came, next);
      Duration margin = spacing(last, next).dividedBy(MARGINS);
      boolean isFirst = due.equals(Instant.MIN);
      boolean followsLast = came.isBefore(last.plus(margin));
      boolean isUsual =
          !met.isBefore(last)
              || lead.compareTo(usualLead.plus(margin)) <= 0
              || (isFirst && lead.compareTo(Duration.between(last, came)) < 0);
      if (!followsLast && isUsual) {
        met = next;
        usualLead = lead;
        due = times.after(next);
      } else if (due.isBefore(next)) {
        due = next;
      }
      if (isFirst && !followsLast) {
        // Nothing tells yet whether this sender is early or late, so the second delivery decides.
        usualLead = lead;
      }
    }
    return due;
  }

  @Override
  public Duration spacing(Instant near) {
    Instant last = times.before(near);
    return spacing(last, times.after(last));
  }

  /** The gaps on both sides count too, so that a weekend does not widen the margin. */
  private Duration spacing(Instant last, Instant next) {
    return Collections.min(
        List.of(
            Duration.between(times.before(last), last),
            Duration.between(last, next),
            Duration.between(next, times.after(next))));
  }

  @Override
  public ZoneId zone() {
    return times.zone();
  }

  @Override
  public String describe() {
    return "by each time of the cron expression '%s' in %s".formatted(times.expression(), zone());
  }
}
