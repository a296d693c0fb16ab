package dev.weir.core.origin;

/** The setting {@code from.order}: how dates and numbers in paths order a table's files. */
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
