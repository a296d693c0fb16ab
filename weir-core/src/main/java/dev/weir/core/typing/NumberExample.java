package dev.weir.core.typing;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Type;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads numbers like an example that has more than digits: a currency, a percent sign or an
 * exponent. The unit may stand on either side of the digits, and inside or outside of their sign.
 *
 * @param unit empty if there is none. A currency may be left out, but a percent sign may not.
 * @param hasExponent whether the sender's exponents are known to be exact
 */
record NumberExample(String label, NumberSpelling digits, String unit, boolean hasExponent)
    implements Spelling {
  private static final String PERCENT = "%";
  private static final String SPACES = " \u00A0\u2009\u202F";
  private static final String SIGNS = "[-+\u2212()" + SPACES + "]*";
  private static final String NUMBER = "[-+\u2212()0-9.,'\u2019eE" + SPACES + "]*";
  private static final String UNIT = "(%|\\p{L}*\\p{Sc}\\p{L}*|\\p{L}+[.]?)?";
  private static final Pattern EXAMPLE =
      Pattern.compile(
          SIGNS
              + UNIT
              + SIGNS
              + "([0-9#.,'\u2019"
              + SPACES
              + "]*[.,][0-9#]{1,2})([eE][+-]?[0-9]+)?"
              + SIGNS
              + UNIT
              + SIGNS);

  /** Dropping one of these would change the number. */
  private static final String MULTIPLIERS = "(?i)(?:k|m|mm|mn|mio|mln|b|bn|mrd|tsd|cr)[.\\p{Sc}]?";

  /** Returns the spelling of an example, whose last point or comma is its decimal mark. */
  static Spelling read(String example, Type type) {
    Matcher parts = EXAMPLE.matcher(example);
    if (!parts.matches() || (parts.group(1) != null && parts.group(4) != null)) {
      throw new IllegalArgumentException(
          "write an example with two decimals, such as '1,234.56', '1.234,56 €' or '12.34%'");
    }
    String number = parts.group(2);
    NumberSpelling digits =
        number.lastIndexOf('.') > number.lastIndexOf(',')
            ? NumberSpelling.POINT
            : NumberSpelling.POINTS_AND_COMMA;
    String before = Objects.toString(parts.group(1), "");
    String after = Objects.toString(parts.group(4), "");
    String unit = before + after;
    if (unit.matches(MULTIPLIERS)) {
      throw new IllegalArgumentException(
          "'" + unit + "' may change the number, and only a currency or % can stand beside one");
    }
    if (unit.equals(PERCENT) && type.isInteger()) {
      throw new IllegalArgumentException("5% is 0.05, so declare a decimal or a double");
    }
    boolean hasExponent = parts.group(3) != null;
    String gap = after.isEmpty() || after.equals(PERCENT) ? "" : " ";
    String label = before + digits.label() + (hasExponent ? "E+11" : "") + gap + after;
    return unit.isEmpty() && !hasExponent
        ? digits
        : new NumberExample(label, digits, unit, hasExponent);
  }

  @Override
  public List<Spelling> remembered() {
    return digits.remembered();
  }

  @Override
  public boolean isPlain() {
    return false;
  }

  @Override
  public boolean suits(Type type) {
    return type.isNumber() && !(needsPercentSign() && type.isInteger());
  }

  @Override
  public boolean needsPercentSign() {
    return unit.equals(PERCENT);
  }

  @Override
  public Expr fits(Expr text) {
    return digits.fits(withoutUnit(text));
  }

  @Override
  public Expr value(Expr text, Type type, ValueAdjustment adjustment) {
    Expr number = withoutUnit(text);
    return needsPercentSign()
        ? digits.exact(number, 2, hasExponent, type, adjustment)
        : digits
            .byEngine(number, type)
            .orElse(digits.exact(number, 0, hasExponent, type, adjustment));
  }

  /** Gives null unless the unit stands once, beside the digits. */
  private Expr withoutUnit(Expr text) {
    if (unit.isEmpty()) {
      return text;
    }
    String sign = unit.replaceAll("[.$]", "[$0]");
    String placed = SIGNS + sign + NUMBER + "|" + NUMBER + sign + SIGNS;
    String spaces = "[" + SPACES + "]*";
    return text.without(spaces + sign + spaces)
        .onlyIf(text.fullMatch(needsPercentSign() ? placed : placed + "|" + NUMBER));
  }

  @Override
  public String expectation(Type type) {
    return NumberSpelling.expectation(type, ", written as " + label);
  }
}
