package dev.weir.pipeline.unittest;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.check.Literals;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalTime;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the values of a test's rows, each as exactly what it says or not at all. */
final class WrittenValues {
  /** Stands for a value that its column's type cannot hold. It equals no value of a table. */
  record Misfit(Node written) {}

  /** A leading zero or plus marks a code, as it does in a delivery. */
  private static final Pattern CODE = Pattern.compile("-?0[0-9].*|\\+.*");

  private static final Pattern JSON_NUMBER =
      Pattern.compile("-?(0|[1-9][0-9]*)(\\.[0-9]+)?([eE][-+]?[0-9]+)?");
  private static final Pattern ZONED = Pattern.compile(".{11,}(Z|[+-][0-9:]+|])");
  private static final int DOUBLE_DIGITS = 17;

  private WrittenValues() {}

  /** Returns the value as a {@link Row} would hold it in a column of this type, or a misfit. */
  static @Nullable Object read(Node value, Type type) {
    if (value.isNull()) {
      return null;
    }
    Optional<?> typed;
    if (type.isText()) {
      typed = Optional.of(text(value));
    } else if (type.isNested()) {
      typed = type.kind() == Type.Kind.LIST ? list(value, type) : struct(value, type);
    } else {
      typed = isNested(value) ? Optional.empty() : scalar(value, type);
    }
    return typed.isPresent() ? typed.get() : new Misfit(value);
  }

  private static Optional<?> list(Node value, Type type) {
    return Optional.of(value)
        .filter(node -> node.kind() == Node.Kind.LIST)
        .map(node -> Lists.map(node.items(), item -> read(item, type.element())))
        .filter(items -> items.stream().noneMatch(Misfit.class::isInstance));
  }

  private static Optional<?> struct(Node value, Type type) {
    if (value.kind() != Node.Kind.MAP) {
      return Optional.empty();
    }
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    type.members().forEach(member -> members.put(member.name(), null));
    for (Node.Entry entry : value.entries()) {
      Field member = WrittenRows.find(entry.name(), new Schema(type.members())).orElse(null);
      Object typed = member == null ? null : read(entry.value(), member.type());
      if (member == null || typed instanceof Misfit) {
        return Optional.empty();
      }
      members.put(member.name(), typed);
    }
    return Optional.of(members);
  }

  private static Optional<?> scalar(Node value, Type type) {
    String text = value.text();
    if (type.isFloating() && text.matches("(?i)\\.?nan")) {
      return Optional.of(Double.NaN);
    } else if (type.isNumber() && text.matches("[+-]?0[0-9].*")) {
      return Optional.empty();
    } else if (type.isFloating() && value.asNumber().isPresent()) {
      return value.asDouble().filter(Double::isFinite);
    } else if (type.isExact()) {
      return value.asNumber().filter(number -> holds(type, number));
    } else if (type.equals(Type.BOOLEAN) && text.matches("(?i)yes|no")) {
      return Optional.of(text.equalsIgnoreCase("yes"));
    } else if (type.isTime()) {
      return Literals.time(text)
          .filter(time -> time.getNano() % 1000 == 0)
          .filter(time -> type.equals(Type.TIMESTAMPTZ) || !ZONED.matcher(text).matches())
          .filter(time -> !type.equals(Type.DATE) || time.toLocalTime().equals(LocalTime.MIDNIGHT))
          .map(
              time ->
                  type.equals(Type.TIMESTAMPTZ)
                      ? time
                      : type.equals(Type.DATE) ? time.toLocalDate() : time.toLocalDateTime());
    }
    return type.kind() == Type.Kind.FOREIGN ? Optional.empty() : Literals.as(value, type);
  }

  private static boolean holds(Type type, BigDecimal number) {
    return number.stripTrailingZeros().scale() <= type.scale()
        && number.compareTo(type.least().orElseThrow()) >= 0
        && number.compareTo(type.greatest().orElseThrow()) <= 0;
  }

  static boolean fit(List<Node> values, Type type) {
    return values.stream().noneMatch(value -> read(value, type) instanceof Misfit);
  }

