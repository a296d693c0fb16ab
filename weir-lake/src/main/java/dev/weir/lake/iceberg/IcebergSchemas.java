package dev.weir.lake.iceberg;

import dev.weir.core.WeirException;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.StoredSchema;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.types.Types;

/** Translates between Weir's schemas and Iceberg's. */
final class IcebergSchemas {
  private IcebergSchemas() {}

  /** Every column is optional: Iceberg does not check the files that it is given. */
  static org.apache.iceberg.Schema toIceberg(Schema schema) {
    return new org.apache.iceberg.Schema(fields(schema.fields(), new AtomicInteger()));
  }

  private static List<Types.NestedField> fields(List<Field> fields, AtomicInteger ids) {
    return fields.stream()
        .map(
            field ->
                Types.NestedField.optional(
                    ids.incrementAndGet(), field.name(), toIceberg(field.type(), ids)))
        .toList();
  }

  private static org.apache.iceberg.types.Type toIceberg(Type type, AtomicInteger ids) {
    return switch (type.kind()) {
      case TEXT -> Types.StringType.get();
      case BOOLEAN -> Types.BooleanType.get();
      case INT -> Types.IntegerType.get();
      case BIGINT -> Types.LongType.get();
      case DOUBLE -> Types.DoubleType.get();
      case DECIMAL -> Types.DecimalType.of(type.precision(), type.scale());
      case DATE -> Types.DateType.get();
      case TIMESTAMP -> Types.TimestampType.withoutZone();
      case TIMESTAMPTZ -> Types.TimestampType.withZone();
      case LIST -> Types.ListType.ofOptional(ids.incrementAndGet(), toIceberg(type.element(), ids));
      case STRUCT -> Types.StructType.of(fields(type.members(), ids));
      case FLOAT, TIMESTAMP_NS, FOREIGN ->
          throw new IllegalArgumentException("No table stores " + type);
    };
  }

  static StoredSchema fromIceberg(org.apache.iceberg.Schema schema) {
    Map<List<String>, Integer> ids = new HashMap<>();
    return new StoredSchema(new Schema(fields(schema.columns(), List.of(), ids)), ids);
  }

  private static List<Field> fields(
      List<Types.NestedField> fields, List<String> parent, Map<List<String>, Integer> ids) {
    List<Field> translated = new ArrayList<>();
    for (Types.NestedField field : fields) {
      List<String> path = Sql.concat(parent, List.of(field.name()));
      ids.put(path, field.fieldId());
      org.apache.iceberg.types.Type type = field.type();
      translated.add(
          new Field(
              field.name(),
              fromIceberg(
                  type,
                  type.isNestedType()
                      ? fields(type.asNestedType().fields(), path, ids)
                      : List.of())));
    }
    return translated;
  }

  private static Type fromIceberg(org.apache.iceberg.types.Type type, List<Field> members) {
    return switch (type.typeId()) {
      case STRING -> Type.TEXT;
      case BOOLEAN -> Type.BOOLEAN;
      case INTEGER -> Type.INT;
      case LONG -> Type.BIGINT;
      case DOUBLE -> Type.DOUBLE;
      case DECIMAL ->
          Type.decimal(((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale());
      case DATE -> Type.DATE;
      case TIMESTAMP ->
          ((Types.TimestampType) type).shouldAdjustToUTC() ? Type.TIMESTAMPTZ : Type.TIMESTAMP;
      case LIST -> Type.list(members.get(0).type());
      case STRUCT -> Type.struct(members);
      default ->
          throw WeirException.couldNotRun(
              "A table has a column of type %s, which Weir did not write and cannot read.", type);
    };
  }
}
