package dev.weir.core.diff;

import dev.weir.core.Json;
import dev.weir.core.check.Operand;
import dev.weir.core.result.Sample;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds the type in which two columns are compared, and how each is converted to it. A value that
 * the type cannot hold exactly is kept as text, so that no conversion makes two values equal.
 */
record CommonType(Type type, UnaryOperator<Expr> first, UnaryOperator<Expr> second) {
  private static final List<String> SPLIT =
      List.of(Position.RESERVED_PREFIX + "value", Position.RESERVED_PREFIX + "text");
  private static final int BIGINT_DIGITS = 19;
  private static final String NOT_FINITE = "(?i:nan|[+-]?inf(?:inity)?)";

  /** With {@code rounds}, an exact number becomes the nearest double where it meets one. */
  static CommonType of(Type a, Type b, boolean rounds, int depth) {
    if (a.kind() == b.kind() && a.isNested()) {
      return a.equals(b) && a.stored().isPresent()
          ? plain(a, a, b)
          : a.kind() == Type.Kind.LIST ? lists(a, b, rounds, depth) : structs(a, b, rounds, depth);
    }
    if (isOpaque(a) || isOpaque(b)) {
      return plain(Type.TEXT, a, b);
    }
    if (a.equals(b)) {
      return plain(a, a, b);
    }
    if (a.isExact() && b.isExact()) {
      int scale = Math.max(a.scale(), b.scale());
      int precision = Math.max(wholeDigits(a), wholeDigits(b)) + scale;
      return precision > Type.MAX_PRECISION
          ? split(Type.decimal(Type.MAX_PRECISION, scale), a, b)
          : plain(
              a.isInteger() && b.isInteger() ? Type.BIGINT : Type.decimal(precision, scale), a, b);
    }
    Type target = rank(a) >= rank(b) ? a : b;
    if (a.isNumber() && b.isNumber()) {
      return rounds || (a.isFloating() && b.isFloating())
          ? new CommonType(
              Type.DOUBLE, value -> asDouble(value, a, b), value -> asDouble(value, b, a))
          : split(Type.DOUBLE, a, b);
    }
    return split(target, a, b);
  }

  /** Returns a converted value as its own dataset has it. */
  static @Nullable Object shown(@Nullable Object value) {
    if (value instanceof List<?> items) {
      return items.stream().map(CommonType::shown).toList();
    }
    if (!(value instanceof Map<?, ?> map)) {
      return Sample.shortened(Json.plain(value));
    }
    if (map.containsKey(SPLIT.get(0))) {
      return shown(map.get(SPLIT.get(map.get(SPLIT.get(0)) == null ? 1 : 0)));
    }
    Map<Object, @Nullable Object> members = new LinkedHashMap<>();
    map.forEach((name, member) -> members.put(name, shown(member)));
    return members;
  }

  private static boolean isOpaque(Type type) {
    return type.isNested() || type.kind() == Type.Kind.FOREIGN;
  }

  private static int wholeDigits(Type type) {
    return type.isInteger() ? BIGINT_DIGITS : type.precision() - type.scale();
  }

  /** The type with the higher rank can read the other's values. */
  private static int rank(Type type) {
    return switch (type.kind()) {
      case TEXT -> 0;
      case DATE -> 2;
      case TIMESTAMP -> 3;
      case TIMESTAMP_NS -> 4;
      case TIMESTAMPTZ -> 5;
      case BOOLEAN -> 6;
      default -> 1;
    };
  }

  private static CommonType plain(Type type, Type a, Type b) {
    return new CommonType(type, value -> cast(value, a, type), value -> cast(value, b, type));
  }

  private static Expr cast(Expr value, Type from, Type to) {
    // Going through its digits gives the nearest double.
    return from.equals(to) ? value : (to.isFloating() ? value.cast(Type.TEXT) : value).cast(to);
  }

