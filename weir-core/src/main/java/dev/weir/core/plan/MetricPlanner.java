package dev.weir.core.plan;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Parallel;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Row;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Computes each metric once, reading each column as seldom as it can. */
public final class MetricPlanner {
  static final int MAX_GROUPS = 100_000;

  /** An engine plans a long query slowly, and reading other columns in a second scan is free. */
  private static final int METRICS_PER_SCAN = 200;

  private final Engine engine;
  private final BaseRows base;
  private final @Nullable EngineSession shortcuts;
  private final Consumer<String> explainer;

  private record Source(Relation rows, List<Expr> groups) {}

  /** Makes a planner that takes no shortcuts, and so reads nothing until it measures. */
  public MetricPlanner(Engine engine, BaseRows base) {
    this(engine, base, null, step -> {});
  }

  public MetricPlanner(EngineSession session, BaseRows base) {
    this(
        session.engine(),
        base,
        base.size() >= session.planning().leastRows() ? session : null,
        session.planning().explainer());
  }

  private MetricPlanner(
      Engine engine, BaseRows base, @Nullable EngineSession shortcuts, Consumer<String> explainer) {
    this.engine = engine;
    this.base = base;
    this.shortcuts = shortcuts;
    this.explainer = explainer;
  }

  /** Finds repeated keys among some base rows, in the form of {@link KeyFrequencies#of}. */
  public Relation repeatedKeys(Relation rows, List<Expr> keys) {
    if (shortcuts == null) {
      return KeyFrequencies.repeated(rows, keys);
    }
    List<String> names =
        keys.stream().filter(Expr.Column.class::isInstance).flatMap(Expr::columnNames).toList();
    EngineSession session = shortcuts;
    // Where most keys repeat, the engine's own table is small and hashing would only add work.
    if (engine.cluster().isEmpty()
        && CardinalityEstimator.of(
                    engine, rows, base.size(), List.of(new Expr.Call(Fn.HASH, keys)))[0]
                * 2
            < base.size()) {
      return timed(
          "group " + Names.list(names) + ", where most keys repeat",
          () -> session.materialize(KeyFrequencies.repeated(rows, keys)).rows());
    }
    boolean isInteger =
        keys.size() == 1
            && names.size() == 1
            && base.schema().find(names.get(0)).filter(key -> key.type().isInteger()).isPresent();
    return timed(
        "stream "
            + (isInteger ? "" : "hashes of ")
            + Names.list(names)
            + " through partitioned hash tables to find repeats",
        () -> new RepeatedKeyFinder(session, base.size()).find(rows, keys, isInteger));
  }

  public Measurements measure(Collection<Metric> metrics) {
    Map<Source, List<Metric>> bySource =
        Lists.groupBy(new LinkedHashSet<>(metrics), each -> new Source(each.rows(), each.groups()));
    Measurements measured = new Measurements();
    Parallel.forEach(
        bySource.entrySet().stream()
            .flatMap(shared -> steps(shared.getKey(), shared.getValue(), measured).stream())
            .toList(),
        step -> run(step, measured));
    return measured;
  }

  private List<MetricQuery> steps(Source source, List<Metric> metrics, Measurements measured) {
    if (engine.cluster().isPresent()) {
      // Only the number of the base rows is known, so any others count as many.
      boolean isLarge = shortcuts != null || base.size() == 0 || !source.rows().equals(base.rows());
      return ClusterPlanner.of(source.rows(), source.groups(), metrics, base, isLarge);
    }
    if (shortcuts != null && source.equals(new Source(base.rows(), List.of()))) {
      try {
        return new ShortcutPlanner(engine, shortcuts.planning(), base, metrics, measured).plan();
      } catch (EngineException e) {
        explainer.accept("no shortcuts: a first look at the data failed");
      }
    }
    return scans(metrics, Metric::aggregate);
  }

  /** Plans scans for metrics of one source, and keeps the metrics of a column together. */
  static List<MetricQuery> scans(Collection<Metric> metrics, Function<Metric, Expr> output) {
    Map<String, List<Metric>> byColumn =
        Lists.groupBy(metrics, metric -> MetricQuery.columnsOf(metric).findFirst().orElse(""));
    List<MetricQuery> steps = new ArrayList<>();
    Map<Metric, Expr> outputs = new LinkedHashMap<>();
    for (Metric metric : byColumn.values().stream().flatMap(List::stream).toList()) {
      if (steps.isEmpty() || outputs.size() == METRICS_PER_SCAN) {
        outputs = new LinkedHashMap<>();
        steps.add(new MetricQuery("scan", metric.rows(), metric.groups(), outputs));
      }
      outputs.put(metric, output.apply(metric));
    }
    return steps;
  }

  /** After a failure it runs each half plainly, so that one broken metric fails no others. */
  private void run(MetricQuery step, Measurements measured) {
    List<Metric> metrics = step.metrics();
    int groups = step.groups().size();
    Select query =
        step.rows()
            .select(Sql.asKeys(Sql.concat(step.groups(), List.copyOf(step.outputs().values()))));
    Select grouped = query.groupBy(step.groups()).orderBy(step.groups()).first(MAX_GROUPS + 1);
    List<Row> rows;
    try {
      rows = timed(step, () -> engine.rows(groups == 0 ? query : grouped));
    } catch (EngineException e) {
      if (metrics.size() == 1 && step.equals(MetricQuery.plain(metrics))) {
        measured.fail(metrics.get(0), e);
      } else {
        Stream.of(
                metrics.subList(0, metrics.size() / 2),
                metrics.subList(metrics.size() / 2, metrics.size()))
            .filter(half -> !half.isEmpty())
            .forEach(half -> run(MetricQuery.plain(half), measured));
      }
      return;
    }
    if (rows.size() > MAX_GROUPS) {
      WeirException tooMany =
          WeirException.couldNotRun(
              "'by' gives more than %s. Group by fewer values, or write the rule as a sql check.",
              Plural.of(MAX_GROUPS, "group"));
      metrics.forEach(metric -> measured.fail(metric, tooMany));
      return;
    }
    for (Row row : rows) {
      List<@Nullable Object> group = new ArrayList<>(row.values().subList(0, groups));
      for (int i = 0; i < metrics.size(); i++) {
        measured.put(metrics.get(i), group, row.values().get(groups + i));
      }
    }
  }

  /** Runs a step of the plan, and reports it to the explainer with the time that it took. */
  public <T> T timed(Object step, Supplier<T> work) {
    long started = System.nanoTime();
    T result = work.get();
    synchronized (this) {
      explainer.accept(
          step + " (" + Duration.ofNanos(System.nanoTime() - started).toMillis() + " ms)");
    }
    return result;
  }
}
