package dev.weir.interop.odcs;

import dev.weir.core.config.Node;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Translates the foreign keys of one ODCS object into {@code references} checks. */
record RelationshipReader(
    ContractBuilder builder, List<SchemaElement> objects, SchemaElement object) {
  private static final List<String> KEYS =
      List.of("id", "type", "from", "to", "description", "customProperties");

  void read(Node link, SchemaElement owner) {
    link.allowing(KEYS).get("type").ifPresent(type -> type.oneOf("type", List.of("foreignKey")));
    if (!owner.isObject() && link.has("from")) {
      throw link.error("under a property, a relationship starts at that property. Remove 'from'.");
    }
    List<String> from =
        owner.isObject()
            ? link.require("from").oneOrMore().stream().map(this::ownColumn).toList()
            : List.of(owner.path());
    List<Node> to = link.require("to").oneOrMore();
    if (from.size() != to.size()) {
      throw link.error("'to' must name as many properties as the key has: " + from.size() + ".");
    }
    if (to.stream().anyMatch(end -> end.text().matches(".+#.*/.*"))) {
      builder.cannotRun(
          link,
          String.join("_", from) + "_references",
          "Weir does not open other contracts to look up ids. Write the target as object.property",
          Map.of());
    } else {
      List<Node> targets = to.stream().map(this::target).toList();
      builder.add(link, "references", Map.of("columns", from, "to", targets));
    }
  }

  private String ownColumn(Node end) {
    List<String> steps = steps(end);
    if (!SchemaElement.among(objects, steps.get(0), "object", end).equals(object)) {
      throw end.expected(
          "a property of " + object.name() + ", under which the relationship stands");
    }
    return path(object, steps, end);
  }

  /** Returns {@code table.column}. The name of an object outside this contract is not verified. */
  private Node target(Node end) {
    List<String> steps = steps(end);
    boolean isElsewhere =
        end.text().indexOf('#') > 0
            || (!end.text().contains("/") && SchemaElement.find(objects, steps.get(0)).isEmpty());
    if (isElsewhere) {
      return end.withValue(String.join(".", steps));
    }
    SchemaElement parent = SchemaElement.among(objects, steps.get(0), "object", end);
    return end.withValue(parent.table() + "." + path(parent, steps, end));
  }

  private static String path(SchemaElement object, List<String> steps, Node place) {
    SchemaElement element = object;
    for (String step : steps.subList(1, steps.size())) {
      element = element.property(step, place);
    }
    return element.path();
  }

  /** Splits {@code a.b} or {@code schema/a/properties/b} into an object and its properties. */
  private static List<String> steps(Node end) {
    String text = end.text().replaceFirst("^.*#", "").replaceFirst("^/", "");
    boolean isQualified = text.contains("/");
    if (!text.matches(
        isQualified ? "schema/[^/]+(?:/properties/[^/]+)++" : "[^.]+(?:\\.[^.]+)++")) {
      throw end.expected("object.property, or schema/ID/properties/ID");
    }
    List<String> parts = List.of(text.split(isQualified ? "/" : "\\.", -1));
    return IntStream.range(0, parts.size())
        .filter(i -> !isQualified || i % 2 == 1)
        .mapToObj(parts::get)
        .toList();
  }
}
