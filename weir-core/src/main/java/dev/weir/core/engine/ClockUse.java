package dev.weir.core.engine;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.regex.Pattern;

/** How finely some SQL reads the clock. The finer use comes later. */
public enum ClockUse {
  NONE,
  /** It reads the date, in UTC. */
  DAY,
  MOMENT;

  private static final Pattern WORDS =
      Pattern.compile(
          "(?i)\\b(?:(?:get_)?current_(?:local)?(?:date|time)\\w*|localtime\\w*|pg_\\w+_time"
              + "|(?:now|today|curdate|age|ago|transaction_timestamp|unix_timestamp)\\W*?(?:\\(|/\\*|--))");

  /** The most that a query can use, judged by its words alone. */
  public static ClockUse atMost(String query) {
    return WORDS.matcher(query).find() ? MOMENT : NONE;
  }

  public ClockUse or(ClockUse other) {
    return compareTo(other) >= 0 ? this : other;
  }

  /** The first moment at which a result of this moment may differ; {@link Instant#MAX} if never. */
  public Instant expiry(Instant moment) {
    return switch (this) {
      case NONE -> Instant.MAX;
      case DAY -> moment.truncatedTo(ChronoUnit.DAYS).plus(Duration.ofDays(1));
      case MOMENT -> moment.plus(1, ChronoUnit.MICROS);
    };
  }
}
