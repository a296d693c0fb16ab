package dev.weir.core.text;

/** Collects up to three parts of a date, and tells day, month and year apart as dateutil does. */
final class DateParts {
  // These stand in for a part that is left out, so that the verdict does not depend on today.
  private static final int LEAP_YEAR = 2000;
  private static final int LONG_MONTH = 1;

  private final int[] values = new int[3];
  private int size;
  private int yearAt = -1;
  private int monthAt = -1;

  int size() {
    return size;
  }

  /** Adds a number, or returns false if the date has no room for it. */
  boolean addNumber(int value, boolean isFullYear) {
    if (size == values.length || (isFullYear && yearAt >= 0)) {
      return false;
    }
    yearAt = isFullYear ? size : yearAt;
    values[size++] = value;
    return true;
  }

  /** Adds a month that was given by name; false if the date has no room for it. */
  boolean addMonth(int month) {
    if (monthAt >= 0) {
      return false;
    }
    monthAt = size;
    return addNumber(month, false);
  }

  boolean exists() {
    String order = order();
    int year = part(order, 'y', LEAP_YEAR);
    return EnglishCalendar.has(
        yearAt < 0 && year < 100 ? LEAP_YEAR + year : year,
        part(order, 'm', LONG_MONTH),
        part(order, 'd', 1));
  }

  private int part(String order, char letter, int fallback) {
    return order.indexOf(letter) < 0 ? fallback : values[order.indexOf(letter)];
  }

  private boolean mustBeYear(int index) {
    return index == yearAt || (yearAt < 0 && values[index] > 31);
  }

  private String order() {
    if (size == 1) {
      return monthAt == 0 ? "m" : mustBeYear(0) ? "y" : "d";
    }
    if (size == 2) {
      return mustBeYear(0) ? "ym" : mustBeYear(1) ? "my" : monthAt == 1 ? "dm" : "md";
    }
    return switch (monthAt) {
      case 0 -> mustBeYear(1) ? "myd" : "mdy";
      case 1 -> mustBeYear(0) ? "ymd" : "dmy";
      case 2 -> mustBeYear(1) ? "dym" : "ydm";
      default -> values[0] > 31 || yearAt == 0 ? "ymd" : values[0] > 12 ? "dmy" : "mdy";
    };
  }
}
