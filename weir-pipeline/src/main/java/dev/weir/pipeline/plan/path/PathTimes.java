package dev.weir.pipeline.plan.path;

import dev.weir.core.origin.FileOrder;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The dates and times that a path spells. A date such as 04-03-2026 can be read in several ways, so
 * there is one reading for each order of day, month and year under which all dates are valid.
 *
 * @param readings each has the earliest time first, because data is older than the moments at which
 *     it was exported or archived; empty if the path has no date
 * @param hasDay false if it spells only a month, a quarter or a week, which stands for its last day
 * @param style how a date with several readings is spelled; dates of one style are read alike
 * @param rest the path in lower case, with {@link #TIME} or {@link #MONTH} in place of each date
 */
public record PathTimes(
    Map<FileOrder, List<Instant>> readings, boolean hasDay, String style, String rest) {
  static final char TIME = '\u0001';

  /** Stands for a month, a quarter or a week, which a day's number may follow. */
  static final char MONTH = '\u0002';

  public static final List<FileOrder> ORDERS =
      List.of(FileOrder.YEAR_FIRST, FileOrder.DAY_FIRST, FileOrder.MONTH_FIRST);

  /** The names of the months in English, German, French and Spanish. */
  private static final List<String> MONTHS =
      List.of(
          "january|januar|janvier|enero|jan",
          "february|februar|f[eé]vrier|febrero|feb",
          "march|m(?:ä|ae)rz|mars|marzo|mar",
          "april|avril|abril|apr",
          "mayo|may|mai",
          "junio|june|juni|juin|jun",
          "julio|july|juli|juillet|jul",
          "august|ao[uû]t|agosto|aug",
          "september|septembre|septiembre|sept|sep",
          "october|oktober|octobre|octubre|o[ck]t",
          "november|novembre|noviembre|nov",
          "de[cz]ember|d[eé]cembre|diciembre|de[cz]");

  static final String MONTH_NAME = String.join("|", MONTHS);

  private static final String GAP = "[-_./ ]";
  private static final String YEAR = "(?<y>(?:19|2\\d)\\d\\d)";
  private static final String SHORT_YEAR = "(?<y>(?:19|2\\d)?\\d\\d)";
  private static final String NAME = "(?<![a-z])(?<m>" + MONTH_NAME + ")(?![a-z])";
  private static final String DAY = "(?<d>\\d\\d?)(?:st|nd|rd|th)?";
  private static final Pattern RANGE_GAP = Pattern.compile("[-_ ]{1,3}(to[-_ ])?");
  private static final String NAME_GAP = "[-_./, ]{0,2}";

  /**
   * Every date has two digits in a row. Most paths have none left once their one date has been
   * found.
   */
  private static final Pattern TWO_DIGITS = Pattern.compile("\\d\\d");

  /** Letters and digits that look random, such as a UUID, whose digits mean nothing. */
  private static final Pattern HASH =
      Pattern.compile(
          "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"
              + "|(?<![a-z0-9])(?=\\d*[a-f]+\\d+[a-f]|[a-f0-9]{16})(?!\\d+(?![a-f0-9]))[a-f0-9]{6,}"
              + "(?![a-z0-9])");

  /** One way to spell a date. The groups a and b are a day and a month in an unknown order. */
  private record Spelling(Pattern pattern, boolean hasDay) {
    static Spelling ofDay(String regex) {
      return new Spelling(Pattern.compile("(?<!\\d)" + regex), true);
    }

    static Spelling ofPeriod(String regex) {
      return new Spelling(Pattern.compile("(?<!\\d)" + regex + "(?!\\d)"), false);
    }

    boolean has(String group) {
      return pattern.pattern().contains("(?<" + group + ">");
    }
  }

  /** The more exact ones come first, and what one has matched is hidden from the later ones. */
  private static final List<Spelling> SPELLINGS =
      List.of(
          Spelling.ofDay(
              YEAR
                  + "(?<gap>"
                  + GAP
                  + ")(?:[a-z]+=)?(?<m>\\d\\d?)(?:\\k<gap>|/)(?:[a-z]+=)?(?<d>\\d\\d?)(?!\\d)"),
          Spelling.ofDay(YEAR + "(?<m>\\d\\d)(?<d>\\d\\d)(?=(?:\\d\\d|\\d{4}|\\d{6,12})?(?!\\d))"),
          Spelling.ofDay(
              "(?<a>\\d\\d?)(?<gap>" + GAP + ")(?<b>\\d\\d?)\\k<gap>" + YEAR + "(?!\\d)"),
          Spelling.ofDay("(?<a>\\d\\d)(?<b>\\d\\d)" + YEAR + "(?=(?:\\d\\d){0,3}(?!\\d))"),
          Spelling.ofDay(YEAR + GAP + "(?<m>\\d\\d)(?<d>\\d\\d)(?!\\d)"),
          Spelling.ofDay(DAY + NAME_GAP + NAME + NAME_GAP + YEAR + "(?!\\d)"),
          Spelling.ofDay(NAME + NAME_GAP + DAY + NAME_GAP + YEAR + "(?!\\d)"),
          Spelling.ofDay(YEAR + NAME_GAP + NAME + NAME_GAP + DAY + "(?!\\d)"),
          Spelling.ofDay(DAY + NAME_GAP + NAME + NAME_GAP + SHORT_YEAR + "(?!\\d)"),
          Spelling.ofDay("(?<a>\\d\\d?)(?<gap>[-_./])(?<b>\\d\\d?)\\k<gap>(?<c>\\d\\d)(?!\\d)"),
          Spelling.ofDay("(?<epoch>[12]\\d{9})(?<fraction>\\d{3}|\\d{6})?(?!\\d)"),
          Spelling.ofPeriod(YEAR + GAP + "?w(?:eek|k)?[-_=]?(?<w>\\d\\d?)"),
          Spelling.ofPeriod("(?<![a-z])w(?:eek|k)?[-_]?(?<w>\\d\\d?)" + GAP + YEAR),
          Spelling.ofPeriod(YEAR + GAP + "?q(?<q>[1-4])"),
          Spelling.ofPeriod("(?<![a-z])q(?<q>[1-4])" + GAP + "?" + YEAR),
          Spelling.ofPeriod(YEAR + NAME_GAP + NAME),
          Spelling.ofPeriod(NAME + NAME_GAP + YEAR),
          Spelling.ofPeriod("(?<y>(?:19|20)\\d\\d)" + GAP + "?(?:[a-z]+=\\d??)?(?<m>\\d\\d)"),
          Spelling.ofPeriod("(?<y>(?:19|20)\\d\\d)/[a-z]+=(?<m>\\d)"),
          Spelling.ofPeriod("(?<m>\\d\\d)[-_.](?<y>(?:19|20)\\d\\d)"),
          Spelling.ofDay("(?<a>\\d\\d)(?<b>\\d\\d)(?<c>\\d\\d)(?!\\d)"));

  /** A reading that is further ahead gives way to one that is not. */
  private static final Duration NEAR_FUTURE = Duration.ofDays(31);

  /**
   * Reads the dates that touch the characters from {@code start} to {@code end}, which wildcards
   * matched: a date that the contract spells out is the same for all files.
   */
  static PathTimes of(String path, int start, int end, Instant arrived) {
    StringBuilder text = new StringBuilder(path.length());
    path.chars().forEach(letter -> text.append(Character.toLowerCase((char) letter)));
    HASH.matcher(text.toString()).results().forEach(hash -> blank(text, hash.start(), hash.end()));
    List<Map<FileOrder, Instant>> dates = new ArrayList<>();
    String style = "";
    boolean hasDay = false;
    for (Spelling spelling : SPELLINGS) {
      if (!TWO_DIGITS.matcher(text).find()) {
        break;
      }
      Matcher found = spelling.pattern().matcher(text.toString());
      for (int from = 0; from < text.length() && found.find(from); ) {
        Map<FileOrder, LocalDateTime> days = days(spelling, found, arrived);
        from = days.isEmpty() ? found.start() + 1 : found.end();
        if (days.isEmpty()) {
          continue;
        }
        TimeOfDay time =
            spelling.hasDay() ? TimeOfDay.after(text, found.end()) : TimeOfDay.none(found.end());
        // A folder for the month adds nothing to a day, and a range of days is as new as its end.
        boolean addsNothing =
            (hasDay && !spelling.hasDay())
                || (time.end() == found.end() && startsRange(spelling, text, found.end()));
        if (found.start() < end && time.end() > start && !addsNothing) {
          hasDay |= spelling.hasDay();
          Map<FileOrder, Instant> date = new EnumMap<>(FileOrder.class);
          days.forEach(
              (order, day) -> date.put(order, day.toInstant(ZoneOffset.UTC).plus(time.offset())));
          dates.add(likely(date, arrived));
          style = spelling.has("a") ? found.group().replaceAll("\\d{1,2}", "0") : style;
        }
        blank(text, found.start(), time.end());
        text.setCharAt(time.end() - 1, spelling.hasDay() ? TIME : MONTH);
        from = time.end();
      }
    }
    Map<FileOrder, List<Instant>> readings = new EnumMap<>(FileOrder.class);
    for (FileOrder order : ORDERS) {
      if (!dates.isEmpty() && dates.stream().allMatch(date -> date.containsKey(order))) {
        readings.put(order, dates.stream().map(date -> date.get(order)).sorted().toList());
      }
    }
    return new PathTimes(readings, hasDay, style, text.toString());
  }

  /**
   * Returns the day that a value such as 2026-03-04T06:00 or 20260304 stands for, if that is clear.
   */
  public static Optional<LocalDate> dayIn(String value, Instant now) {
    Set<LocalDate> days = new HashSet<>();
    of(value, 0, value.length(), now)
        .readings()
        .values()
        .forEach(times -> days.add(LocalDate.ofInstant(times.get(0), ZoneOffset.UTC)));
    return days.size() == 1 ? days.stream().findFirst() : Optional.empty();
  }

  private static boolean startsRange(Spelling spelling, CharSequence text, int endOfDate) {
    Matcher gap = RANGE_GAP.matcher(text).region(endOfDate, text.length());
    Matcher next = spelling.pattern().matcher(text);
    return gap.lookingAt()
        && next.region(gap.end(), text.length()).lookingAt()
        && TimeOfDay.after(text, next.end()).end() == next.end();
  }

  /** Keeps the text's length, so that indexes into the path stay valid. */
  private static void blank(StringBuilder text, int start, int end) {
    text.replace(start, end, "#".repeat(end - start));
  }

  private static Map<FileOrder, Instant> likely(Map<FileOrder, Instant> date, Instant arrived) {
    Map<FileOrder, Instant> past = new EnumMap<>(date);
    past.values().removeIf(arrived.plus(NEAR_FUTURE)::isBefore);
    return past.isEmpty() ? date : past;
  }

  private static Map<FileOrder, LocalDateTime> days(
      Spelling spelling, Matcher found, Instant arrived) {
    Map<FileOrder, LocalDateTime> days = new EnumMap<>(FileOrder.class);
    int now = arrived.atOffset(ZoneOffset.UTC).getYear();
    for (FileOrder order : ORDERS) {
      try {
        LocalDateTime day = day(spelling, found, order);
        // Without a century, other digits easily look like a date, and most of all without gaps.
        int yearsBack = spelling.has("gap") ? 10 : 3;
        boolean isGuess = spelling.has("c") || spelling.has("epoch");
        if (!isGuess
            || (day.getYear() >= now - (spelling.has("epoch") ? 20 : yearsBack)
                && day.getYear() <= now + 1)) {
          days.put(order, day);
        }
      } catch (DateTimeException otherDigits) {
        // In this order the digits spell no date, so there is no such reading.
      }
    }
    return days;
  }

  private static LocalDateTime day(Spelling spelling, Matcher found, FileOrder order) {
    ToIntFunction<String> number = group -> Integer.parseInt(found.group(group));
    if (spelling.has("epoch")) {
      String fraction = Objects.requireNonNullElse(found.group("fraction"), "");
      return LocalDateTime.ofEpochSecond(
          Long.parseLong(found.group("epoch")), TimeOfDay.nanos(fraction), ZoneOffset.UTC);
    }
    if (spelling.has("c") && order == FileOrder.YEAR_FIRST) {
      return LocalDateTime.of(
          2000 + number.applyAsInt("a"), number.applyAsInt("b"), number.applyAsInt("c"), 0, 0);
    }
    int year = number.applyAsInt(spelling.has("c") ? "c" : "y");
    LocalDate january = LocalDate.of(year < 100 ? 2000 + year : year, 1, 1);
    LocalDate day;
    if (spelling.has("a")) {
      if (order == FileOrder.YEAR_FIRST) {
        throw new DateTimeException("the year is last");
      }
      boolean isDayFirst = order == FileOrder.DAY_FIRST;
      day =
          january
              .withMonth(number.applyAsInt(isDayFirst ? "b" : "a"))
              .withDayOfMonth(number.applyAsInt(isDayFirst ? "a" : "b"));
    } else if (spelling.has("w")) {
      // 4 January is always in the first week.
      day =
          january
              .withDayOfMonth(4)
              .with(IsoFields.WEEK_OF_WEEK_BASED_YEAR, number.applyAsInt("w"))
              .with(DayOfWeek.SUNDAY);
    } else if (spelling.has("q")) {
      day =
          january
              .with(IsoFields.QUARTER_OF_YEAR, number.applyAsInt("q"))
              .plusMonths(3)
              .minusDays(1);
    } else {
      LocalDate first = january.withMonth(month(found.group("m")));
      day =
          first.withDayOfMonth(spelling.has("d") ? number.applyAsInt("d") : first.lengthOfMonth());
    }
    return day.atStartOfDay();
  }

  static int month(String text) {
    return Character.isDigit(text.charAt(0))
        ? Integer.parseInt(text)
        : 1 + (int) MONTHS.stream().takeWhile(names -> !text.matches(names)).count();
  }
}
