package dev.weir.core.catalog;

import dev.weir.core.check.CheckType;
import dev.weir.core.check.Param;
import dev.weir.core.check.Ref;
import dev.weir.core.sql.Expr;
import java.util.List;

/** Checks that users write in their engine's SQL. */
final class SqlChecks {
  private static final Param<Ref.Code> CONDITION =
      Param.of(
          "condition",
          "A SQL condition on one row.",
          Param.Shape.TEXT,
          node -> Ref.Code.of(node, false));
  private static final Param<Ref.Code> QUERY =
      Param.of(
          "query",
          "A SELECT that returns the violating rows.",
          Param.Shape.TEXT,
          node -> Ref.Code.of(node, true));

  static final CheckType HOLDS =
      CheckType.named(
              "holds",
              "A SQL condition is true of each row. Rows where it is NULL are skipped and counted.")
          .params(CONDITION)
          .says(args -> args.get(CONDITION) + " must hold")
          .example("holds: shipped >= ordered", "ordered,shipped;1,2;3,", "ordered,shipped;2,1")
          .perRow(
              on -> {
                Expr condition = on.condition(on.get(CONDITION));
                return on.rule(condition.isNotNull(), condition, on.mentioned(on.get(CONDITION)));
              });

  static final CheckType SQL =
      CheckType.named(
              "sql",
              "A query returns no rows. It reads any table as that would be published, and the new"
                  + " rows as `{batch}`.")
          .params(QUERY)
          .says(args -> "the query must find no rows")
          .example(
              "sql: select day from {batch} group by day having sum(amount) < 0",
              "day,amount;1,5;1,-2",
              "day,amount;1,5;1,-7")
          .query(on -> on.violations(on.get(QUERY)));

  static final List<CheckType> ALL = List.of(HOLDS, SQL);

  private SqlChecks() {}
}
