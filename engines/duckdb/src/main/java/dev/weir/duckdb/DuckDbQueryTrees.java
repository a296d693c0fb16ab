package dev.weir.duckdb;

import dev.weir.core.Lists;
import dev.weir.core.config.Node;
import dev.weir.core.lineage.QueryTerm;
import dev.weir.core.lineage.QueryTree;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reduces DuckDB's parse tree, as {@code json_serialize_sql} gives it, to a {@link QueryTree}. */
final class DuckDbQueryTrees {
  private static final Set<String> COUNTS =
      Set.of("count", "count_if", "countif", "approx_count_distinct");
  private static final Set<String> EQUALITIES =
      Set.of(
          "COMPARE_EQUAL",
          "COMPARE_NOTEQUAL",
          "COMPARE_DISTINCT_FROM",
          "COMPARE_NOT_DISTINCT_FROM");

  /** These functions, which include LIKE and ILIKE, find one text inside another. */
  private static final Set<String> SEARCHES =
      Set.of("~~", "~~*", "contains", "starts_with", "ends_with", "list_contains");

  /** Matches the regular expressions that Java and DuckDB read alike. */
  private static final String PLAIN_PATTERN =
      "(?:\\^?(?:[\\w ]|\\.[*+]?)++\\$?)(?:\\|\\^?(?:[\\w ]|\\.[*+]?)++\\$?)*+";

  private static final QueryTerm UNKNOWN = new QueryTerm.Subquery(new QueryTree.Unknown());

  /** Holds the {@code COLUMNS(...)} in the expression that is being read. */
  private QueryTerm.@Nullable Star repeated;

  /** Tells whether that expression makes a number of columns that only the engine knows. */
  private boolean spreads;

  private DuckDbQueryTrees() {}

  static QueryTree ofStatement(Node statement) {
    return query(statement.require("node"));
  }

  private static QueryTree query(Node node) {
    QueryTree tree = body(node);
    List<Node> ctes = node.get("cte_map").map(map -> map.items("map")).orElse(List.of());
    for (int i = ctes.size() - 1; i >= 0; i--) {
      Node cte = ctes.get(i).require("value");
      tree =
          new QueryTree.With(
              text(ctes.get(i), "key"),
              new QueryTree.Aliased(ofStatement(cte.require("query")), "", texts(cte, "aliases")),
              tree);
    }
    return tree;
  }

  private static QueryTree body(Node node) {
    return switch (text(node, "type")) {
      case "SELECT_NODE" ->
          new QueryTree.Project(
              relation(node.require("from_table")),
              node.items("select_list").stream()
                  .map(item -> new QueryTree.Item(expression(item), text(item, "alias")))
                  .toList(),
              Sql.concat(
                  expressions(node, "where_clause", "having", "qualify", "group_expressions"),
                  node.items("modifiers").stream()
                      .flatMap(modifier -> keys(modifier, "distinct_on_targets").stream())
                      .toList()));
      case "SET_OPERATION_NODE" ->
          new QueryTree.SetOperation(
              query(node.require("left")),
              query(node.require("right")),
              text(node, "setop_type").equals("UNION_BY_NAME"));
      case "RECURSIVE_CTE_NODE" ->
          new QueryTree.Recursive(
              text(node, "cte_name"),
              new QueryTree.Aliased(query(node.require("left")), "", texts(node, "aliases")),
              query(node.require("right")));
      default -> new QueryTree.Unknown();
    };
  }

  private static QueryTree relation(Node node) {
    String alias = text(node, "alias");
    QueryTree inner;
    switch (text(node, "type")) {
      case "EMPTY" -> inner = QueryTree.NO_COLUMNS;
      case "JOIN" -> {
        return new QueryTree.Join(
            relation(node.require("left")),
            relation(node.require("right")),
            texts(node, "using_columns"),
            text(node, "ref_type").equals("NATURAL"),
            Set.of("SEMI", "ANTI").contains(text(node, "join_type")),
            expressions(node, "condition"));
      }
      case "BASE_TABLE" -> {
        alias = alias.isEmpty() ? text(node, "table_name") : alias;
        // With a schema, the name is never that of a common table expression.
        inner = new QueryTree.Table(text(node, "table_name"), node.has("schema_name"));
      }
      case "SUBQUERY" -> inner = ofStatement(node.require("subquery"));
      case "EXPRESSION_LIST" ->
          inner =
              new QueryTree.Values(
                  node.items("values").stream()
                      .map(row -> row.items().stream().map(DuckDbQueryTrees::expression).toList())
                      .toList());
      case "TABLE_FUNCTION" -> {
        alias = alias.isEmpty() ? text(node.require("function"), "function_name") : alias;
        inner = new QueryTree.Generated(expression(node.require("function")));
      }
      case "PIVOT" -> inner = pivot(node);
      default -> inner = new QueryTree.Unknown();
    }
    return new QueryTree.Aliased(inner, alias, texts(node, "column_name_alias"));
  }

