package dev.weir.formats.xlsx;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.jspecify.annotations.Nullable;

/** Spells the cells of one workbook as plain text. */
final class Cells {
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

  private enum Style {
    NUMBER,
    DATE,
    DATE_AND_TIME,
    TIME
  }

  private final boolean from1904;
  private final Map<Integer, Style> styles = new HashMap<>();

  Cells(boolean from1904) {
    this.from1904 = from1904;
  }

  static boolean isError(Cell cell) {
    return cell.getType() == CellType.ERROR
        || (cell.getFormula() != null
            && cell.getValue() instanceof String text
            && ERROR.matcher(text).matches());
  }

  /** In a column of dates, a number is a date whatever its style. */
  String text(@Nullable Cell cell, boolean inDateColumn) {
    if (cell == null || cell.getValue() == null) {
      return "";
    }
    if (!(cell.getValue() instanceof BigDecimal number)) {
      String text = cell.getValue().toString();
      return text.contains("_x") ? ESCAPE.matcher(text).replaceAll(Cells::unescaped) : text;
    }
    Style style = style(cell);
    String time =
        style != Style.NUMBER || inDateColumn
            ? time(Double.parseDouble(cell.getRawValue()), style)
            : null;
    return time == null ? shown(number) : time;
  }

  private static String unescaped(MatchResult escape) {
    return Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16)));
  }

  /** Whole numbers that are written out in full are not rounded: they may be identifiers. */
  private static String shown(BigDecimal number) {
    if (number.scale() == 0) {
      return number.toString();
    }
    BigDecimal rounded = number.round(SHOWN).stripTrailingZeros();
    return Math.abs((long) rounded.scale()) > LONGEST_PLAIN
        ? rounded.toString()
        : rounded.toPlainString();
  }

  /** Null for a number that is no serial date, such as 20260131. */
  private @Nullable String time(double serial, Style style) {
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
    long ofDay = millis % DAY_MILLIS;
    return ofDay == 0 && style != Style.DATE_AND_TIME ? date : date + " " + clock(ofDay);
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

  private Style style(Cell cell) {
    Integer id = cell.getDataFormatId();
    return id == null
        ? Style.NUMBER
        : styles.computeIfAbsent(id, unused -> style(id, cell.getDataFormatString()));
  }

  private static Style style(int id, @Nullable String code) {
    if (code == null) {
      // The built-in formats of East Asian and Thai editions, whose codes no file spells out.
      if (id == 32 || id == 33) {
        return Style.TIME;
      }
      boolean isDate = (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 74);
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
