package dev.weir.core.typing;

import dev.weir.core.Names;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.ColumnShape.Kind;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Finds a column's {@link NestedPart}s, from its type or else from the shape of its values. */
final class NestedPartResolver {
  private NestedPartResolver() {}

  static NestedPart of(TargetColumn column) {
    return column.type() == null
        ? inferred(column.name(), column.shape(), 1)
        : declared(column.name(), column.type(), column.shape(), 1);
  }

  private static NestedPart declared(String path, Type type, ColumnShape shape, int depth) {
    if (!type.isNested()) {
      return new NestedPart.Leaf(path, type, shape);
    }
    if (type.kind() == Type.Kind.STRUCT) {
      List<NestedPart.Member> members = new ArrayList<>();
      for (Field field : type.members()) {
        String key = keyOf(field.name(), type, shape);
        ColumnShape member = shape.members().getOrDefault(key, ColumnShape.empty(shape.isMarkup()));
        NestedPart part = declared(path + "." + field.name(), field.type(), member, depth + 1);
        members.add(new NestedPart.Member(field.name(), key, part));
      }
      return struct(members, shape, depth);
    }
    if (wraps(shape, type.element())) {
      String key = shape.members().keySet().iterator().next();
      ColumnShape inner = shape.members().values().iterator().next();
      return new NestedPart.Wrapper(key, declared(path, type, inner, depth + 1));
    }
    return new NestedPart.Items(
        declared(path + "[]", type.element(), shape.element(), depth + 1), shape.isMarkup(), depth);
  }

  private static boolean wraps(ColumnShape shape, Type element) {
    return shape.isMarkup()
        && shape.kinds().equals(Set.of(Kind.OBJECT))
        && shape.members().size() == 1
        && element.members().stream()
            .noneMatch(field -> shape.members().containsKey(keyOf(field.name(), element, shape)));
  }

  /** Fields match as columns do, whatever their case and spacing. */
  private static String keyOf(String field, Type struct, ColumnShape shape) {
    String loose = Names.loose(field);
    List<String> alike =
        shape.members().keySet().stream().filter(key -> Names.loose(key).equals(loose)).toList();
    long rivals =
        struct.members().stream().filter(other -> Names.loose(other.name()).equals(loose)).count();
    return alike.size() == 1 && rivals == 1 ? alike.get(0) : field;
  }

  private static NestedPart inferred(String path, ColumnShape shape, int depth) {
    boolean isList =
        shape.kinds().contains(Kind.LIST) && (shape.isMarkup() || shape.kinds().size() == 1);
    if (!isList || shape.isUnbounded()) {
      return single(path, shape, depth);
    }
    NestedPart item =
        shape.isMarkup()
            ? single(path + "[]", shape, depth + 1)
            : inferred(path + "[]", shape.element(), depth + 1);
    return new NestedPart.Items(item, shape.isMarkup(), depth);
  }

  private static NestedPart single(String path, ColumnShape shape, int depth) {
    boolean hasObjects = shape.kinds().contains(Kind.OBJECT);
    Map<String, ColumnShape> shapes = new LinkedHashMap<>(shape.members());
    boolean hasOwnText = hasObjects && shape.kinds().contains(Kind.UNTYPED);
    if (hasOwnText) {
      shapes.putIfAbsent(ColumnShape.OWN_TEXT, ColumnShape.empty(true));
    }
    if (shape.isUnbounded()
        || !hasObjects
        || !(shape.isMarkup() || shape.kinds().size() == 1)
        || !canNameFields(shapes.keySet())) {
      boolean isJson = shape.isUnbounded() || hasObjects || (shape.isNested() && !shape.isMarkup());
      return new NestedPart.Leaf(path, isJson ? Type.TEXT : null, shape);
    }
    List<NestedPart.Member> members = new ArrayList<>();
    shapes.forEach(
        (key, member) ->
            members.add(
                new NestedPart.Member(key, key, inferred(path + "." + key, member, depth + 1))));
    return struct(members, shape, depth);
  }

  private static NestedPart struct(List<NestedPart.Member> members, ColumnShape shape, int depth) {
    boolean takesText =
        shape.isMarkup()
            && members.stream().anyMatch(one -> one.key().equals(ColumnShape.OWN_TEXT));
    return new NestedPart.Members(members, takesText, depth);
  }

  private static boolean canNameFields(Set<String> keys) {
    return !keys.isEmpty()
        && keys.stream()
                .filter(key -> !key.isBlank() && key.indexOf(0) < 0)
                .map(key -> key.toLowerCase(Locale.ROOT))
                .distinct()
                .count()
            == keys.size();
  }
}
