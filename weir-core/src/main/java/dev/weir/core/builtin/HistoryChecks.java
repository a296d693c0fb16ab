package dev.weir.core.builtin;

import static java.util.Objects.requireNonNull;

import dev.weir.core.check.Args;
import dev.weir.core.check.Binding;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Param;
import dev.weir.core.check.Ref;
import dev.weir.core.check.Rule;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Sql;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Declares the checks of a metric against earlier deliveries. Here they only measure; {@code
 * core.history} compares, where there is a lake to remember.
 */
public final class HistoryChecks {
  /** Says whether a metric has a weekly pattern. */
  public enum Season {
    WEEK,
    NONE
  }

  public enum Direction {
    BOTH,
    UP,
    DOWN
  }

  public static final String ROW_COUNT = "row_count";
  public static final String QUARANTINE_RATE = "quarantine_rate";

  /** A forecast uses at most this many earlier values. */
  public static final int LONGEST_WINDOW = 700;

  private static final long LEAST_HISTORY = 4;
  private static final List<CheckType> OF_COLUMN =
      List.of(
          MeasureChecks.MIN,
          MeasureChecks.MAX,
          MeasureChecks.SUM,
          MeasureChecks.MEAN,
          MeasureChecks.MEDIAN,
          MeasureChecks.STDEV,
          MeasureChecks.PRESENT_SHARE,
          MeasureChecks.DISTINCT_COUNT,
          MeasureChecks.DISTINCT_SHARE);

  public static final Param<Node> METRIC =
      Param.value(
          "metric",
          "`row_count`, `quarantine_rate`, a measure of the column such as `mean`, or the name of"
              + " another check, for its value or its share of failing rows.");
  private static final Param<Optional<Ref.Column>> COLUMN =
      Param.column("column", "The column that `metric` measures.").optional();
  public static final Param<Optional<Node>> DAY =
      Param.value(
              "day",
              "A column of dates or times, whose greatest value is the delivery's day. Default: the"
                  + " date in its path.")
          .optional();
  public static final Param<Optional<LocalDate>> SINCE =
      Param.of(
              "since",
              "The first day that counts as history.",
              Param.Shape.TEXT,
              HistoryChecks::date)
          .optional();
  public static final Param<List<LocalDate>> EXCEPT =
      Param.several(
              "except",
              "Days that are neither judged nor history, such as holidays.",
              HistoryChecks::date)
          .orElse(List.of());

  public static final Param<BigDecimal> SENSITIVITY =
      Param.number(
              "sensitivity", "How many standard deviations a value may be off. Lower is stricter.")
          .orElse(BigDecimal.valueOf(4));
  public static final Param<Long> MIN_HISTORY =
      Param.count("min_history", "How many earlier values it needs.").orElse(7L);
  public static final Param<Optional<Direction>> DIRECTION =
      Param.choice(
              "direction",
              "Which way is wrong. Default: `up` for failures, and otherwise `both`.",
              Direction.class)
          .optional();
  public static final Param<Season> SEASON =
      Param.choice("season", "Whether weekdays differ.", Season.class).orElse(Season.WEEK);

  public static final Param<Optional<ChangeLimit>> MAX =
      allowance("max", "How far it may move either way: an amount, or a percentage such as `20%`.");
  public static final Param<Optional<ChangeLimit>> MAX_INCREASE =
      allowance("max_increase", "How far it may rise, in place of `max`.");
  public static final Param<Optional<ChangeLimit>> MAX_DECREASE =
      allowance("max_decrease", "How far it may fall, in place of `max`.");
  public static final Param<Long> OVER =
      Param.count("over", "It compares with the median of so many earlier values.").orElse(1L);

  public static final CheckType ANOMALY =
      CheckType.builtIn(
              "anomaly",
              "A metric stays in the range that earlier deliveries predict, as in `anomaly:"
                  + " row_count`.")
          .params(METRIC, COLUMN, SENSITIVITY, MIN_HISTORY, DIRECTION, SEASON, DAY, SINCE, EXCEPT)
          .requires(
              args ->
                  args.get(SENSITIVITY).doubleValue() >= 1
                      && args.get(SENSITIVITY).doubleValue() <= 10,
              "sensitivity must be from 1 to 10.")
          .requires(
              args ->
                  args.get(MIN_HISTORY) >= LEAST_HISTORY && args.get(MIN_HISTORY) <= LONGEST_WINDOW,
              "min_history must be from " + LEAST_HISTORY + " to " + LONGEST_WINDOW + ".")
          .says(args -> subject(args) + " must be in line with its history")
          .overTime(HistoryChecks::measure);

