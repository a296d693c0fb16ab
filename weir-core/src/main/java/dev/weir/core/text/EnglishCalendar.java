package dev.weir.core.text;

import dev.weir.core.Names;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.Year;
import java.util.List;

/** Knows the English names of months and weekdays, and which dates exist in Python. */
final class EnglishCalendar {
  static final List<String> MONTHS = Names.all(Month.class);
  static final List<String> WEEKDAYS = Names.all(DayOfWeek.class);

  private EnglishCalendar() {}

  /** Returns the number, from 1, of a lower-case name or its first three letters, or else 0. */
  static int number(List<String> names, String word) {
    for (int i = 0; i < names.size(); i++) {
      if (word.length() == 3 ? names.get(i).startsWith(word) : names.get(i).equals(word)) {
        return i + 1;
      }
    }
    return 0;
  }

  static boolean has(int year, int month, int day) {
    return year >= 1
        && year <= 9999
        && month >= 1
        && month <= 12
        && day >= 1
        && day <= Month.of(month).length(Year.isLeap(year));
  }
}
