package dev.weir.spark;

import static dev.weir.spark.SparkPlans.kind;
import static dev.weir.spark.SparkPlans.parts;

import dev.weir.core.Lists;
import dev.weir.core.lineage.QueryTerm;
import dev.weir.core.lineage.QueryTree;
import dev.weir.core.sql.Sql;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.spark.sql.catalyst.analysis.Star;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNode;

/**
 * Reduces Spark's unresolved plan to a {@link QueryTree}. It follows selects, joins, set
 * operations, subqueries and common table expressions. Anything else, such as PIVOT or LATERAL
 * VIEW, is unknown.
 */
final class SparkQueryTrees {
  private static final Set<String> COUNTS = Set.of("count", "count_if", "approx_count_distinct");

  private static final QueryTerm UNKNOWN = new QueryTerm.Subquery(new QueryTree.Unknown());

  private SparkQueryTrees() {}

  static QueryTree of(Object plan) {
    return new QueryTree.UsingFirst(query(plan, List.of()));
  }

  /** The {@code conditions} are those of a HAVING or an ORDER BY above the node. */
  private static QueryTree query(Object node, List<QueryTerm> conditions) {
    List<Object> parts = parts(node);
    return switch (kind(node)) {
      case "Project" -> project(parts.get(0), parts.get(1), conditions);
      case "Aggregate" ->
          project(parts.get(1), parts.get(2), Sql.concat(conditions, terms(parts(parts.get(0)))));
      case "UnresolvedHaving" ->
          query(parts.get(1), Sql.concat(conditions, List.of(term(parts.get(0)))));
      case "Sort" ->
          query(children(node).get(0), Sql.concat(conditions, terms(parts(parts.get(0)))));
      case "Distinct",
          "GlobalLimit",
          "LocalLimit",
          "Offset",
          "UnresolvedHint",
          "WithWindowDefinition",
          "Sample" ->
          query(children(node).get(0), conditions);
      case "OneRowRelation" -> QueryTree.NO_COLUMNS;
      case "UnresolvedRelation" -> {
        List<String> name = names(parts.get(0));
        yield name.size() > 1
            ? new QueryTree.Unknown()
            : new QueryTree.Aliased(
                new QueryTree.Table(name.get(0), false), name.get(0), List.of());
      }
      case "SubqueryAlias" ->
          new QueryTree.Aliased(
              query(parts.get(1), List.of()), parts(parts.get(0)).get(0).toString(), List.of());
      case "UnresolvedSubqueryColumnAliases" ->
          new QueryTree.Aliased(query(parts.get(1), List.of()), "", names(parts.get(0)));
      case "Join" -> join(parts);
      case "Union", "Except", "Intersect" ->
          children(node).stream()
              .map(branch -> query(branch, List.of()))
              .reduce((left, right) -> new QueryTree.SetOperation(left, right, false))
              .orElseThrow();
      case "UnresolvedWith" -> with(parts);
      default -> new QueryTree.Unknown();
    };
  }

  private static QueryTree project(Object list, Object source, List<QueryTerm> having) {
    boolean isFiltered = kind(source).equals("Filter");
    List<Object> filter = parts(source);
    return new QueryTree.Project(
        query(isFiltered ? filter.get(1) : source, List.of()),
        Lists.map(parts(list), SparkQueryTrees::item),
        Sql.concat(having, isFiltered ? List.of(term(filter.get(0))) : List.<QueryTerm>of()));
  }

  private static QueryTree.Item item(Object node) {
    List<Object> parts = parts(node);
    return switch (kind(node)) {
      case "Alias" -> new QueryTree.Item(term(parts.get(0)), parts.get(1).toString());
      case "UnresolvedAlias" -> new QueryTree.Item(term(parts.get(0)), "");
      case "MultiAlias" -> new QueryTree.Item(new QueryTerm.Spread(term(parts.get(0))), "");
      case "UnresolvedAttribute" -> new QueryTree.Item(term(node), "");
      default ->
          new QueryTree.Item(
              term(node) instanceof QueryTerm.Star star ? star : new QueryTerm.Spread(term(node)),
              "");
    };
  }

