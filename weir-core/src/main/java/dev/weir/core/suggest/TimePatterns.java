package dev.weir.core.suggest;

import dev.weir.core.Lists;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Guesses the {@code parse} of one written time. Only a {@link ColumnTrial} shows that it is right.
 */
final class TimePatterns {
  /** Says which unit comes first in a date of numbers alone, such as 01/02/03. */
  enum Order {
    MONTH,
    DAY,
    YEAR
  }

  private static final Pattern CLOCK =
      Pattern.compile(
          "(?<date>.{6,}?)(?<gap>T|_|,? (?:-"
              + " )?)\\d\\d?(?<mark>[:.-]?)\\d\\d(?<seconds>\\k<mark>\\d\\d(?:(?<point>[.,])\\d+)?)?(?:(?<half>"
              + " ?)[AaPp][Mm])?(?:(?<offset> ?)(?:Z|[+-]\\d\\d(?::?\\d\\d)?))?");
  private static final Pattern YEAR_FIRST = Pattern.compile("\\d{4}([-/._])\\d\\d?\\1\\d\\d?");
  private static final Pattern YEAR_LAST =
      Pattern.compile("(\\d\\d?)([-/._])(\\d\\d?)\\2(\\d{4}|\\d\\d)");
  private static final String MONTH =
      "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]{0,6}";
  private static final Pattern NAMED =
      Pattern.compile(
          "(?:\\d\\d?([-/. ]*)("
              + MONTH
              + ")|("
              + MONTH
              + ")([-/. ]+)\\d\\d?)([-/., ]*)(\\d{4}|\\d\\d)");
  private static final String PACKED = "(?:19|20)\\d\\d(?:0[1-9]|1[0-2])(?:[0-2]\\d|3[01])";

  /** In seconds, these are the years 1980 and 2100. No two units fit between them. */
  private static final double EARLIEST = 3.15e8;

  private static final double LATEST = 4.1e9;

  /**
   * A spreadsheet counts more days than this for any time since 1980, because it starts in 1900.
   */
  private static final int MOST_DAYS = 29_000;

  private TimePatterns() {}

  static Optional<String> of(String text, Order order) {
    if (text.matches(PACKED + "(?:\\d\\d){0,3}")) {
      return Optional.of("yyyyMMddHHmmss".substring(0, text.length()));
    }
    if (text.matches("\\d{4,19}(?:[.]\\d+)?")) {
      return epoch(Double.parseDouble(text));
    }
    return date(text, order).or(() -> withClock(text, order));
  }

  /**
   * Tells whether text would be taken for a time even in a column that is not known to have any.
   */
  static boolean looksLikeTime(String text) {
    boolean mayBeVersion = text.matches("\\d+[.]\\d+[.]\\d\\d") && text.length() < 8;
    return !text.matches("[\\d]+(?:[.]\\d+)?")
        && !mayBeVersion
        && of(text, Order.MONTH).isPresent();
  }

  private static Optional<String> epoch(double count) {
    double perSecond = 1;
    for (String unit : List.of("seconds", "millis", "micros", "nanos")) {
      if (count >= EARLIEST * perSecond && count < LATEST * perSecond) {
        return Optional.of("epoch_" + unit);
      }
      perSecond *= 1000;
    }
    return count * 86_400 >= EARLIEST && count < MOST_DAYS
        ? Optional.of("epoch_days")
        : Optional.empty();
  }

  private static Optional<String> withClock(String text, Order order) {
    Matcher time = CLOCK.matcher(text);
    if (!time.matches()) {
      return Optional.empty();
    }
    String mark = time.group("mark");
    String clock =
        time.group("gap").replace("T", "'T'")
            + (time.group("half") == null ? "HH" : "hh")
            + mark
            + "mm"
            + (time.group("seconds") == null ? "" : mark + "ss")
            + (time.group("point") == null ? "" : time.group("point") + "SSS")
            + (time.group("half") == null ? "" : time.group("half") + "a")
            + (time.group("offset") == null ? "" : time.group("offset") + "XXX");
    return date(time.group("date"), order).map(date -> date + clock);
  }

  private static Optional<String> date(String text, Order order) {
    Matcher first = YEAR_FIRST.matcher(text);
    if (first.matches() || text.matches(PACKED)) {
      return Optional.of(String.join(first.matches() ? first.group(1) : "", "yyyy", "MM", "dd"));
    }
    Matcher last = YEAR_LAST.matcher(text);
    if (last.matches()) {
      return Optional.of(ofNumbers(last, order));
    }
    Matcher named = NAMED.matcher(text);
    if (!named.matches()) {
      return Optional.empty();
    }
    boolean isDayFirst = named.group(2) != null;
    String month = named.group(isDayFirst ? 2 : 3).length() > 3 ? "MMMM" : "MMM";
    return Optional.of(
        (isDayFirst ? "dd" + named.group(1) + month : month + named.group(4) + "dd")
            + named.group(5)
            + "y".repeat(named.group(6).length()));
  }

  private static String ofNumbers(Matcher date, Order order) {
    String mark = date.group(2);
    String year = "y".repeat(date.group(4).length());
    if (order == Order.YEAR && year.length() == 2) {
      return String.join(mark, year, "MM", "dd");
    }
    int width = Math.min(date.group(1).length(), date.group(3).length());
    String day = "d".repeat(width);
    String month = "M".repeat(width);
    // Nobody writes the month first between points.
    return order == Order.MONTH && !mark.equals(".")
        ? String.join(mark, month, day, year)
        : String.join(mark, day, month, year);
  }

  /**
   * Leaves out each pattern that differs from another only by leading zeros, which none requires.
   */
  static List<String> withoutTwins(List<String> patterns) {
    return Lists.filter(
        patterns,
        pattern -> unpadded(pattern).equals(pattern) || !patterns.contains(unpadded(pattern)));
  }

  private static String unpadded(String pattern) {
    return pattern.replaceFirst("^([dM])\\1(\\W|_)([dM])\\3\\2", "$1$2$3$2");
  }
}
