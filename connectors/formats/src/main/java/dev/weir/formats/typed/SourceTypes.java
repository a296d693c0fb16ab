package dev.weir.formats.typed;

import dev.weir.core.Lists;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Names the types that a file may have and an engine has not. Their values reach the engine as
 * text, and {@link TypeUnifier} then finds a type that holds them.
 */
public final class SourceTypes {
  /** The type of a column that can only be null, such as Arrow's and Avro's {@code null}. */
  public static final Type NULL = Type.foreign("null");

  static final Type LOCAL_NANOS = Type.foreign("local time with nanoseconds");
  static final Type INSTANT_NANOS = Type.foreign("instant with nanoseconds");

  private SourceTypes() {}

  /** Returns the type of decimals that come as their digits, however many those are. */
  public static Type wideDecimal(int scale) {
    return Type.decimal(Type.MAX_PRECISION + 1, scale);
  }

  static boolean isWideDecimal(Type type) {
    return type.precision() > Type.MAX_PRECISION;
  }

  /** Returns the type of times with nanoseconds, given {@code timestamp} or {@code timestamptz}. */
  public static Type withNanos(Type time) {
    return time.equals(Type.TIMESTAMPTZ) ? INSTANT_NANOS : LOCAL_NANOS;
  }

  static boolean hasNanos(Type type) {
    return type.equals(LOCAL_NANOS) || type.equals(INSTANT_NANOS);
  }

  /** Returns the type in which an engine holds such values. */
  static Type held(Type type) {
    return withLeaves(
        type,
        leaf -> (isWideDecimal(leaf) || hasNanos(leaf) || leaf.equals(NULL)) ? Type.TEXT : leaf);
  }

  static Type withLeaves(Type type, UnaryOperator<Type> change) {
    if (!type.isNested()) {
      return change.apply(type);
    }
    List<Field> members =
        Lists.map(type.members(), each -> new Field(each.name(), withLeaves(each.type(), change)));
    return new Type(type.kind(), 0, 0, members, "");
  }

  /** Returns a list as it is, and a map as the list of its entries. */
  public static Expr asList(Expr value, Type type) {
    return type.isMap() ? Sql.call(Fn.MAP_ENTRIES, value) : value;
  }

  /** Returns the type of the elements that {@link #asList} gives. */
  public static Type elementOf(Type type) {
    return type.isMap() ? Type.struct(type.members()) : type.element();
  }
}
