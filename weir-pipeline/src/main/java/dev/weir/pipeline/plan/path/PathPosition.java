package dev.weir.pipeline.plan.path;

import dev.weir.core.input.DataFile;
import dev.weir.core.input.PathLabels;
import dev.weir.core.origin.FileOrder;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.Delivery;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a file's path says about its place among its table's files.
 *
 * @param times see {@link PathTimes#readings}
 * @param numbers the sequence numbers that are not part of a date, from left to right
 * @param things the numbers that name things, as in {@code store_7}
 * @param certain how many of the first numbers surely count deliveries, as in {@code 17/} or {@code
 *     v17.csv}; the 2 of {@code orders_2.csv} may as well count the parts of one export
 * @param label the word before the first number; numbers under other labels do not compare
 * @param mayBeTime whether an uncertain number looks like an hour, or like a day after its month
 * @param part null unless the file is named like one part of an export
 * @param style see {@link PathTimes#style}
 */
public record PathPosition(
    Map<FileOrder, List<Instant>> times,
    boolean hasDay,
    List<BigInteger> numbers,
    List<String> things,
    int certain,
    String label,
    boolean mayBeTime,
    @Nullable Part part,
    String style) {
  public static final PathPosition NONE =
      new PathPosition(Map.of(), false, List.of(), List.of(), 0, "", false, null, "");

  /** A number that is further from the next may be a random id, or a counter that began anew. */
  public static final int WIDEST_GAP = 10;

  /**
   * One of the files into which a tool has cut its output.
   *
   * @param export what the paths of all parts share
   * @param number as its name spells it
   * @param job the id in its name, which Spark gives all files of one output; may be empty
   * @param total how many parts there are; 0 unless the name says so
   */
  public record Part(String export, String number, int total, String job) {}

  private static final Pattern NUMBER =
      Pattern.compile(
          "(?<![\\p{L}\\d])(?:(?<day>\\d\\d?)[-_ ]?)?(?<month>"
              + PathTimes.MONTH_NAME
              + ")(?:[-_"
              + " ]?(?<after>\\d\\d?))?(?![\\p{L}\\d])|(?<![\\p{L}\\d])(?:(?<label>\\p{L}+)[-_="
              + " .]?)?(?<number>\\d+)(?![\\p{L}\\d])");

  /** A number behind such a word names a thing, and says nothing about time. */
  private static final Pattern THING =
      Pattern.compile(
          "store|shop|branch|site|region|area|zone|plant|warehouse|device|sensor|station|customer"
              + "|client|account|tenant|vendor|supplier|user|node|host|server|worker|partition|bucket"
              + "|part|shard|chunk|slice|id|utf|cp|latin|s");

  private static final Pattern COUNTER =
      Pattern.compile("|day|night|week|month|run|seq|snapshot|drop|delivery|release|v|ver|version");
  private static final Pattern COLUMN_OF_TIME =
      Pattern.compile(COUNTER + "|year|hour|hr|minute|batch|sequence|offset");
  private static final Pattern JOB =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Pattern COPY_NUMBER = Pattern.compile("\\(\\d+\\)");
  private static final Pattern CLOCK_TIME =
      Pattern.compile("(0[1-9]|1\\d|2[0-3])[0-5]\\d([0-5]\\d)?");

  public static PathPosition of(Delivery delivery) {
    return of(delivery.path(), delivery.batch(), Instant.parse(delivery.arrivedAt()));
  }

  /**
   * The {@code variable} text is what the wildcards of the table's pattern matched in the path. The
   * time of arrival helps to read a date that has several readings.
   */
  public static PathPosition of(String path, String variable, Instant arrived) {
    int start = startOf(variable, path);
    if (start < 0) {
      return NONE;
    }
    int end = start + variable.length();
    PathTimes dates = PathTimes.of(path, start, end, arrived);
    if (dates.hasDay() && dates.rest().chars().noneMatch(Character::isDigit)) {
      // The usual path needs no more, and each run reads all paths of the tables that it loads.
      return new PathPosition(
          dates.readings(), true, List.of(), List.of(), 0, "", false, null, dates.style());
    }
    // A browser or a file manager numbers copies in brackets.
    String rest =
        COPY_NUMBER.matcher(dates.rest()).replaceAll(copy -> "#".repeat(copy.group().length()));
    int name = rest.lastIndexOf('/') + 1;
    Matcher parts = PathLabels.PART.matcher(rest).region(name, rest.length());
    Part part = parts.find() && parts.end() > start ? part(path, parts) : null;

    List<BigInteger> numbers = new ArrayList<>();
    List<String> things = new ArrayList<>();
    int certain = 0;
    String first = "";
    boolean mayBeTime = false;
    Matcher found = NUMBER.matcher(rest).region(0, part == null ? rest.length() : parts.start());
    while (found.find()) {
      String label = Objects.requireNonNullElse(found.group("label"), "");
      // A folder such as category=3/ divides a table by one of its columns.
      boolean isColumn = found.group().contains("=") && !COLUMN_OF_TIME.matcher(label).matches();
      if (found.end() <= start || found.start() >= end) {
        continue;
      }
      if (isColumn || THING.matcher(label).matches()) {
        things.add(found.group());
        continue;
      }
      boolean isFirst = numbers.isEmpty() && dates.readings().isEmpty();
      boolean isCertain =
          certain == numbers.size()
              && (found.start() < name
                  || found.group("month") != null
                  || (isFirst && COUNTER.matcher(label).matches()));
      first = numbers.isEmpty() ? label : first;
      numbers.addAll(values(found));
      certain = isCertain ? numbers.size() : certain;
      mayBeTime |= !isCertain && found.group("number") != null && mayBeTime(rest, found);
    }
    return new PathPosition(
        dates.readings(),
        dates.hasDay(),
        numbers,
        things,
        certain,
        first,
        mayBeTime,
        part,
        dates.style());
  }

  /** Returns where the text that wildcards matched starts, or -1 if there is none. */
  static int startOf(String variable, String path) {
    // The same text may stand twice, as 1 does in 1/file1.csv; a whole folder is the likelier one.
    int folder = path.lastIndexOf("/" + variable + "/");
    return variable.isEmpty() ? -1 : folder < 0 ? path.lastIndexOf(variable) : folder + 1;
  }

  PathPosition withThings(List<String> more) {
    return new PathPosition(
        times, hasDay, numbers, Sql.concat(things, more), certain, label, mayBeTime, part, style);
  }

  private static Part part(String path, Matcher found) {
    // Folders such as country=DE/ divide one export.
    String export = path.substring(0, found.start()).replaceAll("([^/=]+=)[^/\\d]+/", "$1/");
    String total = found.group("total");
    return new Part(
        export,
        found.group(),
        total == null ? 0 : Integer.parseInt(total),
        JOB.matcher(DataFile.baseName(path))
            .results()
            .map(MatchResult::group)
            .findFirst()
            .orElse(""));
  }

  private static List<BigInteger> values(Matcher found) {
    String month = found.group("month");
    return Stream.of(
            month == null ? null : String.valueOf(PathTimes.month(month)),
            found.group("day"),
            found.group("after"),
            found.group("number"))
        .filter(Objects::nonNull)
        .map(BigInteger::new)
        .toList();
  }

  private static boolean mayBeTime(String rest, Matcher found) {
    String number = found.group("number");
    int before = found.start("number") - 2;
    boolean followsDate = before >= 0 && rest.charAt(before) == PathTimes.TIME;
    return CLOCK_TIME.matcher(number).matches()
        || (number.length() == 2 && (followsDate || rest.indexOf(PathTimes.MONTH) >= 0));
  }

  public boolean isDated() {
    return !times.isEmpty();
  }

  public boolean isStated() {
    return isDated() || !numbers.isEmpty();
  }

  /** Returns the position with only these readings of its dates, unless that would leave none. */
  public PathPosition readAs(Set<FileOrder> orders) {
    Map<FileOrder, List<Instant>> kept = new TreeMap<>(times);
    kept.keySet().retainAll(orders);
    return kept.isEmpty()
        ? this
        : new PathPosition(kept, hasDay, numbers, things, certain, label, mayBeTime, part, style);
  }

  /** Tells whether it matters in which order its dates are read. */
  public boolean dependsOnOrder() {
    return isDated() && (times.size() < PathTimes.ORDERS.size() || readings().size() > 1);
  }

  public Set<List<Instant>> readings() {
    return new LinkedHashSet<>(times.values());
  }

  /** Returns the earliest moment that it may state. */
  public Optional<Instant> earliest() {
    return times.values().stream().map(all -> all.get(0)).min(Comparator.naturalOrder());
  }

  /**
   * Returns the day of its last date, which is the most exact one, as in
   * 2026-03/orders_2026-03-04.csv.
   */
  public Optional<LocalDate> day() {
    return times.values().stream()
        .findFirst()
        .map(all -> LocalDate.ofInstant(all.get(all.size() - 1), ZoneOffset.UTC));
  }

  public RelativeOrder comparedTo(PathPosition other) {
    if (isDated() != other.isDated()) {
      return RelativeOrder.UNRELATED;
    }
    if (!isDated()) {
      return isStated() && other.isStated() && label.equals(other.label)
          ? RelativeOrder.of(numbers, other.numbers)
          : RelativeOrder.UNRELATED;
    }
    Set<RelativeOrder> answers = EnumSet.noneOf(RelativeOrder.class);
    boolean isSpelledAlike =
        style.equals(other.style) && !Collections.disjoint(times.keySet(), other.times.keySet());
    times.forEach(
        (order, own) ->
            other.times.forEach(
                (theirOrder, theirs) -> {
                  if (order == theirOrder || !isSpelledAlike) {
                    answers.add(RelativeOrder.of(own, theirs));
                  }
                }));
    RelativeOrder byTime = answers.size() == 1 ? answers.iterator().next() : RelativeOrder.UNCLEAR;
    // Behind one date, numbers that are far apart are ids, unless they look like times.
    boolean areIds =
        !numbers.isEmpty()
            && !other.numbers.isEmpty()
            && !(mayBeTime && other.mayBeTime)
            && Math.min(certain, other.certain) == 0
            && (!label.equals(other.label) || gapTo(other) > WIDEST_GAP);
    return byTime == RelativeOrder.SAME && !areIds
        ? RelativeOrder.of(numbers, other.numbers)
        : byTime;
  }

  /** Returns how far apart the first numbers are that differ. */
  public double gapTo(PathPosition other) {
    return IntStream.range(0, Math.min(numbers.size(), other.numbers.size()))
        .mapToDouble(i -> other.numbers.get(i).subtract(numbers.get(i)).abs().doubleValue())
        .filter(gap -> gap > 0)
        .findFirst()
        .orElse(0);
  }

  /** Returns the position for a table whose contract says that paths state no position. */
  public PathPosition unordered() {
    return new PathPosition(Map.of(), false, List.of(), things, 0, "", false, part, "");
  }

  /**
   * Tells whether it has a number of its own, as in {@code 17/} or {@code day17.csv}, and no
   * version.
   */
  public boolean isCounted() {
    return certain > 0 && !label.startsWith("v");
  }

  /** Returns the start of what it states, to within a quarter of a year if that is a period. */
  public Optional<Instant> start() {
    return earliest().map(time -> hasDay ? time : time.minus(Duration.ofDays(92)));
  }
}
