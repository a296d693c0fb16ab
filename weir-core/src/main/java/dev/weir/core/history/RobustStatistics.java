package dev.weir.core.history;

import java.util.Arrays;

/** Summarises a few numbers in ways that outliers do not distort. */
final class RobustStatistics {
  /** This is the third quartile of a normal variable's absolute value, in standard deviations. */
  private static final double NORMAL_QUARTILE = 1.15;

  private static final double OUTLIER = 4;

  private RobustStatistics() {}

  /** Returns the median, or 0 if there are no values. */
  static double median(java.util.stream.DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return sorted.length == 0
        ? 0
        : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  /** Returns the standard deviation about zero without outliers, which must exceed the noise. */
  static double spread(double[] errors, double noise) {
    double[] sizes = Arrays.stream(errors).map(Math::abs).sorted().toArray();
    double limit = OUTLIER * Math.max(noise, sizes[sizes.length * 3 / 4] / NORMAL_QUARTILE);
    return Math.sqrt(
        Arrays.stream(sizes)
            .filter(size -> size <= limit)
            .map(size -> size * size)
            .average()
            .orElse(0));
  }

  /** Approximates the quantile of Student's t that is as rare as so many normal deviations. */
  static double student(double deviations, double freedom) {
    double exponent = deviations * deviations * (freedom - 1.5) / ((freedom - 1) * (freedom - 1));
    return Math.sqrt(freedom * Math.expm1(exponent));
  }
}
