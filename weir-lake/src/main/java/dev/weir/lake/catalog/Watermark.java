package dev.weir.lake.catalog;

import dev.weir.core.WeirException;
import dev.weir.core.check.Operand;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Sql;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Says how recent some data is, as a time or a number. A date counts as its midnight, and a time
 * with no zone is in UTC.
 *
 * @param value for a moment, microseconds since 1970
 */
public record Watermark(BigDecimal value, boolean isTime) implements Comparable<Watermark> {
  private static final DateTimeFormatter TIME =
      new java.time.format.DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendPattern("['T'][ ]")
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern("[ ][XXX][X]")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(java.time.format.ResolverStyle.STRICT);

  /** Converts a value that an engine returned. */
  public static Watermark of(Object value) {
    if (value instanceof Number) {
      return new Watermark(new BigDecimal(value.toString()), false);
    }
    OffsetDateTime time =
        value instanceof OffsetDateTime zoned
            ? zoned
            : (value instanceof LocalDate day ? day.atStartOfDay() : (LocalDateTime) value)
                .atOffset(ZoneOffset.UTC);
    return new Watermark(
        BigDecimal.valueOf(time.toEpochSecond())
            .movePointRight(6)
            .add(BigDecimal.valueOf(time.getNano() / 1_000)),
        true);
  }

  /** Reads the text of a manifest or of {@link #toString}, and returns nothing for other text. */
  public static Optional<Watermark> parse(String text) {
    String plain = text.strip();
    if (plain.matches("-?[0-9]{1,38}(\\.[0-9]{1,38})?")) {
      return Optional.of(of(new BigDecimal(plain)));
    }
    try {
      return Optional.of(
          of(TIME.parseBest(plain, OffsetDateTime::from, LocalDateTime::from, LocalDate::from)));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  static @Nullable Watermark read(@Nullable String stored) {
    return stored == null ? null : parse(stored).orElseThrow();
  }

  static @Nullable String text(@Nullable Watermark watermark) {
    return watermark == null ? null : watermark.toString();
  }

  /** Returns the later watermark, or the second if one is a time and the other a number. */
  public static @Nullable Watermark greatest(
      @Nullable Watermark first, @Nullable Watermark second) {
    return second == null
            || (first != null && first.isTime == second.isTime && first.compareTo(second) >= 0)
        ? first
        : second;
  }

  /** Tells whether a manifest spells its watermark as a date, with no time. */
  public static boolean isDate(String text) {
    return text.strip().matches("[0-9]{4}-[0-9]{2}-[0-9]{2}");
  }

  public Watermark plus(Duration time) {
    return of(instant().plus(time).atOffset(ZoneOffset.UTC));
  }

  /** Returns the start of its day in UTC. */
  public Watermark startOfDay() {
    return of(instant().truncatedTo(ChronoUnit.DAYS).atOffset(ZoneOffset.UTC));
  }

  public boolean isMidnight() {
    return compareTo(startOfDay()) == 0;
  }

  /** Returns the last microsecond of its day. */
  public Watermark endOfDay() {
    return startOfDay().plus(Duration.ofDays(1).minus(1, ChronoUnit.MICROS));
  }

  /** Returns the condition that a row was written by this watermark. A row without one meets it. */
  public Expr covers(Operand watermark) {
    if (watermark.type().isTime() != isTime) {
      throw WeirException.invalid(
          "the watermark %s is %s, and cannot be aligned with a %s. Use watermarks of one kind.",
          watermark.name(), watermark.type(), isTime ? "time" : "number");
    }
    return Sql.not(
        watermark.value().gt(isTime ? watermark.literal(instant()) : Sql.literal(value)).isTrue());
  }

  /** Converts a watermark that is a time. */
  public Instant instant() {
    BigDecimal seconds = value.movePointLeft(6).setScale(0, RoundingMode.FLOOR);
    return Instant.ofEpochSecond(
        seconds.longValue(), value.subtract(seconds.movePointRight(6)).longValue() * 1_000);
  }

  @Override
  public int compareTo(Watermark other) {
    return value.compareTo(other.value);
  }

  @Override
  public String toString() {
    return isTime ? instant().toString() : value.toPlainString();
  }
}
