package dev.weir.core.lineage;

import java.util.List;

/**
 * Reduces a user's query to what decides where the values of its result come from. Each engine
 * makes one from its own parse tree, and gives {@link Unknown} for a node that it does not know.
 */
public sealed interface QueryTree {
  /** This is the source of a SELECT without FROM. */
  QueryTree NO_COLUMNS = new Values(List.of());

  /** Names a table or, unless its name is qualified, a common table expression. */
  record Table(String name, boolean isQualified) implements QueryTree {}

  /** Gives a relation another name, and perhaps new names for its first columns. */
  record Aliased(QueryTree relation, String alias, List<String> columns) implements QueryTree {}

  /**
   * The {@code conditions} choose and arrange its rows. They are those of WHERE, HAVING and
   * QUALIFY, and the keys of GROUP BY and ORDER BY.
   */
  record Project(QueryTree from, List<Item> items, List<QueryTerm> conditions)
      implements QueryTree {}

  /** Holds one entry of a select list. Its alias is empty if it has none. */
  record Item(QueryTerm term, String alias) {}

  /** It is a semi or anti join if {@code leftOnly} is set. */
  record Join(
      QueryTree left,
      QueryTree right,
      List<String> using,
      boolean natural,
      boolean leftOnly,
      List<QueryTerm> conditions)
      implements QueryTree {}

  /** Stands for UNION, INTERSECT or EXCEPT. */
  record SetOperation(QueryTree left, QueryTree right, boolean byName) implements QueryTree {}

  /** Holds one common table expression, and the query that may read it. */
  record With(String name, QueryTree definition, QueryTree body) implements QueryTree {}

  /** Holds a recursive common table expression, whose {@code step} reads it by its name. */
  record Recursive(String name, QueryTree start, QueryTree step) implements QueryTree {}

  record Values(List<List<QueryTerm>> rows) implements QueryTree {}

  /** Stands for a table function, all of whose columns come from its arguments. */
  record Generated(QueryTerm arguments) implements QueryTree {}

  /**
   * Stands for PIVOT or UNPIVOT, which keeps some columns and then makes any number.
   *
   * @param groups the columns that are kept; if empty, all that the other two do not name
   * @param keys what only chooses among the new columns
   * @param values what the new columns hold
   */
  record Pivot(QueryTree source, List<String> groups, QueryTerm keys, QueryTerm values)
      implements QueryTree {}

  /** Marks a query in a dialect whose {@code *} lists the columns of USING before all others. */
  record UsingFirst(QueryTree query) implements QueryTree {}

  /** Stands for any number of columns, each of which may hold anything that the query reads. */
  record Unknown() implements QueryTree {}
}
