package dev.weir.core.typing;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.TextFunction;
import dev.weir.core.sql.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a number as plain digits that its type holds, or gives null. It reads the forms that an
 * engine's cast would refuse or round in its own way: signs in other places, exponents, percentages
 * and digits to be rounded.
 *
 * @param mark the decimal mark. Any other character between the digits groups them.
 * @param shift how many places the point moves to the left
 * @param isTyped whether the digits are known to be exact, as those of a number in JSON are
 */
record ExactNumber(char mark, int shift, boolean isTyped, Type type, boolean rounds)
    implements TextFunction {
  /** Longer text would take quadratic time to parse. */
  private static final int LONGEST = 2_000;

  private static final int MOST_EXPONENT = 9_999;

  /** Spreadsheets shorten numbers from 12 digits on, and from 9 in a narrow column. */
  private static final int SHORTENED_DIGITS = 12;

  private static final Pattern SPREADSHEET_EXPONENT = Pattern.compile("E[+](?:0[89]|10)");

  /** Converts text that is known to be a number, or null. */
  Expr of(Expr text) {
    return Sql.call(Fn.APPLY, text, Sql.literal(this)).cast(type);
  }

  @Override
  public @Nullable String apply(String text) {
    if (text.length() > LONGEST) {
      return null;
    }
    int end = Math.max(text.indexOf('e'), text.indexOf('E'));
    String exponent = end < 0 ? "" : text.substring(end);
    String digits = plain(end < 0 ? text : text.substring(0, end));
    BigDecimal number;
    try {
      number = new BigDecimal(digits + exponent);
    } catch (NumberFormatException e) {
      return null;
    }
    if (number.scale() > MOST_EXPONENT || number.scale() < -MOST_EXPONENT) {
      return null;
    }
    if (!isTyped
        && type.isExact()
        && (isShortened(number, exponent) || isNoInteger(digits, exponent))) {
      return null;
    }
    return inType(number.scaleByPowerOfTen(-shift));
  }

  private String plain(String written) {
    StringBuilder digits = new StringBuilder();
    for (int i = 0; i < written.length(); i++) {
      char c = written.charAt(i);
      if (c == '-' || c == '(' || c == '\u2212') {
        digits.insert(0, '-');
      } else if (c == mark || (c >= '0' && c <= '9')) {
        digits.append(c == mark ? '.' : c);
      }
    }
    return digits.toString();
  }

  /** Tells whether the exponent stands for digits of a long number that may have been cut off. */
  private static boolean isShortened(BigDecimal number, String exponent) {
    return number.signum() != 0
        && number.scale() < 0
        && (number.precision() - number.scale() >= SHORTENED_DIGITS
            || SPREADSHEET_EXPONENT.matcher(exponent).matches());
  }

  /** A leading zero makes a code, and 5.000 could be five thousand. */
  private boolean isNoInteger(String digits, String exponent) {
    return type.isInteger()
        && (digits.matches("-?0[0-9].*")
            || (!rounds && exponent.isEmpty() && digits.endsWith(".000")));
  }

  private @Nullable String inType(BigDecimal number) {
    if (type.isFloating()) {
      double nearest = Double.parseDouble(number.toString());
      return Double.isFinite(nearest) && (nearest != 0 || number.signum() == 0)
          ? number.toString()
          : null;
    }
    BigDecimal held = number.setScale(type.scale(), RoundingMode.HALF_UP);
    return (rounds || held.compareTo(number) == 0) && isInRange(held) ? held.toPlainString() : null;
  }

  private boolean isInRange(BigDecimal held) {
    return type.isInteger()
        ? held.unscaledValue().bitLength() < (type.equals(Type.INT) ? Integer.SIZE : Long.SIZE)
        : held.precision() <= type.precision();
  }
}
