package dev.weir.core.builtin;

import static dev.weir.core.builtin.ValueChecks.VALUES;
import static dev.weir.core.check.Param.COLUMN;

import dev.weir.core.Names;
import dev.weir.core.check.Binding;
import dev.weir.core.check.Bounds;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Operand;
import dev.weir.core.check.Param;
import dev.weir.core.check.Rule;
import dev.weir.core.check.Tolerance;
import dev.weir.core.config.Node;
import dev.weir.core.plan.KeyFrequencies;
import dev.weir.core.plan.Metric;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Declares the checks of which values a column has, and how often. */
final class DistributionChecks {
  enum Relationship {
    WITHIN,
    CONTAIN,
    EQUAL
  }

  private static final Param<Relationship> MUST =
      Param.choice(
              "must",
              "Whether the distinct values must be `within` the list, `contain` it, or `equal` it.",
              Relationship.class)
          .orElse(Relationship.EQUAL);
  private static final Param<Boolean> TIES =
      Param.flag("ties", "Whether several values may share first place, if one is listed.", false);
  private static final Param<List<Quantile>> RANGES =
      Param.of(
          "ranges",
          "A list of `{at, min, max}`, where `at` is a fraction such as 0.95.",
          Param.Shape.ANY,
          node -> node.oneOrMore().stream().map(Quantile::of).toList());

  /** More distinct values than this are judged all the same, but not listed. */
  private static final int MOST_LISTED = 10_000;

  static final CheckType DISTINCT_VALUES =
      CheckType.builtIn(
              "distinct_values",
              "The set of a column's values is within, contains or equals a list.")
          .params(COLUMN, VALUES, MUST)
          .derives(COLUMN, ValueChecks::asListed)
          .says(
              args ->
                  args.fill("the values of {column} must ")
                      + switch (args.get(MUST)) {
                        case WITHIN -> "be among ";
                        case CONTAIN -> "include ";
                        case EQUAL -> "be exactly ";
                      }
                      + Names.list(args.get(VALUES)))
          .example(
              "distinct_values: {column: shop, values: [a, b], must: contain}",
              "shop;a;b;c",
              "shop;a;c")
          .measure(DistributionChecks::distinctValues);

  static final CheckType MOST_COMMON =
      CheckType.builtIn("most_common", "The most frequent value is among those listed.")
          .params(COLUMN, VALUES, TIES)
          .derives(COLUMN, ValueChecks::asListed)
          .says("the most common {column} must be one of {values}")
          .example(
              "most_common: {column: status, values: [ok]}", "status;ok;ok;late", "status;ok;late")
          .measure(DistributionChecks::mostCommon);

  static final CheckType QUANTILES =
      CheckType.builtIn(
              "quantiles",
              "Quantiles lie in ranges. Each is the least value that has at least that fraction of"
                  + " all at or below it.")
          .params(COLUMN, RANGES)
          .says("{column} must have {ranges}")
          .example(
              "quantiles: {column: ms, ranges: [{at: 0.75, max: 30}]}",
              "ms;10;20;30;900",
              "ms;10;20;31;900")
          .measure(DistributionChecks::quantiles);

  static final List<CheckType> ALL = List.of(DISTINCT_VALUES, MOST_COMMON, QUANTILES);

  private DistributionChecks() {}

  private record Quantile(BigDecimal at, Bounds bounds) {
    static Quantile of(Node node) {
      node.allowing(List.of("at", "min", "max"));
      BigDecimal at =
          BigDecimal.valueOf(Tolerance.share(node.require("at")))
              .setScale(12, RoundingMode.HALF_EVEN)
              .stripTrailingZeros();
      if (!node.has("min") && !node.has("max")) {
        throw node.error("give min, max or both.");
      }
      return new Quantile(
          at, new Bounds(node.get("min").orElse(null), node.get("max").orElse(null), false, false));
    }

    @Override
    public String toString() {
      return "its " + at.toPlainString() + " quantile " + bounds;
    }
  }

  private static Rule.Measure distinctValues(Binding on) {
    Operand column = on.column();
    Expr isListed = ValueChecks.isListed(on, column);
    long unreachable =
        on.get(VALUES).stream()
            .filter(value -> !value.isNull() && on.member(value, column).isEmpty())
            .count();
    long wanted = on.members(on.get(VALUES), column).size() + unreachable;
    Metric all = on.aggregate(Agg.COUNT_DISTINCT, column.present());
    Metric listed = on.aggregate(Agg.COUNT_DISTINCT, column.value().onlyIf(isListed));
    Metric values = on.aggregate(Agg.DISTINCT_VALUES, column.present(), Sql.literal(MOST_LISTED));
    return new Rule.Measure(
        List.of(all, listed, values),
        measured -> {
          boolean within = measured.count(all) == measured.count(listed);
          boolean contains = measured.count(listed) == wanted;
          boolean passed =
              switch (on.get(MUST)) {
                case WITHIN -> within;
                case CONTAIN -> contains;
                case EQUAL -> within && contains;
              };
          return Rule.Observation.of(passed, elements(measured.value(values)));
        });
  }

  private static Rule.Measure mostCommon(Binding on) {
    Operand column = on.column();
    List<Expr> groups = on.groupsAfter(1);
    Operand value = new Operand(column.name(), Sql.column(Sql.keyName(0)), column.type());
    Relation counts =
        KeyFrequencies.of(
            on.rows().where(Sql.not(column.isMissing())),
            Sql.concat(List.of(column.value()), on.groups()));
    Expr isFirst = KeyFrequencies.COPIES.eq(Sql.max(KeyFrequencies.COPIES).over(groups, List.of()));
    List<Select.Item> keys = Sql.asKeys(Sql.keyColumns(1 + groups.size()));
    Relation winners = counts.select(keys, isFirst.as("first")).where(Sql.column("first"));
    Metric count = new Metric(winners, groups, Sql.COUNT_ROWS);
    Metric listed = new Metric(winners, groups, Sql.countIf(ValueChecks.isListed(on, value)));
    Expr distinct = Sql.aggregate(Agg.DISTINCT_VALUES, value.value(), Sql.literal(MOST_LISTED));
    Metric values = new Metric(winners, groups, distinct);
    return new Rule.Measure(
        List.of(count, listed, values),
        measured ->
            Rule.Observation.of(
                measured.count(listed) > 0 && (on.get(TIES) || measured.count(count) == 1),
                elements(measured.value(values))));
  }

  private static Rule.Measure quantiles(Binding on) {
    List<Quantile> ranges = on.get(RANGES);
    Operand column =
        ranges.stream()
            .map(range -> range.bounds().view(on.column()))
            .reduce(on.column(), (seen, next) -> seen.equals(on.column()) ? next : seen);
    Metric quantiles =
        on.aggregate(
            Agg.QUANTILES,
            column.present(),
            ranges.stream().map(range -> Sql.literal(range.at())).toArray(Expr[]::new));
    List<Double> fractions = ranges.stream().map(range -> range.at().doubleValue()).toList();
    return MeasureChecks.parsed(
        on,
        column,
        List.of(quantiles),
        measured -> {
          List<?> values =
              measured.value(quantiles) instanceof List<?> found
                  ? found
                  : Collections.nCopies(ranges.size(), null);
          boolean passed =
              IntStream.range(0, ranges.size())
                  .allMatch(i -> ranges.get(i).bounds().contain(values.get(i)));
          return Rule.Observation.of(
              passed, new TreeMap<>(Map.of("quantiles", fractions, "values", values)));
        });
  }

  private static List<?> elements(@Nullable Object list) {
    return list instanceof List<?> values ? values : List.of();
  }
}
