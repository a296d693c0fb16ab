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

  private final ChecksToExport rest;

  private JsonSchemaExporter(ChecksToExport rest) {
    this.rest = rest;
  }

  static ExportedContract of(Contract contract) {
    JsonSchemaExporter writer = new JsonSchemaExporter(ChecksToExport.ofRecords(contract));
    Map<String, Object> root =
        OrderedMap.of(
            "$schema", "https://json-schema.org/draft/2020-12/schema", "title", contract.table());
    if (contract.description() != null) {
      root.put("description", contract.description());
    }
    root.put("type", "object");
    Map<String, Object> properties = new LinkedHashMap<>();
    List<String> required = new ArrayList<>();
    for (ColumnSpec column : contract.columns()) {
      boolean isRequired = writer.rest.takePresence(column.name());
      Map<String, Object> property = writer.column(column, isRequired);
      if (column.description() != null) {
        property.put("description", column.description());
      }
      properties.put(column.name(), property);
      if (isRequired) {
        required.add(column.name());
      }
    }
    root.putAll(
        members(properties, required, contract.extraColumns() != Contract.ExtraColumns.BLOCK));
    return new ExportedContract(Json.pretty(root) + "\n", writer.rest.notesOnRecords());
  }

  private static Map<String, Object> members(
      Map<String, Object> properties, List<String> required, boolean isOpen) {
    Map<String, Object> keywords = OrderedMap.of("properties", properties, "required", required);
    keywords.put("additionalProperties", isOpen);
    return keywords;
  }

  private Map<String, Object> column(ColumnSpec column, boolean isRequired) {
    if (column.type() != null && column.spelling() == null) {
      return value(column.name(), column.type(), isRequired);
    }
    rest.note(
        column.name()
            + " takes any value, because "
            + (column.spelling() == null
                ? "it has no type"
                : "JSON Schema cannot say parse: " + column.spelling().label()));
    return isRequired ? OrderedMap.of("not", Map.of("type", "null")) : new LinkedHashMap<>();
  }

  private Map<String, Object> value(String path, Type type, boolean isRequired) {
    String kind =
        type.isInteger()
            ? "integer"
            : type.isNumber()
                ? "number"
                : type.equals(Type.BOOLEAN)
                    ? "boolean"
                    : type.kind() == Type.Kind.LIST
                        ? "array"
                        : type.isNested() ? "object" : "string";
    Map<String, Object> schema = OrderedMap.of("type", isRequired ? kind : List.of(kind, "null"));
    switch (type.kind()) {
      case TEXT -> text(path, schema);
      case DATE -> schema.put("format", "date");
      case TIMESTAMP -> schema.put("pattern", LOCAL_TIME);
      case TIMESTAMPTZ -> schema.put("format", "date-time");
      case INT, BIGINT, DECIMAL, DOUBLE -> number(path, type, schema);
      case LIST -> {
        String each = path + ColumnPath.EACH;
        schema.put("items", value(each, type.element(), rest.takePresence(each)));
        schema.putAll(rest.takeLength(path, "Items"));
      }
      case STRUCT -> schema.putAll(struct(path, type));
      default -> {}
    }
    if (!type.isNested() && !type.isTime()) {
      listed("in", path, type)
          .ifPresent(
              values ->
                  schema.put(
                      "enum",
                      Stream.concat(
                              values.stream(),
                              isRequired ? Stream.empty() : Stream.of((Object) null))
                          .toList()));
      listed("not_in", path, type).ifPresent(values -> schema.put("not", Map.of("enum", values)));
    }
    return schema;
  }

  private Optional<List<Object>> listed(String kind, String path, Type type) {
    return rest.take(
        kind,
        List.of(path),
        check ->
            Optional.of(
                ChecksToExport.values(check).stream()
                    .flatMap(value -> Literals.as(value, type).stream())
                    .distinct()
                    .toList()));
  }

  private Map<String, Object> struct(String path, Type type) {
    Map<String, Object> properties = new LinkedHashMap<>();
    List<String> required = new ArrayList<>();
    for (Field field : type.members()) {
      String inner = path + "." + field.name();
      boolean isRequired = rest.takePresence(inner);
      properties.put(field.name(), value(inner, field.type(), isRequired));
      if (isRequired) {
        required.add(field.name());
      }
    }
    return members(properties, required, false);
  }

  private void text(String path, Map<String, Object> schema) {
    schema.putAll(rest.takeLength(path, "Length"));
    rest.takePattern(path, regex -> true)
        .ifPresent(
            regex -> {
              schema.put("pattern", regex);
              if (regex.matches("(?s).*\\\\[dDwWbB].*")) {
                rest.note("in the pattern of " + path + ", \\d, \\w and \\b know only ASCII");
              }
            });
    rest.take(
            "format",
            List.of(path),
            check ->
                Optional.ofNullable(FORMATS.get(ChecksToExport.argument(check, "format").text())))
        .ifPresent(
            format -> {
              schema.put("format", format);
              rest.note(
                  path
                      + " has the format "
                      + format
                      + ", which validators define a little differently, and check only if asked");
            });
  }

  private void number(String path, Type type, Map<String, Object> schema) {
    type.least().ifPresent(least -> schema.put("minimum", least));
    type.greatest().ifPresent(greatest -> schema.put("maximum", greatest));
    rest.takeRange(path, Node::asNumber)
        .forEach(
            (keyword, bound) ->
                schema.merge(
                    keyword,
                    bound,
                    (own, given) ->
                        keyword.equals("minimum") == (ValueOrder.compare(own, given) > 0)
                            ? own
                            : given));
    if (type.kind() == Type.Kind.DECIMAL) {
      // Validators that divide doubles find that 0.07 is no multiple of 0.01.
      rest.note(
          "left out that " + path + " has at most " + Plural.of(type.scale(), "decimal place"));
    }
  }
}
