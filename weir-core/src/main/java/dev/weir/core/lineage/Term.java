package dev.weir.core.lineage;

import java.util.List;
import java.util.Map;

/** An expression in a {@link QueryTree}. */
public sealed interface Term {
  Term CONSTANT = new Call(List.of());

  /** A name such as {@code email}, {@code p.email}, {@code address.city} or a whole row's. */
  record Name(List<String> parts) implements Term {}

  /** Any function or operator. Its result may hold something of each argument. */
  record Call(List<Term> arguments) implements Term {}

  /** A count, or a test for null or for existence. Its result holds nothing of its argument. */
  record Count(Term argument) implements Term {}

  /** A comparison that finds, or expects, the same values on both sides. */
  record Match(Term left, Term right) implements Term {}

  /** Several values that are compared one by one, as in {@code (a, b) = (c, d)}. */
  record Tuple(List<Term> members) implements Term {}

  /** A call such as {@code unnest}, which can make any number of columns. */
  record Spread(Term argument) implements Term {}

  record Subquery(QueryTree query) implements Term {}

  record Lambda(List<String> parameters, Term body) implements Term {}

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
      Map<String, Term> replaced,
      Map<List<String>, String> renamed,
      String pattern)
      implements Term {
    public static Star of(String qualifier) {
      return new Star(qualifier, List.of(), Map.of(), Map.of(), "");
    }
  }

  /** {@code COLUMNS(...)}: the {@code body} once for each column, which {@link Each} stands for. */
  record ForEach(Star columns, Term body) implements Term {}

  record Each() implements Term {}
}
