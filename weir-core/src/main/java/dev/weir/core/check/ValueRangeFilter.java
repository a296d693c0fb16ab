package dev.weir.core.check;

import dev.weir.core.engine.Engine;
import dev.weir.core.engine.Row;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import org.jspecify.annotations.Nullable;

/** Builds a filter from a batch's least and greatest value, so that a scan can skip files. */
public final class ValueRangeFilter {
  private ValueRangeFilter() {}

  /** Returns a condition that is true of the column's value in these rows, and of few others. */
  public static Expr of(Engine engine, Relation rows, Operand column) {
    return of(engine, rows, column, column.value());
  }

  /** Applies that condition to another value of the column's type. */
  public static Expr of(Engine engine, Relation rows, Operand column, Expr other) {
    Type type = column.type();
    if (!type.isExact()
        && !type.isText()
        && (!type.isTime() || type.stored().filter(type::equals).isEmpty())) {
      return Sql.TRUE;
    }
    Expr value = column.value();
    Select.Item least = Sql.min(value).as("low");
    Row span = engine.rows(rows.select(least, Sql.max(value).as("high"))).get(0);
    Object low = span.get("low");
    Object high = span.get("high");
    return isPlain(low) && isPlain(high)
        ? Sql.and(other.ge(new Expr.Literal(low)), other.le(new Expr.Literal(high)))
        : Sql.TRUE;
  }

  /** Tells whether every engine reads the value's literal back as the same value. */
  private static boolean isPlain(@Nullable Object value) {
    if (value instanceof java.time.temporal.TemporalAccessor time) {
      int year = time.get(java.time.temporal.ChronoField.YEAR);
      return year >= 1600 && year <= 9999;
    }
    return value instanceof String text
        ? text.length() < 200 && text.indexOf(0) < 0
        : value != null;
  }
}
