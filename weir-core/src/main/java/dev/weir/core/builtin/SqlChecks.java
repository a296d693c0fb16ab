package dev.weir.core.builtin;

import dev.weir.core.Plural;
import dev.weir.core.check.Args;
import dev.weir.core.check.Binding;
import dev.weir.core.check.Bounds;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Operand;
import dev.weir.core.check.Param;
import dev.weir.core.check.Ref;
import dev.weir.core.check.Rule;
import dev.weir.core.plan.Metric;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Declares the checks that users write in their engine's SQL. */
public final class SqlChecks {
  private static final Param<Ref.Code> CONDITION =
      Param.of(
          "condition",
          "A SQL condition on one row.",
          Param.Shape.SQL,
          node -> Ref.Code.of(node, false));
  private static final Param<Ref.Code> QUERY =
      Param.query("query", "A SELECT that returns the violating rows.");
  private static final Param<Ref.Code> VALUE_QUERY =
      Param.query(
          "query", "A SELECT that returns one number, or a boolean, which counts as 1 or 0.");
  private static final Param<Optional<Ref.Column>> SUBJECT =
      Param.column("column", "What `{column}` stands for in the query.").optional();
  public static final Param<Boolean> OUTSIDE =
      Param.flag("outside", "Whether the value must lie outside the range instead.", false);

  static final CheckType HOLDS =
      CheckType.builtIn(
              "holds",
              "A SQL condition is true of each row. Rows where it is NULL are skipped and counted.")
          .params(CONDITION)
          .says("{condition} must hold")
          .example("holds: shipped >= ordered", "ordered,shipped;1,2;3,", "ordered,shipped;2,1")
          .perRow(on -> holds(on, on.get(CONDITION)));

  static final CheckType SQL =
      CheckType.builtIn(
              "sql",
              "A query returns no rows. It reads any table as that would be published, and the new"
                  + " rows as `{batch}`.")
          .params(QUERY)
          .says("the query must find no rows")
          .example(
              "sql: select day from {batch} group by day having sum(amount) < 0",
              "day,amount;1,5;1,-2",
              "day,amount;1,5;1,-7")
          .query(on -> on.query(on.get(QUERY)));

  static final CheckType SQL_VALUE =
      CheckType.builtIn(
              "sql_value",
              "The one number that a query returns lies in a range. The query reads tables as for"
                  + " `sql`.")
          .params(VALUE_QUERY, SUBJECT)
          .bounded()
          .params(OUTSIDE)
          .derives(VALUE_QUERY, SqlChecks::withColumn)
          .says(args -> "the query's value" + demand(args))
          .example(
              "sql_value: {query: 'select max(b) - min(a) from {batch}', max: 5}",
              "a,b;1,6",
              "a,b;1,7")
          .reconcile(SqlChecks::value);

  static final List<CheckType> ALL = List.of(HOLDS, SQL, SQL_VALUE);

  private SqlChecks() {}

  static Rule.PerRow holds(Binding on, Ref.Code code) {
    Expr condition = on.condition(code);
    return on.rule(condition.isNotNull(), condition, on.mentioned(code));
  }

  /** Words a range that may be {@link #OUTSIDE}, after its subject. */
  public static String demand(Args args) {
    return (args.get(OUTSIDE) ? " must not be " : " must be ") + Bounds.of(args);
  }

  private static Ref.Code withColumn(Args args) {
    Ref.Code query = args.get(VALUE_QUERY);
    return args.get(SUBJECT).map(column -> query.with(Map.of("column", column))).orElse(query);
  }

  private static Rule.Measure value(Binding on) {
    Rule.Query query = on.query(on.get(VALUE_QUERY));
    List<Field> columns = query.schema().fields();
    if (columns.size() != 1
        || !(columns.get(0).type().isNumber() || columns.get(0).type().equals(Type.BOOLEAN))
        || !on.groups().isEmpty()
        || on.isFiltered()) {
      throw on.get(VALUE_QUERY)
          .node()
          .error(
              "the query must return one column of numbers or booleans, and 'where' and 'by' belong"
                  + " inside it.");
    }
    Bounds bounds = Bounds.of(on.args()).numeric();
    Metric rows = new Metric(query.violations(), List.of(), Sql.COUNT_ROWS);
    Field field = columns.get(0);
    Expr column = Sql.column(field.name());
    Expr number =
        field.type().isNumber()
            ? new Operand(field.name(), column, field.type()).present()
            : column.cast(Type.BIGINT);
    Metric value = new Metric(query.violations(), List.of(), Sql.min(number));
    return new Rule.Measure(
        List.of(rows, value),
        measured -> {
          if (measured.count(rows) != 1) {
            String returned = Plural.of(measured.count(rows), "row");
            return Rule.Observation.harmless(false, null)
                .saying("the query returned " + returned + " instead of one");
          }
          Object found = measured.value(value);
          return Rule.Observation.of(
              found != null && bounds.contain(found) != on.get(OUTSIDE), found);
        });
  }
}
