package dev.weir.report.docs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Plural;
import java.math.BigDecimal;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Turns values into plain text. The templates escape it. */
final class Display {
  private static final int LONGEST_VALUE = 120;
  private static final int LONGEST_PROSE = 1_000;
  private static final int MOST_ROWS = 20;
  private static final int WIDEST_PLAIN_SCALE = 38;

  private static final Pattern UTC_TIME = Pattern.compile("^([\\d-]+)T(\\d\\d:\\d\\d)[\\d:.]*Z$");
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}]");

  private Display() {}

  /** A value from the data. Invisible characters are spelled out, as they may be why it failed. */
  static String value(Object value) {
    return INVISIBLE
        .matcher(shorten(spell(value), LONGEST_VALUE))
        .replaceAll(found -> String.format("‹U+%04X›", found.group().codePointAt(0)));
  }

  static String prose(String text) {
    return shorten(text, LONGEST_PROSE);
  }

  /** Such as "2026-03-14 06:02 UTC". */
  static String time(String iso) {
    return UTC_TIME.matcher(iso).replaceFirst("$1 $2 UTC");
  }

  static String anchor(String table) {
    return "table-" + URLEncoder.encode(table, UTF_8);
  }

  /** As many as a table of examples or groups shows. */
  static <T> List<T> firstRows(List<T> rows) {
    return rows.subList(0, Math.min(rows.size(), MOST_ROWS));
  }

  /** Every column that any of the rows has, in order of appearance. */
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
        : value.toString();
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
