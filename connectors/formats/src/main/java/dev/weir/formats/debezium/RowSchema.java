package dev.weir.formats.debezium;

import dev.weir.core.sql.Field;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Type;
import dev.weir.formats.typed.UnfitValueException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Knows how each field of a row is encoded, from the schema of that row or of its event. */
public final class RowSchema implements Serializable {
  public static final RowSchema NONE = new RowSchema(Map.of());

  private static final Map<String, Encoding.Kind> LOGICAL_TYPES =
      Map.ofEntries(
          Map.entry("org.apache.kafka.connect.data.Date", Encoding.Kind.DAYS),
          Map.entry("org.apache.kafka.connect.data.Time", Encoding.Kind.MILLIS_OF_DAY),
          Map.entry("org.apache.kafka.connect.data.Timestamp", Encoding.Kind.MILLIS),
          Map.entry("io.debezium.time.Date", Encoding.Kind.DAYS),
          Map.entry("io.debezium.time.Time", Encoding.Kind.MILLIS_OF_DAY),
          Map.entry("io.debezium.time.MicroTime", Encoding.Kind.MICROS_OF_DAY),
          Map.entry("io.debezium.time.NanoTime", Encoding.Kind.NANOS_OF_DAY),
          Map.entry("io.debezium.time.Timestamp", Encoding.Kind.MILLIS),
          Map.entry("io.debezium.time.MicroTimestamp", Encoding.Kind.MICROS),
          Map.entry("io.debezium.time.NanoTimestamp", Encoding.Kind.NANOS));
  private static final String DECIMAL = "org.apache.kafka.connect.data.Decimal";
  private static final String VARIABLE_DECIMAL = "io.debezium.data.VariableScaleDecimal";
  private static final List<String> ROWS = List.of("after", "before");

  private final Map<String, Encoding> fields;

  private RowSchema(Map<String, Encoding> fields) {
    this.fields = fields;
  }

  Encoding of(String field) {
    return fields.getOrDefault(field, Encoding.UNKNOWN);
  }

  /** Tells whether a field must be decoded before a column of this type can take it. */
  public boolean isEncoded(String field, @Nullable Type type) {
    return type != null && of(field).isNeededFor(type);
  }

  /** Returns a field's value as text that its column can take. */
  public @Nullable String decode(String field, @Nullable Object value, EventTable.Column column) {
    Object decoded = of(field).decode(value, column);
    return decoded == null ? null : decoded.toString();
  }

  /** Reads the {@code schema} that Connect's JSON converter writes beside a {@code payload}. */
  static RowSchema ofConnect(@Nullable Object schema, boolean isOfEvent) {
    Map<String, Encoding> found = new HashMap<>();
    for (Map<?, ?> field : fieldsOf(schema)) {
      if (!isOfEvent) {
        found.put(String.valueOf(field.get("field")), connectEncoding(field));
      } else if (ROWS.contains(String.valueOf(field.get("field")))) {
        found.putAll(ofConnect(field, false).fields);
      }
    }
    return new RowSchema(found);
  }

  private static Encoding connectEncoding(Map<?, ?> field) {
    String name = String.valueOf(field.get("name"));
    if (field.get("items") instanceof Map<?, ?> items) {
      return connectEncoding(items);
    }
    if (name.equals(DECIMAL)) {
      String scale = String.valueOf(JsonTree.members(field.get("parameters")).get("scale"));
      return scale.matches("-?[0-9]{1,5}")
          ? new Encoding(Encoding.Kind.DECIMAL, Integer.parseInt(scale))
          : Encoding.UNKNOWN;
    }
    return Encoding.of(
        name.equals(VARIABLE_DECIMAL)
            ? Encoding.Kind.VARIABLE_DECIMAL
            : LOGICAL_TYPES.getOrDefault(name, Encoding.Kind.PLAIN));
  }

  /** Reads an Avro schema. Of an event's two rows, only the first spells its record out. */
  public static RowSchema ofAvro(String definition, boolean isOfEvent) {
    try {
      return ofAvroRecord(JsonTree.parse(definition), isOfEvent);
    } catch (UnfitValueException laxJson) {
      // Avro's own parser allows comments. No connector writes them.
      return NONE;
    }
  }

  private static RowSchema ofAvroRecord(@Nullable Object record, boolean isOfEvent) {
    Map<String, Encoding> found = new HashMap<>();
    for (Map<?, ?> field : fieldsOf(withoutNull(record))) {
      String name = String.valueOf(field.get("name"));
      if (!isOfEvent) {
        found.put(name, Encoding.of(avroKind(field.get("type"))));
      } else if (ROWS.contains(name)) {
        found.putAll(ofAvroRecord(field.get("type"), false).fields);
      }
    }
    return new RowSchema(found);
  }

  private static Encoding.Kind avroKind(@Nullable Object schema) {
    Object type = withoutNull(schema);
    Map<?, ?> members = JsonTree.members(type);
    if (members.containsKey("items")) {
      return avroKind(members.get("items"));
    }
    String name = String.valueOf(type instanceof String ? type : members.get("connect.name"));
    return name.equals(VARIABLE_DECIMAL)
        ? Encoding.Kind.BINARY_VARIABLE_DECIMAL
        : LOGICAL_TYPES.getOrDefault(name, Encoding.Kind.PLAIN);
  }

  private static @Nullable Object withoutNull(@Nullable Object schema) {
    return schema instanceof List<?> union
        ? union.stream()
            .filter(branch -> branch != null && !"null".equals(branch))
            .findFirst()
            .orElse(null)
        : schema;
  }

  private static List<Map<?, ?>> fieldsOf(@Nullable Object schema) {
    return JsonTree.members(schema).get("fields") instanceof List<?> all
        ? all.stream().<Map<?, ?>>map(JsonTree::members).toList()
        : List.of();
  }

  /** Returns the fields of the row inside events of a schema that has types, if it has one. */
  public static List<Field> rowIn(Schema event) {
    Schema inner =
        event
            .find("payload")
            .map(Field::type)
            .filter(RowSchema::isStruct)
            .map(type -> new Schema(type.members()))
            .orElse(event);
    return ROWS.stream()
        .flatMap(name -> inner.find(name).stream())
        .map(Field::type)
        .filter(RowSchema::isStruct)
        .findFirst()
        .map(Type::members)
        .orElse(List.of());
  }

  private static boolean isStruct(Type type) {
    return type.kind() == Type.Kind.STRUCT;
  }

  /** Adds what the types of a file or a message say of the fields that this schema lacks. */
  public RowSchema orTypesIn(Schema event) {
    Map<String, Encoding> all = new HashMap<>();
    rowIn(event).forEach(field -> all.put(field.name(), Encoding.of(kindOf(field.type()))));
    all.putAll(fields);
    return new RowSchema(all);
  }

  /** Text may be base 64 that another tool has copied from JSON. */
  private static Encoding.Kind kindOf(Type type) {
    if (type.kind() == Type.Kind.LIST) {
      return kindOf(type.element());
    }
    if (isStruct(type) && new Schema(type.members()).names().equals(List.of("scale", "value"))) {
      return type.members().get(1).type().isText()
          ? Encoding.Kind.VARIABLE_DECIMAL
          : Encoding.Kind.BINARY_VARIABLE_DECIMAL;
    }
    return type.isText()
        ? Encoding.Kind.UNKNOWN
        : type.isTime() ? Encoding.Kind.MICROS : Encoding.Kind.PLAIN;
  }
}
