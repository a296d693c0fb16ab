package dev.weir.core.typing;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Type;

/** A decision on how to read text, which can be applied wherever that text stands. */
interface TextConverter {
  TextConverter TEXT = text -> Conversion.total(Type.TEXT, text, text);

  Conversion of(Expr text);

  static TextConverter spelled(Spelling spelling, Type type) {
    return text -> Conversion.spelled(text, spelling, type);
  }
}
