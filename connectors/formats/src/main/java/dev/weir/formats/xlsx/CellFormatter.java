package dev.weir.formats.xlsx;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Spells the cells of one workbook as plain text. */
final class CellFormatter {
  private static final MathContext SHOWN = new MathContext(15);
  private static final int LONGEST_PLAIN = 38;
  private static final long DAY_MILLIS = 86_400_000;
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

  /** The 1900 system counts a 29 February 1900, which never was. */
  private static final int PHANTOM_DAY = 60;

  private static final Pattern ERROR =
      Pattern.compile(
          "#(N/A|NAME\\?|GETTING_DATA|(DIV/0|NULL|NUM|REF|VALUE|SPILL|CALC|FIELD|BLOCKED|BUSY"
              + "|CONNECT|UNKNOWN)!)");
  private static final Pattern ESCAPE = Pattern.compile("_x(00\\p{XDigit}{2})_");
  private static final Pattern DECORATION =
      Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general|am/pm");

  /** Says what a cell's number format shows. */
  enum Style {
    NUMBER,
    DATE,
    DATE_AND_TIME,
    TIME
  }

  /** Holds what a number format means, with its pattern if it makes codes. */
  record NumberStyle(Style style, @Nullable CodeFormat code) {
    static final NumberStyle GENERAL = new NumberStyle(Style.NUMBER, null);

    static NumberStyle of(int id, @Nullable String format) {
      Style style = CellFormatter.style(id, format);
      return new NumberStyle(
          style, style == Style.NUMBER && format != null ? CodeFormat.of(format) : null);
    }
  }

  private final boolean from1904;

  CellFormatter(boolean from1904) {
    this.from1904 = from1904;
  }

  static boolean isError(String text) {
    return ERROR.matcher(text).matches();
  }

  static String unescape(String text) {
    return text.contains("_x") ? ESCAPE.matcher(text).replaceAll(CellFormatter::unescaped) : text;
  }

  Cell number(String stored, NumberStyle format) {
    String time =
        format.style() == Style.NUMBER ? null : time(Double.parseDouble(stored), format.style());
    if (time != null) {
      return new Cell(Cell.Kind.TIME, time, stored);
    }
    String plain = plain(stored);
    String code = format.code() == null ? null : format.code().show(plain);
    return code == null
        ? new Cell(Cell.Kind.NUMBER, plain, stored)
        : new Cell(Cell.Kind.CODE, code, stored);
  }

  /** Strict Open XML stores a date, a time or both in ISO 8601, and a long time as a duration. */
  static String iso(String stored, Style style) {
    if (stored.startsWith("P")) {
      return clock(Duration.parse(stored).toMillis());
    }
    String text = stored.replaceFirst("^T|Z$", "").replaceFirst("([.][0-9]{9})[0-9]+", "$1");
    int split = text.indexOf('T');
    if (split < 0 && !text.contains(":")) {
      return text;
    }
    long millis = Math.round(LocalTime.parse(text.substring(split + 1)).toNanoOfDay() / 1e6);
    return split < 0 || style == Style.TIME
        ? clock(millis)
        : moment(
            LocalDate.parse(text.substring(0, split)).plusDays(millis / DAY_MILLIS).toString(),
            millis,
            style);
  }

  private static String moment(String date, long millis, Style style) {
    long ofDay = millis % DAY_MILLIS;
    return ofDay == 0 && style != Style.DATE_AND_TIME ? date : date + " " + clock(ofDay);
  }

  private static String unescaped(MatchResult escape) {
    return Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16)));
  }

  /** Whole numbers that are written out in full are not rounded: they may be identifiers. */
  static String plain(String stored) {
    BigDecimal number = new BigDecimal(stored);
    if (number.scale() == 0) {
      return number.toString();
    }
    BigDecimal rounded = number.round(SHOWN).stripTrailingZeros();
    return Math.abs((long) rounded.scale()) > LONGEST_PLAIN
        ? rounded.toString()
        : rounded.toPlainString();
  }

  /** Returns null for a number that is no serial date, such as 20260131. */
  @Nullable String time(double serial, Style style) {
    long millis = Math.round(serial * DAY_MILLIS);
    long days = millis / DAY_MILLIS;
    long day = days + (from1904 ? -24_107 : days < PHANTOM_DAY ? -25_568 : -25_569);
    if (serial < 0 || day > LAST_DAY) {
      return null;
    }
    if (style == Style.TIME || (days == 0 && !from1904)) {
      return style == Style.NUMBER ? null : clock(millis);
    }
    String date =
        days == PHANTOM_DAY && !from1904 ? "1900-02-29" : LocalDate.ofEpochDay(day).toString();
    return moment(date, millis, style);
  }

  /** The hours go beyond 23 for a duration. */
  private static String clock(long millis) {
    StringBuilder text = new StringBuilder();
    for (long part : new long[] {millis / 3_600_000, millis / 60_000 % 60, millis / 1000 % 60}) {
      text.append(text.isEmpty() ? "" : ":").append(part < 10 ? "0" : "").append(part);
    }
    if (millis % 1000 != 0) {
      text.append('.').append(Long.toString(1000 + millis % 1000), 1, 4);
    }
    return text.toString();
  }

  /** Without a code, the format is a built-in one. Those from 27 are East Asian and Thai. */
  private static Style style(int id, @Nullable String code) {
    if (code == null) {
      if ((id >= 18 && id <= 21) || id == 32 || id == 33 || (id >= 45 && id <= 47)) {
        return Style.TIME;
      }
      if (id == 22) {
        return Style.DATE_AND_TIME;
      }
      boolean isDate =
          (id >= 14 && id <= 17)
              || (id >= 27 && id <= 36)
              || (id >= 50 && id <= 58)
              || (id >= 71 && id <= 74);
      return isDate ? Style.DATE : Style.NUMBER;
    }
    String letters = DECORATION.matcher(code.toLowerCase(Locale.ROOT)).replaceAll("");
    boolean time = letters.contains("h") || letters.contains("s");
    boolean date =
        letters.contains("y") || letters.contains("d") || (!time && letters.contains("m"));
    if (date) {
      return time ? Style.DATE_AND_TIME : Style.DATE;
    }
    return time ? Style.TIME : Style.NUMBER;
  }
}
