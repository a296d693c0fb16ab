package dev.weir.core.catalog;

import static dev.weir.core.check.Param.COLUMN;

import dev.weir.core.Plural;
import dev.weir.core.check.Binding;
import dev.weir.core.check.Bounds;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Operand;
import dev.weir.core.check.Rule;
import dev.weir.core.check.Values;
import dev.weir.core.plan.Metric;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Sql;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks of a value measured over all rows. */
final class MeasureChecks {
  static final CheckType ROW_COUNT =
      CheckType.named("row_count", "The number of rows lies in a range.")
          .bounded()
          .says(args -> "the number of rows must be " + Bounds.of(args))
          .example("row_count: {min: 2}", "id;1;2", "id;1")
          .measure(on -> counted(on, on.count(Sql.TRUE)));

  static final CheckType MEAN =
      ofColumn("mean", "mean")
          .example("mean: {column: amount, min: 10, max: 20}", "amount;5;25", "amount;5;45")
          .measure(MeasureChecks::mean);

  static final CheckType MIN =
      ofColumn("min", "least value")
          .example("min: {column: day, min: 2026-01-01}", "day;2026-01-01", "day;2025-12-31")
          .measure(on -> extreme(on, Agg.MIN));

  static final CheckType MAX =
      ofColumn("max", "greatest value")
          .example("max: {column: amount, max: 99.99}", "amount;99.99", "amount;100")
          .measure(on -> extreme(on, Agg.MAX));

  static final List<CheckType> ALL = List.of(ROW_COUNT, MEAN, MIN, MAX);

  private MeasureChecks() {}

  static CheckType.Builder ofColumn(String name, String measure) {
    return CheckType.named(name, "The " + measure + " of a column lies in a range.")
        .params(COLUMN)
        .bounded()
        .says(args -> "the " + measure + " of " + args.get(COLUMN) + " must be " + Bounds.of(args));
  }

  static Rule.Measure counted(Binding on, Metric count) {
    Bounds bounds = Bounds.of(on.args()).numeric();
    return new Rule.Measure(
        List.of(count),
        measured ->
            Rule.Observation.harmless(
                bounds.contain(measured.count(count)), measured.count(count)));
  }

  private static Rule.Measure mean(Binding on) {
    Operand column = on.column().numeric();
    Metric sum = on.aggregate(Agg.SUM, column.present());
    Metric count = on.count(Sql.not(column.isMissing()));
    return bounded(
        on,
        column,
        List.of(sum, count),
        measured -> {
          Object total = measured.value(sum);
          if (total instanceof Double inexact) {
            return inexact / measured.count(count);
          }
          return total == null
              ? null
              : Values.decimal((Number) total)
                  .divide(BigDecimal.valueOf(measured.count(count)), MathContext.DECIMAL128);
        });
  }

  private static Rule.Measure extreme(Binding on, Agg agg) {
    Operand column = Bounds.of(on.args()).view(on.column());
    Metric extreme = on.aggregate(agg, column.present());
    return bounded(on, column, List.of(extreme), measured -> measured.value(extreme));
  }

  /** Judges a value measured from the column as {@code seen}, and fails if text did not parse. */
  static Rule.Measure bounded(
      Binding on,
      Operand seen,
      List<Metric> metrics,
      Function<Rule.Measured, @Nullable Object> measure) {
    Bounds bounds = Bounds.of(on.args());
    bounds.view(seen);
    Metric unparsed =
        on.count(
            seen.equals(on.column())
                ? Sql.FALSE
                : Sql.and(on.column().value().isNotNull(), seen.value().isNull()));
    return new Rule.Measure(
        Sql.concat(metrics, List.of(unparsed)),
        measured -> {
          Object value = measure.apply(measured);
          long notNumbers = measured.count(unparsed);
          return notNumbers == 0
              ? Rule.Observation.of(bounds.contain(value), value)
              : Rule.Observation.of(false, value)
                  .saying(
                      "found "
                          + Plural.of(notNumbers, "value")
                          + " of text where a number should be");
        });
  }
}