  /** A float equals both the double of its digits and the double that it widens to. */
  private static Expr asDouble(Expr value, Type own, Type other) {
    Expr wide = cast(value, own, Type.DOUBLE);
    Expr narrow = wide.cast(other);
    return other.kind() == Type.Kind.FLOAT
        ? Sql.ifElse(narrow.cast(Type.DOUBLE).eq(wide), cast(narrow, other, Type.DOUBLE), wide)
        : wide;
  }

  private static CommonType split(Type type, Type a, Type b) {
    return new CommonType(
        Type.struct(List.of(new Field(SPLIT.get(0), type), new Field(SPLIT.get(1), Type.TEXT))),
        value -> split(value, a, type),
        value -> split(value, b, type));
  }

  private static Expr split(Expr value, Type from, Type to) {
    Expr exact = exactly(value, from, to);
    return new Expr.Struct(SPLIT, List.of(exact, value.cast(Type.TEXT).onlyIf(exact.isNull())))
        .onlyIf(value.isNotNull());
  }

  private static Expr exactly(Expr value, Type from, Type to) {
    if (from.equals(to)) {
      return value;
    }
    Expr converted = cast(value, from, to);
    if (from.isNumber() && to.isNumber()) {
      return converted.onlyIf(converted.cast(Type.TEXT).cast(from).eq(value));
    }
    if (from.isTime() && to.isTime()) {
      return converted.onlyIf(converted.cast(from).eq(value));
    }
    Expr text = value.cast(Type.TEXT);
    if (to.kind() == Type.Kind.TIMESTAMP_NS) {
      return text.cast(to).onlyIf(text.fullMatch("[0-9-]{10}(?:[ T][0-9:]{8}(?:[.][0-9]{1,9})?)?"));
    }
    Expr parsed = new Operand("", text, Type.TEXT).parsedAs(to).value();
    return to.isFloating() ? Sql.ifElse(text.fullMatch(NOT_FINITE), text.cast(to), parsed) : parsed;
  }

  private static CommonType lists(Type a, Type b, boolean rounds, int depth) {
    CommonType element = of(a.element(), b.element(), rounds, depth + 1);
    return new CommonType(
        Type.list(element.type),
        list -> each(list, element.first, depth),
        list -> each(list, element.second, depth));
  }

  static Expr each(Expr list, UnaryOperator<Expr> change, int depth) {
    Expr item = Sql.column(Position.RESERVED_PREFIX + "item" + depth);
    return Sql.call(Fn.TRANSFORM, list, item, change.apply(item));
  }

  /** Fields match by name, and one that a side lacks is null there. */
  private static CommonType structs(Type a, Type b, boolean rounds, int depth) {
    Schema ours = new Schema(a.members());
    Schema theirs = new Schema(b.members());
    Map<String, CommonType> members = new LinkedHashMap<>();
    for (Field member : Sql.concat(a.members(), b.members())) {
      Type first = ours.find(member.name()).orElse(member).type();
      Type second = theirs.find(member.name()).orElse(member).type();
      members.computeIfAbsent(member.name(), name -> of(first, second, rounds, depth));
    }
    List<Field> fields = new ArrayList<>();
    members.forEach((name, common) -> fields.add(new Field(name, common.type)));
    return new CommonType(
        Type.struct(fields),
        struct -> rebuilt(struct, ours, members, CommonType::first),
        struct -> rebuilt(struct, theirs, members, CommonType::second));
  }

  private static Expr rebuilt(
      Expr struct,
      Schema own,
      Map<String, CommonType> members,
      Function<CommonType, UnaryOperator<Expr>> side) {
    List<Expr> values = new ArrayList<>();
    members.forEach(
        (name, common) ->
            values.add(
                own.find(name).isEmpty()
                    ? Sql.NULL.cast(common.type)
                    : side.apply(common).apply(Sql.field(struct, name))));
    return new Expr.Struct(List.copyOf(members.keySet()), values).onlyIf(struct.isNotNull());
  }
}
