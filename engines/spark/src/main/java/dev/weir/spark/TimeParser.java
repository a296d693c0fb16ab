package dev.weir.spark;

import dev.weir.core.sql.TimePattern;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads a {@link TimePattern}. Spark's own parser obeys session settings, and may throw. */
final class TimeParser {
  /** As in C, 69 is 1969 and 68 is 2068. */
  private static final int FIRST_SHORT_YEAR = 1969;

  private final DateTimeFormatter format;

  TimeParser(List<TimePattern.Part> parts) {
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
            case FRACTION -> builder.appendFraction(ChronoField.MICRO_OF_SECOND, 1, 6, false);
            case OFFSET -> builder.appendPattern("[XXX][X]");
          };
    }
    this.format = builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
  }

  private static DateTimeFormatterBuilder number(
      DateTimeFormatterBuilder builder, ChronoField field) {
    return builder.appendValue(field, 1, 2, SignStyle.NOT_NEGATIVE);
  }

  /** Returns microseconds since 1970, or null. */
  @Nullable Long micros(String text) {
    try {
      TemporalAccessor time = format.parse(text);
      long seconds =
          LocalDate.from(time).atStartOfDay().toEpochSecond(ZoneOffset.UTC)
              - part(time, ChronoField.OFFSET_SECONDS)
              + part(time, ChronoField.SECOND_OF_DAY);
      return TimeUnit.SECONDS.toMicros(seconds) + part(time, ChronoField.MICRO_OF_SECOND);
    } catch (DateTimeException e) {
      return null;
    }
  }

  private static long part(TemporalAccessor time, ChronoField field) {
    return time.isSupported(field) ? time.getLong(field) : 0;
  }
}
