package dev.weir.core.lineage;

import java.util.List;
import java.util.Map;

/** Represents an expression in a {@link QueryTree}. */
public sealed interface QueryTerm {
  QueryTerm CONSTANT = new Call(List.of());

  /** Refers to a column or a row, as {@code email}, {@code p.email} or {@code p} does. */
  record Name(List<String> parts) implements QueryTerm {}

  /** Stands for any function or operator. Its result may hold something of each argument. */
  record Call(List<QueryTerm> arguments) implements QueryTerm {}

  /** Counts, or tests for null or existence. Its result holds nothing of its argument. */
  record Count(QueryTerm argument) implements QueryTerm {}

  /** Compares two sides, and so finds or expects the same values on both. */
  record Match(QueryTerm left, QueryTerm right) implements QueryTerm {}

  /** Holds values that are compared one by one, as in {@code (a, b) = (c, d)}. */
  record Tuple(List<QueryTerm> members) implements QueryTerm {}

  /** Stands for a call such as {@code unnest}, which can make any number of columns. */
  record Spread(QueryTerm argument) implements QueryTerm {}

  record Subquery(QueryTree query) implements QueryTerm {}

  record Lambda(List<String> parameters, QueryTerm body) implements QueryTerm {}

  /**
   * Represents a {@code *}. Inside a call it stands for all of its columns together.
   *
   * @param qualifier the table or struct before it; empty if there is none
   * @param excluded the columns left out, each by its name alone or after its table's
   * @param renamed the new names, by the old ones in that form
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

  /** Repeats the {@code body} for each of {@code COLUMNS(...)}, which {@link Each} stands for. */
  record ForEach(Star columns, QueryTerm body) implements QueryTerm {}

  record Each() implements QueryTerm {}
}
