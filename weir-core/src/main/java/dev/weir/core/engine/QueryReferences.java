package dev.weir.core.engine;

import dev.weir.core.lineage.QueryTree;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Lists what a user's query refers to, with names in lower case.
 *
 * @param columns the column names that it mentions
 * @param tree where the values of its result come from
 * @param externalFunctions the functions by which it could read anything but tables
 * @param statement the query without its closing semicolon, so that it can stand inside another
 */
public record QueryReferences(
    Set<TableName> tables,
    Set<String> columns,
    QueryTree tree,
    Set<String> externalFunctions,
    String statement) {
  private static final Pattern ENDING = Pattern.compile(";(?:[;\\s]|--.*|/\\*(?s:.*?)\\*/)*+\\z");

  /** Cuts a query's closing semicolon, given a test of whether the engine parses some SQL. */
  public static String withoutEnding(String query, Predicate<String> parses) {
    Matcher ending = ENDING.matcher(query);
    // A semicolon may also stand in a string or a comment; only the parser can tell.
    for (int from = 0; ending.find(from); from = ending.start() + 1) {
      String statement = query.substring(0, ending.start());
      if (parses.test("SELECT * FROM (" + statement + "\n)")) {
        return statement;
      }
    }
    return query;
  }
}
