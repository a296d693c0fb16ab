package dev.weir.core.plan;

import dev.weir.core.Lists;
import dev.weir.core.engine.ColumnStatistics;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.PlannerSettings;
import dev.weir.core.engine.Row;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds cheaper ways to compute metrics, such as from Parquet's footers or value counts. */
final class ShortcutPlanner {

  private static final int LEAST_ROWS_PER_VALUE = 20;
  private static final long MOST_GROUPED_VALUES = 250_000;
  private static final long MOST_BITS = 1L << 28;
  private static final int MOST_BITS_PER_ROW = 64;
  private static final int BYTES_PER_QUANTILE_ROW = 8;

  private final Engine engine;
  private final PlannerSettings planning;
  private final BaseRows base;
  private final Measurements measured;
  private final Map<Field, List<Metric>> byColumn = new LinkedHashMap<>();
  private final Set<Metric> open;

  ShortcutPlanner(
      Engine engine,
      PlannerSettings planning,
      BaseRows base,
      Collection<Metric> metrics,
      Measurements measured) {
    this.engine = engine;
    this.planning = planning;
    this.base = base;
    this.measured = measured;
    this.open = new LinkedHashSet<>(metrics);
    for (Metric metric : metrics) {
      base.soleColumn(metric)
          .ifPresent(
              column -> byColumn.computeIfAbsent(column, unused -> new ArrayList<>()).add(metric));
    }
  }

  /** Returns the queries for all metrics that the footers did not settle. */
  List<MetricQuery> plan() {
    Map<String, ColumnStatistics> footers = base.footers(byColumn.keySet());
    settleFromFooters(footers);
    List<MetricQuery> steps = new ArrayList<>();
    for (Field column : worthGrouping()) {
      MetricQuery step = ValueCountPlanner.of(base.rows(), column, openOf(column));
      open.removeAll(step.outputs().keySet());
      steps.add(step);
    }
    // The long scans go first, so that the short steps fill the time beside them.
    steps.addAll(
        0,
        MetricPlanner.scans(
            open,
            metric ->
                base.soleColumn(metric)
                    .flatMap(column -> asBitmap(metric.aggregate(), column, footers))
                    .orElse(metric.aggregate())));
    return steps;
  }

  private void settleFromFooters(Map<String, ColumnStatistics> footers) {
    Map<Metric, Expr> settled = new LinkedHashMap<>();
    for (Field column : byColumn.keySet()) {
      ColumnStatistics statistics = footers.get(column.name());
      for (Metric metric : openOf(column)) {
        OptionalLong count =
            statistics == null
                ? OptionalLong.empty()
                : FooterCounts.of(metric.aggregate(), statistics);
        if (count.isPresent()) {
          measured.put(metric, List.of(), count.getAsLong());
          settled.put(metric, metric.aggregate());
        }
      }
    }
    open.removeAll(settled.keySet());
    if (!settled.isEmpty()) {
      planning
          .explainer()
          .accept(
              new MetricQuery("read from the footers", base.rows(), List.of(), settled).toString());
    }
  }

  private List<Metric> openOf(Field column) {
    return Lists.filter(byColumn.getOrDefault(column, List.of()), open::contains);
  }

  private List<Field> worthGrouping() {
    List<Field> candidates =
        Lists.filter(
            byColumn.keySet(),
            column ->
                openOf(column).stream().anyMatch(each -> ValueCountPlanner.gains(each, column)));
    List<Expr> values = Lists.map(candidates, column -> Sql.column(column.name()));
    double[] distinct = CardinalityEstimator.of(engine, base.rows(), base.size(), values);
    double few = Math.min(MOST_GROUPED_VALUES, (double) base.size() / LEAST_ROWS_PER_VALUE);
    return IntStream.range(0, candidates.size())
        .filter(i -> distinct[i] <= few || needsToSpill(candidates.get(i)))
        .mapToObj(candidates::get)
        .toList();
  }

  /** An engine holds all values in memory for a quantile, but can group and sort on disk. */
  private boolean needsToSpill(Field column) {
    return base.size() * BYTES_PER_QUANTILE_ROW > planning.keyBytes()
        && openOf(column).stream()
            .anyMatch(
                metric ->
                    metric.aggregate() instanceof Expr.Aggregate aggregate
                        && aggregate.agg() == Agg.QUANTILES);
  }

  /** Reading an integer column for its true bounds costs far less than the bitmap saves. */
  private ColumnStatistics measure(Expr column) {
    Expr value = column.cast(Type.BIGINT);
    Relation summary =
        base.rows()
            .select(
                Sql.COUNT_ROWS.as("rows"),
                Sql.countIf(column.isNull()).as("nulls"),
                Sql.min(value).as("low"),
                Sql.max(value).as("high"));
    Row found = engine.rows(summary).get(0);
    return new ColumnStatistics(
        found.count("rows"), found.count("nulls"), found.get("low"), found.get("high"));
  }

  /** Distinct integers of a narrow range are counted as bits. */
  private Optional<Expr> asBitmap(Expr metric, Field field, Map<String, ColumnStatistics> footers) {
    if (!(metric instanceof Expr.Aggregate count
        && count.agg() == Agg.COUNT_DISTINCT
        && count.operands().get(0) instanceof Expr.Column value)) {
      return Optional.empty();
    }
    ColumnStatistics column =
        base.isOutsideParquet() && field.type().isInteger()
            ? measure(value)
            : footers.get(field.name());
    if (column != null
        && column.low() instanceof Long low
        && column.high() instanceof Long high
        && (double) high - low < Math.min(MOST_BITS, base.size() * MOST_BITS_PER_ROW)) {
      String step = "count the distinct values of %s as bits, from %s to %s";
      planning.explainer().accept(step.formatted(value.name(), low, high));
      Expr whole = value.cast(Type.BIGINT);
      return Optional.of(
          Sql.aggregate(Agg.COUNT_DISTINCT_BETWEEN, whole, Sql.literal(low), Sql.literal(high)));
    }
    return Optional.empty();
  }
}
