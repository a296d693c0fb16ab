package dev.weir.core.catalog;

import static dev.weir.core.check.Param.COLUMN;

import dev.weir.core.Names;
import dev.weir.core.check.Bounds;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Param;
import dev.weir.core.check.Values;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Sql;
import java.util.List;

/** Checks of one column's values, one at a time. */
final class ValueChecks {
  private static final Param<List<Node>> VALUES = Param.values("values", "The values.");

  static final CheckType NOT_NULL =
      CheckType.named("not_null", "No value is missing. Null and NaN are missing.")
          .params(COLUMN)
          .says(args -> args.get(COLUMN) + " must not be missing")
          .example("not_null: id", "id,name;1,a;2,", "id,name;1,a;,b")
          .perRow(on -> on.rule(Sql.TRUE, Sql.not(on.column().isMissing()), List.of(on.column())));

  static final CheckType BETWEEN =
      CheckType.named("between", "Values lie in a range of numbers, dates, times or text.")
          .params(COLUMN)
          .bounded()
          .says(args -> args.get(COLUMN) + " must be " + Bounds.of(args))
          .example("between: {column: age, min: 0, max: 120}", "age;0;120", "age;0;121")
          .perValue((on, column) -> Bounds.of(on.args()).contain(column));

  static final CheckType IN =
      CheckType.named("in", "Values are among those listed.")
          .params(COLUMN, VALUES)
          .says(args -> args.get(COLUMN) + " must be one of " + Names.list(args.get(VALUES)))
          .example("in: {column: country, values: [NO, SE]}", "country;NO;SE", "country;NO;se")
          .perValue((on, column) -> Sql.in(column.value(), Values.members(on.get(VALUES), column)));

  static final List<CheckType> ALL = List.of(NOT_NULL, BETWEEN, IN);

  private ValueChecks() {}
}
