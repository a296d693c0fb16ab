package dev.weir.core.plan;

import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Describes one query of a plan, which computes several metrics.
 *
 * @param what says how it works, for {@code --explain}
 * @param outputs what gives each metric, in terms of {@code rows}
 */
record MetricQuery(String what, Relation rows, List<Expr> groups, Map<Metric, Expr> outputs) {
  /** Makes a query for metrics of the same rows and groups, each as it was asked for. */
  static MetricQuery plain(List<Metric> metrics) {
    Metric first = metrics.get(0);
    return new MetricQuery("scan", first.rows(), first.groups(), aggregates(metrics));
  }

  /** Maps each metric to its own aggregate, in their order. */
  static Map<Metric, Expr> aggregates(List<Metric> metrics) {
    Map<Metric, Expr> outputs = new LinkedHashMap<>();
    metrics.forEach(metric -> outputs.put(metric, metric.aggregate()));
    return outputs;
  }

  List<Metric> metrics() {
    return List.copyOf(outputs.keySet());
  }

  static Stream<String> columnsOf(Metric metric) {
    return metric.aggregate().columnNames().filter(name -> !Position.isReserved(name));
  }

  @Override
  public String toString() {
    List<String> columns =
        outputs.keySet().stream().flatMap(MetricQuery::columnsOf).distinct().toList();
    return what
        + ": "
        + Plural.of(outputs.size(), "metric")
        + (columns.isEmpty() ? "" : " of " + Names.list(columns))
        + (groups.isEmpty() ? "" : ", by group");
  }
}
