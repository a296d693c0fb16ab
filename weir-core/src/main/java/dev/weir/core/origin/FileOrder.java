package dev.weir.core.origin;

/** What {@code from.order} says about the dates and numbers in the paths of a table's files. */
public enum FileOrder {
  /** They give the order of the files wherever they leave no doubt. */
  AUTO,
  /** They give the order, however far apart two numbers are. */
  PATH,
  DAY_FIRST,
  MONTH_FIRST,
  YEAR_FIRST,
  /** They mean nothing, and files apply in the order in which they came. */
  ARRIVAL
}
