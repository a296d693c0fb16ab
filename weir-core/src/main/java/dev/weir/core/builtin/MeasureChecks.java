package dev.weir.core.builtin;

import static dev.weir.core.check.Param.COLUMN;

import dev.weir.core.Plural;
import dev.weir.core.check.Args;
import dev.weir.core.check.Binding;
import dev.weir.core.check.Bounds;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Literals;
import dev.weir.core.check.Operand;
import dev.weir.core.check.Param;
import dev.weir.core.check.Ref;
import dev.weir.core.check.Rule;
import dev.weir.core.engine.ClockUse;
import dev.weir.core.plan.Metric;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.GroupResult;
import dev.weir.core.result.Status;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.ValueOrder;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Declares the checks of a number that is measured over one or two columns. */
public final class MeasureChecks {
  private static final Param<Ref.Column> WITH = Param.column("with", "The other column.");
  private static final Param<Duration> MAX_AGE =
      Param.duration("max_age", "How old the latest value may be, such as `26h`.");

  // Just past the middle is the upper of two middle values, in any table of under 10^12 rows.
  private static final Expr[] MIDDLES = {
    Sql.literal(new BigDecimal("0.5")), Sql.literal(new BigDecimal("0.5000000000001"))
  };

  static final CheckType MIN =
      ofColumn("min", "least value", "of")
          .params(AsTimeOption.PARAM)
          .example("min: {column: day, min: 2026-01-01}", "day;2026-01-01", "day;2025-12-31")
          .measure(on -> extreme(on, Agg.MIN));

  static final CheckType MAX =
      ofColumn("max", "greatest value", "of")
          .params(AsTimeOption.PARAM)
          .example("max: {column: amount, max: 99.99}", "amount;99.99", "amount;100")
          .measure(on -> extreme(on, Agg.MAX));

  static final CheckType SUM =
      ofColumn("sum", "sum", "of")
          .example("sum: {column: amount, min: 0.3, max: 0.3}", "amount;0.1;0.2", "amount;0.1;0.21")
          .measure(on -> aggregated(on, on.column().numeric(), Agg.SUM));

  static final CheckType MEAN =
      ofColumn("mean", "mean", "of")
          .example("mean: {column: amount, min: 10, max: 20}", "amount;5;25", "amount;5;45")
          .measure(MeasureChecks::mean);

  static final CheckType MEDIAN =
      ofColumn("median", "median", "of")
          .example(
              "median: {column: amount, min: 2.5, max: 2.5}", "amount;1;2;3;90", "amount;1;2;90")
          .measure(MeasureChecks::median);

  static final CheckType STDEV =
      ofColumn("stdev", "standard deviation", "of")
          .example("stdev: {column: amount, max: 1}", "amount;1;2;3", "amount;1;2;4")
          .measure(MeasureChecks::stdev);

  static final CheckType PRESENT_SHARE =
      ofColumn("present_share", "share of values that are not missing", "in")
          .example(
              "present_share: {column: email, min: 0.5}", "id,email;1,a;2,", "id,email;1,a;2,;3,")
          .measure(on -> share(on, present(on), on.count(Sql.TRUE)));

  static final CheckType DISTINCT_COUNT =
      ofColumn("distinct_count", "number of distinct values", "in")
          .example("distinct_count: {column: shop, min: 2}", "shop;a;b;a", "shop;a;a")
          .measure(on -> TableChecks.counted(on, distinct(on)));

  static final CheckType DISTINCT_SHARE =
      ofColumn("distinct_share", "ratio of distinct values to values", "in")
          .example("distinct_share: {column: id, min: 0.6}", "id;1;2;2", "id;1;1;1")
          .measure(on -> share(on, distinct(on), present(on)));

  static final CheckType CORRELATION =
      CheckType.builtIn(
              "correlation",
              "Pearson's correlation of two columns lies in a range. Rows with a missing value are"
                  + " left out.")
          .params(COLUMN, WITH)
          .bounded()
          .says(
              args ->
                  args.fill("the correlation of {column} with {with} must be ") + Bounds.of(args))
          .example(
              "correlation: {column: price, with: weight, min: 0.9}",
              "price,weight;1,10;2,19;3,31",
              "price,weight;1,30;2,10;3,20")
          .measure(MeasureChecks::correlation);

