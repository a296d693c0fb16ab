package dev.weir.core.plan;

import dev.weir.core.Lists;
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
final class ValueCountPlanner {
  private static final Expr COPIES = KeyFrequencies.COPIES;

  private final Field column;
  private final List<Expr> groups;
  private final boolean ranks;
  private final List<Select.Item> helpers = new ArrayList<>();

  private ValueCountPlanner(Field column, int groups, boolean ranks) {
    this.groups = Sql.keyColumns(groups);
    this.ranks = ranks;
    this.column = column;
  }

  /** Tells whether an engine holds every distinct value to compute this aggregate. */
  static boolean needsAllValues(Expr metric) {
    return metric instanceof Expr.Aggregate aggregate
        && Set.of(Agg.COUNT_DISTINCT, Agg.DISTINCT_VALUES, Agg.QUANTILES).contains(aggregate.agg());
  }

  /** Tells whether a metric costs so much for each row that grouping first can pay. */
  static boolean gains(Metric metric, Field column) {
    return metric.aggregate().parts().stream()
        .anyMatch(
            part ->
                part instanceof Expr.Aggregate
                    ? needsAllValues(part)
                    : part instanceof Expr.Call call
                        && (call.fn() == Fn.SEARCH
                            || call.fn() == Fn.TEST
                            || (column.type().isText()
                                && !Set.of(Fn.IS_NULL, Fn.NOT, Fn.COALESCE).contains(call.fn()))));
  }

  /** Makes a query for those metrics of this column that can be computed from value counts. */
  static MetricQuery of(Relation rows, Field column, List<Metric> metrics) {

    return new ValueCountPlanner(column, 0, false)
        .step(rows, List.of(), Sql.column(column.name()), MetricQuery.aggregates(metrics));
  }

  /**
   * Makes such a query within groups, for a value that the aggregates read as {@code column}. No
   * aggregate of the query holds more values than it returns.
   */
  static MetricQuery ranked(
      Relation rows, List<Expr> groups, Field column, Expr value, Map<Metric, Expr> aggregates) {
    return new ValueCountPlanner(column, groups.size(), true).step(rows, groups, value, aggregates);
  }

  private MetricQuery step(
      Relation rows, List<Expr> keys, Expr value, Map<Metric, Expr> aggregates) {
    Map<Metric, Expr> outputs = new LinkedHashMap<>();
    aggregates.forEach(
        (metric, aggregate) ->
            weighted(aggregate).ifPresent(weighted -> outputs.put(metric, weighted)));
    List<Select.Item> named = Sql.concat(Sql.asKeys(keys), List.of(value.as(column.name())));
    List<String> names = Lists.map(named, Select.Item::name);
    // Spark's fast table gives up on most texts and doubles, whose bits it hardly mixes.
    List<Expr> spread = ranks ? List.of(Sql.call(Fn.HASH, Sql.column(column.name()))) : List.of();
    Relation grouped =
        rows.select(named)
            .columns(names, Sql.COUNT_ROWS.as(KeyFrequencies.COPIES_NAME))
            .groupBy(Sql.concat(Sql.columns(names), spread));
    List<Select.Item> counted = Sql.keep(Sql.concat(names, List.of(KeyFrequencies.COPIES_NAME)));
    return new MetricQuery(
        "count each value once",
        helpers.isEmpty() ? grouped : grouped.select(Sql.concat(counted, helpers)),
        groups,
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
          case MIN, MAX -> metric;
          case COUNT_DISTINCT ->
              value instanceof Expr.Column ? Sql.aggregate(Agg.COUNT, value) : metric;
          case DISTINCT_VALUES -> ranks ? least(value, aggregate.operands().get(1)) : metric;
          case COUNT_IF -> total(COPIES.onlyIf(value));
          case COUNT -> total(weight);
          case SUM ->
              multiplies
                  ? Sql.sum(
                      (column.type().isFloating() ? value.cast(Type.DOUBLE) : value).times(COPIES))
                  : null;
          case STDEV -> stdev(value.cast(Type.DOUBLE), weight);
          case QUANTILES ->
              quantiles(
                  value, weight, aggregate.operands().subList(1, aggregate.operands().size()));
          default -> null;
        });
  }

  private Expr least(Expr value, Expr limit) {
    Expr rank = helper(upToRow(Sql.aggregate(Agg.COUNT, value), value));
    return Sql.aggregate(Agg.DISTINCT_VALUES, value.onlyIf(rank.le(limit)), limit);
  }

  private Expr stdev(Expr value, Expr weight) {
    Expr mean = helper(overAll(Sql.sum(value.times(COPIES))).dividedBy(overAll(Sql.sum(weight))));
    Expr deviation = value.minus(mean);
    Expr squares = Sql.sum(deviation.times(deviation).times(COPIES));
    return Sql.call(Fn.SQRT, squares.dividedBy(Sql.sum(weight).minus(Sql.literal(1))));
  }

  private Expr quantiles(Expr value, Expr weight, List<Expr> fractions) {
    Expr rank = helper(upToRow(Sql.sum(weight), value).cast(Type.BIGINT));
    Expr rows = helper(overAll(Sql.sum(weight)).cast(Type.BIGINT));
    List<Expr> values =
        Lists.map(fractions, fraction -> Sql.min(value.onlyIf(rank.ge(fraction.times(rows)))));
    return new Expr.Call(Fn.LIST, values).onlyIf(Sql.sum(weight).isNotNull());
  }

  private Expr helper(Expr windowed) {
    String name = Position.RESERVED_PREFIX + "helper" + helpers.size();
    helpers.add(windowed.as(name));
    return Sql.column(name);
  }

  private Expr upToRow(Expr aggregate, Expr order) {
    return aggregate.upToRow(groups, List.of(order));
  }

  private Expr overAll(Expr aggregate) {
    return aggregate.over(groups, List.of());
  }

  private static Expr total(Expr weights) {
    return Sql.sum(weights).orElse(Sql.literal(0));
  }
}
