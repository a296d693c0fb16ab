package dev.weir.core.input;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;

/**
 * Describes a second column in {@link Records#rows} with the values that a format has already
 * parsed from a text column, which spares the engine that work. It is null wherever the text is not
 * in the plain spelling of one type.
 *
 * @param complete whether every text has its value there
 * @param largest of numbers, the greatest magnitude, with the point left out
 */
public record PlainValues(Field column, boolean complete, long largest) {
  private static final long EXACT_IN_DOUBLE = 1L << 53;

  /** Whether a cast to this type gives what the text would, or else null. */
  public boolean castsTo(Type type) {
    Type own = column.type();
    if (!own.isNumber() || !type.isNumber()) {
      return own.equals(type);
    }
    return type.isFloating() ? largest < EXACT_IN_DOUBLE : own.scale() <= type.scale();
  }

  /** Whether that cast gives a value for every text. */
  public boolean isAll(Type type) {
    return complete && fitsIn(type);
  }

  /** Whether that cast keeps every value that this column has. */
  public boolean fitsIn(Type type) {
    return castsTo(type)
        && switch (type.kind()) {
          case INT -> largest <= Integer.MAX_VALUE;
          case DECIMAL ->
              Long.toString(largest).length() - column.type().scale()
                  <= type.precision() - type.scale();
          default -> true;
        };
  }

  public Expr as(Type type) {
    Expr value = Sql.column(column.name());
    return type.equals(column.type()) ? value : value.cast(type);
  }
}