  public static final CheckType FRESHNESS =
      CheckType.builtIn(
              "freshness",
              "The latest date or time is recent. A date counts until its end, a time without a"
                  + " zone as UTC, and a value over a day ahead not at all.")
          .params(COLUMN, MAX_AGE)
          .expires(MeasureChecks::freshUntil)
          .says(
              args ->
                  args.fill("the latest {column} must be at most ")
                      + Plural.of(args.get(MAX_AGE))
                      + " old")
          .example(
              "freshness: {column: day, max_age: 36500d}",
              "day;2026-01-01",
              "day;1900-01-01;2999-01-01")
          .measure(MeasureChecks::freshness);

  static final List<CheckType> ALL =
      List.of(
          MIN,
          MAX,
          SUM,
          MEAN,
          MEDIAN,
          STDEV,
          PRESENT_SHARE,
          DISTINCT_COUNT,
          DISTINCT_SHARE,
          CORRELATION,
          FRESHNESS);

  private MeasureChecks() {}

  private static CheckType.Builder ofColumn(String name, String measure, String preposition) {
    String subject = "the " + measure + " " + preposition + " {column}";
    return CheckType.builtIn(name, "In a column, the " + measure + " lies in a range.")
        .params(COLUMN)
        .bounded()
        .says(args -> args.fill(subject) + " must be " + Bounds.of(args));
  }

  private static Metric distinct(Binding on) {
    return on.aggregate(Agg.COUNT_DISTINCT, on.column().present());
  }

  private static Metric present(Binding on) {
    return on.count(Sql.not(on.column().isMissing()));
  }

  private static Rule.Measure correlation(Binding on) {
    Operand column = on.column().numeric();
    Operand other = on.column(on.get(WITH));
    Metric pearson = on.aggregate(Agg.CORRELATION, column.present(), other.numeric().present());
    Function<Rule.Measured, @Nullable Object> value =
        measured -> measured.value(pearson) instanceof Double r && !r.isNaN() ? r : null;
    return parsed(other, other.numeric(), bounded(on, column, List.of(pearson), value), on::count);
  }

  private static Rule.Measure share(Binding on, Metric part, Metric whole) {
    Bounds bounds = Bounds.of(on.args()).numeric();
    return new Rule.Measure(
        List.of(part, whole),
        measured -> {
          double share = (double) measured.count(part) / Math.max(1, measured.count(whole));
          return Rule.Observation.harmless(bounds.contain(share), share);
        });
  }

  private static Rule.Measure mean(Binding on) {
    Operand column = on.column().numeric();
    Metric sum = on.aggregate(Agg.SUM, column.present());
    Metric count = on.count(Sql.not(column.isMissing()));
    return bounded(
        on,
        column,
        List.of(sum, count),
        measured ->
            measured.value(sum) instanceof Number total
                ? divided(total, measured.count(count))
                : null);
  }

  /** Gives no deviation if a value is infinite, on which an engine may raise an error. */
  private static Rule.Measure stdev(Binding on) {
    Operand column = on.column().numeric();
    if (!column.type().isFloating()) {
      return aggregated(on, column, Agg.STDEV);
    }
    Expr isFinite = column.value().isFinite();
    Metric stdev = on.aggregate(Agg.STDEV, column.value().onlyIf(isFinite));
    Metric infinite = on.count(Sql.not(Sql.or(isFinite, column.isNaN())));
    return bounded(
        on,
        column,
        List.of(stdev, infinite),
        measured -> measured.count(infinite) == 0 ? measured.value(stdev) : null);
  }

  private static Rule.Measure median(Binding on) {
    Operand column = on.column().numeric();
    Metric middles = on.aggregate(Agg.QUANTILES, column.present(), MIDDLES);
    return bounded(
        on,
        column,
        List.of(middles),
        measured -> {
          if (!(measured.value(middles) instanceof List<?> both
              && both.get(0) instanceof Number low
              && both.get(1) instanceof Number high)) {
            return null;
          }
          return low instanceof Double
              ? (Object) (low.doubleValue() / 2 + high.doubleValue() / 2)
              : divided(ValueOrder.decimal(low).add(ValueOrder.decimal(high)), 2);
        });
  }

