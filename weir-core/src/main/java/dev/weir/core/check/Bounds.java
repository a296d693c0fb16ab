package dev.weir.core.check;

import static java.util.Objects.requireNonNull;

import dev.weir.core.config.Node;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.sql.ValueOrder;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds the {@code min} and {@code max} of a check, either of which may be absent. */
public record Bounds(@Nullable Node min, @Nullable Node max, boolean strictMin, boolean strictMax) {
  public static final Param<Optional<Node>> MIN =
      Param.value("min", "Lowest accepted value.").optional();
  public static final Param<Optional<Node>> MAX =
      Param.value("max", "Highest accepted value.").optional();
  public static final Param<Boolean> STRICT_MIN =
      Param.flag("strict_min", "Whether `min` itself fails.", false);
  public static final Param<Boolean> STRICT_MAX =
      Param.flag("strict_max", "Whether `max` itself fails.", false);
  static final List<Param<?>> PARAMS = List.of(MIN, MAX, STRICT_MIN, STRICT_MAX);

  private static final Type EXACT = Type.decimal(Type.MAX_PRECISION, 12);

  /** An infinite bound on its own side is no bound. */
  public Bounds {
    min = isInfinite(min, Double.NEGATIVE_INFINITY) ? null : min;
    max = isInfinite(max, Double.POSITIVE_INFINITY) ? null : max;
  }

  private static boolean isInfinite(@Nullable Node bound, double infinity) {
    return bound != null && bound.asDouble().filter(value -> value == infinity).isPresent();
  }

  public static Bounds of(Args args) {
    return new Bounds(
        args.get(MIN).orElse(null),
        args.get(MAX).orElse(null),
        args.get(STRICT_MIN),
        args.get(STRICT_MAX));
  }

  /** Refuses a range in which nothing can lie, if the check has one. */
  public static void requireOrder(CheckType type, Args args, Node place) {
    Bounds range = type.params().contains(MIN) ? of(args) : null;
    if (range != null && range.isReversed()) {
      String problem = "min (" + range.min + ") is greater than max (" + range.max + ").";
      throw place.error(type.name() + ": " + problem);
    }
  }

  private boolean isReversed() {
    Type type = isNumeric() ? EXACT : Type.TIMESTAMP;
    List<Object> ends = ends().flatMap(end -> Literals.as(end, type).stream()).toList();
    return ends.size() == 2 && ValueOrder.compare(ends.get(0), ends.get(1)) > 0;
  }

  private Stream<Node> ends() {
    return Stream.of(min, max).filter(Objects::nonNull);
  }

  public boolean isNumeric() {
    return (min != null || max != null) && ends().allMatch(end -> end.kind() == Node.Kind.NUMBER);
  }

  /** Returns this range, after refusing a bound that is no number. */
  public Bounds numeric() {
    ends().forEach(Node::number);
    return this;
  }

  /** Returns the lowest or the highest number with this scale that lies in the range. */
  public BigDecimal nearest(boolean low, int scale) {
    boolean strict = low ? strictMin : strictMax;
    BigDecimal rounded =
        requireNonNull(low ? min : max)
            .number()
            .setScale(scale, low == strict ? RoundingMode.FLOOR : RoundingMode.CEILING);
    return !strict ? rounded : low ? rounded.add(rounded.ulp()) : rounded.subtract(rounded.ulp());
  }

  /** Returns the column to compare: text and booleans become numbers if the bounds are. */
  public Operand view(Operand column) {
    Operand seen =
        (column.type().isText() || column.type().equals(Type.BOOLEAN)) && isNumeric()
            ? column.numeric()
            : column;
    ends().forEach(bound -> Literals.require(bound, seen));
    return seen;
  }

  /** Tests that a column's value lies in the range. */
  public Expr contain(Operand column) {
    if (column.type().isText() && isNumeric()) {
      return onlyNumbers(column.parsedAs(EXACT)).orElse(onlyNumbers(column.numeric()));
    }
    if (column.type().equals(Type.BOOLEAN) && isNumeric()) {
      return contain(column.numeric());
    }
    return Sql.and(
        min == null ? Sql.TRUE : Literals.compare(column, strictMin ? Fn.GT : Fn.GE, min),
        max == null ? Sql.TRUE : Literals.compare(column, strictMax ? Fn.LT : Fn.LE, max));
  }

  private Expr onlyNumbers(Operand parsed) {
    return contain(parsed).onlyIf(parsed.value().isNotNull());
  }

  /** Tells whether a measured value lies in the range. Null and NaN lie in none. */
  public boolean contain(@Nullable Object measured) {
    if (measured == null || (measured instanceof Double number && number.isNaN())) {
      return false;
    }
    return (min == null || order(measured, min) >= (strictMin ? 1 : 0))
        && (max == null || order(measured, max) <= (strictMax ? -1 : 0));
  }

  private static int order(Object measured, Node bound) {
    Object value =
        measured instanceof Number
            ? bound.number()
            : measured instanceof java.time.temporal.Temporal
                ? Literals.time(bound.text()).orElseThrow(() -> bound.expected("a date or a time"))
                : bound.text();
    return Integer.signum(ValueOrder.compare(measured, value));
  }

  /** Completes "must be ...". */
  @Override
  public String toString() {
    if (min == null && max == null) {
      return "any value";
    }
    if (min != null && max != null && !strictMin && !strictMax) {
      return min.text().equals(max.text()) ? min.text() : "between " + min + " and " + max;
    }
    return Stream.of(
            min == null ? null : (strictMin ? "above " : "at least ") + min,
            max == null ? null : (strictMax ? "below " : "at most ") + max)
        .filter(Objects::nonNull)
        .collect(Collectors.joining(" and "));
  }
}
