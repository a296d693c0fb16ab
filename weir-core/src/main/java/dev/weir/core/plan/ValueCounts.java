package dev.weir.core.plan;

import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Groups a column of few values once, and computes its metrics from each value and its count. */
final class ValueCounts {
  private static final Expr COPIES = Frequencies.COPIES;

  private final Field column;
  private final List<Select.Item> helpers = new ArrayList<>();

  private ValueCounts(Field column) {
    this.column = column;
  }

  /** Whether a metric costs enough for each row that grouping first can pay. */
  static boolean gains(Metric metric, Field column) {
    return metric.aggregate().parts().stream()
        .anyMatch(
            part ->
                part instanceof Expr.Aggregate aggregate
                    ? Set.of(Agg.COUNT_DISTINCT, Agg.DISTINCT_VALUES, Agg.QUANTILES)
                        .contains(aggregate.agg())
                    : part instanceof Expr.Call call
                        && (call.fn() == Fn.SEARCH
                            || call.fn() == Fn.TEST
                            || (column.type().isText()
                                && !Set.of(Fn.IS_NULL, Fn.NOT, Fn.COALESCE).contains(call.fn()))));
  }

  /** A step for those of the metrics, all of this one column, that can be weighted. */
  static Step of(Relation rows, Field column, List<Metric> metrics) {
    ValueCounts counts = new ValueCounts(column);
    Map<Metric, Expr> outputs = new LinkedHashMap<>();
    metrics.forEach(
        metric ->
            counts
                .weighted(metric.aggregate())
                .ifPresent(weighted -> outputs.put(metric, weighted)));
    Expr value = Sql.column(column.name());
    List<Select.Item> counted =
        List.of(value.as(column.name()), Sql.COUNT_ROWS.as(Frequencies.COPIES_NAME));
    Relation grouped = rows.select(counted).groupBy(List.of(value));
    return new Step(
        "count each value once",
        counts.helpers.isEmpty()
            ? grouped
            : grouped.select(
                Sql.concat(
                    Sql.keep(List.of(column.name(), Frequencies.COPIES_NAME)), counts.helpers)),
        List.of(),
        outputs);
  }

  private Optional<Expr> weighted(Expr metric) {
    if (!(metric instanceof Expr.Aggregate aggregate)) {
      return Optional.empty();
    }
    Expr value = aggregate.operands().get(0);
    Expr weight = COPIES.onlyIf(value.isNotNull());
    // The product of a wider integer or a decimal with its count could overflow.
    boolean multiplies = column.type().isFloating() || column.type().equals(Type.INT);
    return Optional.ofNullable(
        switch (aggregate.agg()) {
          case MIN, MAX, COUNT_DISTINCT, DISTINCT_VALUES -> metric;
          case COUNT_IF -> total(COPIES.onlyIf(value));
          case COUNT -> total(weight);
          case SUM ->
              multiplies
                  ? sum(times(column.type().isFloating() ? value.cast(Type.DOUBLE) : value, COPIES))
                  : null;
          case STDEV -> stdev(value.cast(Type.DOUBLE), weight);
          case QUANTILES ->
              quantiles(
                  value, weight, aggregate.operands().subList(1, aggregate.operands().size()));
          default -> null;
        });
  }

  private Expr stdev(Expr value, Expr weight) {
    Expr mean =
        helper(Sql.call(Fn.DIVIDE, overAll(sum(times(value, COPIES))), overAll(sum(weight))));
    Expr deviation = Sql.call(Fn.SUBTRACT, value, mean);
    Expr squares = sum(times(times(deviation, deviation), COPIES));
    return Sql.call(
        Fn.SQRT, Sql.call(Fn.DIVIDE, squares, Sql.call(Fn.SUBTRACT, sum(weight), Sql.literal(1))));
  }

  private Expr quantiles(Expr value, Expr weight, List<Expr> fractions) {
    Expr rank =
        helper(
            new Expr.Window(sum(weight), List.of(), List.of(value), Expr.Window.Frame.UP_TO_ROW)
                .cast(Type.BIGINT));
    Expr rows = helper(overAll(sum(weight)).cast(Type.BIGINT));
    List<Expr> values =
        fractions.stream()
            .map(
                fraction ->
                    Sql.aggregate(
                        Agg.MIN, value.onlyIf(Sql.call(Fn.GE, rank, times(fraction, rows)))))
            .toList();
    return new Expr.Call(Fn.LIST, values).onlyIf(sum(weight).isNotNull());
  }

  private Expr helper(Expr windowed) {
    String name = Position.RESERVED_PREFIX + "helper" + helpers.size();
    helpers.add(windowed.as(name));
    return Sql.column(name);
  }

  private static Expr overAll(Expr aggregate) {
    return Expr.Window.over(aggregate, List.of());
  }

  private static Expr total(Expr weights) {
    return Sql.call(Fn.COALESCE, sum(weights), Sql.literal(0));
  }

  private static Expr sum(Expr value) {
    return Sql.aggregate(Agg.SUM, value);
  }

  private static Expr times(Expr a, Expr b) {
    return Sql.call(Fn.MULTIPLY, a, b);
  }
}
