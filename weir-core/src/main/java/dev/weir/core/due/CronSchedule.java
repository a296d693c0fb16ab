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
    Gap gap = gapAround(receipts.get(0).came());
    for (Receipt receipt : receipts) {
      Instant came = receipt.came();
      gap = gap.contains(came) ? gap : gapAround(came);
      Instant last = gap.last();
      Instant next = gap.next();
      Duration lead = Duration.between(came, next);
      Duration margin = gap.spacing().dividedBy(MARGINS);
      boolean isFirst = due.equals(Instant.MIN);
      // Just after a deadline, a delivery belongs to it. Later on it is early for the next, unless
      // the last was missed and this is not the sender's usual time.
      boolean followsLast = came.isBefore(last.plus(margin));
      boolean isUsual =
          !met.isBefore(last)
              || lead.compareTo(usualLead.plus(margin)) <= 0
              || (isFirst && lead.compareTo(Duration.between(last, came)) < 0);
      if (!followsLast && isUsual) {
        met = next;
        usualLead = lead;
        due = gap.following();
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
    return gapAround(near).spacing();
  }

  /** The two deadlines before a moment, and the two from it on. */
  private record Gap(Instant earlier, Instant last, Instant next, Instant following) {
    boolean contains(Instant moment) {
      return moment.isAfter(last) && !moment.isAfter(next);
    }

    /** The gaps on both sides count too, so that a weekend does not widen the margin. */
    Duration spacing() {
      return Collections.min(
          List.of(
              Duration.between(earlier, last),
              Duration.between(last, next),
              Duration.between(next, following)));
    }
  }

  private Gap gapAround(Instant moment) {
    Instant last = times.before(moment);
    Instant next = times.after(last);
    return new Gap(times.before(last), last, next, times.after(next));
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
