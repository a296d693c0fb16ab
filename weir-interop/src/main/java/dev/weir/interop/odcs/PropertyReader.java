package dev.weir.interop.odcs;

import dev.weir.core.check.ColumnPath;
import dev.weir.core.config.Node;
import dev.weir.interop.odcs.PropertyType.Logical;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Translates an object's properties: their types, keys and classification. */
record PropertyReader(ContractBuilder builder, boolean isVersion30) {
  private static final Pattern SENSITIVE =
      Pattern.compile(
          "(?i)(?<!no[nt]?[ _-])(?<![a-z])"
              + "(?:confidential|restricted|sensitive|secret|private|personal|pii|phi|pci)(?![a-z])");

  private static final List<String> ENUM_KEYS =
      List.of(
          "value",
          "label",
          "id",
          "description",
          "tags",
          "customProperties",
          "authoritativeDefinitions");

  void read(SchemaElement object) {
    List<SchemaElement> all = new ArrayList<>();
    for (SchemaElement column : object.properties()) {
      if (isOnlyAFormula(column)) {
        builder.note(column.node(), column.path() + " is computed, so the data need not have it");
      } else {
        all.addAll(column.withDescendants());
      }
    }
    Map<String, List<String>> keys = primaryKeys(all);
    for (SchemaElement property : all) {
      PropertyType type = new PropertyType(property, isVersion30);
      if (property.isColumn()) {
        column(property, type);
      }
      kind(property, type);
      if (property.flag("required") || property.flag("primaryKey")) {
        required(builder, property.node(), property.path(), property.parent());
      }
      if (property.flag("unique") && !keys.containsValue(List.of(property.path()))) {
        builder.add(property.node(), "unique", Map.of("columns", property.path()));
      }
      for (Node entries : property.node().get("enum").stream().toList()) {
        builder.add(
            entries, "in", Map.of("column", property.path(), "values", enumValues(entries)));
      }

      type.logical().ifPresent(new TypeOptionsReader(builder, property, type)::read);
    }
    keys.values().forEach(key -> builder.add(object.node(), "unique", Map.of("columns", key)));
  }

  /** Returns whether a column is a computed measure or dimension with no other demands on it. */
  private boolean isOnlyAFormula(SchemaElement column) {
    Node node = column.node();
    String role =
        node.get("semanticType")
            .map(given -> given.oneOf("semanticType", List.of("column", "measure", "dimension")))
            .orElse("column");
    return !role.equals("column")
        && node.has("transformLogic")
        && column.withDescendants().size() == 1
        && !isSensitive(column)
        && Stream.of("required", "unique", "primaryKey").noneMatch(column::flag)
        && Stream.of("enum", "logicalTypeOptions", "quality", "relationships").noneMatch(node::has);
  }

  static List<Node> enumValues(Node entries) {
    if (entries.items().isEmpty()) {
      throw entries.expected("at least one entry, such as {value: open}");
    }
    List<Node> values = new ArrayList<>();
    for (Node entry : entries.items()) {
      if (entry.kind() != Node.Kind.MAP) {
        values.add(entry);
      } else if (!entry.allowing(ENUM_KEYS).members().containsKey("value")) {
        throw entry.error("an entry of 'enum' needs a 'value'.");
      } else {
        // Only 'required' decides about null.
        entry.get("value").ifPresent(values::add);
      }
    }
    return values;
  }

  /** Groups keys by the list that they are in. The key of a list's items extends the rows' key. */
  private static Map<String, List<String>> primaryKeys(List<SchemaElement> all) {
    Map<String, List<String>> keys = new LinkedHashMap<>();
    all.stream()
        .filter(property -> property.flag("primaryKey"))
        .sorted(
            Comparator.comparing(PropertyReader::list).thenComparingLong(PropertyReader::position))
        .forEach(
            part ->
                keys.computeIfAbsent(
                        list(part), unused -> new ArrayList<>(keys.getOrDefault("", List.of())))
                    .add(part.path()));
    return keys;
  }

  private static String list(SchemaElement property) {
    return property.path().substring(0, property.path().lastIndexOf(ColumnPath.EACH) + 1);
  }

  private static long position(SchemaElement part) {
    return part.node()
        .get("primaryKeyPosition")
        .map(position -> position.number().longValue())
        .filter(position -> position > 0)
        .orElse(Long.MAX_VALUE);
  }

  static void required(ContractBuilder builder, Node place, String path, String parent) {
    boolean isField = !parent.isEmpty() && !path.endsWith(ColumnPath.EACH);
    builder.add(place, isField ? OdcsChecks.requiredIn(parent) : builder.type("not_null"), path);
  }

  private void column(SchemaElement column, PropertyType type) {
    Map<String, Object> spec = new HashMap<>();
    type.declared().ifPresent(declared -> spec.put("type", declared.toString()));
    type.timeFormat().ifPresent(format -> spec.put("parse", format));
    // False would show values that the column has from a sensitive one, or from its past.
    if (column.withDescendants().stream().anyMatch(this::isSensitive)) {
      spec.put("sensitive", true);
    }
    spec.putAll(
        column.ownKeys(
            List.of(
                "type", "aliases", "optional", "parse", "zone", "round", "missing", "compute")));
    builder.column(column, spec);
  }

  private boolean isSensitive(SchemaElement property) {
    return Stream.concat(
                property.node().get("classification").stream(), property.list("tags").stream())
            .anyMatch(label -> SENSITIVE.matcher(label.text()).find())
        || new PropertyType(property, isVersion30)
            .option("format")
            .filter(format -> format.text().equals("password"))
            .isPresent();
  }

  /** Checks the type of whatever is not a column with a declared one. */
  private void kind(SchemaElement property, PropertyType type) {
    Logical logical = type.logical().orElse(null);
    if (logical == null || (property.isColumn() && type.declared().isPresent())) {
      return;
    }
    List<String> types =
        switch (logical) {
          case STRING -> List.of("text", "uuid", "json", "enum", "blob");
          case INTEGER -> List.of("int");
          case BOOLEAN -> List.of("boolean");
          case TIME -> List.of("time", "text");
          case ARRAY, VECTOR -> List.of("list");
          // Avro and ORC give a list of entries, and JSON gives a struct.
          case MAP -> List.of("map", "list", "struct");
          // Only its properties show that an object is a struct: exports call any unknown type so.
          case OBJECT, NUMBER, DATE, TIMESTAMP -> List.of();
        };

    if (!types.isEmpty()) {
      builder.add(property.node(), "of_type", Map.of("column", property.path(), "types", types));
    } else if (logical == Logical.NUMBER) {
      builder.add(property.node(), OdcsChecks.NUMBER, property.path());
    } else if (logical == Logical.DATE || logical == Logical.TIMESTAMP) {
      builder.add(property.node(), OdcsChecks.MOMENT, property.path());
    }
  }
}
