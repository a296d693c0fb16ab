package dev.weir.core.typing;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.TextFunction;
import dev.weir.core.sql.TimeParser;
import dev.weir.core.sql.TimePattern;
import dev.weir.core.sql.Type;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Places a local time in its zone and rounds it to microseconds. This runs in Java, so that every
 * engine uses one table of zones and none moves a time that does not exist.
 *
 * @param pattern null for ISO 8601
 * @param explains whether it gives why the zone has no single such time, in place of the value
 */
record AdjustedTime(@Nullable TimePattern pattern, ValueAdjustment adjustment, boolean explains)
    implements TextFunction {
  private static final int HALF_MICRO_NANOS = 500;
  private static final Pattern ISO =
      Pattern.compile(
          "(\\d{4})-(\\d\\d)-(\\d\\d)(?:[ T](\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:[.](\\d+))?)?)?"
              + " ?(.+)?");
  private static final Map<TimePattern, TimeParser> PARSERS = new ConcurrentHashMap<>();

  /** Gives the time that some text in this pattern spells, as a timestamp or a timestamptz. */
  static Expr value(
      Expr text, @Nullable TimePattern pattern, Type type, ValueAdjustment adjustment) {
    return Sql.call(Fn.APPLY, text, Sql.literal(new AdjustedTime(pattern, adjustment, false)))
        .cast(type);
  }

  /** Gives the reason where the text is a local time that does not exist or occurs twice. */
  static Expr objection(Expr text, @Nullable TimePattern pattern, ValueAdjustment adjustment) {
    return Sql.call(Fn.APPLY, text, Sql.literal(new AdjustedTime(pattern, adjustment, true)));
  }

  @Override
  public @Nullable String apply(String text) {
    Temporal time =
        pattern == null
            ? iso(text)
            : PARSERS.computeIfAbsent(pattern, key -> new TimeParser(key.parts())).parse(text);
    ZoneId zone = adjustment.zone();
    if (time instanceof LocalDateTime local && zone != null) {
      List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
      if (offsets.size() != 1) {
        return explains ? objection(offsets, zone) : null;
      }
      time = local.atOffset(offsets.get(0));
    }
    if (time == null || explains) {
      return null;
    }
    return time instanceof OffsetDateTime zoned
        ? inMicros(zoned.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime(), "Z")
        : inMicros((LocalDateTime) time, "");
  }

  private static String objection(List<ZoneOffset> offsets, ZoneId zone) {
    return offsets.isEmpty()
        ? "a local time that does not exist in " + zone + ", where the clocks went forward"
        : "a local time that occurs twice in " + zone + ", where the clocks went back";
  }

  private @Nullable String inMicros(LocalDateTime time, String suffix) {
    LocalDateTime whole = time.plusNanos(HALF_MICRO_NANOS).truncatedTo(ChronoUnit.MICROS);
    return (adjustment.rounds() || whole.equals(time))
            && whole.getYear() >= 1
            && whole.getYear() <= 9999
        ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(whole) + suffix
        : null;
  }

  private static @Nullable Temporal iso(String text) {
    Matcher parts = ISO.matcher(text);
    if (!parts.matches() || number(parts, 1) == 0) {
      return null;
    }
    try {
      LocalDateTime local =
          LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3))
              .atTime(number(parts, 4), number(parts, 5), number(parts, 6), nanos(parts.group(7)));
      String offset = parts.group(8);
      return offset == null ? local : local.atOffset(ZoneOffset.of(offset.replace("UTC", "Z")));
    } catch (DateTimeException e) {
      return null;
    }
  }

  private static int number(Matcher parts, int group) {
    String digits = parts.group(group);
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  /** Digits after the ninth cannot change the rounding, but they do make a time inexact. */
  private static int nanos(@Nullable String fraction) {
    if (fraction == null) {
      return 0;
    }
    int nanos = Integer.parseInt((fraction + "00000000").substring(0, 9));
    return fraction.chars().skip(9).allMatch(digit -> digit == '0') ? nanos : nanos | 1;
  }
}
