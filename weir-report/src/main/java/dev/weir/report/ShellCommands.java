package dev.weir.report;

import dev.weir.core.origin.EntitySideTable;
import dev.weir.core.settings.Invocation;

/** Builds command lines that people paste into a shell. */
public final class ShellCommands {
  private ShellCommands() {}

  /** Returns the command that shows a table's quarantine. */
  public static String quarantine(String table, Invocation weir) {
    return all("quarantine", table, weir);
  }

  /** Returns the command that shows the doubtful pairs of a resolved table. */
  public static String doubts(String table, Invocation weir) {
    return all("entities", EntitySideTable.DOUBTS.of(table), weir);
  }

  /** An unusual name is quoted for SQL and for the shell. */
  private static String all(String namespace, String table, Invocation weir) {
    String query = "select * from " + namespace + ".";
    return table.matches("[A-Za-z_][A-Za-z0-9_]*")
        ? weir.line("sql") + " \"" + query + table + '"'
        : weir.line("sql", query + '"' + table.replace("\"", "\"\"") + '"');
  }
}
