package dev.weir.pipeline.readmit.sheet;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One reading of a date or a time as a spreadsheet writes it.
 *
 * @param isDayFirst null unless it is written with slashes or hyphens, and the year last
 * @param precision the least unit that it states
 */
record TimeText(
    LocalDateTime value,
    @Nullable ZoneOffset offset,
    boolean hasCentury,
    @Nullable Boolean isDayFirst,
    Duration precision) {
  private static final Pattern TIME =
      Pattern.compile(
          "(?i)(?:([0-9]{1,4})([-/.]) ?([0-9]{1,2})\\2 ?([0-9]{1,4}))?(?:(?:^|T|,?"
              + " +)([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:[.,]([0-9]{1,9}))?)?\\h?([AP]M)?"
              + " ?(Z|[+-][0-9]{2}(?::?[0-9]{2})?)?)?");
  private static final Pattern WORD = Pattern.compile("\\p{L}{3,}");
  private static final Pattern DIGITS = Pattern.compile("[0-9]{1,9}");
  private static final List<String> MONTHS =
      List.of(
          "jan",
          "feb",
          "mar mär mrz",
          "apr",
          "may mai",
          "jun",
          "jul",
          "aug",
          "sep",
          "oct okt",
          "nov",
          "dec dez");
  private static final LocalDate SERIAL_START = LocalDate.of(1899, 12, 30);
  private static final Duration DAY = Duration.ofDays(1);

  /** Returns each time that a text may mean. One without a date is on the first serial day. */
  static List<TimeText> readings(String text) {
    Matcher found = TIME.matcher(withMonthAsNumber(text.strip()));
    if (text.isBlank() || !found.matches()) {
      return List.of();
    }
    List<TimeText> all = new ArrayList<>();
    if (found.group(1) == null) {
      add(all, found, "1899", "12", "30", null);
    } else if (found.group(1).length() > 2) {
      add(all, found, found.group(1), found.group(3), found.group(4), null);
    } else if (found.group(2).equals(".")) {
      add(all, found, found.group(4), found.group(3), found.group(1), null);
    } else {
      add(all, found, found.group(4), found.group(3), found.group(1), true);
      add(all, found, found.group(4), found.group(1), found.group(3), false);
    }
    return all;
  }

  private static String withMonthAsNumber(String text) {
    Matcher named =
        Pattern.compile("([0-9]{1,2})[-. ]+(\\p{L}{3,9})[-. ]+([0-9]{2,4}.*)").matcher(text);
    return named.matches() && month(named.group(2)) > 0
        ? named.group(1) + "." + month(named.group(2)) + "." + named.group(3)
        : text;
  }

  private static int month(String word) {
    String start = word.substring(0, 3).toLowerCase(Locale.ROOT);
    return 1
        + IntStream.range(0, MONTHS.size())
            .filter(i -> MONTHS.get(i).contains(start))
            .findFirst()
            .orElse(-1);
  }

  private static void add(
      List<TimeText> all,
      Matcher found,
      String year,
      String month,
      String day,
      @Nullable Boolean isDayFirst) {
    int hour = number(found.group(5));
    if (found.group(9) != null) {
      hour = hour % 12 + (found.group(9).equalsIgnoreCase("PM") ? 12 : 0);
    }
    String fraction = Objects.requireNonNullElse(found.group(8), "");
    Duration precision =
        found.group(5) == null
            ? DAY
            : found.group(7) == null
                ? Duration.ofMinutes(1)
                : Duration.ofNanos(BigInteger.TEN.pow(9 - fraction.length()).longValue());
    boolean hasCentury = year.length() > 2;
    try {
      LocalDateTime value =
          LocalDateTime.of(
              number(year) + (hasCentury ? 0 : 2000),
              number(month),
              number(day),
              hour,
              number(found.group(6)),
              number(found.group(7)),
              number((fraction + "000000000").substring(0, 9)));
      ZoneOffset offset =
          found.group(10) == null ? null : ZoneOffset.of(found.group(10).toUpperCase(Locale.ROOT));
      all.add(new TimeText(value, offset, hasCentury, isDayFirst, precision));
    } catch (DateTimeException noSuchDay) {
      // The other order of day and month may give one.
    }
  }

  private static int number(@Nullable String digits) {
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  boolean hasDate() {
    return !value.toLocalDate().equals(SERIAL_START);
  }

  /** Returns by how much it differs from an earlier reading, taking what it lacks from that. */
  Duration distanceFrom(TimeText other) {
    LocalDateTime own =
        hasCentury || other.value.getYear() % 100 != value.getYear() % 100
            ? value
            : value.withYear(other.value.getYear());
    Duration between = Duration.between(other.value, own);
    return offset == null || other.offset == null
        ? between
        : between.minusSeconds((long) offset.getTotalSeconds() - other.offset.getTotalSeconds());
  }

  /** Tells whether a number is this time as a spreadsheet counts it, to the second. */
  boolean isSerial(BigDecimal days) {
    long seconds = Duration.between(SERIAL_START.atStartOfDay(), value).toSeconds();
    return Math.abs(days.doubleValue() * DAY.toSeconds() - seconds) < 2;
  }

  String iso(boolean asDate) {
    return asDate && value.toLocalTime().equals(LocalTime.MIDNIGHT)
        ? value.toLocalDate().toString()
        : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(value) + (offset == null ? "" : offset);
  }

  TimeText in(int year) {
    return new TimeText(value.withYear(year), offset, true, isDayFirst, precision);
  }

  /** Tells whether a spreadsheet has made a date of text such as 1-2, 3.10 or SEPT2. */
  static boolean isMadeOf(String saved, String text) {
    boolean isDayAndMonth =
        saved.matches("[0-9]{1,2}[-. ]+\\p{L}{3}|\\p{L}{3}[- ][0-9]{2}")
            && parts(saved).size() == 2;
    boolean isDate = isDayAndMonth || readings(saved).stream().anyMatch(TimeText::hasDate);
    List<Integer> own = parts(text);
    return isDate
        && own.size() == 2
        && text.matches(
            "[0-9]{1,4}[-/. ][0-9]{1,4}\\.?|\\p{L}{3,9}[- ]?[0-9]{1,4}|[0-9]{1,2}[- ]?\\p{L}{3,9}")
        && parts(saved).containsAll(own);
  }

  /** Returns the last two digits of its numbers, and the numbers of the months that it names. */
  private static List<Integer> parts(String text) {
    return Stream.concat(
            DIGITS.matcher(text).results().map(digits -> number(digits.group()) % 100),
            WORD.matcher(text)
                .results()
                .map(word -> month(word.group()))
                .filter(month -> month > 0))
        .toList();
  }
}
