package dev.weir.core.sql;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Json;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Represents a value computed from a row. Nodes are records, so equal ones are equal map keys. */
public sealed interface Expr {
  <T> T accept(Visitor<T> visitor);

  /** Returns the expressions directly below this one. */
  default List<Expr> operands() {
    return List.of();
  }

  /** Returns this expression and all below it. */
  default List<Expr> parts() {
    List<Expr> parts = new ArrayList<>(List.of(this));
    for (int i = 0; i < parts.size(); i++) {
      parts.addAll(parts.get(i).operands());
    }
    return parts;
  }

  /** Returns the name of each column that this expression reads, as often as it does. */
  default Stream<String> columnNames() {
    return parts().stream().filter(Column.class::isInstance).map(part -> ((Column) part).name());
  }

  /** It has no default methods, so that a new node stops each dialect from compiling. */
  interface Visitor<T> {
    T column(Column column);

    T literal(Literal literal);

    T call(Call call);

    T cast(Cast cast);

    T struct(Struct struct);

    T aggregate(Aggregate aggregate);

    T window(Window window);

    T lookup(Lookup lookup);

    T userSql(UserSql sql);
  }

  /** Reads a column by its whole name, in which a dot means nothing. */
  record Column(String name) implements Expr {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.column(this);
    }
  }

  /**
   * Holds a String, Boolean, Long, BigDecimal, Double, date, local or offset date-time, or null.
   */
  record Literal(@Nullable Object value) implements Expr {
    private static final Map<Class<?>, Type> TYPES =
        Map.of(
            String.class,
            Type.TEXT,
            Boolean.class,
            Type.BOOLEAN,
            Long.class,
            Type.BIGINT,
            Double.class,
            Type.DOUBLE,
            LocalDate.class,
            Type.DATE,
            LocalDateTime.class,
            Type.TIMESTAMP,
            OffsetDateTime.class,
            Type.TIMESTAMPTZ);

    /** Returns the value's type. It is null for null, for a decimal and for Java code. */
    public @Nullable Type type() {
      return value == null ? null : TYPES.get(value.getClass());
    }

    /** Spells the value as text that casts to its type. */
    public String text() {
      return value instanceof Double ? value.toString() : Json.text(value);
    }

    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.literal(this);
    }
  }

  record Call(Fn fn, List<Expr> operands) implements Expr {
    /** Returns the last operand, where the operation takes a literal there. */
    public <T> T constant(Class<T> type) {
      return type.cast(requireNonNull(((Literal) operands.get(operands.size() - 1)).value()));
    }

    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.call(this);
    }
  }

  /** Gives null for a value that does not convert. It may round: guard it where that matters. */
  record Cast(Expr value, Type type) implements Expr {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.cast(this);
    }

    @Override
    public List<Expr> operands() {
      return List.of(value);
    }
  }

  record Struct(List<String> names, List<Expr> operands) implements Expr {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.struct(this);
    }
  }

  record Aggregate(Agg agg, List<Expr> operands) implements Expr {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.aggregate(this);
    }
  }

  /** Computes an aggregate over a row's neighbours. It may stand only in a select list. */
  record Window(Expr aggregate, List<Expr> partition, List<Expr> order, Frame frame)
      implements Expr {
    /** Says which rows of the partition, in their order, the aggregate sees. */
    public enum Frame {
      ALL(""),
      UP_TO_ROW(" ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW"),
      BEFORE_ROW(" ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING");

      public final String sql;

      Frame(String sql) {
        this.sql = sql;
      }
    }

    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.window(this);
    }

    @Override
    public List<Expr> operands() {
      return Sql.concat(List.of(aggregate), partition, order);
    }
  }

  /**
   * Tests whether a relation has these keys, in columns named by {@link Sql#keyName}. It is never
   * null. A lone null key is not found, but among several keys null equals null.
   */
  record Lookup(List<Expr> operands, Relation keys) implements Expr {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.lookup(this);
    }
  }

  /** Holds an expression that a user wrote, in their engine's dialect. */
  record UserSql(String text) implements Expr {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.userSql(this);
    }
  }

  default Expr eq(Expr other) {
    return Sql.call(Fn.EQ, this, other);
  }

  default Expr gt(Expr other) {
    return Sql.call(Fn.GT, this, other);
  }

  default Expr ne(Expr other) {
    return Sql.call(Fn.NE, this, other);
  }

  default Expr lt(Expr other) {
    return Sql.call(Fn.LT, this, other);
  }

  default Expr le(Expr other) {
    return Sql.call(Fn.LE, this, other);
  }

  default Expr ge(Expr other) {
    return Sql.call(Fn.GE, this, other);
  }

  default Expr plus(Expr other) {
    return Sql.call(Fn.ADD, this, other);
  }

  default Expr minus(Expr other) {
    return Sql.call(Fn.SUBTRACT, this, other);
  }

  default Expr times(Expr other) {
    return Sql.call(Fn.MULTIPLY, this, other);
  }

  default Expr dividedBy(Expr other) {
    return Sql.call(Fn.DIVIDE, this, other);
  }

  /** Returns this value, or the other where this one is null. */
  default Expr orElse(Expr other) {
    return Sql.call(Fn.COALESCE, this, other);
  }

  default Expr abs() {
    return Sql.call(Fn.ABS, this);
  }

  default Expr isFinite() {
    return Sql.call(Fn.IS_FINITE, this);
  }

  default Expr isNull() {
    return Sql.call(Fn.IS_NULL, this);
  }

  default Expr isNotNull() {
    return Sql.not(isNull());
  }

  /** Returns this condition, with false in place of null. */
  default Expr isTrue() {
    return this instanceof Literal literal
        ? Sql.literal(Objects.equals(literal.value(), true))
        : Sql.call(Fn.COALESCE, this, Sql.FALSE);
  }

  default Expr cast(Type type) {
    return new Cast(this, type);
  }

  /** Returns this value where the condition is true, and null elsewhere. */
  default Expr onlyIf(Expr condition) {
    return Sql.ifElse(condition, this, Sql.NULL);
  }

  default Expr fullMatch(String regex) {
    return Sql.call(Fn.FULL_MATCH, this, Sql.literal(regex));
  }

  default Expr length() {
    return Sql.call(Fn.LENGTH, this);
  }

  default Expr trim() {
    return Sql.call(Fn.TRIM, this);
  }

  /** Removes all matches of a regex from this text. */
  default Expr without(String regex) {
    return Sql.call(Fn.REMOVE_MATCHES, this, Sql.literal(regex));
  }

  default Expr replace(String text, String by) {
    return Sql.call(Fn.REPLACE, this, Sql.literal(text), Sql.literal(by));
  }

  /** Computes this aggregate over all rows of each partition. */
  default Expr over(List<Expr> partition, List<Expr> order) {
    return new Window(this, partition, order, Window.Frame.ALL);
  }

  /** Computes this aggregate over the rows of each partition up to the present one. */
  default Expr upToRow(List<Expr> partition, List<Expr> order) {
    return new Window(this, partition, order, Window.Frame.UP_TO_ROW);
  }

  default Select.Item as(String name) {
    return new Select.Item(name, this);
  }
}
