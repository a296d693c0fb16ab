package dev.weir.interop.odcs;

import dev.weir.core.config.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fills in the {@code ${NAME}} and {@code ${NAME:-default}} of ODCS 3.2. Values are parameters and
 * never come from the environment, because results print them and a contract may be a stranger's.
 */
record OdcsVariables(Map<String, String> parameters, Consumer<String> notes) {
  private static final Pattern VARIABLE =
      Pattern.compile("\\$\\{([A-Za-z_][A-Za-z0-9_]*)(?::-([^}]*))?}");

  /** In SQL these stand for the checked table and column. */
  private static final Pattern PLACEHOLDER =
      Pattern.compile("\\$\\{(?:object|table|property|column)}");

  /** No verdict depends on these, so their variables need no values. */
  private static final Set<String> DESCRIPTIVE =
      Set.of(
          "description",
          "businessName",
          "label",
          "examples",
          "context",
          "synonyms",
          "authoritativeDefinitions",
          "dataGranularityDescription",
          "transformSourceObjects",
          "transformLogic",
          "transformDescription",
          "schedule",
          "embeddingModel",
          "embeddingModelVersion");

  /** Fills in a contract's {@code schema}. Versions before 3.2 have no variables. */
  Node fillInSchema(Node root) {
    boolean isOlder = root.require("apiVersion").text().matches("v?3(?:\\.[01](?:\\..*)?)?");
    return isOlder ? root : fillInKeys(root, "schema"::equals);
  }

  private Node fillIn(Node node) {
    return switch (node.kind()) {
      case TEXT -> VARIABLE.matcher(node.text()).find() ? node.withValue(filled(node)) : node;
      case LIST -> node.withValue(node.items().stream().map(this::fillIn).toList());
      case MAP ->
          isAnotherToolsProperty(node) ? node : fillInKeys(node, key -> !DESCRIPTIVE.contains(key));
      default -> node;
    };
  }

  private Node fillInKeys(Node map, Predicate<String> keys) {
    List<Node.Entry> entries = new ArrayList<>(map.entries());
    entries.replaceAll(
        one -> keys.test(one.name()) ? new Node.Entry(one.key(), fillIn(one.value())) : one);
    return Node.map(map.location(), entries);
  }

  private static boolean isAnotherToolsProperty(Node node) {
    return node.get("property")
        .filter(name -> !name.toString().matches(OdcsFormat.WEIR + "|min|max"))
        .isPresent();
  }

  private String filled(Node text) {
    return VARIABLE
        .matcher(text.text())
        .replaceAll(found -> Matcher.quoteReplacement(value(found, text)));
  }

  private String value(MatchResult variable, Node place) {
    if (PLACEHOLDER.matcher(variable.group()).matches()) {
      return variable.group();
    }
    String name = variable.group(1);
    String given = parameters.getOrDefault(name, "");
    if (!given.isEmpty()) {
      return given;
    }
    if (variable.group(2) == null) {
      throw place.error(
          "the variable " + name + " has no value. Give one with --param " + name + "=VALUE.");
    }
    notes.accept(place.location() + ": there is no --param " + name + ", so its default is used");
    return variable.group(2);
  }
}
