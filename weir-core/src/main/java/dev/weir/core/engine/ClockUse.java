package dev.weir.core.engine;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.regex.Pattern;

/** Says how finely some SQL reads the clock. The constants go from coarse to fine. */
public enum ClockUse {
  NONE,
  /** The SQL reads the date, in UTC. */
  DAY,
  MOMENT;

  private static final Pattern WORDS =
      Pattern.compile(
          "(?i)\\b(?:(?:get_)?current_(?:local)?(?:date|time)\\w*|localtime\\w*|pg_\\w+_time"
              + "|(?:now|today|curdate|age|ago|transaction_timestamp|unix_timestamp)\\W*?(?:\\(|/\\*|--))");

  /** Returns the finest use that a query can have, judged by its words alone. */
  public static ClockUse atMost(String query) {
    return WORDS.matcher(query).find() ? MOMENT : NONE;
  }

  public ClockUse or(ClockUse other) {
    return compareTo(other) >= 0 ? this : other;
  }

  /** Returns when a result of this moment may first differ, or {@link Instant#MAX} if never. */
  public Instant expiry(Instant moment) {
    return switch (this) {
      case NONE -> Instant.MAX;
      case DAY -> moment.truncatedTo(ChronoUnit.DAYS).plus(Duration.ofDays(1));
      case MOMENT -> moment.plus(1, ChronoUnit.MICROS);
    };
  }
}
