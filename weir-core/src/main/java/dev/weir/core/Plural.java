package dev.weir.core;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.stream.Stream;

/** Formats counts, durations and shares for messages. */
public final class Plural {
  private Plural() {}

  /** Returns a phrase such as "1 row", "1,200 rows" or "2 deliveries". */
  public static String of(long count, String noun) {
    String plural = noun.endsWith("ry") ? noun.substring(0, noun.length() - 1) + "ies" : noun + "s";
    return number(count) + " " + (count == 1 ? noun : plural);
  }

  /** Words a duration in the largest unit that divides it, such as "26 hours". */
  public static String of(Duration length) {
    ChronoUnit unit =
        Stream.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES)
            .filter(large -> length.toSeconds() % large.getDuration().toSeconds() == 0)
            .findFirst()
            .orElse(ChronoUnit.SECONDS);
    return of(length.dividedBy(unit.getDuration()), Names.of(unit).replaceFirst("s$", ""));
  }

  public static String number(long count) {
    StringBuilder digits = new StringBuilder(Long.toString(count));
    for (int at = digits.length() - 3; at > (count < 0 ? 1 : 0); at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }

  /** Rounds a finite number to four significant digits, but keeps all before its point. */
  public static String about(double amount) {
    if (Math.abs(amount) >= 1000 && Math.abs(amount) < 1e18) {
      return number(Math.round(amount));
    }
    BigDecimal rounded = new BigDecimal(amount, new MathContext(4)).stripTrailingZeros();
    return Math.abs(rounded.scale()) > 12 ? rounded.toString() : rounded.toPlainString();
  }

  /** Formats a share with three significant digits, such as "0.0125%". */
  public static String percent(long part, long whole) {
    BigDecimal share =
        BigDecimal.valueOf(part * 100)
            .divide(BigDecimal.valueOf(Math.max(1, whole)), new MathContext(3, RoundingMode.DOWN));
    return share.stripTrailingZeros().toPlainString() + "%";
  }
}
