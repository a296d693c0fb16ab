package dev.weir.core.typing;

import dev.weir.core.Plural;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.Optional;

/** Reads numbers with a given decimal mark and digit groups. */
enum NumberSpelling implements Spelling {
  PLAIN("1234.56", '.', ""),
  POINT("1,234.56", '.', ", '\u00A0\u202F"),
  COMMA("1 234,56", ',', " '\u00A0\u202F"),
  POINTS_AND_COMMA("1.234,56", ',', ". '\u00A0\u202F");

  private final String label;
  private final char mark;
  private final String groupMarks;

  NumberSpelling(String label, char mark, String groupMarks) {
    this.label = label;
    this.mark = mark;
    this.groupMarks = groupMarks;
  }

  /** Returns the spelling of an example, whose last point or comma is its decimal mark. */
  static NumberSpelling like(String example) {
    if (!example.matches("[0-9#., ']*[.,][0-9#]{1,2}")) {
      throw new IllegalArgumentException(
          "write an example with two decimals, such as '1,234.56' or '1.234,56'");
    }
    return example.lastIndexOf('.') > example.lastIndexOf(',') ? POINT : POINTS_AND_COMMA;
  }

  @Override
  public String label() {
    return label;
  }

  @Override
  public Convention convention() {
    return mark == '.' ? Convention.DECIMAL_POINT : Convention.DECIMAL_COMMA;
  }

  /** Tells whether this spelling reads all that the other reads, and in the same way. */
  boolean includes(Spelling other) {
    return other instanceof NumberSpelling number
        && number.mark == mark
        && number.groupMarks.length() <= groupMarks.length();
  }

  @Override
  public boolean isPlain() {
    return this == PLAIN;
  }

  @Override
  public boolean suits(Type type) {
    return type.isNumber();
  }

  @Override
  public Expr fits(Expr text) {
    String whole =
        isPlain() ? "[0-9]+" : "(?:[0-9]+|[1-9][0-9]{0,2}(?:[" + groupMarks + "][0-9]{3})+)";
    return text.fullMatch(
        "[+-]?(?:" + whole + "(?:[" + mark + "][0-9]*)?|[" + mark + "][0-9]+)(?:[eE][+-]?[0-9]+)?");
  }

  @Override
  public Expr proves(Expr text) {
    // 1.234 alone is a plain fraction. Only a second point or a comma makes it grouped.
    return this == POINTS_AND_COMMA
        ? Sql.and(fits(text), text.fullMatch(".*[.].*[.,].*"))
        : fits(text);
  }

  /** Rewrites text that fits this spelling in the plain one. */
  Expr plain(Expr text) {
    if (isPlain()) {
      return text;
    }
    return withPoint(text.without("[" + groupMarks + "]"));
  }

  private Expr withPoint(Expr ungrouped) {
    return mark == '.' ? ungrouped : ungrouped.replace(",", ".");
  }

  @Override
  public Expr value(Expr text, Type type, ValueAdjustment adjustment) {
    Expr digits = plain(text);
    Expr typed = digits.cast(type);
    if (type.isFloating()) {
      Expr underflow =
          Sql.ifElse(typed.eq(Sql.literal(0)), digits.fullMatch("[^eE]*[1-9].*"), Sql.FALSE);
      return typed.onlyIf(Sql.and(fits(text), typed.isFinite(), Sql.not(underflow)));
    }
    // 5.0 is whole, but 5.000 could be five thousand.
    String exact =
        type.isInteger()
            ? "[+-]?(?:0|[1-9][0-9]*)(?:[.](?:00?|0000+))?"
            : "[+-]?[0-9]*(?:[.][0-9]{0," + type.scale() + "}0*)?";
    return typed.onlyIf(Sql.and(fits(text), digits.fullMatch(exact)));
  }

  @Override
  public Optional<Expr> usualValue(Expr text, Type type) {
    String group = isPlain() ? "" : groupMarks.substring(0, 1);
    int places = type.isFloating() ? Type.MAX_PRECISION : type.scale();
    String usual =
        "-?(?:0|[1-9][0-9]{0,17}"
            + (isPlain() ? "" : "|[1-9][0-9]{0,2}(?:[" + group + "][0-9]{3}){1,5}")
            + (places == 0 ? ")" : ")(?:[" + mark + "][0-9]{1," + places + "})?");
    Expr digits = isPlain() ? text : text.replace(group, "");
    return Optional.of(withPoint(digits).cast(type).onlyIf(text.fullMatch(usual)));
  }

  @Override
  public String expectation(Type type) {
    String written = isPlain() ? "" : ", written as " + label;
    if (type.isInteger()) {
      String range =
          type.equals(Type.INT)
              ? "an int (a whole number within ±2,147,483,647"
              : "a bigint (a whole number within ±9.2e18";
      return range + " with no leading zero" + written + ")";
    }
    if (type.isFloating()) {
      return "a double (a finite number" + written + ")";
    }
    String whole = Plural.of(type.precision() - type.scale(), "digit") + " before the point";
    return "a " + type + " (at most " + whole + " and " + type.scale() + " after" + written + ")";
  }
}
