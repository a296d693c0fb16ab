package dev.weir.analysis.profile;

import static java.util.Objects.requireNonNull;

import dev.weir.core.check.Operand;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.Row;
import dev.weir.core.plan.KeyFrequencies;
import dev.weir.core.profile.ColumnProfile.Bin;
import dev.weir.core.profile.ColumnProfile.Common;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.ValueOrder;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Counts a column's distinct values, common values and histogram in one grouping. */
record ValueDistribution(long distinct, List<Common> common, List<Bin> histogram) {
  static final int MOST_COMMON = 10;
  private static final int ROWS_PER_COMMON_VALUE = 1_000;
  private static final long NO_BIN = -1;
  private static final Expr VALUE = Sql.column(Sql.keyName(0));

  static ValueDistribution distinctOnly(Engine engine, Relation rows, Operand column) {
    return new ValueDistribution(engine.count(counted(rows, column)), List.of(), List.of());
  }

  /** Counts a column that has this many values, with a histogram between the edges. */
  static ValueDistribution of(
      Engine engine, Relation rows, Operand column, long values, List<Object> edges) {
    Expr bin = edges.isEmpty() ? Sql.literal(NO_BIN) : bin(edges, 0, edges.size() - 1);
    if (column.type().isFloating()) {
      bin = Sql.ifElse(VALUE.isFinite(), bin, Sql.literal(NO_BIN));
    }
    // At most a thousand values are this frequent, so the result is small and needs no sort.
    Expr isCommon = KeyFrequencies.COPIES.gt(Sql.literal((values - 1) / ROWS_PER_COMMON_VALUE));
    List<Row> groups =
        engine.rows(
            counted(rows, column)
                .select(
                    VALUE.onlyIf(isCommon).as("value"),
                    bin.as("bin"),
                    KeyFrequencies.COPIES.as("copies"))
                .select(
                    Sql.column("value").as("value"),
                    Sql.column("bin").as("bin"),
                    Sql.COUNT_ROWS.as("distinct"),
                    Sql.sum(Sql.column("copies")).as("rows"))
                .groupBy(Sql.columns(List.of("value", "bin"))));
    long distinct = groups.stream().mapToLong(group -> group.count("distinct")).sum();
    List<Common> common = common(groups, "value", "rows");
    if (distinct > MOST_COMMON) {
      common = common.stream().filter(value -> value.count() > 1).limit(MOST_COMMON).toList();
    } else if (common.size() < distinct) {
      common = all(engine, rows, column);
    }
    return new ValueDistribution(distinct, common, histogram(groups, edges));
  }

  /** Lists every value of a column that is known to have few, the most frequent first. */
  static List<Common> all(Engine engine, Relation rows, Operand column) {
    return common(engine.rows(counted(rows, column)), Sql.keyName(0), KeyFrequencies.COPIES_NAME);
  }

  private static Relation counted(Relation rows, Operand column) {
    return KeyFrequencies.of(rows.where(Sql.not(column.isMissing())), List.of(column.value()));
  }

  private static Expr bin(List<Object> edges, int from, int to) {
    int middle = (from + to) / 2;
    return to - from == 1
        ? Sql.literal(from)
        : Sql.ifElse(
            VALUE.lt(Sql.literal(edges.get(middle))),
            bin(edges, from, middle),
            bin(edges, middle, to));
  }

  private static List<Common> common(List<Row> rows, String value, String count) {
    return rows.stream()
        .filter(row -> row.get(value) != null)
        .map(row -> new Common(requireNonNull(row.get(value)), row.count(count)))
        .sorted(
            Comparator.comparingLong(Common::count)
                .reversed()
                .thenComparing(Common::value, ValueOrder::compare))
        .toList();
  }

  private static List<Bin> histogram(List<Row> groups, List<Object> edges) {
    Map<Long, Long> counts = new HashMap<>();
    groups.forEach(group -> counts.merge(group.count("bin"), group.count("rows"), Long::sum));
    return IntStream.range(1, edges.size())
        .mapToObj(i -> new Bin(edges.get(i - 1), edges.get(i), counts.getOrDefault(i - 1L, 0L)))
        .toList();
  }
}
