package dev.weir.interop.odcs;

import static dev.weir.core.check.ColumnPath.EACH;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One element of an ODCS schema: an object, a property at any depth, the items of an array, or the
 * keys or values of a map.
 *
 * @param path the column or the path into one; empty for an object
 * @param parent the path of what holds it
 */
record SchemaElement(Node node, String path, String parent) {

  private static final List<String> SHARED_KEYS =
      List.of(
          "id",
          "name",
          "physicalName",
          "logicalType",
          "physicalType",
          "description",
          "businessName",
          "synonyms",
          "deprecated",
          "authoritativeDefinitions",
          "tags",
          "customProperties",
          "properties",
          "relationships",
          "quality");
  private static final List<String> OBJECT_KEYS =
      Sql.concat(SHARED_KEYS, List.of("dataGranularityDescription", "context"));
  private static final List<String> PROPERTY_KEYS =
      Sql.concat(
          SHARED_KEYS,
          List.of(
              "primaryKey",
              "primaryKeyPosition",
              "logicalTypeOptions",
              "required",
              "unique",
              "partitioned",
              "partitionKeyPosition",
              "classification",
              "encryptedName",
              "transformSourceObjects",
              "transformLogic",
              "transformDescription",
              "examples",
              "criticalDataElement",
              "semanticType",
              "enum",
              "map",
              "items"));

  static SchemaElement object(Node node) {
    return new SchemaElement(node.allowing(OBJECT_KEYS), "", "");
  }

  boolean isObject() {
    return path.isEmpty();
  }

  boolean isColumn() {
    return !isObject() && parent.isEmpty();
  }

  String name() {
    return node.require("name").text();
  }

  String physicalName() {
    return physicalName(node);
  }

  private static String physicalName(Node node) {
    Node name = node.get("physicalName").orElseGet(() -> node.require("name"));
    if (name.text().isBlank()) {
      throw name.expected("a name");
    }
    return name.text();
  }

  /** Returns an object's name in SQL, where a dot would split it into a schema and a table. */
  String table() {
    return physicalName().contains(".") ? name().replace('.', '_') : physicalName();
  }

  boolean flag(String key) {
    return node.bool(key, false);
  }

  List<Node> list(String key) {
    return node.items(key);
  }

  /** Returns the keys of Weir's own contracts that the custom property {@code weir} holds. */
  Map<String, Node> ownKeys(List<String> allowed) {
    Map<String, Node> keys = new LinkedHashMap<>();
    for (Node custom : list("customProperties")) {
      if (custom
          .get("property")
          .filter(name -> name.toString().equals(OdcsFormat.WEIR))
          .isPresent()) {
        keys.putAll(custom.require("value").allowing(allowed).members());
      }
    }
    return keys;
  }

  List<SchemaElement> properties() {
    String prefix = isObject() ? "" : path + ".";
    return Lists.map(
        list("properties"),
        child ->
            new SchemaElement(child.allowing(PROPERTY_KEYS), prefix + physicalName(child), path));
  }

  Optional<SchemaElement> items() {
    return node.get("items")
        .map(items -> new SchemaElement(items.allowing(PROPERTY_KEYS), path + EACH, path));
  }

  List<SchemaElement> withDescendants() {
    List<SchemaElement> children = new ArrayList<>(properties());
    items().ifPresent(children::add);
    // A path reaches the key and the value of a map as the fields of its entries.
    List<String> fields = List.of("key", "value");
    for (Node map : node.get("map").stream().toList()) {
      for (String field : fields) {
        Node child = map.allowing(fields).require(field).allowing(PROPERTY_KEYS);
        children.add(new SchemaElement(child, path + EACH + "." + field, path + EACH));
      }
    }
    List<SchemaElement> all = new ArrayList<>(List.of(this));
    children.forEach(child -> all.addAll(child.withDescendants()));
    return all;
  }

  /** Finds a property of this element or of its items, by either of its names or by its id. */
  SchemaElement property(String name, Node place) {
    return items()
        .map(items -> items.property(name, place))
        .orElseGet(() -> among(properties(), name, "property", place));
  }

  static Optional<SchemaElement> find(List<SchemaElement> elements, String name) {
    return Stream.of("name", "id", "physicalName")
        .flatMap(
            key ->
                elements.stream()
                    .filter(one -> one.node.get(key).map(Node::text).equals(Optional.of(name))))
        .findFirst();
  }

  static SchemaElement among(List<SchemaElement> elements, String name, String what, Node place) {
    Optional<SchemaElement> found = find(elements, name);
    if (found.isEmpty()) {
      List<String> known = Lists.map(elements, SchemaElement::name);
      throw place.error("unknown " + what + " '" + name + "'. " + Names.suggest(name, known));
    }
    return found.get();
  }
}
