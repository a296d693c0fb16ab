package dev.weir.core.typing;

import dev.weir.core.Plural;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.Optional;

/** Reads numbers with a given decimal mark and digit groups. */
enum NumberSpelling implements Spelling {
  PLAIN("1234.56", '.', ""),
  POINT("1,234.56", '.', ", '\u2019\u00A0\u2009\u202F"),
  COMMA("1 234,56", ',', " '\u2019\u00A0\u2009\u202F"),
  POINTS_AND_COMMA("1.234,56", ',', ". '\u2019\u00A0\u2009\u202F");

  private final String label;
  private final char mark;
  private final String groupMarks;

  NumberSpelling(String label, char mark, String groupMarks) {
    this.label = label;
    this.mark = mark;
    this.groupMarks = groupMarks;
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
    // In 5,- the dash stands for no cents, so a minus behind must follow a digit.
    String negative = "(?:" + whole() + "(?:[" + mark + "][0-9]+)?|[" + mark + "][0-9]+)";
    return text.fullMatch(
        "[+\u2212-]?" + unsigned() + "|[(] *" + negative + " *[)]|" + negative + " ?[\u2212-]");
  }

  /** Tests that text fits, and has no sign or one in front that an engine reads. */
  Expr fitsEngine(Expr text) {
    return text.fullMatch("[+-]?" + unsigned());
  }

  private String unsigned() {
    return "(?:" + whole() + "(?:[" + mark + "][0-9]*)?|[" + mark + "][0-9]+)(?:[eE][+-]?[0-9]+)?";
  }

  private String whole() {
    String indian = this == POINT ? "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" : "";
    return isPlain()
        ? "[0-9]+"
        : "(?:[0-9]+|[1-9][0-9]{0,2}(?:[" + groupMarks + "][0-9]{3})+" + indian + ")";
  }

  @Override
  public Expr proves(Expr text) {
    // 1.234 alone is a plain fraction. Only a second point or a comma makes it grouped.
    return this == POINTS_AND_COMMA
        ? Sql.and(fits(text), text.fullMatch(".*[.].*[.,].*"))
        : fits(text);
  }

  /** Rewrites the marks of text that fits this spelling as the plain one has them. */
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
    return byEngine(text, type).orElse(exact(text, 0, false, type, adjustment));
  }

  /** Converts any text that fits, by the rules of {@link ExactNumber}. */
  Expr exact(Expr text, int shift, boolean isTyped, Type type, ValueAdjustment adjustment) {
    return new ExactNumber(mark, shift, isTyped, type, adjustment.rounds())
        .of(text.onlyIf(fits(text)));
  }

  @Override
  public Expr objection(Expr text, Type type, ValueAdjustment adjustment) {
    if (!type.isExact()) {
      return Sql.NULL;
    }
    Expr withExponent = text.onlyIf(text.fullMatch("[^0].*[eE].*"));
    String example = "1" + mark + "23E+11";
    return Sql.literal(
            "a long number with an exponent, which a spreadsheet may have cut short (if it is"
                + " exact, set parse: '"
                + example
                + "')")
        .onlyIf(exact(withExponent, 0, true, type, adjustment).isNotNull());
  }

  /** Converts the forms that every engine reads alike: a sign in front, and nothing to round. */
  Expr byEngine(Expr text, Type type) {
    Expr fits = fitsEngine(text);
    Expr digits = plain(text);
    Expr typed = digits.cast(type);
    if (type.isFloating()) {
      Expr underflow =
          Sql.ifElse(typed.eq(Sql.literal(0)), digits.fullMatch("[^eE]*[1-9].*"), Sql.FALSE);
      return typed.onlyIf(Sql.and(fits, typed.isFinite(), Sql.not(underflow)));
    }
    // 5.0 is whole, but 5.000 could be five thousand.
    String exact =
        type.isInteger()
            ? "[+-]?(?:0|[1-9][0-9]*)(?:[.](?:00?|0000+))?"
            : "[+-]?[0-9]*(?:[.][0-9]{0," + type.scale() + "}0*)?";
    return typed.onlyIf(Sql.and(fits, digits.fullMatch(exact)));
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
    return expectation(type, isPlain() ? "" : ", written as " + label);
  }

  static String expectation(Type type, String written) {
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
