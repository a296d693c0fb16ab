package dev.weir.testkit;

import dev.weir.core.Json;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Reads a whole catalog with plain JDBC, so that a table which Weir's own code forgets shows. */
public final class CatalogRows {
  private CatalogRows() {}

  /** Returns the sorted rows of each table, but for the lock and the entries that await the log. */
  public static Map<String, List<String>> of(String jdbcUrl) {
    Map<String, List<String>> tables = new TreeMap<>();
    try (Connection connection = DriverManager.getConnection(jdbcUrl);
        Statement statement = connection.createStatement()) {
      try (ResultSet names =
          connection.getMetaData().getTables(null, null, "%", new String[] {"TABLE"})) {
        while (names.next()) {
          tables.put(names.getString("TABLE_NAME").toLowerCase(Locale.ROOT), new ArrayList<>());
        }
      }
      tables.keySet().removeAll(Set.of("weir_lock", "weir_log"));
      for (Map.Entry<String, List<String>> table : tables.entrySet()) {
        try (ResultSet rows = statement.executeQuery("SELECT * FROM " + table.getKey())) {
          while (rows.next()) {
            List<String> values = new ArrayList<>();
            for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
              values.add(rows.getString(column));
            }
            table.getValue().add(Json.compact(values));
          }
        }
        Collections.sort(table.getValue());
      }
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
    return tables;
  }
}
