package dev.weir.core.lineage;

import java.util.List;
import java.util.Map;

/** An expression in a {@link QueryTree}. */
public sealed interface QueryTerm {
  QueryTerm CONSTANT = new Call(List.of());

  /** A name such as {@code email}, {@code p.email}, {@code address.city} or a whole row's. */
  record Name(List<String> parts) implements QueryTerm {}

  /** Any function or operator. Its result may hold something of each argument. */
  record Call(List<QueryTerm> arguments) implements QueryTerm {}

  /** A count, or a test for null or for existence. Its result holds nothing of its argument. */
  record Count(QueryTerm argument) implements QueryTerm {}

  /** A comparison that finds, or expects, the same values on both sides. */
  record Match(QueryTerm left, QueryTerm right) implements QueryTerm {}

  /** Several values that are compared one by one, as in {@code (a, b) = (c, d)}. */
  record Tuple(List<QueryTerm> members) implements QueryTerm {}

  /** A call such as {@code unnest}, which can make any number of columns. */
  record Spread(QueryTerm argument) implements QueryTerm {}

  record Subquery(QueryTree query) implements QueryTerm {}

  record Lambda(List<String> parameters, QueryTerm body) implements QueryTerm {}

  /**
   * A {@code *}. Inside a call it stands for all of its columns together.
   *
   * @param qualifier the table or struct before it; empty if there is none
   * @param excluded each as a column's name, or as a table's and a column's
   * @param renamed by such a name
   * @param pattern a regular expression that the names must hold; empty for all
   */
  record Star(
      String qualifier,
      List<List<String>> excluded,
      Map<String, QueryTerm> replaced,
      Map<List<String>, String> renamed,
      String pattern)
      implements QueryTerm {
    public static Star of(String qualifier) {
      return new Star(qualifier, List.of(), Map.of(), Map.of(), "");
    }
  }

  /** {@code COLUMNS(...)}: the {@code body} once for each column, which {@link Each} stands for. */
  record ForEach(Star columns, QueryTerm body) implements QueryTerm {}

  record Each() implements QueryTerm {}
}
