package dev.weir.core.builtin;

import static dev.weir.core.check.Param.COLUMNS;

import dev.weir.core.Names;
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
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Checks that compare columns within a row. A null that is not skipped fails, and so does NaN. */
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
          .says(args -> Names.list(args.get(COLUMNS)) + " must be equal")
          .example("equal: [billed, paid]", "billed,paid;5,5.00", "billed,paid;5,")
          .perRow(
              on ->
                  rule(
                      on,
                      on.columns(on.get(COLUMNS)),
                      columns ->
                          Sql.and(
                              columns.stream()
                                  .skip(1)
                                  .map(
                                      other ->
                                          compare(
                                              on.get(NULLS_EQUAL) ? Fn.SAME : Fn.EQ,
                                              columns.get(0),
                                              other)))));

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
          .perRow(
              on ->
                  rule(
                      on,
                      List.of(on.column(), on.column(on.get(THAN))),
                      pair ->
                          compare(
                              on.get(OR_EQUAL) ? Fn.GE : Fn.GT,
                              AsTimeOption.view(on, pair.get(0)),
                              AsTimeOption.view(on, pair.get(1)))));

  static final CheckType COMBINATION_IN =
      several("combination_in", "The values of several columns are one of the listed combinations.")
          .params(COMBINATIONS)
          .requires(
              args ->
                  args.get(COMBINATIONS).stream()
                      .allMatch(values -> values.size() == args.get(COLUMNS).size()),
              "each combination needs one value for each column.")
          .says(
              args ->
                  Names.list(args.get(COLUMNS))
                      + " must be one of "
                      + Names.list(args.get(COMBINATIONS)))
          .example(
              "combination_in: {columns: [country, currency], values: [[DE, EUR], [NO, NOK]]}",
              "country,currency;NO,NOK",
              "country,currency;NO,EUR")
          .perRow(
              on ->
                  rule(
                      on,
                      on.columns(on.get(COLUMNS)),
                      columns ->
                          Sql.or(
                              on.get(COMBINATIONS).stream()
                                  .map(
                                      values ->
                                          Sql.and(
                                              IntStream.range(0, columns.size())
                                                  .mapToObj(
                                                      i ->
                                                          columns
                                                              .get(i)
                                                              .isAmong(
                                                                  on.members(
                                                                      values.subList(i, i + 1),
                                                                      columns.get(i)))))))));

  static final CheckType ADDS_UP =
      several("adds_up", "Columns add up to a total in each row.")
          .params(TOTAL)
          .says(args -> Names.list(args.get(COLUMNS)) + " must add up to " + args.get(TOTAL))
          .example("adds_up: {columns: [a, b], total: 0.3}", "a,b;0.1,0.2", "a,b;0.1,0.3")
          .perRow(
              on ->
                  rule(
                      on,
                      on.columns(on.get(COLUMNS)),
                      columns -> {
                        Operand sum = sum(columns.stream().map(Operand::numeric).toList());
                        return Sql.in(sum.value(), on.members(List.of(on.get(TOTAL)), sum));
                      }));

  static final CheckType ALL_DIFFERENT =
      several(
              "all_different",
              "No two columns have the same value in a row. Two nulls are the same.")
          .says(args -> Names.list(args.get(COLUMNS)) + " must differ within each row")
          .example(
              "all_different: [sender, receiver]", "sender,receiver;1,2", "sender,receiver;1,1")
          .perRow(
              on ->
                  rule(
                      on,
                      on.columns(on.get(COLUMNS)),
                      columns ->
                          Sql.not(
                              Sql.or(
                                  IntStream.range(0, columns.size())
                                      .boxed()
                                      .flatMap(
                                          i ->
                                              columns.stream()
                                                  .skip(i + 1L)
                                                  .map(other -> same(columns.get(i), other)))))));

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

  private static Rule.PerRow rule(
      Binding on, List<Operand> columns, Function<List<Operand>, Expr> accepts) {
    return on.rule(
        on.get(SkipIfOption.PARAM).judged(columns),
        Sql.and(
            Sql.not(Sql.or(columns.stream().map(column -> column.isNaN().isTrue()))),
            accepts.apply(columns)),
        columns.stream().distinct().toList());
  }

  private static Expr compare(Fn comparison, Operand a, Operand b) {
    return comparison == Fn.SAME
        ? same(a, b)
        : Sql.call(comparison, a.comparableTo(b).value(), b.comparableTo(a).value());
  }

  /** Not SAME on the compared values, which are null also for text that does not parse. */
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