  private static QueryTree join(List<Object> parts) {
    Object type = parts.get(2);
    boolean isWrapped = kind(type).equals("UsingJoin") || kind(type).equals("NaturalJoin");
    String side = kind(isWrapped ? parts(type).get(0) : type);
    return new QueryTree.Join(
        query(parts.get(0), List.of()),
        query(parts.get(1), List.of()),
        kind(type).equals("UsingJoin") ? names(parts(type).get(1)) : List.of(),
        kind(type).equals("NaturalJoin"),
        side.equals("LeftSemi$") || side.equals("LeftAnti$"),
        terms(parts(parts.get(3))));
  }

  private static QueryTree with(List<Object> parts) {
    // From Spark 4 on, a third part says whether they may be recursive.
    if (parts.size() > 2 && Boolean.TRUE.equals(parts.get(2))) {
      return new QueryTree.Unknown();
    }
    QueryTree tree = query(parts.get(0), List.of());
    List<Object> ctes = parts(parts.get(1));
    for (int i = ctes.size() - 1; i >= 0; i--) {
      List<Object> cte = parts(ctes.get(i));
      tree = new QueryTree.With(cte.get(0).toString(), query(cte.get(1), List.of()), tree);
    }
    return tree;
  }

  private static QueryTerm term(Object node) {
    List<Object> parts = parts(node);
    return switch (kind(node)) {
      case "UnresolvedAttribute", "UnresolvedNamedLambdaVariable" ->
          new QueryTerm.Name(names(parts.get(0)));
      case "UnresolvedStar" -> {
        List<String> target =
            parts(parts.get(0)).stream().flatMap(name -> names(name).stream()).toList();
        yield target.size() > 1
            ? new QueryTerm.Spread(new QueryTerm.Name(target))
            : QueryTerm.Star.of(String.join("", target));
      }
      case "UnresolvedFunction" -> {
        String name = String.join(".", names(parts.get(0))).toLowerCase(Locale.ROOT);
        QueryTerm call = new QueryTerm.Call(operands(node));
        yield COUNTS.contains(name)
            ? new QueryTerm.Count(call)
            : SparkQueryInspector.HARMLESS_TABLE_FUNCTIONS.contains(name)
                ? new QueryTerm.Spread(call)
                : call;
      }
      case "WindowExpression" ->
          new QueryTerm.Call(
              List.of(
                  term(parts.get(0)),
                  new QueryTerm.Count(new QueryTerm.Call(operands(parts.get(1))))));
      case "UnresolvedWindowExpression" -> term(parts.get(0));
      case "LambdaFunction" ->
          new QueryTerm.Lambda(
              Lists.map(parts(parts.get(1)), variable -> names(parts(variable).get(0)).get(0)),
              term(parts.get(0)));
      case "EqualTo", "EqualNullSafe", "Like", "ILike" ->
          new QueryTerm.Match(term(parts.get(0)), term(parts.get(1)));
      case "InSubquery" ->
          new QueryTerm.Match(new QueryTerm.Tuple(terms(parts(parts.get(0)))), term(parts.get(1)));
      case "ScalarSubquery", "ListQuery" -> new QueryTerm.Subquery(query(parts.get(0), List.of()));
      case "Exists" -> new QueryTerm.Count(new QueryTerm.Subquery(query(parts.get(0), List.of())));
      case "Literal" -> QueryTerm.CONSTANT;
      default ->
          // Any other leaf or star may read columns in a way of its own, and so may a subquery.
          node instanceof Star
              ? new QueryTerm.Spread(UNKNOWN)
              : parts.stream().anyMatch(LogicalPlan.class::isInstance)
                      || (operands(node).isEmpty()
                          && !parts.isEmpty()
                          && !kind(node).startsWith("Current"))
                  ? UNKNOWN
                  : new QueryTerm.Call(operands(node));
    };
  }

  private static List<QueryTerm> operands(Object node) {
    return terms(children(node));
  }

  private static List<QueryTerm> terms(List<Object> nodes) {
    return Lists.map(nodes, SparkQueryTrees::term);
  }

  /** Uses reflection, because the method returns another kind of Seq in each version of Scala. */
  private static List<Object> children(Object node) {
    try {
      return parts(TreeNode.class.getMethod("children").invoke(node));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Spark's TreeNode has no children()", e);
    }
  }

  private static List<String> names(Object sequence) {
    return Lists.map(parts(sequence), Object::toString);
  }
}
