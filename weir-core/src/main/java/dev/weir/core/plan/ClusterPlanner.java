package dev.weir.core.plan;

import static java.util.Objects.requireNonNull;

import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Plans for a cluster, where each query is a job and no worker can hold a whole column. One scan
 * takes all plain metrics, however many, and each value that is counted or ranked is grouped once.
 */
final class ClusterPlanner {
  private static final Field VALUE =
      new Field(Position.RESERVED_PREFIX + "value", Type.foreign("any"));

  private ClusterPlanner() {}

  /** Plans metrics of the same rows and groups. */
  static List<MetricQuery> of(
      Relation rows,
      List<Expr> groups,
      Collection<Metric> metrics,
      BaseRows base,
      boolean isLarge) {
    Map<Expr, List<Metric>> byValue = new LinkedHashMap<>();
    Map<Metric, Field> soleColumns = new HashMap<>();
    for (Metric metric : metrics) {
      if (isLarge && ValueCountPlanner.needsAllValues(metric.aggregate())) {
        byValue
            .computeIfAbsent(metric.aggregate().operands().get(0), unused -> new ArrayList<>())
            .add(metric);
      }
      if (rows.equals(base.rows())) {
        base.soleColumn(metric).ifPresent(column -> soleColumns.put(metric, column));
      }
    }
    Set<Metric> open = new LinkedHashSet<>(metrics);
    List<MetricQuery> steps = new ArrayList<>();
    // Whole columns go first: once grouped, each also gives its column's other metrics.
    for (Expr value :
        byValue.keySet().stream()
            .sorted(Comparator.comparing(value -> !(value instanceof Expr.Column)))
            .toList()) {
      List<Metric> own =
          requireNonNull(byValue.get(value)).stream().filter(open::contains).toList();
      if (own.isEmpty()) {
        continue;
      }
      Field column = value instanceof Expr.Column ? soleColumns.get(own.get(0)) : null;
      MetricQuery step;
      if (column == null) {
        Map<Metric, Expr> aggregates = MetricQuery.aggregates(own);
        aggregates.replaceAll((metric, aggregate) -> ofValue(aggregate));
        step = ValueCountPlanner.ranked(rows, groups, VALUE, value, aggregates);
      } else if (column.type().isInteger()
          && own.equals(
              List.of(new Metric(rows, List.of(), Sql.aggregate(Agg.COUNT_DISTINCT, value))))) {
        // By itself, an engine can count these as bits.
        step = MetricQuery.plain(own);
      } else {
        List<Metric> all =
            open.stream()
                .filter(metric -> column.equals(soleColumns.get(metric)))
                .filter(metric -> own.contains(metric) || !isRanked(metric))
                .toList();
        step = ValueCountPlanner.ranked(rows, groups, column, value, MetricQuery.aggregates(all));
      }
      open.removeAll(step.outputs().keySet());
      steps.add(step);
    }
    if (!open.isEmpty()) {
      steps.add(0, MetricQuery.plain(List.copyOf(open)));
    }
    return steps;
  }

  /** Tells whether a metric depends on the order of its own operand. */
  private static boolean isRanked(Metric metric) {
    return metric.aggregate() instanceof Expr.Aggregate aggregate
        && aggregate.agg() != Agg.COUNT_DISTINCT
        && ValueCountPlanner.needsAllValues(aggregate);
  }

  private static Expr ofValue(Expr aggregate) {
    List<Expr> operands = new ArrayList<>(aggregate.operands());
    operands.set(0, Sql.column(VALUE.name()));
    return new Expr.Aggregate(((Expr.Aggregate) aggregate).agg(), operands);
  }
}