  private static QueryTree pivot(Node node) {
    List<QueryTerm> keys = new ArrayList<>();
    List<QueryTerm> values = new ArrayList<>(expressions(node, "aggregates"));
    for (Node pivot : node.items("pivots")) {
      keys.addAll(expressions(pivot, "pivot_expressions"));
      for (Node entry :
          node.has("aggregates") || !pivot.has("unpivot_names")
              ? List.<Node>of()
              : pivot.items("entries")) {
        // UNPIVOT has its columns as texts, or else as an expression.
        entry.items("values").forEach(name -> values.add(name(text(name, "value"))));
        for (Node chosen : entry.get("star_expr").stream().toList()) {
          QueryTerm term = expression(chosen);
          values.add(
              term instanceof QueryTerm.ForEach each && each.body() instanceof QueryTerm.Each
                  ? each.columns()
                  : term);
        }
      }
    }
    return new QueryTree.Pivot(
        relation(node.require("source")),
        texts(node, "groups"),
        new QueryTerm.Call(keys),
        new QueryTerm.Call(values));
  }

  private static List<QueryTerm> expressions(Node node, String... keys) {
    return children(node, keys).stream().map(DuckDbQueryTrees::expression).toList();
  }

  /** Returns the expressions under a key, and those by which the node sorts. */
  private static List<QueryTerm> keys(Node node, String key) {
    return Sql.concat(
        expressions(node, key),
        Lists.map(node.items("orders"), order -> expression(order.require("expression"))));
  }

  /** Reads a whole expression, which a {@code COLUMNS(...)} anywhere inside it repeats. */
  private static QueryTerm expression(Node node) {
    if (text(node, "class").equals("STAR") && !text(node, "columns").equals("true")) {
      return star(node);
    }
    DuckDbQueryTrees reader = new DuckDbQueryTrees();
    QueryTerm term = reader.term(node);
    term = reader.repeated == null ? term : new QueryTerm.ForEach(reader.repeated, term);
    return reader.spreads ? new QueryTerm.Spread(term) : term;
  }

  private QueryTerm term(Node node) {
    String type = text(node, "type");
    return switch (text(node, "class")) {
      case "CONSTANT" -> QueryTerm.CONSTANT;
      case "COLUMN_REF" -> new QueryTerm.Name(texts(node, "column_names"));
      case "FUNCTION" -> function(node);
      case "WINDOW" ->
          new QueryTerm.Call(
              List.of(
                  aggregate(node, terms(node, "children", "default_expr")),
                  new QueryTerm.Count(new QueryTerm.Call(keys(node, "partitions")))));
      case "CAST", "COLLATE" -> call(node, "child");
      case "CONJUNCTION" -> call(node, "children");
      case "BETWEEN" -> call(node, "input", "lower", "upper");
      case "CASE" ->
          new QueryTerm.Call(
              Sql.concat(
                  node.items("case_checks").stream()
                      .flatMap(branch -> terms(branch, "when_expr", "then_expr").stream())
                      .toList(),
                  terms(node, "else_expr")));
      case "COMPARISON" ->
          EQUALITIES.contains(type)
              ? new QueryTerm.Match(term(node.require("left")), term(node.require("right")))
              : call(node, "left", "right");
      case "OPERATOR" -> operator(node, type);
      case "SUBQUERY" -> subquery(node);
      case "LAMBDA" -> lambda(node);
      case "STAR" -> columns(node);
      default -> UNKNOWN;
    };
  }

  private QueryTerm call(Node node, String... keys) {
    return new QueryTerm.Call(terms(node, keys));
  }

  private List<QueryTerm> terms(Node node, String... keys) {
    return children(node, keys).stream().map(this::term).toList();
  }

  private QueryTerm function(Node node) {
    String name = text(node, "function_name").toLowerCase(Locale.ROOT);
    List<QueryTerm> arguments = new ArrayList<>(terms(node, "children"));
    // In email.upper(), the parser takes the first argument for a schema.
    List<String> receiver =
        Stream.of("catalog", "schema").filter(node::has).map(key -> text(node, key)).toList();
    if (receiver.equals(List.of("main"))) {
      // The parser's own calls have this schema too.
      arguments.add(new QueryTerm.Lambda(receiver, name("main")));
    } else if (!receiver.isEmpty()) {
      arguments.add(0, new QueryTerm.Name(receiver));
    }
    spreads |= name.equals("unnest") || name.equals("unlist");
    if (name.equals("row") && receiver.equals(List.of("main"))) {
      return new QueryTerm.Tuple(arguments.subList(0, arguments.size() - 1));
    }
    return SEARCHES.contains(name) && arguments.size() == 2
        ? new QueryTerm.Match(arguments.get(0), arguments.get(1))
        : aggregate(node, arguments);
  }

