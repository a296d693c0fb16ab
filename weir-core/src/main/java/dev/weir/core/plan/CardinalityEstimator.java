package dev.weir.core.plan;

import dev.weir.core.Parallel;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.Row;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Estimates how many distinct values there are, from the first rows. Only speed depends on it. */
final class CardinalityEstimator {
  private static final int LEAST_ROWS = 2_000;
  private static final int VALUES_PER_QUERY = 32;

  /** A sample of this many times the root of the row count shows the repeats that matter. */
  private static final int ROOTS = 6;

  private CardinalityEstimator() {}

  /** Returns one estimate for each of the values, among about {@code size} rows. */
  static double[] of(Engine engine, Relation rows, long size, List<Expr> values) {
    double[] estimates = new double[values.size()];
    long probed = Math.max(LEAST_ROWS, (long) (ROOTS * Math.sqrt((double) size)));
    Parallel.forEach(
        IntStream.iterate(0, first -> first < values.size(), first -> first + VALUES_PER_QUERY)
            .boxed()
            .toList(),
        first -> {
          List<Expr> some =
              values.subList(first, Math.min(values.size(), first + VALUES_PER_QUERY));
          List<Expr> counts = new ArrayList<>();
          for (Expr value : Sql.keyColumns(some.size())) {
            counts.add(Sql.aggregate(Agg.COUNT, value));
            counts.add(Sql.aggregate(Agg.COUNT_DISTINCT, value));
          }
          Relation sample = rows.select(Sql.asKeys(some)).first(probed);
          Row probe = engine.rows(sample.select(Sql.asKeys(counts))).get(0);
          for (int i = 0; i < some.size(); i++) {
            estimates[first + i] =
                estimate(probe.count(Sql.keyName(2 * i)), probe.count(Sql.keyName(2 * i + 1)));
          }
        });
    return estimates;
  }

  /** Among n values drawn from d, about n * n / 2d repeat an earlier one. */
  private static double estimate(long values, long distinct) {
    return distinct * 2 <= values
        ? distinct
        : (double) values * values / Math.max(1, 2 * (values - distinct));
  }
}