  static final CheckType CHANGE =
      CheckType.builtIn(
              "change",
              "A metric stays close to that of the delivery before, or with `season: week` to that"
                  + " of its weekday, as in `change: {metric: row_count, max: 20%}`.")
          .params(
              METRIC,
              COLUMN,
              MAX,
              MAX_INCREASE,
              MAX_DECREASE,
              OVER,
              SEASON.orElse(Season.NONE),
              DAY,
              SINCE,
              EXCEPT)
          .requires(
              args ->
                  Stream.of(MAX, MAX_INCREASE, MAX_DECREASE)
                      .anyMatch(limit -> args.get(limit).isPresent()),
              "give max, max_increase or max_decrease, such as max: 20%.")
          .requires(
              args -> args.get(OVER) >= 1 && args.get(OVER) <= 100, "over must be from 1 to 100.")
          .says(args -> subject(args) + " must " + limits(args))
          .overTime(HistoryChecks::measure);

  public static final List<CheckType> ALL = List.of(ANOMALY, CHANGE);

  private HistoryChecks() {}

  /** Refuses a history check whose metric is unknown, or does not go with its options. */
  public static List<Check> verified(List<Check> checks) {
    checks.stream()
        .filter(check -> check.type().needsHistory())
        .forEach(check -> source(check, checks));
    return checks;
  }

  /** Finds the check whose result has a history check's metric, which may be that check itself. */
  public static Check source(Check check, List<Check> all) {
    Node metric = check.args().get(METRIC);
    Optional<Ref.Column> column = check.args().get(COLUMN);
    if (ofColumn(metric).isPresent() && column.isEmpty()) {
      String advice =
          "write {metric: " + metric + ", column: NAME}, or put the check under its column.";
      throw metric.error(metric + " needs a column: " + advice);
    }
    if (ofColumn(metric).isPresent() || metric.text().equals(ROW_COUNT)) {
      return check;
    }
    if (check.where() != null || !check.by().isEmpty()) {
      throw metric.error(
          "only row_count and the measures of a column take 'where' and 'by' here. Those of another"
              + " check apply as they stand.");
    }
    if (metric.text().equals(QUARANTINE_RATE)) {
      return check;
    }
    Map<String, Check> others = new LinkedHashMap<>();
    all.stream()
        .filter(other -> !other.type().needsHistory())
        .forEach(other -> others.put(other.name(), other));
    Check underColumn = column.map(name -> others.get(name + "_" + metric)).orElse(null);
    List<String> known =
        Sql.concat(
            List.of(ROW_COUNT, QUARANTINE_RATE),
            OF_COLUMN.stream().map(CheckType::name).toList(),
            others.keySet());
    return underColumn != null
        ? underColumn
        : requireNonNull(others.get(metric.oneOf("metric or check", known)));
  }

  private static Optional<CheckType> ofColumn(Node metric) {
    return OF_COLUMN.stream().filter(type -> type.name().equals(metric.text())).findFirst();
  }

  private static Rule.Measure measure(Binding on) {
    Node metric = on.get(METRIC);
    Node day = on.get(DAY).orElse(null);
    if (day != null && !on.column(day.text()).type().isTime()) {
      throw day.expected("a column of dates or times");
    }
    Map<String, Node> unbounded =
        new HashMap<>(Map.of("min", Node.scalar(metric.location(), Node.Kind.NUMBER, "-.inf")));
    on.get(COLUMN).ifPresent(column -> unbounded.put("column", column.node()));
    Optional<CheckType> kind =
        metric.text().equals(ROW_COUNT) ? Optional.of(TableChecks.ROW_COUNT) : ofColumn(metric);
    return kind.map(type -> (Rule.Measure) on.ruleOf(type, type.args(unbounded, metric)))
        .orElseGet(
            () -> new Rule.Measure(List.of(), measured -> Rule.Observation.harmless(true, null)));
  }

  private static String subject(Args args) {
    Node metric = args.get(METRIC);
    return switch (metric.text()) {
      case ROW_COUNT -> "the number of rows";
      case QUARANTINE_RATE -> "the share of records in quarantine";
      default ->
          (ofColumn(metric).isPresent()
                  ? "the " + metric.text().replace('_', ' ')
                  : "the result of " + metric)
              + args.get(COLUMN).map(column -> " of " + column).orElse("");
    };
  }

  private static String limits(Args args) {
    Optional<ChangeLimit> up = args.get(MAX_INCREASE).or(() -> args.get(MAX));
    Optional<ChangeLimit> down = args.get(MAX_DECREASE).or(() -> args.get(MAX));
    return up.equals(down)
        ? "change by at most " + up.orElseThrow()
        : Stream.concat(
                up.map(limit -> "rise by at most " + limit).stream(),
                down.map(limit -> "fall by at most " + limit).stream())
            .collect(Collectors.joining(" and "));
  }

  private static Param<Optional<ChangeLimit>> allowance(String name, String doc) {
    return Param.of(name, doc, Param.Shape.VALUE, ChangeLimit::of).optional();
  }

  private static LocalDate date(Node node) {
    try {
      return LocalDate.parse(node.text());
    } catch (DateTimeParseException e) {
      throw node.expected("a date such as 2026-12-25");
    }
  }
}
