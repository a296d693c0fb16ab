package dev.weir.report.docs;

import dev.weir.core.Json;
import dev.weir.core.Plural;
import java.math.BigDecimal;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Turns values into plain text. The templates escape it. */
final class DisplayText {
  private static final int LONGEST_VALUE = 120;
  private static final int LONGEST_PROSE = 1_000;
  private static final int MOST_ROWS = 20;
  private static final int MOST_NAMED = 3;
  private static final int WIDEST_PLAIN_SCALE = 38;

  private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}]");

  private DisplayText() {}

  /** Shows a value from the data. It spells out invisible characters, which may be the fault. */
  static String value(Object value) {
    return INVISIBLE
        .matcher(shorten(spell(value), LONGEST_VALUE))
        .replaceAll(found -> String.format("‹U+%04X›", found.group().codePointAt(0)));
  }

  static String prose(String text) {
    return shorten(text, LONGEST_PROSE);
  }

  /** Returns text such as "2026-03-14 06:02 UTC". */
  static String time(String iso) {
    return iso.length() > 16 && iso.charAt(10) == 'T' && iso.endsWith("Z")
        ? iso.substring(0, 10) + " " + iso.substring(11, 16) + " UTC"
        : iso;
  }

  /** Returns text such as "4 Mar 2026". */
  static String day(String iso) {
    return shortDay(iso) + " " + Integer.parseInt(iso, 0, iso.length() - 6, 10);
  }

  /** Returns text such as "4 Mar", without the JDK's parser and names, which are slow to start. */
  static String shortDay(String iso) {
    int end = iso.length();
    String month = Month.of(Integer.parseInt(iso, end - 5, end - 3, 10)).name();
    return Integer.parseInt(iso, end - 2, end, 10)
        + " "
        + month.charAt(0)
        + month.substring(1, 3).toLowerCase(Locale.ROOT);
  }

  /** Shows the edge of a histogram's bin, which is a round value. */
  static String edge(Object value) {
    return spell(value).replace("T00:00:00", "").replace('T', ' ');
  }

  /** Returns text such as "orders is", "a and b are" or "4 tables are". */
  static String subject(List<String> tables) {
    int last = tables.size() - 1;
    return last == 0
        ? tables.get(0) + " is"
        : (last >= MOST_NAMED
                ? Plural.of(tables.size(), "table")
                : String.join(", ", tables.subList(0, last)) + " and " + tables.get(last))
            + " are";
  }

  /** Returns as many rows as a table of examples or groups shows. */
  static <T> List<T> firstRows(List<T> rows) {
    return rows.subList(0, Math.min(rows.size(), MOST_ROWS));
  }

  /** Returns every column that any of the rows has, in order of appearance. */
  static <T> List<String> columns(List<T> rows, Function<T, Map<String, ?>> values) {
    return rows.stream().flatMap(row -> values.apply(row).keySet().stream()).distinct().toList();
  }

  private static String spell(Object value) {
    Object exact =
        value instanceof Double number && Double.isFinite(number)
            ? BigDecimal.valueOf(number)
            : value;
    return exact instanceof BigDecimal decimal && Math.abs(decimal.scale()) <= WIDEST_PLAIN_SCALE
        ? decimal.toPlainString()
        : Json.text(value);
  }

  private static String shorten(String text, int longest) {
    int length = text.codePointCount(0, text.length());
    if (length <= longest) {
      return text;
    }
    String start = text.substring(0, text.offsetByCodePoints(0, longest));
    return start + "… (" + Plural.of(length, "character") + ")";
  }
}
