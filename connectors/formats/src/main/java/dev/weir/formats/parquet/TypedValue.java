package dev.weir.formats.parquet;

import dev.weir.core.Lists;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.formats.typed.SourceTypes;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Pairs a value with its type, and reaches the single values inside lists, structs and maps. */
record TypedValue(Expr value, Type type) {
  /** Counts the single values in a type, each of which is one leaf of a Parquet schema. */
  static int leavesOf(Type type) {
    return type.members().isEmpty()
        ? 1
        : type.members().stream().mapToInt(member -> leavesOf(member.type())).sum();
  }

  /**
   * Changes each leaf, in the order of the schema. A map that changes becomes a list of entries.
   */
  TypedValue withLeaves(UnaryOperator<TypedValue> change, int depth) {
    if (type.members().isEmpty()) {
      return change.apply(this);
    }
    List<TypedValue> before = members(depth);
    List<TypedValue> after = Lists.map(before, member -> member.withLeaves(change, depth + 1));
    if (after.equals(before)) {
      return this;
    }
    if (type.kind() != Type.Kind.STRUCT) {
      return new TypedValue(each(depth, after.get(0).value()), Type.list(after.get(0).type()));
    }
    List<String> names = Lists.map(type.members(), Field::name);
    return new TypedValue(
        new Expr.Struct(names, Lists.map(after, TypedValue::value)).onlyIf(value.isNotNull()),
        Type.struct(
            IntStream.range(0, names.size())
                .mapToObj(i -> new Field(names.get(i), after.get(i).type()))
                .toList()));
  }

  /** Tests whether any leaf meets its condition, which is asked for in the order of the schema. */
  Expr anyLeaf(Function<TypedValue, Expr> condition, int depth) {
    if (type.members().isEmpty()) {
      return condition.apply(this);
    }
    Expr any =
        Sql.or(Lists.map(members(depth), member -> member.anyLeaf(condition, depth + 1)).stream());
    return (type.kind() == Type.Kind.STRUCT || any.equals(Sql.FALSE))
        ? any
        : Sql.call(Fn.CONTAINS, each(depth, any), Sql.TRUE);
  }

  /** Returns a struct's fields, or the variable that stands for each element or entry in turn. */
  private List<TypedValue> members(int depth) {
    if (type.kind() == Type.Kind.STRUCT) {
      return Lists.map(
          type.members(), field -> new TypedValue(Sql.field(value, field.name()), field.type()));
    }
    return List.of(new TypedValue(variable(depth), SourceTypes.elementOf(type)));
  }

  private Expr each(int depth, Expr result) {
    return Sql.call(Fn.TRANSFORM, SourceTypes.asList(value, type), variable(depth), result);
  }

  private static Expr variable(int depth) {
    return Sql.column(Position.RESERVED_PREFIX + "leaf" + depth);
  }
}
