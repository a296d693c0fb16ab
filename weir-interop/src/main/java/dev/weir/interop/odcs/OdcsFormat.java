package dev.weir.interop.odcs;

import dev.weir.core.Names;
import dev.weir.core.check.CheckType;
import dev.weir.core.config.Node;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.SuiteFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads a contract in the Open Data Contract Standard 3.x as one of ours. */
public final class OdcsFormat implements SuiteFormat {
  /** Our name as the engine of a rule, and as a custom property. */
  public static final String WEIR = "weir";

  /** Among our own keys, the one that says in whose spelling an object's patterns are. */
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

  /** The contract with values for its variables, which versions before 3.2 do not have. */
  private static Node withVariables(
      Node root, Map<String, String> parameters, Consumer<String> notes) {
    if (root.require("apiVersion").text().matches("v?3(?:\\.[01](?:\\..*)?)?")) {
      return root;
    }
    OdcsVariables variables = new OdcsVariables(parameters, notes);
    return Node.map(
        root.location(),
        root.entries().stream()
            .map(
                entry ->
                    entry.key().text().equals("schema")
                        ? new Node.Entry(entry.key(), variables.fillIn(entry.value()))
                        : entry)
            .toList());
  }

  /** Translates one schema object: the only one, or else the one that the data is named after. */
  @Override
  public Contract read(
      Node root,
      String text,
      String data,
      Map<String, String> parameters,
      Map<String, CheckType> types,
      Consumer<String> notes) {
    String dataName =
        data.replaceFirst("/+$", "").replaceFirst(".*/", "").replaceFirst("(?:\\.[^.]*)+$", "");
    ContractBuilder suite = translate(withVariables(root, parameters, notes), dataName, types);
    suite.notes().forEach(notes);
    return suite.contract(text);
  }

  private static ContractBuilder translate(
      Node root, String dataName, Map<String, CheckType> types) {
    Node version = root.require("apiVersion");
    if (!version.text().matches("v?3(?:\\.[0-9]+)*")) {
      throw version.expected("version 3 of ODCS, such as v3.1.0");
    }
    root.allowing(KEYS).get("kind").ifPresent(kind -> kind.oneOf("kind", List.of("DataContract")));
    if (root.get("schema").map(Node::items).orElse(List.of()).isEmpty()) {
      throw root.error("the contract has no objects under 'schema', so there is nothing to check.");
    }
    List<SchemaElement> objects =
        root.require("schema").items().stream().map(SchemaElement::object).toList();
    SchemaElement object = choose(objects, dataName, root.require("schema"));
    ContractBuilder suite = new ContractBuilder(object, types);
    new PropertyReader(suite, version.text().matches("v?3\\.0.*")).read(object);
    RelationshipReader relationships = new RelationshipReader(suite, objects, object);
    for (SchemaElement element : object.withDescendants()) {
      element.list("relationships").forEach(link -> relationships.read(link, element));
      element.list("quality").forEach(rule -> QualityRuleReader.read(rule, element, suite));
    }
    root.get("slaProperties")
        .filter(levels -> !levels.items().isEmpty())
        .ifPresent(levels -> suite.note(levels, "slaProperties are not checked"));
    Stream.of(root, object.node())
        .flatMap(owner -> owner.get("context").flatMap(words -> words.get("constraints")).stream())
        .forEach(words -> suite.note(words, "the constraints of a context are not checked"));
    return suite;
  }

  private static SchemaElement choose(List<SchemaElement> objects, String dataName, Node place) {
    if (objects.size() == 1) {
      return objects.get(0);
    }
    List<SchemaElement> exact =
        objects.stream().filter(one -> one.names().contains(dataName)).toList();
    List<SchemaElement> found =
        !exact.isEmpty()
            ? exact
            : objects.stream()
                .filter(
                    one ->
                        one.names().stream()
                            .map(Names::loose)
                            .anyMatch(Names.loose(dataName)::equals))
                .toList();
    if (found.size() != 1) {
      throw place.error(
          (found.isEmpty() ? "no object" : "more than one object")
              + " is named '"
              + dataName
              + "', as the data is. Name the data after one of: "
              + Names.list(objects.stream().map(SchemaElement::name).toList())
              + ".");
    }
    return found.get(0);
  }
}
