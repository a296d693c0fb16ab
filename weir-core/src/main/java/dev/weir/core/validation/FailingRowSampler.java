package dev.weir.core.validation;

import static dev.weir.core.validation.CheckEvaluator.MAX_SAMPLES;

import dev.weir.core.Names;
import dev.weir.core.Parallel;
import dev.weir.core.check.CheckScope;
import dev.weir.core.check.Rule;
import dev.weir.core.engine.Cluster;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.PlannerSettings;
import dev.weir.core.engine.Row;
import dev.weir.core.plan.MetricPlanner;
import dev.weir.core.result.Sample;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Fetches the first failing rows of many checks in a few queries that stop early. */
record FailingRowSampler(Engine engine, MetricPlanner planner, CheckScope scope) {
  private static final int CHECKS_PER_QUERY = 50;
  private static final int SIMILAR_RATE = 4;

  /** Holds one check's request for samples, and the rows found for it. */
  static final class Request {
    private final String check;
    private final Rule.PerRow rule;

    private final long failed;
    private final List<Map.Entry<Long, Map<String, @Nullable Object>>> found = new ArrayList<>();
    private @Nullable EngineException failure;

    Request(String check, Rule.PerRow rule, long failed) {
      this.check = check;
      this.rule = rule;

      this.failed = failed;
    }

    private int wanted() {
      return (int) Math.min(failed, MAX_SAMPLES);
    }

    List<Sample> samples(CheckScope scope) {
      if (failure != null) {
        throw failure;
      }
      return found.stream()
          .sorted(Map.Entry.comparingByKey())
          .map(row -> scope.sample(row.getKey(), row.getValue(), null))
          .toList();
    }
  }

  /**
   * Checks share a query only if they fail about as often: a rare failure makes it read far. On a
   * cluster, where each query is a job, all do.
   */
  void fetch(List<Request> requests) {
    List<List<Request>> queries = new ArrayList<>();
    Map<Relation, List<Request>> byRows = new LinkedHashMap<>();
    for (Request request :
        requests.stream()
            .filter(request -> request.failed > 0)
            .sorted(Comparator.comparingLong(request -> -request.failed))
            .toList()) {
      if (engine.cluster().isPresent()) {
        byRows.computeIfAbsent(request.rule.rows(), unused -> new ArrayList<>()).add(request);
        continue;
      }
      if (queries.isEmpty() || !fits(queries.get(queries.size() - 1), request)) {
        queries.add(new ArrayList<>());
      }
      queries.get(queries.size() - 1).add(request);
    }
    queries.addAll(byRows.values());
    Collections.reverse(queries);
    Parallel.forEach(queries, this::fetchTogether);
  }

  private boolean fits(List<Request> together, Request next) {
    Request first = together.get(0);
    return together.size() < CHECKS_PER_QUERY
        && first.rule.rows().equals(next.rule.rows())
        && (next.failed * SIMILAR_RATE >= first.failed
            || scope.size() < PlannerSettings.DEFAULT.leastRows());
  }

  private void fetchTogether(List<Request> requests) {
    if (requests.isEmpty()) {
      return;
    }
    try {
      List<Row> rows =
          planner.timed(
              "fetch examples for " + Names.list(requests, request -> request.check),
              () -> find(requests));
      List<Request> wanting = distribute(rows, requests);
      if (wanting.size() < requests.size()) {
        fetchTogether(wanting);
      } else if (requests.size() > 1) {
        requests.forEach(request -> fetchTogether(List.of(request)));
      }
    } catch (EngineException e) {
      if (requests.size() == 1) {
        requests.get(0).failure = e;
      } else {
        requests.forEach(request -> fetchTogether(List.of(request)));
      }
    }
  }

  /** Returns rows with their position, and for each check whether it fails and what it shows. */
  private List<Row> find(List<Request> requests) {
    List<Expr> outputs = new ArrayList<>(List.of(Position.VALUE));
    Map<Integer, Integer> wanted = new HashMap<>();
    for (Request request : requests) {
      wanted.put(outputs.size(), request.wanted());
      outputs.add(requests.size() == 1 ? Sql.TRUE : request.rule.fails());
      request.rule.shown().forEach(item -> outputs.add(item.value()));
    }
    Request rarest = requests.get(requests.size() - 1);
    Expr anyFails = Sql.or(requests.stream().map(request -> request.rule.fails()));
    Select failing = rarest.rule.rows().select(Sql.asKeys(outputs)).filter(anyFails);
    Cluster cluster = engine.cluster().orElse(null);
    if (cluster != null) {
      return cluster.examples(failing, wanted, scope.size() < PlannerSettings.DEFAULT.leastRows());
    }
    long failed = requests.stream().mapToLong(request -> request.failed).sum();
    long failingRows = Math.min(failed, Math.max(1, scope.size()));
    long enough = 2 * failingRows * MAX_SAMPLES / Math.max(rarest.failed, MAX_SAMPLES);
    long limit = requests.size() == 1 ? rarest.wanted() : enough;
    // Sorting would read everything, and engines return a file's rows in its order anyway.
    return engine.rows(failing.first(Math.min(limit, 4L * CHECKS_PER_QUERY * MAX_SAMPLES)));
  }

  /** Hands the rows to the requests, and returns those that got less than they want. */
  private static List<Request> distribute(List<Row> rows, List<Request> requests) {
    int column = 1;
    for (Request request : requests) {
      List<String> names = request.rule.shown().stream().map(Select.Item::name).toList();
      request.found.clear();
      for (Row row : rows) {
        if (Objects.equals(row.values().get(column), true)
            && request.found.size() < request.wanted()) {
          List<@Nullable Object> shown =
              row.values().subList(column + 1, column + 1 + names.size());
          request.found.add(
              Map.entry(row.count(Sql.keyName(0)), CheckEvaluator.shown(names, shown)));
        }
      }
      column += 1 + names.size();
    }
    return requests.stream().filter(request -> request.found.size() < request.wanted()).toList();
  }
}
