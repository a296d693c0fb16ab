package dev.weir.core.typing;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;

/** Builds the conversion of a text expression, wherever in a query that text stands. */
interface TextConverter {
  TextConverter TEXT = text -> Conversion.total(Type.TEXT, text, text);

  Conversion of(Expr text);

  static TextConverter spelled(Spelling spelling, Type type) {
    return spelled(spelling, type, ValueAdjustment.NONE);
  }

  static TextConverter spelled(Spelling spelling, Type type, ValueAdjustment adjustment) {
    return text -> Conversion.spelled(text, spelling, type, adjustment, Sql.TRUE);
  }
}
