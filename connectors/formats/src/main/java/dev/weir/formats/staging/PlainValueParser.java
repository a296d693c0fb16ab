package dev.weir.formats.staging;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.sql.Type;
import java.time.Month;
import java.time.Year;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Parses the one spelling of each type about which there is no doubt. Whatever it declines is left
 * to the typing in core, which must give the same value for whatever it takes.
 */
final class PlainValueParser {
  /** This stands for text that is not in the plain spelling. */
  static final long NONE = Long.MIN_VALUE;

  static final int MOST_DIGITS = 18;
  // Beyond this, some engines print a small decimal with an exponent.
  private static final int LONGEST_PRINTED_FRACTION = 6;
  private static final int DATE_LENGTH = 10;
  private static final int TIME_LENGTH = 19;
  private static final int MOST_OFFSET_HOURS = 14;
  private static final byte[] TRUE = "true".getBytes(UTF_8);
  private static final byte[] FALSE = "false".getBytes(UTF_8);

  private PlainValueParser() {}

  /** Returns a number without its point, days or microseconds since 1970, or 1 for true. */
  static long parse(Type type, byte[] text, int from, int to) {
    return switch (type.kind()) {
      case BIGINT, DECIMAL -> number(text, from, to, type.scale());
      case DATE -> to - from == DATE_LENGTH ? days(text, from) : NONE;
      case TIMESTAMP -> micros(text, from, to);
      case TIMESTAMPTZ -> instant(text, from, to);
      case BOOLEAN ->
          Arrays.equals(text, from, to, TRUE, 0, TRUE.length)
              ? 1
              : Arrays.equals(text, from, to, FALSE, 0, FALSE.length) ? 0 : NONE;
      default -> NONE;
    };
  }

  /** Whether every engine prints the value of this plain text as just that text. */
  static boolean printsAsWritten(Type type, byte[] text, int from, int to) {
    return switch (type.kind()) {
      case BIGINT, DATE, BOOLEAN -> true;
      case DECIMAL ->
          type.scale() <= LONGEST_PRINTED_FRACTION
              && to - from > type.scale()
              && text[to - type.scale() - 1] == '.';
      case TIMESTAMP -> to - from == TIME_LENGTH && text[from + DATE_LENGTH] == ' ';
      default -> false;
    };
  }

  /** Returns the type that the text plainly spells, if any. */
  static @Nullable Type typeOf(byte[] text, int from, int to) {
    int point = from;
    while (point < to && text[point] != '.') {
      point++;
    }
    Type number = point == to ? Type.BIGINT : Type.decimal(MOST_DIGITS, to - point - 1);
    for (Type type : List.of(number, Type.DATE, Type.TIMESTAMP, Type.TIMESTAMPTZ, Type.BOOLEAN)) {
      if (parse(type, text, from, to) != NONE) {
        return type;
      }
    }
    return null;
  }

  private static long number(byte[] text, int from, int to, int scale) {
    boolean negative = from < to && text[from] == '-';
    int first = negative ? from + 1 : from;
    int point = to;
    long value = 0;
    for (int at = first; at < to; at++) {
      int digit = text[at] - '0';
      if (digit >= 0 && digit <= 9) {
        value = 10 * value + digit;
      } else if (text[at] == '.' && point == to && at + 1 < to) {
        point = at;
      } else {
        return NONE;
      }
    }
    int whole = point - first;
    int fraction = Math.max(0, to - point - 1);
    // A leading zero makes a code, and a double has a zero of each sign.
    if (whole == 0
        || (whole > 1 && text[first] == '0')
        || fraction > scale
        || whole + scale > MOST_DIGITS
        || (negative && value == 0)) {
      return NONE;
    }
    for (; fraction < scale; fraction++) {
      value *= 10;
    }
    return negative ? -value : value;
  }

  private static long days(byte[] text, int at) {
    int century = pair(text, at);
    int ofCentury = pair(text, at + 2);
    int year = 100 * century + ofCentury;
    int month = pair(text, at + 5);
    int day = pair(text, at + 8);
    if ((century | ofCentury) < 0
        || text[at + 4] != '-'
        || text[at + 7] != '-'
        || year < 1
        || month < 1
        || month > 12
        || day < 1
        || (day > 28 && day > Month.of(month).length(Year.isLeap(year)))) {
      return NONE;
    }
    // Years that start in March end in their leap day.
    int years = month > 2 ? year : year - 1;
    int ofYear = (153 * (month > 2 ? month - 3 : month + 9) + 2) / 5 + day;
    return 365L * years + years / 4 - years / 100 + years / 400 + ofYear - 719_469;
  }

  private static long micros(byte[] text, int from, int to) {
    int length = to - from;
    if (length < TIME_LENGTH || length == TIME_LENGTH + 1 || length > TIME_LENGTH + 7) {
      return NONE;
    }
    long days = days(text, from);
    int hour = pair(text, from + 11);
    int minute = pair(text, from + 14);
    int second = pair(text, from + 17);
    if (days == NONE
        || (text[from + 10] != ' ' && text[from + 10] != 'T')
        || text[from + 13] != ':'
        || text[from + 16] != ':'
        || (hour | minute | second) < 0
        || hour > 23
        || minute > 59
        || second > 59
        || (length > TIME_LENGTH && text[from + TIME_LENGTH] != '.')) {
      return NONE;
    }
    long micros = (((days * 24 + hour) * 60 + minute) * 60 + second) * 1_000_000;
    for (int at = from + TIME_LENGTH + 1, unit = 100_000; at < to; at++, unit /= 10) {
      if (text[at] < '0' || text[at] > '9') {
        return NONE;
      }
      micros += (long) unit * (text[at] - '0');
    }
    return micros;
  }

  /** Parses a time that ends in {@code Z} or in an offset such as {@code +03:00}. */
  private static long instant(byte[] text, int from, int to) {
    if (to - from <= TIME_LENGTH) {
      return NONE;
    }
    if (text[to - 1] == 'Z') {
      return micros(text, from, to - 1);
    }
    int sign = text[to - 6] == '+' ? 1 : text[to - 6] == '-' ? -1 : 0;
    int hours = pair(text, to - 5);
    int minutes = pair(text, to - 2);
    long local = micros(text, from, to - 6);
    return local == NONE
            || sign == 0
            || text[to - 3] != ':'
            || (hours | minutes) < 0
            || hours > MOST_OFFSET_HOURS
            || minutes > 59
        ? NONE
        : local - sign * (60L * hours + minutes) * 60_000_000;
  }

  /** Returns the number that two digits spell, or -1. */
  private static int pair(byte[] text, int at) {
    int tens = text[at] - '0';
    int ones = text[at + 1] - '0';
    return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? -1 : 10 * tens + ones;
  }
}
