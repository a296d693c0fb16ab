package dev.weir.core.builtin;

import static dev.weir.core.check.Param.COLUMN;

import dev.weir.core.check.Args;
import dev.weir.core.check.Binding;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Operand;
import dev.weir.core.check.Param;
import dev.weir.core.check.Rule;
import dev.weir.core.config.Node;
import dev.weir.core.plan.KeyFrequencies;
import dev.weir.core.plan.Metric;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Declares {@code kl_divergence}, as Great Expectations defines it. */
final class KlDivergenceCheck {
  private static final Param<Optional<Expected>> EXPECTED =
      Param.of(
              "expected",
              "`{values, weights}`, or `{bins, weights}` with the edges of the bins and perhaps two"
                  + " `tail_weights`. Without it the divergence is 0.",
              Param.Shape.ANY,
              Expected::of)
          .optional();
  private static final Param<Optional<BigDecimal>> MAX =
      Param.number(
              "max",
              "The greatest divergence that passes. Without it the divergence is only measured.")
          .optional();
  private static final Param<Double> TAIL_HOLDOUT =
      Param.share("tail_holdout", "The weight to give values outside the bins or the list.")
          .orElse(0.0);
  private static final Param<Double> INNER_HOLDOUT =
      Param.share("inner_holdout", "The weight to share among bins that have none.").orElse(0.0);

  private static final double ROUNDING = 1e-5;

  static final CheckType TYPE =
      CheckType.builtIn(
              "kl_divergence",
              "The Kullback-Leibler divergence of a column's values from expected weights is small."
                  + " It is infinite if a value falls where no weight is.")
          .params(COLUMN, EXPECTED, MAX, TAIL_HOLDOUT, INNER_HOLDOUT)
          .requires(
              args -> args.get(INNER_HOLDOUT) == 0 || expects(args, Expected::hasBins),
              "inner_holdout needs bins.")
          .requires(
              args -> args.get(TAIL_HOLDOUT) == 0 || expects(args, Expected::takesTailHoldout),
              "tail_holdout goes with neither tail_weights nor bins that are infinite at both"
                  + " ends.")
          .says(
              args ->
                  args.fill("the divergence of {column} from its expected weights ")
                      + args.get(MAX).map(max -> "must be at most " + max).orElse("is measured"))
          .example(
              "kl_divergence: {column: side, expected: {values: [l, r], weights: [0.5, 0.5]}, max:"
                  + " 0.1}",
              "side;l;r;r",
              "side;r;r;r")
          .measure(KlDivergenceCheck::rule);

  private KlDivergenceCheck() {}

  private static boolean expects(Args args, Predicate<Expected> condition) {
    return args.get(EXPECTED).stream().allMatch(condition);
  }

  private record Expected(
      List<Node> values, List<Double> edges, List<Double> weights, List<Double> tails) {
    static Expected of(Node node) {
      node.allowing(List.of("values", "bins", "weights", "tail_weights"));
      Expected expected =
          new Expected(
              node.items("values"),
              numbers(node, "bins"),
              numbers(node, "weights"),
              numbers(node, "tail_weights"));
      int cells = expected.edges.isEmpty() ? expected.values.size() : expected.edges.size() - 1;
      double total =
          Sql.concat(expected.weights, expected.tails).stream()
              .mapToDouble(weight -> weight < 0 ? Double.NaN : weight)
              .sum();
      if (cells != expected.weights.size()
          || !(Math.abs(total - 1) <= ROUNDING)
          || (!expected.tails.isEmpty()
              && (expected.tails.size() != 2 || expected.finiteEnds() < 2))) {
        throw node.error(
            "give one weight for each value or bin, adding up to 1 with any tail_weights, which"
                + " need finite bins.");
      }
      if (IntStream.range(1, expected.edges.size())
          .anyMatch(i -> expected.edges.get(i - 1) > expected.edges.get(i))) {
        throw node.error("the edges of the bins must rise.");
      }
      return expected;
    }

    private static List<Double> numbers(Node node, String key) {
      return node.items(key).stream()
          .map(item -> item.asDouble().orElseThrow(() -> item.expected("a number")))
          .toList();
    }

    boolean hasBins() {
      return !edges.isEmpty();
    }

    boolean takesTailHoldout() {
      return tails.isEmpty() && (!hasBins() || finiteEnds() > 0);
    }

    long finiteEnds() {
      return edges.isEmpty()
          ? 0
          : Stream.of(edges.get(0), edges.get(edges.size() - 1)).filter(Double::isFinite).count();
    }
  }

  /** Pairs a number of rows with the weight that was expected there. */
  private record Cell(double rows, double weight) {}

  private static Rule.Measure rule(Binding on) {
    Expected expected = on.get(EXPECTED).orElse(null);
    if (expected == null) {
      Metric values = on.count(Sql.not(on.column().isMissing()));
      return new Rule.Measure(
          List.of(values),
          measured -> judge(on, List.of(new Cell((double) measured.count(values), 1))));
    }
    return expected.hasBins() ? byBin(on, expected) : byValue(on, expected);
  }

