package dev.weir.core.builtin;

import dev.weir.core.check.Operand;
import dev.weir.core.check.Param;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Sql;
import java.util.List;
import java.util.stream.Stream;

/** Says which rows with nulls a check of several columns skips. */
enum SkipIfOption {
  ALL_MISSING,
  ANY_MISSING,
  NEVER;

  static final Param<SkipIfOption> PARAM =
      Param.choice("skip_if", "Which rows with nulls are not judged.", SkipIfOption.class)
          .orElse(ALL_MISSING);

  Expr judged(List<Operand> columns) {
    Stream<Expr> present = columns.stream().map(column -> column.value().isNotNull());
    return switch (this) {
      case ALL_MISSING -> Sql.or(present);
      case ANY_MISSING -> Sql.and(present);
      case NEVER -> Sql.TRUE;
    };
  }
}
