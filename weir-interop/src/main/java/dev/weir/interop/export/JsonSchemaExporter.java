package dev.weir.interop.export;

import dev.weir.core.Json;
import dev.weir.core.Plural;
import dev.weir.core.check.ColumnPath;
import dev.weir.core.check.Literals;
import dev.weir.core.config.Node;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Type;
import dev.weir.core.sql.ValueOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Writes a contract as the JSON Schema of one record, in draft 2020-12. */
final class JsonSchemaExporter {
  /** The format date-time needs an offset, which a timestamp must not have. */
  private static final String LOCAL_TIME =
      "^[0-9]{4}-[0-9]{2}-[0-9]{2}([T ][0-9]{2}:[0-9]{2}(:[0-9]{2}([.][0-9]{1,6})?)?)?$";

  private static final Map<String, String> FORMATS =
      Map.of("email", "idn-email", "url", "iri", "uuid", "uuid", "ipv4", "ipv4", "ipv6", "ipv6");

  private final ChecksToExport pending;

  private JsonSchemaExporter(ChecksToExport pending) {
    this.pending = pending;
  }

  static ExportedContract of(Contract contract) {
    JsonSchemaExporter writer = new JsonSchemaExporter(ChecksToExport.ofRecords(contract));
    OrderedMap root =
        OrderedMap.of("$schema", "https://json-schema.org/draft/2020-12/schema")
            .with("title", contract.table())
            .with("description", contract.description())
            .with("type", "object");

    Map<String, Object> properties = new LinkedHashMap<>();
    List<String> required = new ArrayList<>();
    for (ColumnSpec column : contract.columns()) {
      boolean isRequired = writer.pending.takePresence(column.name());
      properties.put(
          column.name(),
          writer.column(column, isRequired).with("description", column.description()));

      if (isRequired) {
        required.add(column.name());
      }
    }
    root.putAll(
        members(properties, required, contract.extraColumns() != Contract.ExtraColumns.BLOCK));
    return new ExportedContract(Json.pretty(root) + "\n", writer.pending.notesOnRecords());
  }

  private static Map<String, Object> members(
      Map<String, Object> properties, List<String> required, boolean isOpen) {
    return OrderedMap.of("properties", properties)
        .with("required", required)
        .with("additionalProperties", isOpen);
  }

  private OrderedMap column(ColumnSpec column, boolean isRequired) {

    if (column.type() != null && column.spelling() == null) {
      return value(column.name(), column.type(), isRequired);
    }
    String why =
        column.spelling() == null
            ? "it has no type"
            : "JSON Schema cannot say parse: " + column.spelling().label();
    pending.note(column.name() + " takes any value, because " + why);
    return new OrderedMap().withIf(isRequired, "not", Map.of("type", "null"));
  }

  private OrderedMap value(String path, Type type, boolean isRequired) {
    String kind = type.isTime() ? "string" : OdcsExporter.logicalType(type);
    OrderedMap schema = OrderedMap.of("type", isRequired ? kind : List.of(kind, "null"));

    switch (type.kind()) {
      case TEXT -> text(path, schema);
      case DATE -> schema.put("format", "date");
      case TIMESTAMP -> schema.put("pattern", LOCAL_TIME);
      case TIMESTAMPTZ -> schema.put("format", "date-time");
      case INT, BIGINT, DECIMAL, DOUBLE -> number(path, type, schema);
      case LIST -> {
        String each = path + ColumnPath.EACH;
        schema.put("items", value(each, type.element(), pending.takePresence(each)));
        schema.putAll(pending.takeLength(path, "Items"));
      }
      case STRUCT -> schema.putAll(struct(path, type));
      default -> {}
    }
    if (!type.isNested() && !type.isTime()) {
      List<Object> orNull = isRequired ? List.of() : Collections.singletonList(null);
      listed("in", path, type)
          .ifPresent(
              values ->
                  schema.put("enum", Stream.concat(values.stream(), orNull.stream()).toList()));
      listed("not_in", path, type).ifPresent(values -> schema.put("not", Map.of("enum", values)));
    }
    return schema;
  }

  private Optional<List<Object>> listed(String kind, String path, Type type) {
    return pending
        .take(kind, List.of(path), Optional::of)
        .map(
            check ->
                ChecksToExport.values(check).stream()
                    .flatMap(value -> Literals.as(value, type).stream())
                    .distinct()
                    .toList());
  }

  private Map<String, Object> struct(String path, Type type) {
    Map<String, Object> properties = new LinkedHashMap<>();
    List<String> required = new ArrayList<>();
    for (Field field : type.members()) {
      String inner = path + "." + field.name();
      boolean isRequired = pending.takePresence(inner);
      properties.put(field.name(), value(inner, field.type(), isRequired));
      if (isRequired) {
        required.add(field.name());
      }
    }
    return members(properties, required, false);
  }

  private void text(String path, OrderedMap schema) {
    schema.putAll(pending.takeLength(path, "Length"));
    String regex = pending.takePattern(path, any -> true).orElse(null);
    if (regex != null && regex.matches("(?s).*\\\\[dDwWbB].*")) {
      pending.note("in the pattern of " + path + ", \\d, \\w and \\b know only ASCII");
    }
    String format = pending.takeFormat(path, FORMATS).orElse(null);
    if (format != null) {
      String caveat = ", which validators define a little differently, and check only if asked";
      pending.note(path + " has the format " + format + caveat);
    }
    schema.with("pattern", regex).with("format", format);
  }

  private void number(String path, Type type, Map<String, Object> schema) {
    type.least().ifPresent(least -> schema.put("minimum", least));
    type.greatest().ifPresent(greatest -> schema.put("maximum", greatest));
    for (Map.Entry<String, Object> bound : pending.takeRange(path, Node::asNumber).entrySet()) {
      boolean isLower = bound.getKey().equals("minimum");
      schema.merge(
          bound.getKey(),
          bound.getValue(),
          (own, given) -> isLower == (ValueOrder.compare(own, given) > 0) ? own : given);
    }
    if (type.kind() == Type.Kind.DECIMAL) {
      // Validators that divide doubles find that 0.07 is no multiple of 0.01.
      pending.note(
          "left out that " + path + " has at most " + Plural.of(type.scale(), "decimal place"));
    }
  }
}
