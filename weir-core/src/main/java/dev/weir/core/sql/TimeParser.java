package dev.weir.core.sql;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads a {@link TimePattern} in Java, for what an engine's own parser cannot be trusted with. */
public final class TimeParser {
  /** As in C, 69 is 1969 and 68 is 2068. */
  private static final int FIRST_SHORT_YEAR = 1969;

  private final DateTimeFormatter format;

  public TimeParser(List<TimePattern.Part> parts) {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    for (TimePattern.Part part : parts) {
      builder =
          switch (part.unit()) {
            case TEXT -> builder.appendLiteral(part.text());
            case YEAR -> builder.appendValue(ChronoField.YEAR, 4);
            case SHORT_YEAR -> builder.appendValueReduced(ChronoField.YEAR, 2, 2, FIRST_SHORT_YEAR);
            case MONTH -> number(builder, ChronoField.MONTH_OF_YEAR);
            case SHORT_MONTH_NAME -> builder.appendText(ChronoField.MONTH_OF_YEAR, TextStyle.SHORT);
            case MONTH_NAME -> builder.appendText(ChronoField.MONTH_OF_YEAR, TextStyle.FULL);
            case DAY -> number(builder, ChronoField.DAY_OF_MONTH);
            case HOUR -> number(builder, ChronoField.HOUR_OF_DAY);
            case HALF_DAY_HOUR -> number(builder, ChronoField.CLOCK_HOUR_OF_AMPM);
            case HALF_DAY -> builder.appendText(ChronoField.AMPM_OF_DAY, TextStyle.SHORT);
            case MINUTE -> number(builder, ChronoField.MINUTE_OF_HOUR);
            case SECOND -> number(builder, ChronoField.SECOND_OF_MINUTE);
            case FRACTION -> builder.appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, false);
            case OFFSET -> builder.appendPattern("[XXX][X]");
          };
    }
    this.format = builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
  }

  private static DateTimeFormatterBuilder number(
      DateTimeFormatterBuilder builder, ChronoField field) {
    return builder.appendValue(field, 1, 2, SignStyle.NOT_NEGATIVE);
  }

  /**
   * Returns an {@link OffsetDateTime} if the text has an offset, a {@link LocalDateTime}, or null.
   */
  public @Nullable Temporal parse(String text) {
    try {
      TemporalAccessor time = format.parse(text);
      LocalTime clock = time.query(TemporalQueries.localTime());
      LocalDateTime local = LocalDate.from(time).atTime(clock == null ? LocalTime.MIDNIGHT : clock);
      ZoneOffset offset = time.query(TemporalQueries.offset());
      return offset == null ? local : local.atOffset(offset);
    } catch (DateTimeException e) {
      return null;
    }
  }

  /** Returns whole microseconds since 1970, in UTC unless the text has an offset, or else null. */
  public @Nullable Long micros(String text) {
    Temporal time = parse(text);
    if (time == null) {
      return null;
    }
    Instant instant =
        time instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : Instant.from(time);
    return instant.getNano() % 1000 != 0
        ? null
        : TimeUnit.SECONDS.toMicros(instant.getEpochSecond()) + instant.getNano() / 1000;
  }
}
