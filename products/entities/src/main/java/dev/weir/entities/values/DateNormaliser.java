package dev.weir.entities.values;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads dates as yyyyMMdd. It keeps impossible ones, which are often one slip from the truth. */
public final class DateNormaliser {
  private static final List<String> MONTHS =
      List.of(
          "jan ian",
          "feb fev",
          "mar",
          "apr",
          "may mai mae",
          "jun iiun",
          "jul iiul",
          "aug avg",
          "sep sen",
          "oct okt",
          "nov noia",
          "dec dek");
  private static final Pattern TIME = Pattern.compile("[T ]+[0-9]{1,2}:[0-9]{2}.*");
  private static final Pattern CLOCK =
      Pattern.compile("(?i)([0-9]{1,2}):([0-9]{2})(?::([0-9.]+))? ?(?:([ap])m)? ?([+-][0-9:]+)?");
  private static final Pattern PART = Pattern.compile("[0-9]+|[a-z]{3,}");
  private static final Pattern COMPACT =
      Pattern.compile("(?:1[0-9]|20)[0-9]{2}[01][0-9][0-3][0-9]");
  private static final Pattern SLASHED = Pattern.compile("([0-9]{1,2})/([0-9]{1,2})/.*");
  private static final int LAST_SHORT_YEAR = 29;
  private static final int LONGEST = 40;

  private DateNormaliser() {}

  /** Returns whether more dates with slashes must start with the month than with the day. */
  static boolean isMonthFirst(String[] values) {
    return Arrays.stream(values).mapToInt(DateNormaliser::monthFirstHint).sum() > 0;
  }

  /** Returns 1 if a date with slashes must start with the month, -1 if with the day, or else 0. */
  static int monthFirstHint(String value) {
    Matcher parts = SLASHED.matcher(value);
    return parts.matches() ? Boolean.compare(isDay(parts.group(2)), isDay(parts.group(1))) : 0;
  }

  /** Maps dates, times or numbers to numbers that order them, and the rest to minus infinity. */
  public static double[] moments(String[] values) {
    boolean monthFirst = isMonthFirst(values);
    return Arrays.stream(values).mapToDouble(value -> moment(value.strip(), monthFirst)).toArray();
  }

  private static double moment(String text, boolean monthFirst) {
    try {
      String date = ofParts(text, monthFirst && text.contains("/"));
      if (date.isEmpty()) {
        return new BigDecimal(text).doubleValue();
      }
      double seconds =
          LocalDate.parse(date, DateTimeFormatter.BASIC_ISO_DATE).toEpochDay() * 86_400.0;
      Matcher clock = CLOCK.matcher(text);
      if (clock.find()) {
        int hour = Integer.parseInt(clock.group(1));
        hour =
            clock.group(4) == null
                ? hour
                : hour % 12 + (clock.group(4).equalsIgnoreCase("p") ? 12 : 0);
        seconds += hour * 3_600 + Integer.parseInt(clock.group(2)) * 60;
        seconds += clock.group(3) == null ? 0 : Double.parseDouble(clock.group(3));
        seconds -= clock.group(5) == null ? 0 : ZoneOffset.of(clock.group(5)).getTotalSeconds();
      }
      return seconds;
    } catch (NumberFormatException | DateTimeException neither) {
      return Double.NEGATIVE_INFINITY;
    }
  }

  static boolean isDate(String text) {
    return COMPACT.matcher(text).matches() || !ofParts(text, false).isEmpty();
  }

  /** What is not a whole date, such as a year, stays as a code. */
  static String normalise(String text, boolean monthFirst) {
    String date = ofParts(text, monthFirst && text.contains("/"));
    String digits = date.isEmpty() ? LatinText.code(text) : date;
    return PlaceholderValues.isDate(digits) || PlaceholderValues.isFiller(digits) ? "" : digits;
  }

  private static String ofParts(String text, boolean monthFirst) {
    if (text.length() > LONGEST) {
      return "";
    }
    List<String> numbers = new ArrayList<>();
    int named = 0;
    Matcher part =
        PART.matcher(
            LatinText.words(text.contains(":") ? TIME.matcher(text).replaceFirst("") : text));
    while (part.find()) {
      if (Character.isDigit(part.group().charAt(0))) {
        numbers.add(part.group());
      } else if (named == 0) {
        named = month(part.group());
      }
    }
    if (numbers.size() != (named > 0 ? 2 : 3)) {
      return "";
    }
    if (named > 0) {
      numbers.add(1, Integer.toString(named));
    }
    boolean yearFirst = numbers.get(0).length() == 4;
    String year = numbers.get(yearFirst ? 0 : 2);
    String month = numbers.get(1);
    String day = numbers.get(yearFirst ? 2 : 0);
    if (day.length() > 2 || month.length() > 2 || (year.length() != 2 && year.length() != 4)) {
      return "";
    }
    boolean swaps = !yearFirst && named == 0 && !isDay(day) && (monthFirst || isDay(month));
    String century =
        year.length() == 4 ? "" : Integer.parseInt(year) > LAST_SHORT_YEAR ? "19" : "20";
    return century + year + padded(swaps ? day : month) + padded(swaps ? month : day);
  }

  private static boolean isDay(String number) {
    return Integer.parseInt(number) > MONTHS.size();
  }

  private static String padded(String number) {
    return number.length() == 1 ? "0" + number : number;
  }

  private static int month(String word) {
    for (int i = 0; i < MONTHS.size(); i++) {
      if (LatinText.split(MONTHS.get(i)).stream().anyMatch(word::startsWith)) {
        return i + 1;
      }
    }
    return 0;
  }
}
