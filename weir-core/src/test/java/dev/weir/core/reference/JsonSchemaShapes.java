package dev.weir.core.reference;

import dev.weir.core.check.Param;
import dev.weir.core.origin.OriginType;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Builds small pieces of JSON Schema, as maps that keep their order. */
final class JsonSchemaShapes {
  static final Map<String, Object> ANY = Map.of();
  // YAML leaves 2026 and true unquoted, and the readers take them as text.
  static final Map<String, Object> TEXT = type("string", "number", "boolean");
  static final Map<String, Object> TEXTS = anyOf(List.of(TEXT, with(listOf(TEXT), "minItems", 1)));
  static final Map<String, Object> FLAG = type("boolean");
  static final Map<String, Object> VALUES = listOf(type("string", "number", "boolean", "null"));

  private JsonSchemaShapes() {}

  static Map<String, Object> of(Param<?> param) {
    return switch (param.shape()) {
      case TEXT, SQL, VALUE -> TEXT;
      case TEXTS -> TEXTS;
      case NUMBER -> type("number", "string");
      case FLAG -> FLAG;
      case VALUES -> VALUES;
      case CHOICE -> oneOfWords(param.choices());
      case ANY -> ANY;
    };
  }

  static Map<String, Object> of(OriginType.Value value) {
    return switch (value) {
      case TEXT -> TEXT;
      case TEXTS -> TEXTS;
      // A text may be a variable.
      case FLAG -> type("boolean", "string");
      case COUNT -> type("integer", "string");
      case MAP -> type("object");
      case ANY -> ANY;
    };
  }

  static Map<String, Object> type(String... names) {
    return Map.of("type", names.length == 1 ? names[0] : List.of(names));
  }

  static Map<String, Object> oneOfWords(Collection<String> words) {
    return Map.of("enum", words);
  }

  static Map<String, Object> anyOf(List<Map<String, Object>> forms) {
    return forms.size() == 1 ? forms.get(0) : Map.of("anyOf", forms);
  }

  static Map<String, Object> not(Map<String, Object> schema) {
    return Map.of("not", schema);
  }

  static Map<String, Object> ref(String definition) {
    return Map.of("$ref", "#/definitions/" + definition);
  }

  static Map<String, Object> listOf(Map<String, Object> item) {
    return with(type("array"), "items", item);
  }

  /** Describes a map whose keys the user chooses. */
  static Map<String, Object> mapOf(Map<String, Object> value) {
    return with(type("object"), "additionalProperties", value);
  }

  /** Describes a map with no other keys than these. */
  static Map<String, Object> closed(List<ContractKey> keys, List<String> required) {
    Map<String, Object> schema =
        with(with(type("object"), "properties", properties(keys)), "additionalProperties", false);
    return required.isEmpty() ? schema : with(schema, "required", required);
  }

  static Map<String, Object> properties(List<ContractKey> keys) {
    Map<String, Object> properties = new LinkedHashMap<>();
    for (ContractKey key : keys) {
      // Draft 7 ignores whatever stands beside a $ref.
      Map<String, Object> shape =
          key.shape().containsKey("$ref") ? Map.of("allOf", List.of(key.shape())) : key.shape();
      properties.put(key.name(), with(shape, "description", key.doc()));
    }
    return properties;
  }

  static Map<String, Object> with(Map<String, Object> schema, String keyword, Object value) {
    Map<String, Object> more = new LinkedHashMap<>(schema);
    more.put(keyword, value);
    return more;
  }
}
