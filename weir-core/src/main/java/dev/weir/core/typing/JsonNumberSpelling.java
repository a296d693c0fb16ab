package dev.weir.core.typing;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;

/**
 * Reads JSON's own numbers into an exact type. In other text, {@code 7.000} could be seven thousand
 * and {@code 1.2E+11} an id that a spreadsheet rounded. Here each means just what it says.
 */
public record JsonNumberSpelling() implements Spelling {
  static final String GRAMMAR = "-?(?:0|[1-9][0-9]*)(?:[.][0-9]+)?(?:[eE][+-]?[0-9]+)?";

  /** Returns the reading of values that are numbers in their file. */
  static Spelling of(Type type) {
    return type.isExact() ? new JsonNumberSpelling() : NumberSpelling.PLAIN;
  }

  @Override
  public String label() {
    return NumberSpelling.PLAIN.label();
  }

  @Override
  public boolean isPlain() {
    return true;
  }

  @Override
  public boolean suits(Type type) {
    return type.isExact();
  }

  @Override
  public Expr fits(Expr text) {
    return NumberSpelling.PLAIN.fits(text);
  }

  @Override
  public Expr value(Expr text, Type type, ValueAdjustment adjustment) {
    NumberSpelling plain = NumberSpelling.PLAIN;
    // A message may have a string in its place.
    Expr exact =
        Sql.ifElse(
            text.fullMatch(GRAMMAR),
            plain.exact(text, 0, true, type, adjustment),
            plain.exact(text, 0, false, type, adjustment));
    return plain.byEngine(text, type).orElse(exact);
  }

  @Override
  public String expectation(Type type) {
    return NumberSpelling.PLAIN.expectation(type);
  }
}