  /** FILTER, ORDER BY and PARTITION BY only choose and arrange the values. */
  private QueryTerm aggregate(Node node, List<QueryTerm> arguments) {
    QueryTerm call = new QueryTerm.Call(arguments);
    QueryTerm filter = new QueryTerm.Count(call(node, "filter", "filter_expr"));
    // In percentile_disc(0.5) WITHIN GROUP (ORDER BY x), the order is the argument.
    List<QueryTerm> order =
        node.get("order_bys").map(by -> by.items("orders")).orElse(List.of()).stream()
            .map(key -> term(key.require("expression")))
            .toList();
    return COUNTS.contains(text(node, "function_name").toLowerCase(Locale.ROOT))
        ? new QueryTerm.Count(call)
        : new QueryTerm.Call(Sql.concat(List.of(call, filter), order));
  }

  private QueryTerm operator(Node node, String type) {
    if (type.equals("OPERATOR_UNPACK")) {
      // *COLUMNS(...) gives all of its columns to one call.
      return new QueryTerm.Call(expressions(node, "children"));
    }
    List<QueryTerm> operands = terms(node, "children");
    return switch (type) {
      case "OPERATOR_IS_NULL", "OPERATOR_IS_NOT_NULL" ->
          operands.get(0) instanceof QueryTerm.Name
              ? new QueryTerm.Count(operands.get(0))
              : new QueryTerm.Call(operands);
      case "COMPARE_IN", "COMPARE_NOT_IN" ->
          new QueryTerm.Call(
              operands.stream()
                  .skip(1)
                  .<QueryTerm>map(member -> new QueryTerm.Match(operands.get(0), member))
                  .toList());
      default -> new QueryTerm.Call(operands);
    };
  }

  private QueryTerm subquery(Node node) {
    QueryTerm rows = new QueryTerm.Subquery(ofStatement(node.require("subquery")));
    if (text(node, "subquery_type").equals("EXISTS")) {
      return new QueryTerm.Count(rows);
    }
    return node.has("child") && EQUALITIES.contains(text(node, "comparison_type"))
        ? new QueryTerm.Match(term(node.require("child")), rows)
        : new QueryTerm.Call(Sql.concat(terms(node, "child"), List.of(rows)));
  }

  /** The arrow also reads JSON, so what stands before it may be a column. */
  private QueryTerm lambda(Node node) {
    Node head = node.require("lhs");
    List<String> parameters =
        Sql.concat(List.of(head), head.items("children")).stream()
            .map(parameter -> texts(parameter, "column_names"))
            .filter(parts -> parts.size() == 1)
            .map(parts -> parts.get(0))
            .toList();
    return new QueryTerm.Lambda(parameters, call(node, "lhs", "expr"));
  }

  /** Reads a star inside an expression. */
  private QueryTerm columns(Node node) {
    QueryTerm.Star star = star(node);
    Node choice = node.get("expr").orElse(null);
    String pattern =
        choice != null && text(choice, "class").equals("CONSTANT")
            ? text(choice.require("value"), "value")
            : "";
    if (!text(node, "columns").equals("true")
        || (choice != null && !pattern.matches(PLAIN_PATTERN))) {
      spreads = true;
      return star;
    }
    repeated =
        new QueryTerm.Star(
            star.qualifier(), star.excluded(), star.replaced(), star.renamed(), pattern);
    return new QueryTerm.Each();
  }

  private static QueryTerm.Star star(Node node) {
    List<List<String>> excluded = new ArrayList<>();
    texts(node, "exclude_list").forEach(name -> excluded.add(List.of(name)));
    node.items("qualified_exclude_list")
        .forEach(name -> excluded.add(List.of(text(name, "table"), text(name, "column"))));
    Map<String, QueryTerm> replaced = new HashMap<>();
    node.items("replace_list")
        .forEach(entry -> replaced.put(text(entry, "key"), expression(entry.require("value"))));
    Map<List<String>, String> renamed = new HashMap<>();
    for (Node entry : node.items("rename_list")) {
      Node name = entry.require("key");
      renamed.put(
          Stream.of("table", "column").filter(name::has).map(key -> text(name, key)).toList(),
          text(entry, "value"));
    }
    return new QueryTerm.Star(text(node, "relation_name"), excluded, replaced, renamed, "");
  }

  private static QueryTerm name(String name) {
    return new QueryTerm.Name(List.of(name));
  }

  private static List<Node> children(Node node, String... keys) {
    return Stream.of(keys)
        .flatMap(key -> node.get(key).stream())
        .flatMap(
            child -> child.kind() == Node.Kind.LIST ? child.items().stream() : Stream.of(child))
        .toList();
  }

  private static List<String> texts(Node node, String key) {
    return node.items(key).stream().map(Node::text).toList();
  }

  private static String text(Node node, String key) {
    return node.get(key).map(Node::toString).orElse("");
  }
}
