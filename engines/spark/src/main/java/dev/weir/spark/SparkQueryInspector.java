package dev.weir.spark;

import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.QueryReferences;
import dev.weir.core.engine.TableName;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Finds what a user's query reads, from the tree that Spark's own parser makes of it. */
final class SparkQueryInspector {
  /** These functions make rows from their arguments alone, also in a select list. */
  static final Set<String> HARMLESS_TABLE_FUNCTIONS =
      Set.of(
          "range",
          "explode",
          "explode_outer",
          "posexplode",
          "posexplode_outer",
          "inline",
          "inline_outer",
          "stack",
          "json_tuple");

  private static final Set<String> CALLS_JAVA = Set.of("reflect", "try_reflect", "java_method");

  private final Set<TableName> tables = new LinkedHashSet<>();
  private final Set<String> columns = new HashSet<>();
  private final Set<String> outside = new TreeSet<>();

  private SparkQueryInspector() {}

  /** Inspects a query, given Spark's parser, which throws unless it is a single SELECT. */
  static QueryReferences of(String query, Function<String, Object> parser) {
    SparkQueryInspector found = new SparkQueryInspector();
    String statement = QueryReferences.withoutEnding(query, sql -> parses(sql, parser));
    Object plan = parser.apply(statement);
    found.visit(plan, Set.of());
    return new QueryReferences(
        found.tables, found.columns, SparkQueryTrees.of(plan), found.outside, statement);
  }

  private static boolean parses(String sql, Function<String, Object> parser) {
    try {
      return parser.apply(sql) != null;
    } catch (EngineException e) {
      return false;
    }
  }

  private void visit(Object node, Set<String> outerCtes) {

    List<Object> parts = SparkPlans.parts(node);
    Set<String> ctes = outerCtes;
    switch (SparkPlans.kind(node)) {
      case "UnresolvedWith" -> {
        // A CTE sees only those before it, so "with orders as (from orders)" reads the table.
        ctes = new HashSet<>(outerCtes);
        for (Object cte : SparkPlans.parts(parts.get(1))) {
          visit(SparkPlans.parts(cte).get(1), ctes);
          ctes.add(lower(SparkPlans.parts(cte).get(0)));
        }
        parts = parts.subList(0, 1);
      }
      case "UnresolvedRelation" -> {
        List<String> name = names(parts.get(0));
        if (name.size() > 1 || !ctes.contains(name.get(0))) {
          tables.add(
              new TableName(
                  String.join(".", name.subList(0, name.size() - 1)), name.get(name.size() - 1)));
        }
      }
      case "UnresolvedAttribute" -> columns.addAll(names(parts.get(0)));
      case "UnresolvedTableValuedFunction" ->
          names(parts.get(0)).stream()
              .filter(name -> !HARMLESS_TABLE_FUNCTIONS.contains(name))
              .forEach(outside::add);
      case "UnresolvedFunction" ->
          names(parts.get(0)).stream().filter(CALLS_JAVA::contains).forEach(outside::add);
      case "ScriptTransformation" -> outside.add("transform");
      case "PlanWithUnresolvedIdentifier", "ExpressionWithUnresolvedIdentifier" ->
          outside.add("identifier");
      default -> {}
    }
    for (Object part : parts) {
      visit(part, ctes);
    }
  }

  private static List<String> names(Object sequence) {
    return SparkPlans.parts(sequence).stream().map(SparkQueryInspector::lower).toList();
  }

  private static String lower(Object name) {
    return name.toString().toLowerCase(Locale.ROOT);
  }
}
