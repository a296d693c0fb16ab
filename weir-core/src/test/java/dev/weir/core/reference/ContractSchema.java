package dev.weir.core.reference;

import static dev.weir.core.reference.JsonSchemaShapes.anyOf;
import static dev.weir.core.reference.JsonSchemaShapes.closed;
import static dev.weir.core.reference.JsonSchemaShapes.listOf;
import static dev.weir.core.reference.JsonSchemaShapes.not;
import static dev.weir.core.reference.JsonSchemaShapes.oneOfWords;
import static dev.weir.core.reference.JsonSchemaShapes.ref;
import static dev.weir.core.reference.JsonSchemaShapes.type;
import static dev.weir.core.reference.JsonSchemaShapes.with;

import dev.weir.core.Json;
import dev.weir.core.builtin.CheckRegistry;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Param;
import dev.weir.core.origin.OriginType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Generates the JSON Schema of a contract, in draft 7, which editors support best. */
public final class ContractSchema {
  /** Says where a check stands, which decides whether it names its own column. */
  private enum Place {
    COLUMN,
    TABLE;

    List<Param<?>> open(CheckType type) {
      return type.params().stream().filter(param -> this == TABLE || !param.isSubject()).toList();
    }

    List<Param<?>> required(CheckType type) {
      return open(type).stream().filter(Param::isRequired).toList();
    }
  }

  private ContractSchema() {}

  public static String json() {
    Map<String, Object> schema = new LinkedHashMap<>();
    schema.put("$schema", "http://json-schema.org/draft-07/schema#");
    schema.put("title", "Weir contract");
    schema.putAll(closed(ContractKeys.ofContract(), List.of()));
    schema.put("definitions", definitions());
    return Json.pretty(schema).replace(System.lineSeparator(), "\n") + "\n";
  }

  private static Map<String, Object> definitions() {
    Map<String, Object> all = new LinkedHashMap<>();
    all.put("from", anyOf(ContractKeys.origins().stream().map(ContractSchema::origin).toList()));
    all.put(
        "column",
        anyOf(List.of(type("string", "null"), closed(ContractKeys.ofColumn(), List.of()))));
    all.put(
        "definition",
        with(
            closed(ContractKeys.ofDefinition(), List.of()),
            "oneOf",
            List.of(Map.of("required", List.of("holds")), Map.of("required", List.of("sql")))));
    all.put("optionName", oneOfWords(Check.OPTIONS));
    all.put(
        "ownCheckName",
        with(
            type("string"),
            "not",
            oneOfWords(CheckRegistry.builtIn().stream().map(CheckType::name).toList())));
    all.put("entry", entry());
    all.put("columnChecks", checks(Place.COLUMN));
    all.put("tableChecks", checks(Place.TABLE));
    return all;
  }

  private static Map<String, Object> origin(OriginType origin) {
    return closed(ContractKeys.ofOrigin(origin), List.of(origin.key()));
  }

  /** Describes a check with its options. An unknown key must be a user's check, and alone. */
  private static Map<String, Object> entry() {
    Map<String, Object> alone = new LinkedHashMap<>();
    for (String name : CheckRegistry.builtIn().stream().map(CheckType::name).toList()) {
      alone.put(
          name, Map.of("propertyNames", anyOf(List.of(ref("optionName"), Map.of("const", name)))));
    }
    Map<String, Object> entry = new LinkedHashMap<>(type("object"));
    entry.put("properties", JsonSchemaShapes.properties(ContractKeys.ofCheck()));
    entry.put("not", Map.of("propertyNames", ref("optionName")));
    entry.put("dependencies", alone);
    return entry;
  }

  private static Map<String, Object> checks(Place place) {
    List<String> bare = new ArrayList<>();
    List<ContractKey> keys = new ArrayList<>();
    for (CheckType type : CheckRegistry.builtIn()) {
      keys.add(new ContractKey(type.name(), ReferencePage.lead(type), arguments(type, place)));
      if (place.required(type).isEmpty()) {
        bare.add(type.name());
      }
    }
    Map<String, Object> name =
        anyOf(
            bare.isEmpty()
                ? List.of(ref("ownCheckName"))
                : List.of(oneOfWords(bare), ref("ownCheckName")));
    Map<String, Object> map =
        with(
            Map.of("allOf", List.of(ref("entry"))),
            "properties",
            JsonSchemaShapes.properties(keys));
    return anyOf(List.of(type("null"), name, listOf(anyOf(List.of(name, map)))));
  }

  private static Map<String, Object> arguments(CheckType type, Place place) {
    List<Param<?>> required = place.required(type);
    List<Map<String, Object>> forms = new ArrayList<>();
    forms.add(
        closed(
            place.open(type).stream()
                .map(
                    param -> new ContractKey(param.name(), param.doc(), JsonSchemaShapes.of(param)))
                .toList(),
            required.stream().map(Param::name).toList()));
    if (required.isEmpty()) {
      forms.add(type("null"));
      forms.add(Map.of("const", true));
    } else if (required.size() == 1) {
      // A map is always read as the arguments by name.
      Param<?> only = required.get(0);
      forms.add(
          only.shape() == Param.Shape.ANY
              ? not(type("object", "null"))
              : JsonSchemaShapes.of(only));
    }
    return anyOf(forms);
  }
}
