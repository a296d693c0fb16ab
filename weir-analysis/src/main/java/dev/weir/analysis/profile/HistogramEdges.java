package dev.weir.analysis.profile;

import dev.weir.core.sql.Type;
import dev.weir.core.sql.ValueOrder;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Chooses round, evenly spaced edges that enclose all values of a histogram. */
final class HistogramEdges {
  private static final int MOST_BINS = 24;
  private static final int FIRST_YEAR = 1;
  private static final int LAST_YEAR = 9000;
  private static final int DOUBLE_DIGITS = 14;

  private static final List<Step> TIME_STEPS =
      Stream.of(
              steps(ChronoUnit.SECONDS, 1, 5, 15),
              steps(ChronoUnit.MINUTES, 1, 5, 15),
              steps(ChronoUnit.HOURS, 1, 3, 6, 12),
              steps(ChronoUnit.DAYS, 1, 2, 7, 14),
              steps(ChronoUnit.MONTHS, 1, 3, 6),
              steps(ChronoUnit.YEARS, 1, 2, 5, 10, 20, 50, 100, 500))
          .flatMap(steps -> steps)
          .toList();

  private record Step(ChronoUnit unit, int size) {
    LocalDateTime floor(LocalDateTime time) {
      LocalDate day = time.toLocalDate();
      if (unit == ChronoUnit.YEARS) {
        return LocalDate.of(day.getYear() / size * size, 1, 1).atStartOfDay();
      }
      if (unit == ChronoUnit.MONTHS) {
        return LocalDate.of(day.getYear(), (day.getMonthValue() - 1) / size * size + 1, 1)
            .atStartOfDay();
      }
      LocalDateTime midnight = day.atStartOfDay();
      return midnight.plus(unit.between(midnight, time) / size * size, unit);
    }
  }

  private HistogramEdges() {}

  private static Stream<Step> steps(ChronoUnit unit, int... sizes) {
    return Arrays.stream(sizes).mapToObj(size -> new Step(unit, size));
  }

  /** Returns no edges for values that have no size, or that reach the ends of their type. */
  static List<Object> of(Type type, Object min, Object max) {
    if (min instanceof Number low && max instanceof Number high) {
      return numbers(type, ValueOrder.decimal(low), ValueOrder.decimal(high));
    }
    return type.isTime() ? times(type, utc(min), utc(max)) : List.of();
  }

  private static List<Object> numbers(Type type, BigDecimal low, BigDecimal high) {
    BigDecimal least =
        high.subtract(low).divide(BigDecimal.valueOf(MOST_BINS - 2), MathContext.DECIMAL32);
    BigDecimal size = low.abs().max(high.abs());
    int finest =
        type.isExact()
            ? -type.scale()
            : magnitude(size) - (least.signum() == 0 ? 1 : DOUBLE_DIGITS);
    BigDecimal power =
        BigDecimal.ONE.scaleByPowerOfTen(
            least.signum() == 0 ? finest : Math.max(finest, magnitude(least)));
    BigDecimal step =
        Stream.of(1, 2, 5, 10)
            .map(factor -> power.multiply(BigDecimal.valueOf(factor)))
            .filter(candidate -> candidate.compareTo(least) >= 0)
            .findFirst()
            .orElseThrow();
    List<Object> edges = new ArrayList<>();
    BigDecimal edge =
        low.divide(step, 0, RoundingMode.FLOOR).subtract(BigDecimal.ONE).multiply(step);
    do {
      edge = edge.add(step);
      edges.add(
          type.isFloating()
              ? (Object) edge.doubleValue()
              : edge.setScale(Math.max(0, edge.scale()), RoundingMode.UNNECESSARY));
    } while (edge.compareTo(high) <= 0);
    return edges;
  }

  /** Returns the power of ten of the first digit. */
  static int magnitude(BigDecimal number) {
    return number.signum() == 0 ? 0 : number.precision() - number.scale() - 1;
  }

  private static List<Object> times(Type type, LocalDateTime low, LocalDateTime high) {
    if (low.getYear() < FIRST_YEAR || high.getYear() > LAST_YEAR) {
      return List.of();
    }
    Step step =
        TIME_STEPS.stream()
            .filter(candidate -> !type.equals(Type.DATE) || candidate.unit.isDateBased())
            .filter(
                candidate ->
                    candidate.unit.between(candidate.floor(low), high) / candidate.size < MOST_BINS)
            .findFirst()
            .orElseThrow();
    List<Object> edges = new ArrayList<>();
    LocalDateTime edge = step.floor(low).minus(step.size, step.unit);
    do {
      edge = edge.plus(step.size, step.unit);
      edges.add(
          type.equals(Type.DATE)
              ? edge.toLocalDate()
              : type.equals(Type.TIMESTAMPTZ) ? edge.atOffset(ZoneOffset.UTC) : edge);
    } while (!edge.isAfter(high));
    return edges;
  }

  private static LocalDateTime utc(Object time) {
    return LocalDateTime.ofInstant(ValueOrder.instant(time), ZoneOffset.UTC);
  }
}
