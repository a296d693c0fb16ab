package dev.weir.lake.catalog;

import dev.weir.core.WeirException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows of Iceberg's catalog, each of which names the current metadata file of a table. */
public record Pointers(Database database) {
  /** Other engines must use this name too: it is part of each table's key. */
  private static final String CATALOG = "weir";

  /** A table's key. */
  public record Key(String namespace, String table) {
    /** That of the table whose folder has a path of the lake. */
    public static Optional<Key> holding(String path) {
      String[] parts = path.split("/", 3);
      return parts.length < 2 ? Optional.empty() : Optional.of(new Key(parts[0], parts[1]));
    }

    /** Within the lake. */
    public String folder() {
      return namespace + "/" + table;
    }

    public boolean holds(String path) {
      return path.startsWith(folder() + "/");
    }

    @Override
    public String toString() {
      return namespace + "." + table;
    }
  }

  /** A table's step from one metadata file, or from none if it is new, to the next. */
  public record Move(Key key, @Nullable String from, String to) {}

  public Optional<String> of(Key key) {
    return location("metadata_location", key);
  }

  /** The metadata file before the current one. */
  public Optional<String> previous(Key key) {
    return location("previous_metadata_location", key);
  }

  private Optional<String> location(String column, Key key) {
    return database
        .query(
            "SELECT "
                + column
                + " FROM iceberg_tables WHERE catalog_name = ? AND"
                + " table_namespace = ? AND table_name = ? AND "
                + column
                + " IS NOT NULL",
            row -> row.getString(1),
            CATALOG,
            key.namespace(),
            key.table())
        .stream()
        .findFirst();
  }

  public Map<Key, String> all() {
    Map<Key, String> all = new LinkedHashMap<>();
    database.forEach(
        "SELECT table_namespace, table_name, metadata_location FROM iceberg_tables WHERE"
            + " catalog_name = ? AND coalesce(iceberg_type, 'TABLE') = 'TABLE'"
            + " AND metadata_location IS NOT NULL ORDER BY 1, 2",
        row -> Map.entry(new Key(row.getString(1), row.getString(2)), row.getString(3)),
        pointer -> all.put(pointer.getKey(), pointer.getValue()),
        CATALOG);
    return all;
  }

  /** Call it in a transaction, which it fails if any table is no longer where it was. */
  public void move(List<Move> moves) {
    List<List<?>> created = new ArrayList<>();
    List<List<?>> changed = new ArrayList<>();
    for (Move move : moves) {
      (move.from() == null ? created : changed)
          .add(
              Arrays.asList(
                  move.to(), CATALOG, move.key().namespace(), move.key().table(), move.from()));
    }
    int done =
        database.updateEach(
                "INSERT INTO iceberg_tables (metadata_location, catalog_name, table_namespace,"
                    + " table_name, previous_metadata_location, iceberg_type) VALUES (?, ?, ?, ?,"
                    + " ?, 'TABLE') ON CONFLICT DO NOTHING",
                created)
            + database.updateEach(
                "UPDATE iceberg_tables SET previous_metadata_location = metadata_location,"
                    + " metadata_location = ? WHERE catalog_name = ? AND table_namespace = ? AND"
                    + " table_name = ? AND metadata_location = ?",
                changed);
    if (done != moves.size()) {
      throw WeirException.couldNotRun(
          "Something else changed a table during this run, so nothing was published. Run again.");
    }
  }
}
