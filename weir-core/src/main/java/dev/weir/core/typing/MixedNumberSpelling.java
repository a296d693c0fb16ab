package dev.weir.core.typing;

import dev.weir.core.input.ColumnShape;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import org.jspecify.annotations.Nullable;

/**
 * Reads a column in which some values are numbers in their file, as in JSON or a workbook, and
 * others are text. The spelling applies to the text alone.
 *
 * @param textLooksGrouped whether the values such as {@code 1.500} are text, and not numbers
 */
record MixedNumberSpelling(Spelling ofText, boolean textLooksGrouped) implements Spelling {
  static MixedNumberSpelling of(Spelling ofText, ColumnShape shape) {
    return new MixedNumberSpelling(ofText, shape.hasTextLikeThousands());
  }

  /** Tells whether {@code 1.500} could be a number or text, with a different value as each. */
  static boolean isAmbiguous(Spelling ofText, ColumnShape shape) {
    return ofText.remembered().contains(NumberSpelling.POINTS_AND_COMMA)
        && shape.confusesNumbersWithText();
  }

  /** Says why the column's numbers cannot be told from its text, or returns null if they can. */
  static @Nullable String doubt(Spelling ofText, TargetColumn column) {
    String found =
        isAmbiguous(ofText, column.shape())
            ? "numbers with three decimals and text in which a point groups thousands"
            : ofText.needsPercentSign() && column.shape().hasBareText()
                ? "numbers and text that lacks its percent sign"
                : null;
    return found == null
        ? null
        : column.path()
            + " has both "
            + found
            + ". Have the file sent with numbers alone in that column";
  }

  /** Tests that a value is a number in its file, or text that means the same as that number. */
  Expr isNumber(Expr text) {
    Expr number = text.fullMatch(JsonNumberSpelling.GRAMMAR);
    return textLooksGrouped
        ? Sql.and(number, Sql.not(text.fullMatch(ColumnShape.LIKE_THOUSANDS.pattern())))
        : number;
  }

  @Override
  public String label() {
    return ofText.label();
  }

  @Override
  public boolean isPlain() {
    return ofText.isPlain();
  }

  @Override
  public Expr fits(Expr text) {
    return Sql.ifElse(isNumber(text), Sql.TRUE, ofText.fits(text));
  }

  @Override
  public Expr value(Expr text, Type type, ValueAdjustment adjustment) {
    return Sql.ifElse(
        isNumber(text),
        JsonNumberSpelling.of(type).value(text, type, adjustment),
        ofText.value(text, type, adjustment));
  }

  @Override
  public Expr objection(Expr text, Type type, ValueAdjustment adjustment) {
    Expr objection = ofText.objection(text, type, adjustment);
    return objection.equals(Sql.NULL) ? objection : objection.onlyIf(Sql.not(isNumber(text)));
  }

  @Override
  public boolean suits(Type type) {
    return ofText.suits(type);
  }

  @Override
  public String expectation(Type type) {
    return ofText.expectation(type);
  }
}