  /** Exact numbers stay exact, as far as 34 digits. */
  private static Number divided(Number total, long count) {
    return total instanceof Double inexact
        ? (Number) (inexact / count)
        : ValueOrder.decimal(total).divide(BigDecimal.valueOf(count), MathContext.DECIMAL128);
  }

  private static Rule.Measure extreme(Binding on, Agg agg) {
    return aggregated(on, Bounds.of(on.args()).view(AsTimeOption.view(on, on.column())), agg);
  }

  private static Rule.Measure aggregated(Binding on, Operand column, Agg agg) {
    Metric metric = on.aggregate(agg, column.present());
    return bounded(on, column, List.of(metric), measured -> measured.value(metric));
  }

  private static Rule.Measure freshness(Binding on) {
    Operand column = on.column().temporal();
    Instant now = on.now();
    Expr isDue = column.value().le(column.literal(now.plus(Duration.ofDays(1))));
    Metric latest = on.aggregate(Agg.MAX, column.value().onlyIf(isDue));
    Instant oldest = now.minus(on.get(MAX_AGE));
    return parsed(
        on,
        column,
        List.of(latest),
        measured -> {
          Object value = measured.value(latest);
          Object end = value instanceof LocalDate day ? day.plusDays(1) : value;
          return Rule.Observation.of(
              end != null && !ValueOrder.instant(end).isBefore(oldest), value);
        });
  }

  /** Returns when a group first grows too old, or now if a value is hidden or omitted. */
  private static Instant freshUntil(Args args, CheckResult result, Instant moment) {
    if (result.status() != Status.PASSED) {
      // A value that lies over a day ahead comes to count in time.
      return ClockUse.DAY.expiry(moment);
    }
    if (result.groups().size() >= CheckResult.MOST_GROUPS) {
      return moment;
    }
    Stream<@Nullable Object> latest =
        result.groups().isEmpty()
            ? Stream.of(result.observed())
            : result.groups().stream().map(GroupResult::observed);
    return latest
        .map(String::valueOf)
        .map(
            text ->
                Literals.time(text)
                    .map(time -> text.contains(":") ? time : time.plusDays(1))
                    .map(time -> time.toInstant().plus(args.get(MAX_AGE)))
                    .orElse(moment))
        .min(Comparator.naturalOrder())
        .orElse(moment);
  }

  private static Rule.Measure bounded(
      Binding on,
      Operand seen,
      List<Metric> metrics,
      Function<Rule.Measured, @Nullable Object> measure) {
    Bounds bounds = Bounds.of(on.args());
    bounds.view(seen);
    return parsed(
        on,
        seen,
        metrics,
        measured -> {
          Object value = measure.apply(measured);
          return Rule.Observation.of(bounds.contain(value), value);
        });
  }

  /** Measures the check's column as {@code seen}, and fails if any of its text does not parse. */
  static Rule.Measure parsed(
      Binding on,
      Operand seen,
      List<Metric> metrics,
      Function<Rule.Measured, Rule.Observation> judge) {
    return parsed(on.column(), seen, new Rule.Measure(metrics, judge), on::count);
  }

  static Rule.Measure parsed(
      Operand column, Operand seen, Rule.Measure measure, Function<Expr, Metric> counter) {
    if (seen.value().equals(column.value())) {
      return measure;
    }
    Metric unparsed = counter.apply(Sql.and(column.value().isNotNull(), seen.value().isNull()));
    return new Rule.Measure(
        Sql.concat(measure.metrics(), List.of(unparsed)),
        measured -> {
          Rule.Observation observed = measure.judge().apply(measured);
          long count = measured.count(unparsed);
          String kind = seen.type().isNumber() ? "a number" : "a time";
          String values = Plural.of(count, "value");
          String finding = column.name() + " has " + values + " that cannot be read as " + kind;
          return count == 0
              ? observed
              : Rule.Observation.of(false, observed.value()).saying(finding);
        },
        measure.population());
  }
}
