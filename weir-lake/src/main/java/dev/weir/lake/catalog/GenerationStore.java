package dev.weir.lake.catalog;

import dev.weir.lake.catalog.database.CatalogDatabase;
import java.util.List;
import java.util.Map;

/**
 * Keeps apart the tables that have had one name. Each {@code weir drop} ends a generation, and the
 * next one has the number of that release. The first is 0.
 *
 * <p>The catalog's rows of an ended generation are filed under {@code orders@0}, which no contract
 * can be named. Every query by a table's name therefore sees only the present generation, and a
 * rollback brings an earlier one back by renaming its rows again.
 */
public record GenerationStore(CatalogDatabase database) {
  /** This condition is true of the rows of a present generation. */
  static final String IS_PRESENT = "table_name NOT LIKE '%@%'";

  private static final List<String> RENAMED =
      List.of(
          "weir_deliveries",
          "weir_loads",
          "weir_files",
          "weir_cursors",
          "weir_removed_rows",
          "weir_spellings",
          "weir_baselines");

  /** The next run or report works these out again. */
  private static final List<String> FORGOTTEN =
      List.of("weir_stalls", "weir_deadlines", "weir_surveys");

  /** Returns the name under which the rows of an ended generation are filed. */
  public static String filedAs(String table, long generation) {
    return table + "@" + generation;
  }

  /** Returns the table whose rows are filed under a name, in any generation. */
  public static String tableOf(String filedAs) {
    int end = filedAs.indexOf('@');
    return end < 0 ? filedAs : filedAs.substring(0, end);
  }

  /** Returns the generation in a release of each table that had been dropped by then. */
  public Map<String, Long> at(long release) {
    return database.map(
        "SELECT table_name, generation FROM weir_generations WHERE as_of <= ? ORDER BY as_of",
        row -> row.getString(1),
        row -> row.getLong(2),
        release);
  }

  /** Returns the name under which the table that had a name in a release is filed now. */
  public String filedIn(String table, long release) {
    long then = at(release).getOrDefault(table, 0L);
    return then == at(Long.MAX_VALUE).getOrDefault(table, 0L) ? table : filedAs(table, then);
  }

  /** Returns the last run before a table's present generation began. */
  public long lastRunBefore(String table) {
    return database.number(
        "SELECT max(last_run) FROM weir_generations WHERE table_name = ? AND as_of = (SELECT"
            + " generation FROM weir_generations WHERE table_name = ? ORDER BY as_of DESC LIMIT 1)",
        table,
        table);
  }

  /** Ends a table's present generation with a release, and begins or resumes another. */
  public void change(long release, String table, long generation) {
    String ended = filedAs(table, at(release).getOrDefault(table, 0L));
    for (String rows : RENAMED) {
      String rename = "UPDATE " + rows + " SET table_name = ? WHERE table_name = ?";
      database.update(rename, ended, table);
      database.update(rename, table, filedAs(table, generation));
    }
    FORGOTTEN.forEach(
        rows -> database.update("DELETE FROM " + rows + " WHERE table_name = ?", table));
    database.insert(
        "weir_generations", table, release, generation, new ReleaseHistory(database).latestRun());
  }
}
