package dev.weir.lake.catalog.database;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies the rows of a catalog on a server into an empty one. */
record CatalogCopy(CatalogDatabase from, CatalogDatabase to) {
  private static final int ROWS_AT_ONCE = 1000;

  /** The copy keeps its own format version, because format 1 only lacks some tables. */
  void copy() {
    String names = "SELECT name FROM sqlite_master WHERE type = 'table' AND name <> 'weir_lake'";
    boolean isCurrent = CatalogSchema.version(from) == CatalogSchema.FORMAT_VERSION;
    for (String table : to.query(names, row -> row.getString(1))) {
      if (isCurrent || from.number(from.backend().tablesNamed(), table) > 0) {
        copy(table);
      }
    }
  }

  private void copy(String table) {
    List<String> columns =
        to.query("SELECT name FROM pragma_table_info(?)", row -> row.getString(1), table);
    String insert =
        "INSERT INTO " + table + " VALUES (" + CatalogDatabase.placeholders(columns.size()) + ")";
    List<List<?>> rows = new ArrayList<>();
    to.update("DELETE FROM " + table);
    from.forEach(
        "SELECT " + String.join(", ", columns) + " FROM " + table,
        row -> {
          List<@Nullable Object> values = new ArrayList<>();
          for (int column = 1; column <= columns.size(); column++) {
            values.add(row.getObject(column));
          }
          rows.add(values);
          if (rows.size() == ROWS_AT_ONCE) {
            to.updateEach(insert, rows, each -> each);
            rows.clear();
          }
        });
    to.updateEach(insert, rows, each -> each);
  }
}
