package dev.weir.core.history;

import static dev.weir.core.history.RobustStatistics.median;
import static java.util.Objects.requireNonNull;

import dev.weir.core.Plural;
import dev.weir.core.builtin.HistoryChecks;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.format.TextStyle;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Predicts a metric's next value as trend + weekday + recent level, each a median, and takes the
 * range from how far such predictions were off in the past. docs/checks.md has the method.
 */
final class Forecast {
  private static final int WEEK = 7;
  private static final int LEVEL = 5;
  private static final int USUAL_WINDOW = 12 * WEEK;
  private static final int SETTLED_DAYS = 4 * WEEK;

  private final int size;
  private final long today;
  private final long[] days;
  private final double[] values;
  // This holds the time of each past value, and then that of the value to come.
  private final double[] times;
  private final boolean isDaily;
  private final Options options;
  // The shift gives a zero a logarithm. It is NaN if no logarithms are taken.
  private final double shift;

  /**
   * Holds what a check asks for.
   *
   * @param sensitivity half the width of the range, in standard deviations
   * @param noise the least deviation that a value of this size can have, however steady its past
   */
  public record Options(double sensitivity, boolean weekly, DoubleUnaryOperator noise) {}

  /** The prediction spans {@code low} to {@code high}, which differ if history is unclear. */
  private record Fit(double low, double high, double halfWidth) {
    Fit including(double centre) {
      return new Fit(Math.min(low, centre), Math.max(high, centre), halfWidth);
    }
  }

  private Forecast(List<MetricPoint> past, LocalDate day, Options options) {
    this.options = options;
    size = past.size();
    today = day.toEpochDay();
    days =
        LongStream.concat(
                past.stream().mapToLong(point -> point.day().toEpochDay()), LongStream.of(today))
            .toArray();
    isDaily = Arrays.stream(days).distinct().count() == days.length && today - days[0] < size * 3L;
    times = new double[size + 1];
    for (int i = 1; i <= size; i++) {
      times[i] = times[i - 1] + (isDaily ? Math.min(WEEK, days[i] - days[i - 1]) : 1);
    }
    double typical = median(past.stream().mapToDouble(MetricPoint::value));
    shift =
        typical > 0 && past.stream().allMatch(point -> point.value() >= 0)
            ? typical / 10
            : Double.NaN;
    values =
        past.stream()
            .mapToDouble(
                point -> Double.isNaN(shift) ? point.value() : Math.log(point.value() + shift))
            .toArray();
  }

  /**
   * Predicts from four or more values, the oldest first. It gives no range if they span less than a
   * week and none is of this weekday.
   */
  static Optional<ExpectedRange> of(List<MetricPoint> past, LocalDate day, Options options) {
    long recent =
        past.stream().filter(point -> !point.day().isBefore(day.minusDays(SETTLED_DAYS))).count();
    int window =
        (int)
            Math.min(
                past.size(),
                Math.min(HistoryChecks.LONGEST_WINDOW, Math.max(USUAL_WINDOW, recent)));
    return new Forecast(past.subList(past.size() - window, past.size()), day, options)
        .range(day.getDayOfWeek());
  }

  private Optional<ExpectedRange> range(DayOfWeek weekday) {
    long span = today - days[0];
    boolean hasWeeks = options.weekly() && span < size * 3L;
    long weeksSeen =
        sameWeekday(size).mapToLong(i -> days[i]).filter(day -> day < today).distinct().count();
    if (hasWeeks && span < WEEK && sameWeekday(size).findAny().isEmpty()) {
      return Optional.empty();
    }
    double[] level = detrended(slope(hasWeeks));
    Fit plain = fit(level, 0, 1);
    String basis = "from " + Plural.of(size, "earlier value");
    if (!hasWeeks || span == 0) {
      return Optional.of(range(plain, basis));
    }
    if (weeksSeen >= 2) {
      Fit weekly = weekly(level);
      if (span >= SETTLED_DAYS || weekly.halfWidth() < plain.halfWidth()) {
        String name = weekday.getDisplayName(TextStyle.FULL, Locale.ENGLISH);
        return Optional.of(range(weekly, "on a " + name + ", " + basis));
      }
    }
    // Too few weeks to tell a weekday's habit from chance, so both are allowed.
    double habit =
        sameWeekday(size).findAny().isEmpty()
            ? plain.low()
            : median(sameWeekday(size).mapToDouble(i -> level[i]));
    return Optional.of(range(plain.including(habit), basis));
  }

