package dev.weir.core.sql;

import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Describes how a source spells a date or a time, in the letters of {@link DateTimeFormatter}.
 *
 * @param parts runs of one pattern letter, and the literal text between them
 */
public record TimePattern(List<Part> parts) {
  /** Says what a run of letters stands for. */
  public enum Unit {
    TEXT(""),
    YEAR("[1-9][0-9]{3}|0[0-9]{2}[1-9]|0[0-9][1-9]0|0[1-9]00"),
    SHORT_YEAR("[0-9]{2}"),
    MONTH("0?[1-9]|1[0-2]"),
    SHORT_MONTH_NAME("(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"),
    MONTH_NAME(
        "(?i:january|february|march|april|may|june|july|august|september|october|november|december)"),
    DAY("0?[1-9]|[12][0-9]|3[01]"),
    HOUR("[01]?[0-9]|2[0-3]"),
    HALF_DAY_HOUR("0?[1-9]|1[0-2]"),
    HALF_DAY("[AaPp][Mm]"),
    MINUTE("[0-5][0-9]"),
    SECOND("[0-5][0-9]"),
    FRACTION("[0-9]{1,9}"),
    OFFSET("Z|[+-][0-9]{2}(?::?[0-9]{2})?");

    private final String regex;

    Unit(String regex) {
      this.regex = regex;
    }
  }

  /** Holds one unit, with the text that spelled it in the pattern. */
  public record Part(Unit unit, String text) {}

  /** Reads a pattern, or throws {@link IllegalArgumentException} with what is wrong. */
  public static TimePattern of(String pattern) {
    List<Part> parts = new ArrayList<>();
    Matcher run = Pattern.compile("'([^']*)'|([A-Za-z])\\2*|.").matcher(pattern);
    while (run.find()) {
      parts.add(
          run.group(2) != null
              ? new Part(unit(run.group()), run.group())
              : new Part(Unit.TEXT, run.group(1) != null ? run.group(1) : run.group()));
    }
    TimePattern parsed = new TimePattern(List.copyOf(parts));
    if (!parsed.has(Unit.YEAR, Unit.SHORT_YEAR)
        || !parsed.has(Unit.MONTH, Unit.SHORT_MONTH_NAME, Unit.MONTH_NAME)
        || !parsed.has(Unit.DAY)) {
      throw new IllegalArgumentException("it needs a year (yyyy), a month (MM) and a day (dd)");
    }
    if (parsed.has(Unit.HALF_DAY_HOUR) != parsed.has(Unit.HALF_DAY)) {
      throw new IllegalArgumentException("hh goes with a (AM or PM); for 24 hours write HH");
    }
    return parsed;
  }

  private static Unit unit(String letters) {
    if (letters.matches("S{1,9}")) {
      return Unit.FRACTION;
    }
    return switch (letters) {
      case "yyyy", "uuuu" -> Unit.YEAR;
      case "yy" -> Unit.SHORT_YEAR;
      case "M", "MM" -> Unit.MONTH;
      case "MMM" -> Unit.SHORT_MONTH_NAME;
      case "MMMM" -> Unit.MONTH_NAME;
      case "d", "dd" -> Unit.DAY;
      case "H", "HH" -> Unit.HOUR;
      case "h", "hh" -> Unit.HALF_DAY_HOUR;
      case "a" -> Unit.HALF_DAY;
      case "mm" -> Unit.MINUTE;
      case "ss" -> Unit.SECOND;

      case "X", "XX", "XXX", "Z" -> Unit.OFFSET;
      default ->
          throw new IllegalArgumentException(
              "'"
                  + letters
                  + "' is not one of yyyy, yy, MM, MMM, MMMM, dd, HH, hh, a, mm, ss, SSS and XXX");
    };
  }

  public boolean has(Unit... units) {
    return parts.stream().anyMatch(part -> Arrays.asList(units).contains(part.unit()));
  }

  /** Returns a regex for this pattern, with each unit in range. Engines' parsers take more. */
  public String regex() {
    StringBuilder regex = new StringBuilder();
    for (int i = 0; i < parts.size(); i++) {
      Part part = parts.get(i);
      if (part.unit() == Unit.TEXT) {
        regex.append(part.text().replaceAll("[\\p{Punct}]", "\\\\$0"));
      } else {
        // Without a separator, only the leading zero tells where a number ends.
        boolean packed = isUnit(i - 1) || isUnit(i + 1);
        String unit = part.unit().regex;
        regex.append(
            "(?:" + (packed ? unit.replace("0?", "0").replace("[01]?", "[01]") : unit) + ")");
      }
    }
    return regex.toString();
  }

  private boolean isUnit(int index) {
    return index >= 0 && index < parts.size() && parts.get(index).unit() != Unit.TEXT;
  }
}
