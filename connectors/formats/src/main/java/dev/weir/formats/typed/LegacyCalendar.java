package dev.weir.formats.typed;

import java.io.Serializable;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.Objects;
import java.util.TimeZone;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads the dates and times of files that Spark 2, Hive, or a later Spark in its legacy mode wrote.
 * They count days by the Julian calendar before October 1582, and use other offsets before 1900. So
 * their 0001-01-01, a common stand-in for no date, is two days off for any other reader.
 *
 * @param hasDates whether the file's dates are of this kind; likewise its instants and INT96 times
 * @param zone the time zone of the writer
 */
public record LegacyCalendar(boolean hasDates, boolean hasInstants, boolean hasInt96, String zone)
    implements Serializable {
  /** Starts the names of all that Spark notes in a file. */
  public static final String SPARK = "org.apache.spark.";

  /** From this day on, the calendars agree in every zone. */
  public static final LocalDate AGREED_FROM = LocalDate.of(1900, 1, 2);

  private static final Instant AGREED = AGREED_FROM.atStartOfDay().toInstant(ZoneOffset.UTC);

  /** {@code metadata} gives what the file's writer noted under a key, or null. */
  public static LegacyCalendar of(Function<String, @Nullable String> metadata) {
    String version = metadata.apply(SPARK + "version");
    boolean isSpark2 = version != null && version.matches("[0-2][.].*");
    boolean isLegacy =
        isSpark2
            || metadata.apply(SPARK + "legacyDateTime") != null
            || "false".equals(metadata.apply("writer.proleptic"));
    return new LegacyCalendar(
        isLegacy || "false".equals(metadata.apply("writer.date.proleptic")),
        isLegacy,
        isSpark2
            || (version != null && version.startsWith("3.0."))
            || metadata.apply(SPARK + "legacyINT96") != null,
        Objects.requireNonNullElse(metadata.apply(SPARK + "timeZone"), "UTC"));
  }

  /** Returns the day that the writer meant by a stored one, both counted from 1970. */
  public static long day(long stored) {
    if (stored >= AGREED_FROM.toEpochDay()) {
      return stored;
    }
    return asWritten(Duration.ofDays(stored).toMillis(), TimeZone.getTimeZone("UTC"))
        .toLocalDate()
        .toEpochDay();
  }

  /** Returns the instant that the writer meant by a stored one. */
  public Instant instant(Instant stored) {
    if (!stored.isBefore(AGREED)) {
      return stored;
    }
    TimeZone writers = TimeZone.getTimeZone(zoneId());
    return asWritten(stored.toEpochMilli(), writers)
        .withNano(stored.get(ChronoField.NANO_OF_SECOND))
        .atZone(zoneId())
        .toInstant();
  }

  private ZoneId zoneId() {
    try {
      return ZoneId.of(zone, ZoneId.SHORT_IDS);
    } catch (DateTimeException unknown) {
      return ZoneOffset.UTC;
    }
  }

  private static LocalDateTime asWritten(long millis, TimeZone zone) {
    Calendar hybrid = new GregorianCalendar(zone, Locale.ROOT);
    hybrid.setTimeInMillis(millis);
    int year = hybrid.get(Calendar.YEAR);
    return LocalDate.of(
            hybrid.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
            hybrid.get(Calendar.MONTH) + 1,
            1)
        // The Julian calendar has leap days that ours has not.
        .plusDays(hybrid.get(Calendar.DAY_OF_MONTH) - 1L)
        .atTime(
            hybrid.get(Calendar.HOUR_OF_DAY),
            hybrid.get(Calendar.MINUTE),
            hybrid.get(Calendar.SECOND));
  }
}