  private ExpectedRange range(Fit fit, String basis) {
    double low = restored(fit.low());
    double high = restored(fit.high());
    double below = low - options.sensitivity() * options.noise().applyAsDouble(low);
    double above = high + options.sensitivity() * options.noise().applyAsDouble(high);
    return new ExpectedRange(
        Math.min(restored(fit.low() - fit.halfWidth()), below),
        Math.max(restored(fit.high() + fit.halfWidth()), above),
        basis);
  }

  private double restored(double value) {
    return Double.isNaN(shift) ? value : Math.exp(value) - shift;
  }

  /** Prefers pairs a week apart, which neither a season nor a change of level distorts. */
  private double slope(boolean hasWeeks) {
    double[] weekly =
        !hasWeeks || !isDaily
            ? new double[0]
            : IntStream.range(0, size)
                .boxed()
                .flatMapToDouble(
                    i -> sameWeekday(i).max().stream().mapToDouble(before -> rise(before, i)))
                .toArray();
    int lag = Math.min(2 * WEEK, size / 2);
    return median(
        weekly.length >= 3
            ? Arrays.stream(weekly)
            : IntStream.range(lag, size).mapToDouble(i -> rise(i - lag, i)));
  }

  private double rise(int from, int to) {
    return (values[to] - values[from]) / (times[to] - times[from]);
  }

  /** Returns each value as the trend would have carried it to today. */
  private double[] detrended(double slope) {
    return IntStream.range(0, size)
        .mapToDouble(i -> values[i] + slope * (times[size] - times[i]))
        .toArray();
  }

  /** Fits weeks and weekdays by Tukey's median polish. */
  private Fit weekly(double[] level) {
    Map<Long, List<Integer>> weekdays =
        IntStream.range(0, size)
            .boxed()
            .collect(Collectors.groupingBy(i -> (today - days[i]) % WEEK));
    Map<Long, List<Integer>> weeks =
        IntStream.range(0, size)
            .boxed()
            .collect(Collectors.groupingBy(i -> (today - days[i] - 1) / WEEK));
    double[] ofWeek = new double[size];
    double[] ofWeekday = new double[size];
    for (int round = 0; round < 3; round++) {
      polish(weekdays.values(), level, ofWeek, ofWeekday);
      polish(weeks.values(), level, ofWeekday, ofWeek);
    }
    List<Integer> alike = requireNonNull(weekdays.get(0L));
    double each = (double) size / weekdays.size();
    // The weekdays were fitted to these very values, and today's has an error of its own.
    double optimism = Math.sqrt((1 + 1.5 / alike.size()) / Math.max(0.3, 1 - 0.9 / each));
    Fit rest =
        fit(
            IntStream.range(0, size).mapToDouble(i -> level[i] - ofWeekday[i]).toArray(),
            weekdays.size() - 1,
            optimism);
    // Of only two values, either may be an outlier.
    double doubt =
        alike.size() == 2
            ? Math.abs(level[alike.get(0)] - ofWeek[alike.get(0)] - ofWeekday[alike.get(0)])
            : 0;
    double centre = rest.low() + ofWeekday[alike.get(0)];
    return new Fit(centre - doubt, centre + doubt, rest.halfWidth());
  }

  private static void polish(
      Collection<List<Integer>> groups, double[] level, double[] known, double[] effect) {
    for (List<Integer> group : groups) {
      double middle = median(group.stream().mapToDouble(i -> level[i] - known[i]));
      group.forEach(i -> effect[i] = middle);
    }
  }

  private Fit fit(double[] level, int fitted, double optimism) {
    double centre = recent(level, size);
    double[] errors =
        IntStream.range(1, size).mapToDouble(i -> level[i] - recent(level, i)).toArray();
    double typical = restored(median(Arrays.stream(values)));
    double noise =
        options.noise().applyAsDouble(typical) / (Double.isNaN(shift) ? 1 : typical + shift);
    double deviations =
        RobustStatistics.student(options.sensitivity(), Math.max(4, errors.length - fitted));
    return new Fit(centre, centre, deviations * optimism * RobustStatistics.spread(errors, noise));
  }

  private static double recent(double[] level, int end) {
    return median(Arrays.stream(level, Math.max(0, end - LEVEL), end));
  }

  /** Returns the indexes of the earlier values that fell on the same weekday as this one. */
  private IntStream sameWeekday(int index) {
    return IntStream.range(0, index).filter(i -> (days[index] - days[i]) % WEEK == 0);
  }
}
