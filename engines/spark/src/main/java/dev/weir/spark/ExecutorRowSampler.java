package dev.weir.spark;

import static java.util.Objects.requireNonNull;

import dev.weir.core.engine.Cluster;
import dev.weir.core.sql.Sql;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Picks failing rows for many checks on the executors: see {@link Cluster#examples}. */
final class ExecutorRowSampler implements Serializable {
  private static final int ROWS_BETWEEN_PICKS = 10_000;

  private final Map<Integer, Integer> wanted;
  private final boolean earliest;

  ExecutorRowSampler(Map<Integer, Integer> wanted, boolean earliest) {
    this.wanted = Map.copyOf(wanted);
    this.earliest = earliest;
  }

  /** Runs two jobs at most, because the first partition usually has enough rows. */
  List<List<@Nullable Object>> among(JavaRDD<Row> rows) {
    if (rows.getNumPartitions() == 0) {
      return List.of();
    }
    List<List<@Nullable Object>> found =
        earliest
            ? List.of()
            : rows.mapPartitions(part -> List.of(find(part)).iterator())
                .collectPartitions(new int[] {0})[0]
                .get(0);
    Quota quota = new Quota();
    found.forEach(row -> quota.takes(row::get));
    if (quota.isFull()) {
      return found;
    }
    ExecutorRowSampler rest = new ExecutorRowSampler(quota.open, earliest);
    return merge(
        found,
        rows.mapPartitionsWithIndex(
                (index, part) ->
                    List.of(rest.find(earliest || index > 0 ? part : Collections.emptyIterator()))
                        .iterator(),
                false)
            .reduce(rest::merge));
  }

  private List<List<@Nullable Object>> find(Iterator<Row> rows) {
    List<List<@Nullable Object>> found = new ArrayList<>();
    Quota quota = new Quota();
    for (long seen = 1; (earliest || !quota.isFull()) && rows.hasNext(); seen++) {
      Row row = rows.next();
      if (earliest || quota.takes(row::get)) {
        found.add(SparkValues.of(row));
      }
      if (seen % ROWS_BETWEEN_PICKS == 0) {
        found = merge(found, List.of());
      }
    }
    return merge(found, List.of());
  }

  private List<List<@Nullable Object>> merge(
      List<List<@Nullable Object>> some, List<List<@Nullable Object>> more) {
    Quota quota = new Quota();
    List<List<@Nullable Object>> all = new ArrayList<>(Sql.concat(some, more));
    all.sort(Comparator.comparing(row -> (Long) requireNonNull(row.get(0))));
    List<List<@Nullable Object>> picked = new ArrayList<>();
    for (List<@Nullable Object> row : all) {
      if (quota.takes(row::get)) {
        picked.add(row);
      }
    }
    return picked;
  }

  /** Counts how many rows each check still wants. */
  private final class Quota {
    private final Map<Integer, Integer> open = new HashMap<>(wanted);

    boolean takes(IntFunction<@Nullable Object> row) {
      boolean taken = false;
      for (Map.Entry<Integer, Integer> check : open.entrySet()) {
        if (Objects.equals(row.apply(check.getKey()), true)) {
          check.setValue(check.getValue() - 1);
          taken = true;
        }
      }
      open.values().removeIf(left -> left <= 0);
      return taken;
    }

    boolean isFull() {
      return open.isEmpty();
    }
  }
}
