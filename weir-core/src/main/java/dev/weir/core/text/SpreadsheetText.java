package dev.weir.core.text;

import dev.weir.core.Json;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Sql;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps a CSV field from being run as a formula, by an apostrophe that can be taken off again. */
public final class SpreadsheetText {
  /** Some spreadsheets drop leading spaces, and take the full-width signs for the usual ones. */
  private static final String FORMULA = "(?s)(?:[\\t\\r]|[ \\n]*(?:[=@＝＠]|[-+－＋].)).*";

  /** Matches a plain number, or a telephone number whose space keeps it from being a sum. */
  private static final String NUMBER =
      "(?: *[-+](?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)|[+][0-9]+ [(0-9][0-9 ().-]*)";

  /** Text that looks escaped already gets one more apostrophe, so no two texts become the same. */
  private static final Pattern NEEDS_ESCAPE = Pattern.compile("'*(?!" + NUMBER + "\\z)" + FORMULA);

  /** Spreadsheets also split at semicolons and tabs, which could start a formula in a new cell. */
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[,;\\t\"\\r\\n]|^$");

  private SpreadsheetText() {}

  /** Returns a line of CSV in which no field starts a formula. */
  public static String csvLine(List<? extends @Nullable Object> values) {
    StringJoiner line = new StringJoiner(",", "", "\n");
    for (Object value : values) {
      line.add(value == null ? "" : csvField(value));
    }
    return line.toString();
  }

  private static String csvField(Object value) {
    String text = value instanceof Number ? cell(value) : escape(cell(value));
    return NEEDS_QUOTES.matcher(text).find() ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }

  /** Returns a value as SQL writes it, with a space between a date and its time. */
  public static String cell(Object value) {
    return value instanceof LocalDateTime || value instanceof OffsetDateTime
        ? Json.text(value).replace('T', ' ')
        : Json.text(value);
  }

  public static String escape(String text) {
    return NEEDS_ESCAPE.matcher(text).matches() ? "'" + text : text;
  }

  /** Returns the text that {@link #escape} was given. */
  public static String unescape(String field) {
    return field.startsWith("'") && NEEDS_ESCAPE.matcher(field).matches()
        ? field.substring(1)
        : field;
  }

  /** Does the same in SQL. */
  public static Expr unescape(Expr field) {
    return Sql.ifElse(
        Sql.and(field.fullMatch("'+" + FORMULA), Sql.not(field.fullMatch("'+" + NUMBER))),
        field.without("^'"),
        field);
  }
}
