package dev.weir.interop.odcs;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.check.CheckType;
import dev.weir.core.config.Node;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.SuiteFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads a contract in the Open Data Contract Standard (ODCS) 3.x as one of Weir's. */
public final class OdcsFormat implements SuiteFormat {
  /** Weir has this name as the engine of a rule, and as a custom property. */
  public static final String WEIR = "weir";

  /** This key of the custom property says which dialect an object's patterns are in. */
  public static final String PATTERNS = "patterns";

  private static final List<String> KEYS =
      List.of(
          "apiVersion",
          "kind",
          "id",
          "name",
          "version",
          "status",
          "tenant",
          "tags",
          "domain",
          "dataProduct",
          "description",
          "context",
          "servers",
          "schema",
          "support",
          "price",
          "team",
          "roles",
          "slaDefaultElement",
          "slaProperties",
          "authoritativeDefinitions",
          "customProperties",
          "contractCreatedTs");

  @Override
  public boolean recognises(Node root) {

    return root.has("apiVersion")
        || root.get("kind").filter(kind -> kind.toString().equals("DataContract")).isPresent();
  }

  /** Translates one schema object: the only one, or else the one that the data is named after. */
  @Override
  public Contract read(
      Node written,
      String text,
      String data,
      Map<String, String> parameters,
      Map<String, CheckType> types,
      Consumer<String> notes) {
    String dataName =
        data.replaceFirst("/+$", "").replaceFirst(".*/", "").replaceFirst("(?:\\.[^.]*)+$", "");
    Node root = new OdcsVariables(parameters, notes).fillInSchema(written);

    Node version = root.require("apiVersion");
    if (!version.text().matches("v?3(?:\\.[0-9]+)*")) {
      throw version.expected("version 3 of ODCS, such as v3.1.0");
    }
    root.allowing(KEYS).get("kind").ifPresent(kind -> kind.oneOf("kind", List.of("DataContract")));
    if (root.get("schema").map(Node::items).orElse(List.of()).isEmpty()) {
      throw root.error("the contract has no objects under 'schema', so there is nothing to check.");
    }
    List<SchemaElement> objects = Lists.map(root.require("schema").items(), SchemaElement::object);
    SchemaElement object = choose(objects, dataName, root.require("schema"));
    ContractBuilder builder = new ContractBuilder(object, types, notes);
    new PropertyReader(builder, version.text().matches("v?3\\.0.*")).read(object);
    RelationshipReader relationships = new RelationshipReader(builder, objects, object);
    for (SchemaElement element : object.withDescendants()) {
      element.list("relationships").forEach(link -> relationships.read(link, element));
      element.list("quality").forEach(rule -> QualityRuleReader.read(rule, element, builder));
    }
    root.get("slaProperties")
        .filter(levels -> !levels.items().isEmpty())
        .ifPresent(levels -> builder.note(levels, "slaProperties are not checked"));
    Stream.of(root, object.node())
        .flatMap(owner -> owner.get("context").flatMap(words -> words.get("constraints")).stream())
        .forEach(words -> builder.note(words, "the constraints of a context are not checked"));
    return builder.contract(text);
  }

  private static SchemaElement choose(List<SchemaElement> objects, String dataName, Node place) {
    if (objects.size() == 1) {
      return objects.get(0);
    }
    List<SchemaElement> found = named(objects, dataName::equals);
    if (found.isEmpty()) {
      found = named(objects, name -> Names.loose(name).equals(Names.loose(dataName)));
    }

    if (found.size() != 1) {
      String problem =
          (found.isEmpty() ? "no object" : "more than one object") + " is named '" + dataName;
      String known = Names.list(Lists.map(objects, SchemaElement::name));
      throw place.error(problem + "', as the data is. Name the data after one of: " + known + ".");
    }
    return found.get(0);
  }

  private static List<SchemaElement> named(List<SchemaElement> objects, Predicate<String> name) {
    return Lists.filter(objects, one -> name.test(one.name()) || name.test(one.physicalName()));
  }
}