  /** Returns a value that {@link #read} gave, as SQL of exactly that type. */
  static Expr literal(@Nullable Object value, Type type) {
    if (value instanceof List<?> items) {
      Type element = type.element();
      return items.isEmpty()
          ? Sql.call(Fn.WITHOUT_NULLS, Sql.call(Fn.LIST, Sql.NULL.cast(element)))
          : new Expr.Call(Fn.LIST, Lists.map(items, item -> literal(item, element)));
    } else if (value instanceof Map<?, ?> members) {
      return new Expr.Struct(
          Lists.map(type.members(), Field::name),
          Lists.map(type.members(), member -> literal(members.get(member.name()), member.type())));
    } else if (value instanceof BigDecimal number) {
      return Sql.literal(number.setScale(type.scale(), RoundingMode.UNNECESSARY)).cast(type);
    }
    return value == null ? Sql.NULL.cast(type) : Sql.literal(value);
  }

  /** Returns a type that holds all these values without loss, unless all are null. */
  static Optional<Type> infer(List<Node> all) {
    List<Node> values = Lists.filter(all, value -> !value.isNull());
    if (values.isEmpty()) {
      return Optional.empty();
    }
    Set<Node.Kind> kinds = Set.copyOf(Lists.map(values, Node::kind));
    List<Type> candidates =
        switch (kinds.size() == 1 ? values.get(0).kind() : Node.Kind.NULL) {
          case BOOLEAN -> List.of(Type.BOOLEAN);
          case NUMBER -> numberTypes(values);
          case TEXT -> timeTypes(values);
          case LIST -> List.of(Type.list(part(values, Node::items)));
          case MAP -> structTypes(values);
          case NULL -> List.of();
        };
    return Lists.find(candidates, type -> fit(values, type)).or(() -> Optional.of(Type.TEXT));
  }

  private static Type part(List<Node> values, Function<Node, List<Node>> partsOf) {
    return infer(values.stream().flatMap(value -> partsOf.apply(value).stream()).toList())
        .orElse(Type.TEXT);
  }

  private static List<Type> structTypes(List<Node> values) {
    List<Field> members =
        values.stream()
            .flatMap(value -> value.members().keySet().stream())
            .distinct()
            .map(name -> new Field(name, part(values, value -> value.get(name).stream().toList())))
            .toList();
    long distinct =
        members.stream().map(member -> member.name().toLowerCase(Locale.ROOT)).distinct().count();
    return distinct == 0 || distinct < members.size() ? List.of() : List.of(Type.struct(members));
  }

  private static List<Type> numberTypes(List<Node> values) {
    if (values.stream()
        .anyMatch(value -> CODE.matcher(value.text()).matches() || value.asNumber().isEmpty())) {
      return List.of();
    }
    List<BigDecimal> numbers = Lists.map(values, Node::number);
    if (values.stream().anyMatch(value -> value.text().matches(".*[eE].*"))) {
      boolean isLong = numbers.stream().anyMatch(number -> number.precision() > DOUBLE_DIGITS);
      return isLong ? List.of() : List.of(Type.DOUBLE);
    }
    int scale = Collections.max(Lists.map(numbers, BigDecimal::scale));
    return scale == 0
        ? List.of(Type.BIGINT, Type.decimal(Type.MAX_PRECISION, 0))
        : Stream.of(Type.SHORT_PRECISION, Type.MAX_PRECISION)
            .filter(precision -> scale <= precision)
            .map(precision -> Type.decimal(precision, scale))
            .toList();
  }

  private static List<Type> timeTypes(List<Node> values) {
    if (values.stream().allMatch(value -> value.text().length() <= "yyyy-MM-dd".length())) {
      return List.of(Type.DATE);
    }
    boolean areZoned = values.stream().allMatch(value -> ZONED.matcher(value.text()).matches());
    return List.of(areZoned ? Type.TIMESTAMPTZ : Type.TIMESTAMP);
  }

  static boolean isPlainNumber(Node value) {
    return value.kind() == Node.Kind.NUMBER && JSON_NUMBER.matcher(value.text()).matches();
  }

  static boolean isNested(Node value) {
    return value.kind() == Node.Kind.LIST || value.kind() == Node.Kind.MAP;
  }

  /** Returns a scalar as it is written, and a list or a map as JSON. */
  static String text(Node value) {
    return isNested(value) ? json(value) : value.text();
  }

  private static String json(Node value) {
    return switch (value.kind()) {
      case NULL -> "null";
      case BOOLEAN -> String.valueOf(value.bool());
      case NUMBER -> isPlainNumber(value) ? value.text() : Json.compact(value.text());
      case TEXT -> Json.compact(value.text());
      case LIST -> "[" + Lists.join(",", value.items(), WrittenValues::json) + "]";
      case MAP ->
          "{"
              + Lists.join(
                  ",",
                  value.entries(),
                  each -> Json.compact(each.name()) + ":" + json(each.value()))
              + "}";
    };
  }
}
