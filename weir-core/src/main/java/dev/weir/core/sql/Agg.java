package dev.weir.core.sql;

/** Lists the aggregates. All skip nulls. For no rows, counts give 0 and the others null. */
public enum Agg {
  COUNT_ROWS,
  COUNT,
  COUNT_IF,
  COUNT_DISTINCT,
  /** Counts distinct integers that are known to lie between two literals. */
  COUNT_DISTINCT_BETWEEN,
  SUM,
  MIN,
  MAX,
  MEAN,
  /** Gives the standard deviation of a sample, dividing by n - 1. */
  STDEV,
  /** Gives Pearson's correlation of two operands. */
  CORRELATION,
  /** Takes a value and literal fractions, and lists the {@code percentile_disc} at each. */
  QUANTILES,
  /** Takes a value and a literal fraction, and gives its {@code percentile_cont}. */
  INTERPOLATED_QUANTILE,
  /** Takes a value and a literal limit, and lists so many of the least distinct values. */
  DISTINCT_VALUES,
  /** Gives one list of the elements of all lists. */
  CONCAT_LISTS,
  /** Gives the value in the row before, and needs a window. */
  PREVIOUS,
  /** Gives the value in the row after, and needs a window. */
  NEXT
}
