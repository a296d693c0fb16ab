package dev.weir.core.sql;

/** Aggregate operations. All skip nulls; the counts give 0 for no rows and the others null. */
public enum Agg {
  COUNT_ROWS,
  COUNT,
  COUNT_IF,
  SUM,
  MIN,
  MAX
}
