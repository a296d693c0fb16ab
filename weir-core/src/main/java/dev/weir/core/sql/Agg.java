package dev.weir.core.sql;

/** Aggregate operations. All skip nulls; the counts give 0 for no rows and the others null. */
public enum Agg {
  COUNT_ROWS,
  COUNT,
  COUNT_IF,
  COUNT_DISTINCT,
  /** As {@link #COUNT_DISTINCT}, of integers known to lie between two literals. */
  COUNT_DISTINCT_BETWEEN,
  SUM,
  MIN,
  MAX,
  MEAN,
  /** Of a sample, dividing by n - 1. */
  STDEV,
  /** Pearson's, of two operands. */
  CORRELATION,
  /** A value, and literal fractions: a list with the {@code percentile_disc} at each. */
  QUANTILES,
  /** A value, and a literal fraction: its {@code percentile_cont}. */
  INTERPOLATED_QUANTILE,
  /** A value, and a literal limit: a list of the least so many distinct values, in order. */
  DISTINCT_VALUES,
  /** One list of the elements of all lists. */
  CONCAT_LISTS,
  /** Only in a window: the value in the row before. */
  PREVIOUS,
  /** Only in a window: the value in the row after. */
  NEXT
}
