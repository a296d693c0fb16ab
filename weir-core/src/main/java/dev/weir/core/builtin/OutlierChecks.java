package dev.weir.core.builtin;

import static dev.weir.core.check.Param.COLUMN;

import dev.weir.core.check.Binding;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Param;
import dev.weir.core.check.Rule;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.UnaryOperator;

/** Declares the checks of how far each value lies from the others. */
final class OutlierChecks {
  enum Method {
    IQR,
    STD
  }

  private static final Param<BigDecimal> BELOW =
      Param.number("below", "The z-score at which a value fails.");
  private static final Param<Boolean> TWO_SIDED =
      Param.flag("two_sided", "Whether low values fail too.", true);
  private static final Param<Method> METHOD =
      Param.choice(
              "method",
              "`iqr` measures from the quartiles in interquartile ranges, `std` from the mean in"
                  + " standard deviations.",
              Method.class)
          .orElse(Method.IQR);
  private static final Param<BigDecimal> MULTIPLIER =
      Param.number(
              "multiplier",
              "How many of those make an outlier: more than so many with `iqr`, at least so many"
                  + " with `std`.")
          .orElse(new BigDecimal("1.5"));

  private static final String FIRST = Position.RESERVED_PREFIX + "first";
  private static final String SECOND = Position.RESERVED_PREFIX + "second";

  static final CheckType Z_SCORE =
      CheckType.builtIn(
              "z_score",
              "Each value is less than so many standard deviations from the mean. Values that do"
                  + " not vary pass.")
          .params(COLUMN, BELOW, TWO_SIDED)
          .says("the z-score of {column} must be below {below}")
          .example(
              "z_score: {column: amount, below: 1.7}", "amount;1;2;3;4;5", "amount;1;2;3;4;500")
          .amongNewRows()
          .perRow(on -> byDeviation(on, score -> isBelow(on.get(TWO_SIDED), score, on.get(BELOW))));

  static final CheckType NO_OUTLIERS =
      CheckType.builtIn("no_outliers", "No value lies far outside the usual spread.")
          .params(COLUMN, METHOD, MULTIPLIER)
          .says("{column} must have no outliers")
          .example("no_outliers: amount", "amount;1;2;3;4;5", "amount;1;2;3;4;500")
          .amongNewRows()
          .perRow(on -> on.get(METHOD) == Method.STD ? byStd(on) : byQuartiles(on));

  static final List<CheckType> ALL = List.of(Z_SCORE, NO_OUTLIERS);

  private OutlierChecks() {}

  private static Expr isBelow(boolean twoSided, Expr score, BigDecimal limit) {
    return Sql.call(Fn.LT, twoSided ? score.abs() : score, Sql.literal(limit.doubleValue()));
  }

  private static Rule.PerRow byStd(Binding on) {
    return byDeviation(
        on, score -> Sql.or(score.eq(Sql.literal(0)), isBelow(true, score, on.get(MULTIPLIER))));
  }

  private static Rule.PerRow byDeviation(Binding on, UnaryOperator<Expr> accepts) {
    Expr value = value(on);
    Expr score = value.minus(Sql.column(FIRST)).dividedBy(Sql.column(SECOND));
    return rule(
        on,
        Sql.aggregate(Agg.MEAN, finite(value)),
        Sql.aggregate(Agg.STDEV, finite(value)),
        Sql.or(score.isNull(), accepts.apply(score)));
  }

  private static Rule.PerRow byQuartiles(Binding on) {
    Expr multiplier = Sql.literal(on.get(MULTIPLIER).doubleValue());
    Expr value = value(on);
    Expr low = Sql.column(FIRST);
    Expr high = Sql.column(SECOND);
    Expr reach = multiplier.times(high.minus(low));
    Expr within = Sql.and(value.ge(low.minus(reach)), value.le(high.plus(reach)));
    return rule(on, quantile(value, "0.25"), quantile(value, "0.75"), within);
  }

  private static Expr quantile(Expr value, String fraction) {
    return Sql.aggregate(
        Agg.INTERPOLATED_QUANTILE, finite(value), Sql.literal(new BigDecimal(fraction)));
  }

  private static Expr value(Binding on) {
    return on.column().numeric().value().cast(Type.DOUBLE);
  }

  private static Expr finite(Expr value) {
    return value.onlyIf(value.isFinite());
  }

  private static Rule.PerRow rule(Binding on, Expr first, Expr second, Expr accepted) {
    List<Select.Item> spread =
        List.of(
            first.over(on.groups(), List.of()).as(FIRST),
            second.over(on.groups(), List.of()).as(SECOND));
    return on.rule(
        on.rows().where(on.column().value().isNotNull()),
        List.of(on.column()),
        spread,
        Sql.and(value(on).isFinite(), accepted));
  }
}
