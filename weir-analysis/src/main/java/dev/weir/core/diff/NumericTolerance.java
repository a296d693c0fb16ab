package dev.weir.core.diff;

import dev.weir.core.sql.Type;
import dev.weir.core.sql.ValueOrder;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether two values of one type count as equal. Null equals null, and NaN equals NaN.
 *
 * @param onlyFloating whether integers and decimals must be exactly equal
 */
record NumericTolerance(double rtol, double atol, boolean onlyFloating) {
  static final NumericTolerance EXACT = new NumericTolerance(0, 0, false);

  /** This is far more than the error of a few operations on doubles. */
  private static final double ROUNDING = 1e-14;

  boolean appliesTo(Type type) {
    return (rtol > 0 || atol > 0)
        && ((onlyFloating ? type.isFloating() : type.isNumber())
            || type.members().stream().anyMatch(member -> appliesTo(member.type())));
  }

  boolean holds(@Nullable Object a, @Nullable Object b) {
    if (Objects.equals(a, b)) {
      return true;
    }
    if (a instanceof Number x && b instanceof Number y) {
      boolean isFloating = x instanceof Double || x instanceof Float;
      return (onlyFloating && !isFloating ? EXACT : this).numbers(x, y);
    }
    if (a instanceof List<?> x && b instanceof List<?> y) {
      return x.size() == y.size()
          && IntStream.range(0, x.size()).allMatch(i -> holds(x.get(i), y.get(i)));
    }
    return a instanceof Map<?, ?> x
        && b instanceof Map<?, ?> y
        && x.keySet().stream().allMatch(name -> holds(x.get(name), y.get(name)));
  }

  /** Returns how far from this finite number a number that counts as equal can lie. */
  double reach(double number) {
    double size = Math.abs(number);
    return ((atol + rtol * size) / (1 - rtol)) * (1 + Math.sqrt(ROUNDING)) + size * ROUNDING;
  }

  private boolean numbers(Number a, Number b) {
    double x = a.doubleValue();
    double y = b.doubleValue();
    if (!Double.isFinite(x) || !Double.isFinite(y)) {
      return false;
    }
    double size = Math.max(Math.abs(x), Math.abs(y));
    double excess = Math.abs(x - y) - (atol + rtol * size);
    if (Math.abs(excess) > (size + atol) * ROUNDING) {
      return excess < 0;
    }
    // At the limit, digits decide: 1.01 is within 0.01 of 1, though not in binary.
    BigDecimal first = ValueOrder.decimal(a);
    BigDecimal second = ValueOrder.decimal(b);
    BigDecimal allowed =
        BigDecimal.valueOf(rtol)
            .multiply(first.abs().max(second.abs()))
            .add(BigDecimal.valueOf(atol));
    return first.subtract(second).abs().compareTo(allowed) <= 0;
  }
}