  private static Rule.Measure byBin(Binding on, Expected expected) {
    Operand column = on.column().numeric();
    Expr value = column.present().cast(Type.DOUBLE);
    List<Double> edges = expected.edges();
    // Count the rows below each edge (the last bin includes its upper one), and then all rows.
    List<Metric> below = new ArrayList<>();
    for (int i = 0; i < edges.size(); i++) {
      Fn comparison = i == edges.size() - 1 ? Fn.LE : Fn.LT;
      below.add(on.count(Sql.call(comparison, value, Sql.literal(edges.get(i)))));
    }
    below.add(on.count(value.isNotNull()));
    double tail = on.get(TAIL_HOLDOUT) / Math.max(1, expected.finiteEnds());
    double kept = 1 - on.get(TAIL_HOLDOUT) - on.get(INNER_HOLDOUT);
    long unweighted = expected.weights().stream().filter(weight -> weight == 0).count();
    List<Double> tails =
        !expected.tails().isEmpty()
            ? expected.tails()
            : Stream.of(edges.get(0), edges.get(edges.size() - 1))
                .map(edge -> Double.isFinite(edge) ? tail : 0)
                .toList();
    List<Double> weights = new ArrayList<>(List.of(tails.get(0)));
    for (double weight : expected.weights()) {
      weights.add(weight == 0 ? on.get(INNER_HOLDOUT) / unweighted : weight * kept);
    }
    weights.add(tails.get(1));
    return MeasureChecks.parsed(
        on,
        column,
        below,
        measured -> {
          List<Cell> cells = new ArrayList<>();
          for (int i = 0; i < weights.size(); i++) {
            long before = i == 0 ? 0 : measured.count(below.get(i - 1));
            cells.add(new Cell((double) measured.count(below.get(i)) - before, weights.get(i)));
          }
          return judge(on, cells);
        });
  }

  private static Rule.Measure byValue(Binding on, Expected expected) {
    Operand column = on.column();
    List<Metric> listed =
        expected.values().stream()
            .map(value -> on.count(column.isAmong(on.members(List.of(value), column))))
            .toList();
    Expr isOther =
        Sql.and(
            Sql.not(column.isMissing()),
            Sql.not(column.isAmong(on.members(expected.values(), column))));
    // The other values share the holdout evenly, so it is enough to know how many there are of each
    // count.
    Relation others =
        KeyFrequencies.of(
            on.rows().where(isOther), Sql.concat(List.of(column.value()), on.groups()));
    Relation sizes =
        KeyFrequencies.of(others, Sql.concat(List.of(KeyFrequencies.COPIES), on.groupsAfter(1)));
    Expr pair = Sql.call(Fn.LIST, Sql.column(Sql.keyName(0)), KeyFrequencies.COPIES);
    Metric counts = new Metric(sizes, on.groupsAfter(1), Sql.aggregate(Agg.CONCAT_LISTS, pair));
    return new Rule.Measure(
        Sql.concat(listed, List.of(counts)),
        measured -> {
          List<Double> pairs =
              measured.value(counts) instanceof List<?> numbers
                  ? numbers.stream().map(number -> ((Number) number).doubleValue()).toList()
                  : List.of();
          double distinct =
              IntStream.range(0, pairs.size() / 2).mapToDouble(i -> pairs.get(2 * i + 1)).sum();
          double holdout = distinct == 0 ? 0 : on.get(TAIL_HOLDOUT);
          List<Cell> cells = new ArrayList<>();
          for (int i = 0; i < listed.size(); i++) {
            double weight = expected.weights().get(i) * (1 - holdout);
            cells.add(new Cell((double) measured.count(listed.get(i)), weight));
          }
          for (int i = 0; i < pairs.size(); i += 2) {
            double values = pairs.get(i + 1);
            cells.add(new Cell(pairs.get(i) * values, holdout * values / distinct));
          }
          return judge(on, cells);
        });
  }

  private static Rule.Observation judge(Binding on, List<Cell> cells) {
    double rows = cells.stream().mapToDouble(Cell::rows).sum();
    double weight = cells.stream().mapToDouble(Cell::weight).sum();
    ToDoubleFunction<Cell> term =
        cell -> cell.rows() / rows * Math.log(cell.rows() / rows / (cell.weight() / weight));
    double divergence =
        rows == 0
            ? Double.NaN
            : cells.stream().filter(cell -> cell.rows() > 0).mapToDouble(term).sum();
    Rule.Observation seen =
        Rule.Observation.harmless(
            on.get(MAX).map(max -> divergence <= max.doubleValue()).orElse(true),
            Double.isFinite(divergence) ? divergence : null);
    return Double.isInfinite(divergence)
        ? seen.saying("it is infinite: some values fall where no weight is expected")
        : seen;
  }
}
