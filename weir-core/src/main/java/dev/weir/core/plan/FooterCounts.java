package dev.weir.core.plan;

import dev.weir.core.engine.ColumnStatistics;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.ValueOrder;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * Settles a count from Parquet's footers, without reading the column: it evaluates the condition
 * once for a null, and once for all values between the column's bounds.
 */
record FooterCounts(ColumnStatistics column, boolean forNull) {
  /** Says what a condition gives for every row in question. */
  private enum Truth {
    TRUE,
    FALSE,
    NULL,
    VARIES
  }

  /** Returns the value of an aggregate of this column alone, if the footers tell it. */
  static OptionalLong of(Expr aggregate, ColumnStatistics column) {
    if (!(aggregate instanceof Expr.Aggregate count) || count.agg() != Agg.COUNT_IF) {
      return OptionalLong.empty();
    }
    long total = 0;
    for (boolean forNull : List.of(true, false)) {
      long rows = forNull ? column.nulls() : column.rows() - column.nulls();
      Truth truth =
          rows == 0
              ? Truth.FALSE
              : new FooterCounts(column, forNull).truth(count.operands().get(0));
      if (truth == Truth.VARIES) {
        return OptionalLong.empty();
      }
      total += truth == Truth.TRUE ? rows : 0;
    }
    return OptionalLong.of(total);
  }

  private Truth truth(Expr condition) {
    if (condition instanceof Expr.Literal literal) {
      return literal.value() instanceof Boolean value
          ? truth(value)
          : literal.value() == null ? Truth.NULL : Truth.VARIES;
    }
    if (!(condition instanceof Expr.Call call)) {
      return Truth.VARIES;
    }
    Expr first = call.operands().get(0);
    return switch (call.fn()) {
      case IS_NULL -> first instanceof Expr.Column ? truth(forNull) : Truth.VARIES;
      case NOT -> not(truth(first));
      case AND -> all(call.operands().stream().map(this::truth));
      case OR -> not(all(call.operands().stream().map(operand -> not(truth(operand)))));
      case COALESCE ->
          call.operands().stream()
              .map(this::truth)
              .filter(truth -> truth != Truth.NULL)
              .findFirst()
              .orElse(Truth.NULL);
      case IF -> choice(truth(first), call.operands());
      case LT, LE, GT, GE -> comparison(call.fn(), first, call.operands().get(1));
      default -> Truth.VARIES;
    };
  }

  private Truth choice(Truth condition, List<Expr> operands) {
    return condition == Truth.VARIES
        ? Truth.VARIES
        : truth(operands.get(condition == Truth.TRUE ? 1 : 2));
  }

  private Truth comparison(Fn fn, Expr left, Expr right) {
    if (!(left instanceof Expr.Column) || !(right instanceof Expr.Literal literal)) {
      return Truth.VARIES;
    }
    Object bound = literal.value();
    if (forNull || bound == null) {
      return Truth.NULL;
    }
    if (column.low() == null
        || column.high() == null
        || (column.low() instanceof Number) != (bound instanceof Number)
        || bound instanceof String) {
      return Truth.VARIES;
    }
    boolean atLow = holds(fn, ValueOrder.compare(column.low(), bound));
    return atLow == holds(fn, ValueOrder.compare(column.high(), bound))
        ? truth(atLow)
        : Truth.VARIES;
  }

  private static boolean holds(Fn comparison, int order) {
    return order == 0
        ? comparison == Fn.LE || comparison == Fn.GE
        : (order < 0) == (comparison == Fn.LT || comparison == Fn.LE);
  }

  private static Truth truth(boolean value) {
    return value ? Truth.TRUE : Truth.FALSE;
  }

  private static Truth not(Truth truth) {
    return truth == Truth.TRUE ? Truth.FALSE : truth == Truth.FALSE ? Truth.TRUE : truth;
  }

  private static Truth all(Stream<Truth> operands) {
    List<Truth> truths = operands.toList();
    return Stream.of(Truth.FALSE, Truth.VARIES, Truth.NULL)
        .filter(truths::contains)
        .findFirst()
        .orElse(Truth.TRUE);
  }
}
