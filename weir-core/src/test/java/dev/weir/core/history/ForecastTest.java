package dev.weir.core.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

/**
 * Seeded series, whose rates docs/performance.md gives. -Dweir.rates=N prints them for N series of
 * each shape.
 */
class ForecastTest {
  private static final int SERIES = Integer.getInteger("weir.rates", 8);
  private static final int DAYS = 120;
  private static final int SETTLED = 28;
  private static final LocalDate MONDAY = LocalDate.of(2026, 1, 5);
  private static final double[] WEEK = {1.1, 1, 1, 1.05, 1.2, 0.5, 0.3};
  private static final Forecast.Options COUNTS =
      new Forecast.Options(4, true, rows -> Math.max(0.75, 0.005 * rows));

  /** Daily row counts, with 5% of noise but for the last. */
  @SuppressWarnings("ImmutableEnumChecker") // Its functions keep no state.
  enum Shape {
    FLAT(day -> 1000),
    LINEAR_TREND(day -> 1000 + 30 * day),
    GROWTH(day -> 1000 * Math.pow(1.02, day)),
    SEASON(day -> 1000 * WEEK[day % 7]),
    TREND_AND_SEASON(day -> (1000 + 10 * day) * WEEK[day % 7]),
    OUTLIERS_IN_HISTORY(day -> 1000 * WEEK[day % 7]),
    LEVEL_SHIFT(day -> (day < 60 ? 1000 : 2000) * WEEK[day % 7]),
    SMALL_COUNTS(day -> 50);

    private final IntToDoubleFunction mean;

    Shape(IntToDoubleFunction mean) {
      this.mean = mean;
    }

    double usual(int day, Random random) {
      double expected = mean.applyAsDouble(day);
      return Math.rint(
          expected
              + random.nextGaussian()
                  * (this == SMALL_COUNTS ? Math.sqrt(expected) : 0.05 * expected));
    }
  }

  private static final class Rate {
    int hits;
    int tries;

    void add(boolean hit) {
      hits += hit ? 1 : 0;
      tries++;
    }

    double percent() {
      return 100.0 * hits / tries;
    }
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.EnumSource
  void alarmsAreRareAndFaultsAreCaught(Shape shape) {
    Map<String, Rate> rates = new TreeMap<>();
    for (int seed = 0; seed < SERIES; seed++) {
      follow(shape, new Random(seed), name -> rates.computeIfAbsent(name, unused -> new Rate()));
    }
    if (System.getProperty("weir.rates") != null) {
      System.out.println(
          shape
              + rates.entrySet().stream()
                  .map(
                      rate -> String.format(" | %s %.2f", rate.getKey(), rate.getValue().percent()))
                  .collect(Collectors.joining()));
    }
    assertThat(rates.get("false").percent()).isLessThan(0.5);
    assertThat(rates.get("early false").percent()).isLessThan(2);
    assertThat(rates.get("empty").percent()).isGreaterThan(99);
    assertThat(rates.get("halved").percent()).isGreaterThan(shape == Shape.SMALL_COUNTS ? 10 : 95);
    assertThat(rates.get("doubled").percent()).isGreaterThan(shape == Shape.SMALL_COUNTS ? 30 : 95);
  }

  /** Every value enters the history, as under {@code on_fail: warn}. */
  private static void follow(Shape shape, Random random, Function<String, Rate> rate) {
    List<MetricPoint> past = new ArrayList<>();
    for (int day = 0; day < DAYS; day++) {
      double value = shape.usual(day, random);
      if (day >= 7) {
        ExpectedRange range = Forecast.of(past, MONDAY.plusDays(day), COUNTS).orElseThrow();
        String when =
            shape == Shape.LEVEL_SHIFT && day >= 60 && day < 63
                ? "shift "
                : day < SETTLED ? "early " : "";
        rate.apply(when + "false").add(!range.contains(value));
        if (!when.equals("shift ")) {
          Map.of("empty", 0.0, "halved", 0.5, "30% less", 0.7, "doubled", 2.0)
              .forEach(
                  (fault, factor) -> rate.apply(when + fault).add(!range.contains(value * factor)));
        }
      }
      boolean isOutlier = shape == Shape.OUTLIERS_IN_HISTORY && random.nextInt(30) == 0;
      past.add(
          new MetricPoint(
              MONDAY.plusDays(day),
              !isOutlier ? value : random.nextBoolean() ? value * 5 : value / 10));
    }
  }

  @Test
  void aSteadyMetricMayMoveALittleAndTheFirstOfAWeekdayIsNotJudged() {
    List<MetricPoint> past = Collections.nCopies(10, new MetricPoint(MONDAY, 1000));
    ExpectedRange range = Forecast.of(past, MONDAY, COUNTS).orElseThrow();
    assertThat(List.of(Math.round(range.low()), Math.round(range.high())))
        .containsExactly(980L, 1020L);
    assertThat(Forecast.of(past, MONDAY.plusDays(1), COUNTS)).isEmpty();
  }

  @Property(seed = "7", tries = 300)
  void anySeriesHasAnOrderedRange(
      @ForAll @net.jqwik.api.constraints.Size(min = 4, max = 60)
          List<@net.jqwik.api.constraints.DoubleRange(min = -1e12, max = 1e12) Double> values,
      @ForAll long seed) {
    Random random = new Random(seed);
    int longestGap = 1 + random.nextInt(random.nextBoolean() ? 3 : 40);
    boolean isPositive = random.nextBoolean();
    List<MetricPoint> past = new ArrayList<>();
    LocalDate day = MONDAY;
    for (double value : values) {
      past.add(new MetricPoint(day, isPositive ? Math.abs(value) : value));
      day = day.plusDays(random.nextInt(longestGap + 1));
    }
    Forecast.of(past, day, COUNTS)
        .ifPresent(range -> assertThat(range.low()).isLessThan(range.high()));
  }
}
