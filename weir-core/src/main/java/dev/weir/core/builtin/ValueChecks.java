package dev.weir.core.builtin;

import static dev.weir.core.check.Param.COLUMN;

import dev.weir.core.check.Args;
import dev.weir.core.check.Binding;
import dev.weir.core.check.Bounds;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Literals;
import dev.weir.core.check.Operand;
import dev.weir.core.check.Param;
import dev.weir.core.check.Ref;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Declares the checks that judge one column's values one at a time. */
final class ValueChecks {
  static final Param<List<Node>> VALUES = Param.values("values", "The values.");
  private static final Param<Duration> GRACE =
      Param.duration(
              "grace", "How far ahead a value may be, such as `14h` for clocks in other zones.")
          .orElse(Duration.ZERO);

  static final CheckType NOT_NULL =
      CheckType.builtIn("not_null", "No value is missing. Null and NaN are missing.")
          .params(COLUMN)
          .says("{column} must not be missing")
          .example("not_null: id", "id,name;1,a;2,", "id,name;1,a;,b")
          .perRow(on -> on.rule(Sql.TRUE, Sql.not(on.column().isMissing()), List.of(on.column())));

  static final CheckType IS_NULL =
      CheckType.builtIn("is_null", "Every value is missing.")
          .params(COLUMN)
          .says("{column} must be missing")
          .example(
              "{is_null: shipped_on, where: status = 'pending'}",
              "status,shipped_on;pending,;sent,2026-01-05",
              "status,shipped_on;pending,2026-01-05")
          .perRow(on -> on.rule(Sql.TRUE, on.column().isMissing(), List.of(on.column())));

  static final CheckType BETWEEN =
      CheckType.builtIn("between", "Values lie in a range of numbers, dates, times or text.")
          .params(COLUMN)
          .bounded()
          .params(AsTimeOption.PARAM)
          .says(args -> args.get(COLUMN) + " must be " + Bounds.of(args))
          .example("between: {column: age, min: 0, max: 120}", "age;0;120", "age;0;121")
          .perValue((on, column) -> Bounds.of(on.args()).contain(AsTimeOption.view(on, column)));

  static final CheckType IN =
      CheckType.builtIn("in", "Values are among those listed.")
          .params(COLUMN, VALUES)
          .derives(COLUMN, ValueChecks::asListed)
          .says("{column} must be one of {values}")
          .example("in: {column: country, values: [NO, SE]}", "country;NO;SE", "country;NO;se")
          .perValue(ValueChecks::isListed);

  static final CheckType NOT_IN =
      CheckType.builtIn("not_in", "Values are not among those listed.")
          .params(COLUMN, VALUES)
          .derives(COLUMN, ValueChecks::asListed)
          .says("{column} must be none of {values}")
          .example("not_in: {column: id, values: [0, -1]}", "id;1", "id;1;-1")
          .perValue((on, column) -> Sql.not(isListed(on, column)));

  static final CheckType NOT_IN_FUTURE =
      CheckType.builtIn(
              "not_in_future",
              "No date or time is later than now. One without a zone counts as UTC.")
          .params(COLUMN, GRACE)
          .says("{column} must not be in the future")
          .example("not_in_future: born_on", "born_on;1999-12-31", "born_on;2999-12-31")
          .expires((args, result, moment) -> result.failedRows() == 0 ? Instant.MAX : moment)
          .perValue(
              (on, column) ->
                  column
                      .temporal()
                      .value()
                      .le(column.temporal().literal(on.now().plus(on.get(GRACE)))));

  static final List<CheckType> ALL = List.of(NOT_NULL, IS_NULL, BETWEEN, IN, NOT_IN, NOT_IN_FUTURE);

  private ValueChecks() {}

  /** Returns the column, read as text if that is how the list spells its values. */
  static Ref.Column asListed(Args args) {
    return new Ref.Column(args.get(COLUMN).node(), Literals.areOnlyText(args.get(VALUES)));
  }

  static Expr isListed(Binding on, Operand column) {
    return column.isAmong(on.members(on.get(VALUES), column));
  }
}
