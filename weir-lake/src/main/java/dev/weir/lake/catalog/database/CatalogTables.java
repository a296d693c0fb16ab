package dev.weir.lake.catalog.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Lists;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.log.LogLines;
import dev.weir.lake.store.FileHashes;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Names the catalog's tables, and reads, copies and compares their rows without knowing them. */
final class CatalogTables {
  /**
   * Other engines write to these too. Only their rows under Weir's catalog name are Weir's care.
   */
  static final List<String> ICEBERG = List.of("iceberg_tables", "iceberg_namespace_properties");

  private static final String OWN_NAME = " WHERE catalog_name = 'weir'";
  private static final int ROWS_AT_ONCE = 1000;

  private CatalogTables() {}

  /** Returns Weir's tables, but for the two that are about one copy of the catalog. */
  static List<String> own(CatalogDatabase database) {
    return Lists.filter(
        database.query(database.backend().tables(), row -> row.getString(1)), CatalogTables::isOwn);
  }

  static boolean isOwn(String table) {
    return table.startsWith("weir_") && !table.equals("weir_lock") && !table.equals("weir_log");
  }

  /** Returns all the tables that the log restores. */
  static List<String> all(CatalogDatabase database) {
    return Sql.concat(ICEBERG, own(database));
  }

  /** Hands on each row of a table. Those of Iceberg's come in an order that repeats. */
  static void read(CatalogDatabase database, String table, Consumer<List<@Nullable Object>> rows) {
    String which = ICEBERG.contains(table) ? OWN_NAME + " ORDER BY 2, 3" : "";
    database.forEach(
        "SELECT * FROM " + table + which,
        row -> {
          List<@Nullable Object> values = new ArrayList<>();
          for (int column = 1, count = row.getMetaData().getColumnCount();
              column <= count;
              column++) {
            Object value = row.getObject(column);
            // Only a damaged catalog has a value of another type.
            values.add(
                value == null || value instanceof Long || value instanceof Integer
                    ? value
                    : row.getString(column));
          }
          rows.accept(values);
        });
  }

  /** Hands on the lines of the log that give a table the rows that it has now. */
  static void dump(CatalogDatabase database, String table, Consumer<String> lines) {
    if (ICEBERG.contains(table)) {
      lines.accept(LogLines.statement(delete(table)) + LogLines.parameters(List.of()));
    }
    AtomicBoolean isFirst = new AtomicBoolean(true);
    read(
        database,
        table,
        values -> {
          if (isFirst.getAndSet(false)) {
            lines.accept(LogLines.statement(insert(table, values.size())));
          }
          lines.accept(LogLines.parameters(values));
        });
  }

  /** Replaces a table's rows with those that it has in another catalog. */
  static void copy(String table, CatalogDatabase from, CatalogDatabase to) {
    List<List<?>> rows = new ArrayList<>();
    Runnable send =
        () -> {
          if (!rows.isEmpty()) {
            to.updateEach(insert(table, rows.get(0).size()), rows, each -> each);
            rows.clear();
          }
        };
    to.update(delete(table));
    read(
        from,
        table,
        values -> {
          rows.add(values);
          if (rows.size() == ROWS_AT_ONCE) {
            send.run();
          }
        });
    send.run();
  }

  /** Throws unless a catalog has the tables of a new one, with the same columns. */
  static void requireColumns(CatalogDatabase model, CatalogDatabase catalog) {
    for (String table : Sql.concat(all(model), List.of("weir_lock", "weir_log"))) {
      if (!columns(model, table).equals(columns(catalog, table))) {
        throw new CatalogDamageException(
            catalog.backend().name(), "has other columns in " + table + " than Weir made", null);
      }
    }
  }

  private static List<String> columns(CatalogDatabase database, String table) {
    return database.only(
        "SELECT t.* FROM (SELECT 1 AS one) o LEFT JOIN " + table + " t ON 1 = 0",
        row -> {
          List<String> names = new ArrayList<>();
          for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
            names.add(row.getMetaData().getColumnName(column).toLowerCase(Locale.ROOT));
          }
          return names;
        });
  }

  /** Returns a number that depends on a table's rows, and not on their order. */
  static long digest(CatalogDatabase database, String table) {
    MessageDigest sha256 = FileHashes.sha256();
    AtomicLong sum = new AtomicLong();
    read(
        database,
        table,
        values ->
            sum.addAndGet(
                ByteBuffer.wrap(sha256.digest(LogLines.parameters(values).getBytes(UTF_8)))
                    .getLong()));
    return sum.get();
  }

  private static String delete(String table) {
    return "DELETE FROM " + table + (ICEBERG.contains(table) ? OWN_NAME : "");
  }

  private static String insert(String table, int columns) {
    return "INSERT INTO " + table + " VALUES (" + CatalogDatabase.placeholders(columns) + ")";
  }
}
