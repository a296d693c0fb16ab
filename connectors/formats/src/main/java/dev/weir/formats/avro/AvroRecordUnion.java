package dev.weir.formats.avro;

import dev.weir.core.sql.Field;
import dev.weir.core.sql.Type;
import dev.weir.formats.typed.ColumnDecoder;
import dev.weir.formats.typed.SchemaLimits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/**
 * Makes the columns of rows that may each be one of several Avro records, as the events of one
 * topic are. Each field name becomes a column, which is null in a row whose record lacks it.
 */
final class AvroRecordUnion {
  /** This column names each row's record, since two records may have the same fields. */
  private static final String RECORD_TYPE = "record_type";

  private final List<Schema> records;
  private final Function<Schema, ColumnDecoder<Object>> decoders;
  private final Function<Schema, String> names;

  AvroRecordUnion(List<Schema> records, Function<Schema, ColumnDecoder<Object>> decoders) {
    this.records = records;
    this.decoders = decoders;
    this.names = AvroDecoders.branchNames(records);
  }

  Map<String, ColumnDecoder<Object>> columns(SchemaLimits limits) {
    Map<String, Map<String, ColumnDecoder<Object>>> byFieldAndRecord = new LinkedHashMap<>();
    for (Schema record : records) {
      for (Schema.Field field : record.getFields()) {
        Function<Object, @Nullable Object> value =
            row -> isA(record, row) ? ((IndexedRecord) row).get(field.pos()) : null;
        byFieldAndRecord
            .computeIfAbsent(field.name(), name -> new LinkedHashMap<>())
            .put(names.apply(record), decoders.apply(field.schema()).within(value));
      }
    }
    limits.admit(List.copyOf(byFieldAndRecord.keySet()));
    Map<String, ColumnDecoder<Object>> columns = new LinkedHashMap<>();
    columns.put(
        unusedName(byFieldAndRecord.keySet()), ColumnDecoder.of(Type.TEXT, this::recordName));
    byFieldAndRecord.forEach((name, byRecord) -> columns.put(name, joined(byRecord)));
    return columns;
  }

  /** Fields of one name that differ in shape become a struct, as any other union does. */
  private ColumnDecoder<Object> joined(Map<String, ColumnDecoder<Object>> byRecord) {
    ColumnDecoder<Object> struct = ColumnDecoder.struct(byRecord);
    if (common(byRecord.values()).isEmpty()) {
      return struct.within(row -> byRecord.containsKey(recordName(row)) ? row : null);
    }
    return new ColumnDecoder<>(
        () -> common(byRecord.values()).orElseThrow(),
        row -> {
          ColumnDecoder<Object> own = byRecord.get(recordName(row));
          return own == null ? null : own.read(row);
        });
  }

  private static Optional<Type> common(Collection<ColumnDecoder<Object>> fields) {
    Optional<Type> common = Optional.of(fields.iterator().next().type().get());
    for (ColumnDecoder<Object> field : fields) {
      common = common.flatMap(type -> holding(type, field.type().get()));
    }
    return common;
  }

  /** Text holds any single value. Lists and structs must be of one shape. */
  private static Optional<Type> holding(Type one, Type other) {
    if (one.isNested() && one.ofTexts().equals(other.ofTexts())) {
      List<Field> members = new ArrayList<>();
      for (Field member : one.members()) {
        Optional<Type> both = holding(member.type(), other.members().get(members.size()).type());
        if (both.isEmpty()) {
          return both;
        }
        members.add(new Field(member.name(), both.get()));
      }
      return Optional.of(new Type(one.kind(), 0, 0, members, ""));
    }
    if (one.isNested() || other.isNested()) {
      return Optional.empty();
    }
    return Stream.of(one, other, Type.DOUBLE)
        .filter(wide -> fitsIn(one, wide) && fitsIn(other, wide))
        .findFirst()
        .or(() -> Optional.of(Type.TEXT));
  }

  private static boolean fitsIn(Type type, Type wide) {
    return type.widensTo(wide)
        || (wide.equals(Type.DOUBLE) && (type.isFloating() || type.equals(Type.INT)));
  }

  private String recordName(Object row) {
    return names.apply(((IndexedRecord) row).getSchema());
  }

  private static boolean isA(Schema record, Object row) {
    return ((IndexedRecord) row).getSchema().getFullName().equals(record.getFullName());
  }

  private static String unusedName(Set<String> fields) {
    String name = RECORD_TYPE;
    while (fields.stream().anyMatch(name::equalsIgnoreCase)) {
      name += "_";
    }
    return name;
  }
}
