package dev.weir.core.text;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import java.util.regex.Pattern;

/** Keeps a CSV field from being run as a formula, by an apostrophe that can be taken off again. */
public final class SpreadsheetText {
  /** Some spreadsheets drop leading spaces, and take the full-width signs for the usual ones. */
  private static final String FORMULA = "(?s)(?:[\\t\\r]|[ \\n]*(?:[=@＝＠]|[-+－＋].)).*";

  /** A plain number, or a telephone number whose space keeps it from being a sum. */
  private static final String NUMBER =
      "(?: *[-+](?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)|[+][0-9]+ [(0-9][0-9 ().-]*)";

  /** Text that looks escaped already gets one more apostrophe, so no two texts become the same. */
  private static final Pattern NEEDS_ESCAPE = Pattern.compile("'*(?!" + NUMBER + "\\z)" + FORMULA);

  private SpreadsheetText() {}

  public static String escape(String text) {
    return NEEDS_ESCAPE.matcher(text).matches() ? "'" + text : text;
  }

  /** Returns the text that {@link #escape} was given. */
  public static Expr unescape(Expr field) {
    return Sql.ifElse(
        Sql.and(field.fullMatch("'+" + FORMULA), Sql.not(field.fullMatch("'+" + NUMBER))),
        Sql.call(Fn.REMOVE_MATCHES, field, Sql.literal("^'")),
        field);
  }
}
