package dev.weir.core.sql;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.Arrays;

/** Orders the values that engines return, as SQL does. */
public final class ValueOrder {
  private ValueOrder() {}

  /** Compares two of one family: numbers, times, booleans, or text by code point. */
  public static int compare(Object a, Object b) {
    if (a instanceof Number x && b instanceof Number y) {
      // Adding zero makes -0.0 equal 0.0.
      return x instanceof Double || y instanceof Double
          ? Double.compare(x.doubleValue() + 0.0, y.doubleValue() + 0.0)
          : decimal(x).compareTo(decimal(y));
    }
    if (a instanceof Temporal) {
      return instant(a).compareTo(instant(b));
    }
    return Arrays.compare(a.toString().codePoints().toArray(), b.toString().codePoints().toArray());
  }

  public static BigDecimal decimal(Number number) {
    return number instanceof BigDecimal exact ? exact : new BigDecimal(number.toString());
  }

  /** Returns the instant of a date or a time. One without a zone is taken in UTC. */
  public static Instant instant(Object time) {
    if (time instanceof OffsetDateTime zoned) {
      return zoned.toInstant();
    }
    return (time instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) time)
        .toInstant(ZoneOffset.UTC);
  }
}
