package dev.weir.spark;

import static dev.weir.spark.SparkDialect.quoted;

import dev.weir.core.Lists;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Type;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints casts that mean what they do on the embedded engine. */
record SparkCasts(SparkFunctions functions) {
  static String type(Type type) {
    return switch (type.kind()) {
      case TEXT -> "STRING";
      case BOOLEAN, INT, BIGINT, DOUBLE, FLOAT, DATE -> type.kind().name();
      case TIMESTAMP, TIMESTAMP_NS -> "TIMESTAMP_NTZ";
      case TIMESTAMPTZ -> "TIMESTAMP_LTZ";
      case DECIMAL -> "DECIMAL(" + type.precision() + "," + type.scale() + ")";
      case LIST -> "ARRAY<" + type(type.element()) + ">";
      case STRUCT ->
          type.members().stream()
              .map(field -> quoted(field.name()) + ": " + type(field.type()))
              .collect(Collectors.joining(", ", "STRUCT<", ">"));
      case FOREIGN -> type.foreignName();
    };
  }

  /** Takes null for {@code from} if the value's type is not known. */
  String print(String value, @Nullable Type from, Type to) {
    return print(value, from, to, 0);
  }

  private String print(String value, @Nullable Type from, Type to, int depth) {
    if (to.equals(from) || (to.isText() && from != null && printsAlike(from))) {
      // A cast to its own type is needed too, since that also stands for Spark's narrower ones.
      return "CAST(" + value + " AS " + type(to) + ")";
    }
    if (to.isText()) {
      return from != null && from.foreignName().equals("BINARY")
          ? attempt(value, to)
          : functions.text() + "(" + value + ")";
    }
    if (from != null && to.isNested() && from.kind() == to.kind()) {
      return nested(value, from, to, depth);
    }
    if (to.isInteger() && (from == null || from.isText())) {
      // Spark reads neither 5.0 nor 5e2 as a whole number.
      String decimal = attempt(value, Type.decimal(Type.MAX_PRECISION, 0));
      return "coalesce(" + attempt(value, to) + ", " + attempt(decimal, to) + ")";
    }
    if (to.equals(Type.BIGINT) && from != null && from.isFloating()) {
      // Spark takes 2^63 for the greatest bigint, which is one less.
      return attempt("nullif(" + value + ", " + 0x1p63 + "D)", to);
    }
    return attempt(value, to);
  }

  private static boolean printsAlike(Type type) {
    return type.isExact()
        || type.equals(Type.BOOLEAN)
        || type.equals(Type.DATE)
        || type.equals(Type.TIMESTAMP);
  }

  private static String attempt(String value, Type to) {
    return "try_cast(" + value + " AS " + type(to) + ")";
  }

  /** Casts member by member, because Spark would match a struct's fields by position. */
  private String nested(String value, Type from, Type to, int depth) {
    String item = Position.RESERVED_PREFIX + "cast" + depth;
    if (to.kind() == Type.Kind.LIST) {
      String element = print(item, from.element(), to.element(), depth + 1);
      return "transform(" + value + ", " + item + " -> " + element + ")";
    }
    StringJoiner members = new StringJoiner(", ", "named_struct(", ")");
    for (Field field : to.members()) {
      members.add(SparkDialect.text(field.name()));
      Field own =
          Lists.find(from.members(), each -> each.name().equalsIgnoreCase(field.name()))
              .orElse(null);
      members.add(
          own == null
              ? attempt("NULL", field.type())
              : print(item + "." + quoted(own.name()), own.type(), field.type(), depth + 1));
    }
    return "transform(array(%1$s), %2$s -> CASE WHEN %2$s IS NOT NULL THEN %3$s END)[0]"
        .formatted(value, item, members);
  }
}
