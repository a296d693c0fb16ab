package dev.weir.duckdb;

import dev.weir.core.config.JsonConfigParser;
import dev.weir.core.config.Node;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.QueryReferences;
import dev.weir.core.engine.TableName;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/** Finds what a user's query reads, from the tree that DuckDB's own parser makes of it. */
final class DuckDbQueryInspector {
  private static final Set<String> HARMLESS_FUNCTIONS =
      Set.of("range", "generate_series", "unnest", "json_each", "json_tree");

  private final Set<TableName> tables = new LinkedHashSet<>();
  private final Set<String> columns = new HashSet<>();

  private final Set<String> outside = new TreeSet<>();

  private DuckDbQueryInspector() {}

  /** Inspects a query, given a way to have DuckDB parse one into JSON. */
  static QueryReferences inspect(String query, UnaryOperator<String> parser) {
    Node tree = JsonConfigParser.parse(parser.apply(query), "SQL");
    List<Node> statements = tree.items("statements");
    if (statements.size() != 1) {
      boolean isSyntax =
          tree.get("error_type").filter(type -> type.text().equals("parser")).isPresent();
      EngineException failure =
          new EngineException(
              EngineException.Fault.QUERY,
              isSyntax
                  ? tree.require("error_message").text()
                  : "only a single SELECT is allowed; tables change only through weir run",
              null);
      int position = DuckDbErrors.position(tree);
      throw position < 0 ? failure : failure.pointingAtCodePoint(query, position);
    }
    DuckDbQueryInspector found = new DuckDbQueryInspector();
    found.visit(statements.get(0), Set.of());

    return new QueryReferences(
        found.tables,
        found.columns,
        DuckDbQueryTrees.ofStatement(statements.get(0)),
        found.outside,
        QueryReferences.withoutEnding(
            query, sql -> JsonConfigParser.parse(parser.apply(sql), "SQL").has("statements")));
  }

  private void visit(Node node, Set<String> outerCtes) {
    if (node.kind() == Node.Kind.LIST) {
      node.items().forEach(item -> visit(item, outerCtes));
    } else if (node.kind() == Node.Kind.MAP) {
      Set<String> ctes = new HashSet<>(outerCtes);
      if (word(node, "type").equals("recursive_cte_node")) {
        ctes.add(word(node, "cte_name"));
      }
      // A CTE sees only those before it, so "with orders as (from orders)" reads the table.
      for (Node cte :
          node.get("cte_map").flatMap(map -> map.get("map")).map(Node::items).orElse(List.of())) {
        visit(cte.require("value"), ctes);
        ctes.add(word(cte, "key"));
      }
      note(node, ctes);
      node.entries().stream()
          .filter(entry -> !entry.name().equals("cte_map"))
          .forEach(entry -> visit(entry.value(), ctes));
    }
  }

  private void note(Node node, Set<String> ctes) {

    switch (word(node, "type")) {
      case "base_table" -> {
        String schema = word(node, "schema_name");
        String name = word(node, "table_name");
        if (!schema.isEmpty() || !ctes.contains(name)) {
          tables.add(new TableName(schema.equals("main") ? "" : schema, name));
        }
      }
      case "table_function" ->
          node.get("function")
              .map(call -> word(call, "function_name"))
              .filter(name -> !HARMLESS_FUNCTIONS.contains(name))
              .ifPresent(outside::add);
      case "show_ref" -> {
        if (!node.has("query")) {
          outside.add("show");
        }
      }
      case "column_ref" ->
          node.require("column_names")
              .items()
              .forEach(part -> columns.add(part.text().toLowerCase(Locale.ROOT)));
      default -> {}
    }
  }

  /** Returns a scalar of a parse node in lower case, or an empty text if there is none. */
  static String word(Node node, String key) {
    return node.get(key)
        .filter(value -> value.kind() != Node.Kind.MAP && value.kind() != Node.Kind.LIST)
        .map(value -> value.text().toLowerCase(Locale.ROOT))
        .orElse("");
  }
}
