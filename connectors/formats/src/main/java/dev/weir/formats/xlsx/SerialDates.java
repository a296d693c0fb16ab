package dev.weir.formats.xlsx;

import java.util.DoubleSummaryStatistics;

/**
 * Tells dates from years and other stray numbers in one column. A sheet stores a date as a serial
 * number of days, so the year 1998 is also a day in 1905, and only the column can tell which.
 */
final class SerialDates {
  // As serial numbers, these are days in 1908, 1930, 2099 and 9999.
  private static final double EARLIEST = 3_000;
  private static final double EARLY = 11_000;
  private static final double LATEST = 73_050;
  private static final double END_OF_TIME = 2_958_465;

  private static final double FIRST_YEAR = 1800;
  private static final double LAST_YEAR = 2100;
  private static final double NEAR_DAYS = 366;

  private final DoubleSummaryStatistics formatted = new DoubleSummaryStatistics();
  private final DoubleSummaryStatistics bare = new DoubleSummaryStatistics();
  private boolean hasYears;
  private boolean hasEarlyDates;
  private boolean isWhole;

  /** Whether a cell that is formatted as a date is one, and no year. */
  boolean isFormattedDate(double serial) {
    if (serial >= FIRST_YEAR && serial <= LAST_YEAR && serial == Math.rint(serial)) {
      hasYears = true;
      return isWhole && hasEarlyDates;
    }
    hasEarlyDates |= serial > LAST_YEAR && serial < EARLY;
    if (serial >= EARLIEST && serial <= LATEST) {
      formatted.accept(serial);
    }
    return true;
  }

  /** Whether a bare number is a plausible date, and near the formatted ones if there are any. */
  boolean isBareDate(double serial) {
    if (serial < EARLIEST || serial > LATEST) {
      return Math.floor(serial) == END_OF_TIME;
    }
    bare.accept(serial);
    return !isWhole || isNear(serial);
  }

  private boolean isNear(double serial) {
    return formatted.getCount() == 0
        || (serial >= formatted.getMin() - NEAR_DAYS && serial <= formatted.getMax() + NEAR_DAYS);
  }

  /** Takes note that the whole column has been seen, and tells whether that changes an answer. */
  boolean finish() {
    isWhole = true;
    return (hasYears && hasEarlyDates)
        || (bare.getCount() > 0 && !(isNear(bare.getMin()) && isNear(bare.getMax())));
  }
}
