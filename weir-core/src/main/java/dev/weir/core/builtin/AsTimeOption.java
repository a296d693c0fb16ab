package dev.weir.core.builtin;

import dev.weir.core.check.Binding;
import dev.weir.core.check.Operand;
import dev.weir.core.check.Param;

/** Declares {@code as_time}, by which checks that order values read text as dates or times. */
final class AsTimeOption {
  static final Param<Boolean> PARAM =
      Param.flag("as_time", "Whether a text column is read as ISO 8601 dates or times.", false);

  private AsTimeOption() {}

  static Operand view(Binding on, Operand column) {
    return on.get(PARAM) ? column.temporal() : column;
  }
}
