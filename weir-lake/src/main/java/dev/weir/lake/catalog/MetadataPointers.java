package dev.weir.lake.catalog;

import dev.weir.core.WeirException;
import dev.weir.lake.catalog.database.CatalogDatabase;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads and moves the rows of Iceberg's JDBC catalog, which name each table's metadata file. */
public record MetadataPointers(CatalogDatabase database) {
  /** Other engines must use this name too: it is part of each table's key. */
  private static final String CATALOG = "weir";

  /** Describes a table's step from one metadata file, or from none if it is new, to the next. */
  public record Move(TableKey key, @Nullable String from, String to) {}

  public Optional<String> of(TableKey key) {
    return location("metadata_location", key);
  }

  /** Returns the metadata file before the current one. */
  public Optional<String> previous(TableKey key) {
    return location("previous_metadata_location", key);
  }

  private Optional<String> location(String column, TableKey key) {
    String row = "iceberg_tables WHERE catalog_name = ? AND table_namespace = ? AND table_name = ?";
    return database.text(
        "SELECT " + column + " FROM " + row, CATALOG, key.namespace(), key.table());
  }

  public Map<TableKey, String> all() {
    return database.map(
        "SELECT table_namespace, table_name, metadata_location FROM iceberg_tables WHERE"
            + " catalog_name = ? AND coalesce(iceberg_type, 'TABLE') = 'TABLE'"
            + " AND metadata_location IS NOT NULL ORDER BY 1, 2",
        row -> new TableKey(row.getString(1), row.getString(2)),
        row -> row.getString(3),
        CATALOG);
  }

  /** Moves them within a transaction, which fails if any table is no longer where it was. */
  public void move(List<Move> moves) {
    Function<Move, List<?>> row =
        move -> Arrays.asList(move.to, CATALOG, move.key.namespace(), move.key.table(), move.from);
    int done =
        database.updateEach(
                "INSERT INTO iceberg_tables (metadata_location, catalog_name, table_namespace,"
                    + " table_name, previous_metadata_location, iceberg_type) VALUES (?, ?, ?, ?,"
                    + " ?, 'TABLE') ON CONFLICT DO NOTHING",
                moves.stream().filter(move -> move.from == null).toList(),
                row)
            + database.updateEach(
                "UPDATE iceberg_tables SET previous_metadata_location = metadata_location,"
                    + " metadata_location = ? WHERE catalog_name = ? AND table_namespace = ? AND"
                    + " table_name = ? AND metadata_location = ?",
                moves.stream().filter(move -> move.from != null).toList(),
                row);
    if (done != moves.size()) {
      throw WeirException.couldNotRun(
          "Something else changed a table during this run, so nothing was published. Run again.");
    }
  }

  /** Takes a table out of the catalog, unless it has moved on from this metadata file. */
  public void remove(TableKey key, String location) {
    int done =
        database.updateEach(
            "DELETE FROM iceberg_tables WHERE catalog_name = ? AND table_namespace = ? AND"
                + " table_name = ? AND metadata_location = ?",
            List.of(key),
            each -> List.of(CATALOG, each.namespace(), each.table(), location));
    if (done != 1) {
      throw WeirException.couldNotRun(
          "Something else changed " + key + " just now, so nothing was deleted. Try again.");
    }
    new SpareStore(database).setParts(key, Map.of());
  }
}
