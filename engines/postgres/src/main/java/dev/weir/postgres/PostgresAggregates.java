package dev.weir.postgres;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Names;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Type;
import dev.weir.core.sql.UnboundedDecimal;
import java.util.List;
import java.util.stream.Collectors;

/** Prints aggregates, or throws {@link PostgresLimitException}. */
final class PostgresAggregates {
  private PostgresAggregates() {}

  /** The window's clause, {@code over}, may be empty. */
  static TypedSql print(Expr.Aggregate aggregate, List<TypedSql> operands, String over) {
    if (operands.isEmpty()) {
      return new TypedSql("count(*)" + over, Type.BIGINT);
    }
    TypedSql value = operands.get(0);
    Type type = value.type();
    if (type.isNested() && aggregate.agg() != Agg.COUNT && aggregate.agg() != Agg.CONCAT_LISTS) {
      throw new PostgresLimitException("compare lists as other engines do");
    }
    return switch (aggregate.agg()) {
      case COUNT -> new TypedSql("count(" + value + ")" + over, Type.BIGINT);
      case COUNT_IF -> new TypedSql("count(*) FILTER (WHERE " + value + ")" + over, Type.BIGINT);
      case COUNT_DISTINCT -> new TypedSql("count(DISTINCT " + value + ")" + over, Type.BIGINT);
      case SUM ->
          type.isFloating()
              ? new TypedSql("sum(" + value.as(Type.DOUBLE) + ")" + over, Type.DOUBLE)
              : new TypedSql(
                  "sum(" + value + ")" + over,
                  type.equals(Type.INT)
                      ? Type.BIGINT
                      : type.isInteger()
                          ? Type.decimal(Type.MAX_PRECISION, 0)
                          : UnboundedDecimal.TYPE);
      case MIN ->
          new TypedSql(
              (type.equals(Type.BOOLEAN) ? "bool_and(" : "min(") + value + ")" + over, type);
      case MAX ->
          new TypedSql(
              (type.equals(Type.BOOLEAN) ? "bool_or(" : "max(") + value + ")" + over, type);
      case MEAN -> new TypedSql("avg(" + value + ")" + over, type).as(Type.DOUBLE);
      case STDEV -> new TypedSql("stddev_samp(" + value.as(Type.DOUBLE) + ")" + over, Type.DOUBLE);
      case CORRELATION ->
          new TypedSql(
              "corr(" + value.as(Type.DOUBLE) + ", " + operands.get(1).as(Type.DOUBLE) + ")" + over,
              Type.DOUBLE);
      case QUANTILES ->
          new TypedSql(ordered("disc", fractions(aggregate), value) + over, Type.list(type));
      case INTERPOLATED_QUANTILE ->
          new TypedSql(
              ordered("cont", operands.get(1).as(Type.DOUBLE).sql(), value.as(Type.DOUBLE)) + over,
              Type.DOUBLE);
      case DISTINCT_VALUES ->
          new TypedSql(
              "(array_agg(DISTINCT %s ORDER BY %<s) FILTER (WHERE %<s IS NOT NULL)%s)[1:%s]"
                  .formatted(value, over, operands.get(1)),
              Type.list(type));
      // This makes an array of two dimensions, which is read back as one list.
      case CONCAT_LISTS -> new TypedSql("array_agg(" + value + ")" + over, type);
      case PREVIOUS -> new TypedSql("lag(" + value + ")" + over, type);
      case NEXT -> new TypedSql("lead(" + value + ")" + over, type);
      default -> throw new PostgresLimitException("compute " + Names.of(aggregate.agg()));
    };
  }

  private static String ordered(String kind, String fractions, TypedSql value) {
    return "percentile_" + kind + "(" + fractions + ") WITHIN GROUP (ORDER BY " + value + ")";
  }

  /** Lowers each fraction a little: PostgreSQL rounds up, and 0.07 * 100 exceeds 7 in doubles. */
  private static String fractions(Expr.Aggregate quantiles) {
    return quantiles.operands().stream()
        .skip(1)
        .map(fraction -> ((Number) requireNonNull(((Expr.Literal) fraction).value())).doubleValue())
        .map(fraction -> String.valueOf(Math.max(0, fraction - 2 * Math.ulp(fraction))))
        .collect(Collectors.joining(",", "'{", "}'::float8[]"));
  }
}
