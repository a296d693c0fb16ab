package dev.weir.core.check;

import dev.weir.core.WeirException;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.List;

/** Turns a map into a list of {@code key} and {@code value}, as Avro and ORC deliver one. */
final class MapEntries {
  private static final List<String> FIELDS = List.of("key", "value");

  private MapEntries() {}

  /**
   * Anything but a map is returned as it is. JSON gives a map as a struct, so a struct counts as
   * one where a path goes on to a key or a value.
   *
   * @param rest the steps of a path that follow this operand
   */
  static Operand asList(Operand map, List<String> rest) {
    if (!rest.get(0).equals(ColumnPath.EACH)) {
      return map;
    }
    if (map.type().isMap()) {
      return new Operand(
          map.name(),
          Sql.call(Fn.MAP_ENTRIES, map.value()),
          Type.list(Type.struct(map.type().members())));
    }
    boolean asksForEntries = rest.size() > 1 && FIELDS.contains(rest.get(1));
    return map.type().kind() == Type.Kind.STRUCT && asksForEntries ? ofStruct(map) : map;
  }

  /** Leaves out a null field, since its key may occur only in other rows. */
  private static Operand ofStruct(Operand struct) {
    Type valueType = commonType(struct);
    List<Expr> entries = new ArrayList<>();
    for (Field field : struct.type().members()) {
      Expr value = Sql.field(struct.value(), field.name());
      Expr typed = field.type().equals(valueType) ? value : value.cast(valueType);
      entries.add(
          new Expr.Struct(FIELDS, List.of(Sql.literal(field.name()), typed))
              .onlyIf(value.isNotNull()));
    }
    return new Operand(
        struct.name(),
        Sql.call(Fn.WITHOUT_NULLS, new Expr.Call(Fn.LIST, entries)),
        Type.list(
            Type.struct(List.of(new Field("key", Type.TEXT), new Field("value", valueType)))));
  }

  private static Type commonType(Operand struct) {
    List<Type> types = struct.type().members().stream().map(Field::type).distinct().toList();
    if (types.size() == 1) {
      return types.get(0);
    }
    if (types.stream().anyMatch(Type::isNested)) {
      throw WeirException.couldNotRun(
          "the values of %s differ in their fields or types, so they cannot be checked as those of"
              + " one map. Declare its type, or deliver it as a Parquet or Avro map.",
          struct.name());
    }
    return types.stream().allMatch(Type::isInteger)
        ? Type.BIGINT
        : types.stream().allMatch(Type::isNumber) ? Type.DOUBLE : Type.TEXT;
  }
}
