package dev.weir.core.builtin;

import static dev.weir.core.check.Param.COLUMNS;

import dev.weir.core.check.Binding;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Operand;
import dev.weir.core.check.Param;
import dev.weir.core.check.Ref;
import dev.weir.core.check.Rule;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Declares the checks that compare columns within a row. NaN and nulls fail, unless skipped. */
final class RowChecks {
  private static final Param<Ref.Column> THAN = Param.column("than", "The column to compare with.");
  private static final Param<Boolean> OR_EQUAL =
      Param.flag("or_equal", "Whether equal values pass.", false);
  private static final Param<Boolean> NULLS_EQUAL =
      Param.flag("nulls_equal", "Whether a null equals a null.", false);
  private static final Param<Node> TOTAL = Param.value("total", "The sum in each row.");
  private static final Param<List<List<Node>>> COMBINATIONS =
      Param.of(
          "values",
          "A list of combinations, each a list with one value for each column.",
          Param.Shape.ANY,
          node -> node.items().stream().map(ValueChecks.VALUES.reader()).toList());

  static final CheckType EQUAL =
      several("equal", "Columns have the same value in each row.")
          .params(NULLS_EQUAL)
          .says("{columns} must be equal")
          .example("equal: [billed, paid]", "billed,paid;5,5.00", "billed,paid;5,")
          .perRow(on -> rule(on, columns -> allEqual(on, columns)));

  static final CheckType GREATER =
      CheckType.builtIn("greater", "A column is greater than another in each row.")
          .params(Param.COLUMN, THAN, OR_EQUAL, SkipIfOption.PARAM, AsTimeOption.PARAM)
          .says(
              args ->
                  args.get(Param.COLUMN)
                      + " must be "
                      + (args.get(OR_EQUAL) ? "at least " : "greater than ")
                      + args.get(THAN))
          .example(
              "greater: {column: ends_on, than: starts_on}",
              "starts_on,ends_on;2026-01-01,2026-01-02",
              "starts_on,ends_on;2026-01-01,2026-01-01")
          .perRow(RowChecks::greater);

  static final CheckType COMBINATION_IN =
      several("combination_in", "The values of several columns are one of the listed combinations.")
          .params(COMBINATIONS)
          .requires(
              args ->
                  args.get(COMBINATIONS).stream()
                      .allMatch(values -> values.size() == args.get(COLUMNS).size()),
              "each combination needs one value for each column.")
          .says("{columns} must be one of {values}")
          .example(
              "combination_in: {columns: [country, currency], values: [[DE, EUR], [NO, NOK]]}",
              "country,currency;NO,NOK",
              "country,currency;NO,EUR")
          .perRow(
              on ->
                  rule(
                      on,
                      columns ->
                          Sql.or(on.get(COMBINATIONS).stream().map(row -> are(on, columns, row)))));

  static final CheckType ADDS_UP =
      several("adds_up", "Columns add up to a total in each row.")
          .params(TOTAL)
          .says("{columns} must add up to {total}")
          .example("adds_up: {columns: [a, b], total: 0.3}", "a,b;0.1,0.2", "a,b;0.1,0.3")
          .perRow(on -> rule(on, columns -> addUp(on, columns)));

  static final CheckType ALL_DIFFERENT =
      several(
              "all_different",
              "No two columns have the same value in a row. Two nulls are the same.")
          .says("{columns} must differ within each row")
          .example(
              "all_different: [sender, receiver]", "sender,receiver;1,2", "sender,receiver;1,1")
          .perRow(on -> rule(on, RowChecks::allDifferent));

  static final List<CheckType> ALL =
      List.of(EQUAL, GREATER, COMBINATION_IN, ADDS_UP, ALL_DIFFERENT);

  private RowChecks() {}

  private static CheckType.Builder several(String name, String summary) {
    return CheckType.builtIn(name, summary)
        .params(COLUMNS, SkipIfOption.PARAM)
        .requires(
            args -> args.get(COLUMNS).size() > 1,
            "give two or more columns, in the table's own 'checks'.");
  }

  private static Rule.PerRow rule(Binding on, Function<List<Operand>, Expr> accepts) {
    List<Operand> columns = on.columns(on.get(COLUMNS));
    return rule(on, columns, accepts.apply(columns));
  }

  private static Rule.PerRow rule(Binding on, List<Operand> columns, Expr accepted) {
    Expr judged = on.get(SkipIfOption.PARAM).judged(columns);
    return on.rule(
        judged, Sql.and(hasNoNaN(columns), accepted), columns.stream().distinct().toList());
  }

  static Expr hasNoNaN(List<Operand> columns) {
    return Sql.not(Sql.or(columns.stream().map(column -> column.isNaN().isTrue())));
  }

  private static Rule.PerRow greater(Binding on) {
    Operand a = on.column();
    Operand b = on.column(on.get(THAN));
    Fn order = on.get(OR_EQUAL) ? Fn.GE : Fn.GT;
    return rule(
        on, List.of(a, b), compare(order, AsTimeOption.view(on, a), AsTimeOption.view(on, b)));
  }

  private static Expr allEqual(Binding on, List<Operand> columns) {
    Operand first = columns.get(0);
    return Sql.and(
        columns.stream()
            .skip(1)
            .map(other -> on.get(NULLS_EQUAL) ? same(first, other) : compare(Fn.EQ, first, other)));
  }

  private static Expr allDifferent(List<Operand> columns) {
    List<Expr> pairs = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      for (Operand other : columns.subList(i + 1, columns.size())) {
        pairs.add(same(columns.get(i), other));
      }
    }
    return Sql.not(Sql.or(pairs.stream()));
  }

  private static Expr are(Binding on, List<Operand> columns, List<Node> values) {
    return Sql.and(
        IntStream.range(0, columns.size())
            .mapToObj(
                i -> columns.get(i).isAmong(on.members(values.subList(i, i + 1), columns.get(i)))));
  }

  private static Expr addUp(Binding on, List<Operand> columns) {
    Operand sum = sum(columns.stream().map(Operand::numeric).toList());
    return Sql.in(sum.value(), on.members(List.of(on.get(TOTAL)), sum));
  }

  private static Expr compare(Fn comparison, Operand a, Operand b) {
    return Sql.call(comparison, a.comparableTo(b).value(), b.comparableTo(a).value());
  }

  /** Does not apply SAME to the compared values, which are also null for unparsed text. */
  private static Expr same(Operand a, Operand b) {
    return Sql.or(
        Sql.and(a.value().isNull(), b.value().isNull()),
        a.comparesWith(b) ? compare(Fn.EQ, a, b).isTrue() : Sql.FALSE);
  }

  private static Operand sum(List<Operand> columns) {
    int scale = columns.stream().mapToInt(column -> column.type().scale()).max().orElse(0);
    Type type =
        columns.stream().allMatch(column -> column.type().isExact())
            ? Type.decimal(Type.MAX_PRECISION, scale)
            : Type.DOUBLE;
    return new Operand(
        "the sum",
        new Expr.Call(Fn.ADD, columns.stream().map(column -> column.value().cast(type)).toList()),
        type);
  }
}
