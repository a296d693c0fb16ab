package dev.weir.spark;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.TimePattern;
import dev.weir.core.sql.Type;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells the type of a value among a relation's columns, and asks Spark only where it must. */
record SparkTypeResolver(DataFrameBuilder frames, Relation source) {
  /** Returns null for a null, and for a value that depends on an element of a list. */
  @Nullable Type of(Expr value) {
    if (value instanceof Expr.Cast cast) {
      return cast.type();
    }
    if (value instanceof Expr.Literal literal) {
      return literal.value() instanceof Long whole && whole == whole.intValue()
          ? Type.INT
          : literal.type();
    }
    if (value instanceof Expr.Column column) {
      return frames.describe(source).find(column.name()).map(Field::type).orElse(null);
    }
    if (!(value instanceof Expr.Call call)) {
      return askSpark(value);
    }
    return switch (call.fn()) {
      case HEX, TRIM, LOWER, REPLACE, REMOVE_MATCHES, APPLY, TO_JSON -> Type.TEXT;
      case PARSE_TIME ->
          call.constant(TimePattern.class).has(TimePattern.Unit.OFFSET)
              ? Type.TIMESTAMPTZ
              : Type.TIMESTAMP;
      case FROM_JSON -> call.constant(Type.class);
      case IF -> {
        Type then = of(call.operands().get(1));
        Expr otherwise = call.operands().get(2);
        yield otherwise.equals(Sql.NULL) || Objects.equals(then, of(otherwise))
            ? then
            : askSpark(value);
      }
      default -> askSpark(value);
    };
  }

  /** Casts exact numbers to float beside a float. Spark would make doubles of both. */
  List<Expr> unified(List<Expr> operands) {
    Type single = Type.of(Type.Kind.FLOAT);
    if (frames.describe(source).fields().stream().noneMatch(field -> field.type().equals(single))
        || operands.stream().noneMatch(operand -> single.equals(of(operand)))) {
      return operands;
    }
    return operands.stream()
        .map(operand -> is(operand, Type::isExact) ? operand.cast(single) : operand)
        .toList();
  }

  boolean is(Expr value, Predicate<Type> test) {
    return Optional.ofNullable(of(value)).filter(test).isPresent();
  }

  private @Nullable Type askSpark(Expr value) {
    Schema columns = frames.describe(source);
    boolean standsAlone = value.columnNames().allMatch(name -> columns.find(name).isPresent());
    // An empty relation saves Spark from analysing the source again.
    boolean isPlain =
        columns.fields().stream()
            .flatMap(field -> field.type().leaves().stream())
            .noneMatch(leaf -> leaf.kind() == Type.Kind.FOREIGN);
    Relation rows = isPlain ? new Relation.Empty(columns) : source;
    return standsAlone && !columns.fields().isEmpty()
        ? frames.describe(rows.select(value.as("value"))).fields().get(0).type()
        : null;
  }
}
