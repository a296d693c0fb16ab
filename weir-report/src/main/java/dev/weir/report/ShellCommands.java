package dev.weir.report;

import dev.weir.core.origin.EntitySideTable;
import dev.weir.core.result.Outcome;
import java.util.regex.Matcher;

/** Builds command lines that people paste into a shell. */
public final class ShellCommands {
  private ShellCommands() {}

  /** Returns the command that shows a table's quarantine. */
  public static String quarantine(String table) {
    return all("quarantine", table);
  }

  /** Returns the command that shows the doubtful pairs of a resolved table. */
  public static String doubts(String table) {
    return all("entities", EntitySideTable.DOUBTS.of(table));
  }

  /** An unusual name is quoted for SQL and for the shell. */
  private static String all(String namespace, String table) {
    String query = "select * from " + namespace + ".";
    return "weir sql "
        + (table.matches("[A-Za-z_][A-Za-z0-9_]*")
            ? '"' + query + table + '"'
            : word(query + '"' + table.replace("\"", "\"\"") + '"'));
  }

  /** Returns the command that shows all rows that failed a check in a delivery or a product. */
  public static String rows(Outcome outcome, String check) {
    return "weir rows "
        + word(outcome.table())
        + " "
        + word(check)
        + (outcome.delivery() == null ? "" : " --delivery " + outcome.delivery());
  }

  /** Quotes text as one argument. */
  public static String word(String text) {
    return text.matches("[\\p{L}\\p{N}_./][\\p{L}\\p{N}_./-]*")
        ? text
        : "'" + text.replace("'", "'\\''") + "'";
  }

  /** Rewrites each command in some advice as the user must call it from where they are. */
  public static String addressed(String advice, String command) {
    return advice.replaceAll("(^|: )weir(?= )", "$1" + Matcher.quoteReplacement(command));
  }
}
