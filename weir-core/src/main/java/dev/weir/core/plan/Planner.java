package dev.weir.core.plan;

import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.Row;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Computes each metric once, in as few scans as it can. */
public final class Planner {
  static final int MAX_GROUPS = 100_000;

  private final Engine engine;

  public Planner(Engine engine) {
    this.engine = engine;
  }

  private record Scan(Relation rows, List<Expr> groups) {}

  public Measurements measure(Collection<Metric> metrics) {
    Map<Scan, Set<Metric>> scans = new LinkedHashMap<>();
    metrics.forEach(
        metric ->
            scans
                .computeIfAbsent(
                    new Scan(metric.rows(), metric.groups()), unused -> new LinkedHashSet<>())
                .add(metric));
    Measurements measured = new Measurements();
    scans.forEach((scan, shared) -> run(scan, List.copyOf(shared), measured));
    return measured;
  }

  /** After a failure it tries each half, so that one broken metric does not sink the others. */
  private void run(Scan scan, List<Metric> metrics, Measurements measured) {
    List<Expr> outputs =
        Sql.concat(scan.groups(), metrics.stream().map(Metric::aggregate).toList());
    int groups = scan.groups().size();
    List<Row> rows;
    try {
      Select query = scan.rows().select(Sql.asKeys(outputs));
      rows =
          engine.rows(
              groups == 0
                  ? query
                  : query.groupBy(scan.groups()).orderBy(scan.groups()).first(MAX_GROUPS + 1));
    } catch (EngineException e) {
      if (metrics.size() == 1) {
        measured.fail(metrics.get(0), e);
      } else {
        run(scan, metrics.subList(0, metrics.size() / 2), measured);
        run(scan, metrics.subList(metrics.size() / 2, metrics.size()), measured);
      }
      return;
    }
    if (rows.size() > MAX_GROUPS) {
      WeirException tooMany =
          WeirException.couldNotRun(
              "'by' gives more than "
                  + Plural.of(MAX_GROUPS, "group")
                  + ". Group by fewer values, or write the rule as a sql check.");
      metrics.forEach(metric -> measured.fail(metric, tooMany));
      return;
    }
    for (Row row : rows) {
      List<@Nullable Object> group =
          IntStream.range(0, groups).mapToObj(i -> row.get(Sql.keyName(i))).toList();
      for (int i = 0; i < metrics.size(); i++) {
        measured.put(metrics.get(i), group, row.get(Sql.keyName(groups + i)));
      }
    }
  }
}
