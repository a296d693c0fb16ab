package dev.weir.postgres;

import dev.weir.core.pushdown.RemoteDatabase.Column;
import dev.weir.core.sql.Type;
import dev.weir.core.sql.UnboundedDecimal;
import java.util.List;
import java.util.stream.Stream;

/**
 * Holds an expression in PostgreSQL's SQL with its type, because PostgreSQL must be told of each
 * conversion that other engines make by themselves.
 */
record TypedSql(String sql, Type type) {
  /** This is the type of a null that takes the type of its neighbours. */
  static final Type UNKNOWN = Type.foreign("unknown");

  /** Text compares by code point, whatever the database's collation. */
  static final String BY_CODE_POINT = " COLLATE \"C\"";

  private static final String NUMBER =
      "'^[+-]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][+-]?[0-9]+)?$'";

  /** Returns a column's value in its type, given the SQL that reads the column. */
  static TypedSql read(Column column, String sql) {
    String value = column.conversion().apply(sql);
    return column.type().isText() ? text(value) : new TypedSql(value, column.type());
  }

  static TypedSql condition(String sql) {
    return new TypedSql("(" + sql + ")", Type.BOOLEAN);
  }

  static TypedSql text(String sql) {
    return new TypedSql("(" + sql + BY_CODE_POINT + ")", Type.TEXT);
  }

  static String name(Type type) {
    return switch (type.kind()) {
      case TEXT, BOOLEAN, INT, BIGINT, DATE, TIMESTAMP, TIMESTAMPTZ -> type.toString();
      case DOUBLE -> "float8";
      case FLOAT -> "float4";
      case DECIMAL -> type.equals(UnboundedDecimal.TYPE) ? "numeric" : type.toString();
      case LIST -> name(type.element()) + "[]";
      case STRUCT, TIMESTAMP_NS, FOREIGN -> throw new PostgresLimitException("hold a " + type);
    };
  }

  /** Converts the operands to one type that holds them all. */
  static List<TypedSql> alike(List<TypedSql> operands) {
    Type common = operands.stream().map(TypedSql::type).reduce(TypedSql::common).orElseThrow();
    return operands.stream()
        .map(operand -> operand.type.equals(common) ? operand : operand.as(common))
        .toList();
  }

  /** Converts operands as {@link #alike} does, and refuses those that cannot be compared. */
  static List<TypedSql> comparable(List<TypedSql> operands) {
    if (operands.stream().anyMatch(operand -> operand.type.isNested())) {
      throw new PostgresLimitException("compare lists as other engines do");
    }
    return alike(operands);
  }

  static Type common(Type one, Type other) {
    if (one.equals(other) || other.equals(UNKNOWN) || one.equals(UNKNOWN)) {
      return one.equals(UNKNOWN) ? other : one;
    }
    boolean areNumbers = one.isNumber() && other.isNumber();
    if (!areNumbers && !(one.isTime() && other.isTime())) {
      throw new PostgresLimitException("combine " + one + " with " + other);
    }
    return Stream.of(Type.DOUBLE, Type.of(Type.Kind.FLOAT), Type.TIMESTAMPTZ, Type.TIMESTAMP)
        .filter(wide -> wide.equals(one) || wide.equals(other))
        .findFirst()
        .orElse(one.isInteger() && other.isInteger() ? Type.BIGINT : UnboundedDecimal.TYPE);
  }

  /** Converts by a plain cast, which may fail. */
  TypedSql as(Type target) {
    String cast = "(" + sql + ")::" + name(target);
    return target.isText() ? text(cast) : new TypedSql(cast, target);
  }

  /** Converts as {@link Expr.Cast} does, except that a number too large to read is an error. */
  TypedSql cast(Type target) {
    if (type.equals(target)) {
      return this;
    }
    if (type.isText() && target.isNumber()) {
      Type read = target.isFloating() ? target : UnboundedDecimal.TYPE;
      return as(read).onlyIf(sql + " ~ " + NUMBER).cast(target);
    }
    if (type.isNumber()
        && target.isExact()
        && !target.equals(UnboundedDecimal.TYPE)
        && !(type.isInteger() && type.widensTo(target))) {
      return as(target).onlyIf(fits(target));
    }
    boolean isSpelledAlike =
        !type.isFloating() && !type.isNested() && !type.equals(UnboundedDecimal.TYPE);
    if (type.equals(UNKNOWN)
        || (target.isText() && isSpelledAlike)
        || (type.isNumber() && target.isNumber())
        || (type.isTime() && target.isTime())
        || (type.equals(Type.BOOLEAN) && target.equals(Type.INT))) {
      return as(target);
    }
    throw new PostgresLimitException(
        target.isText()
            ? "spell a " + type + " as other engines do"
            : "read " + type + " as " + target);
  }

  private String fits(Type target) {
    String rounded = "round((" + sql + ")::numeric, " + target.scale() + ")";
    if (!target.isInteger()) {
      return "abs(" + rounded + ") < 1e" + (target.precision() - target.scale());
    }
    return rounded
        + " BETWEEN "
        + target.least().orElseThrow()
        + " AND "
        + target.greatest().orElseThrow();
  }

  TypedSql onlyIf(String condition) {
    return new TypedSql("CASE WHEN " + condition + " THEN " + sql + " END", type);
  }

  @Override
  public String toString() {
    return sql;
  }
}
