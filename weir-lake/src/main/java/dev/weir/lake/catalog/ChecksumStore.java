package dev.weir.lake.catalog;

import dev.weir.core.Lists;
import dev.weir.lake.catalog.database.CatalogDatabase;
import dev.weir.lake.store.Checksum;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Stores the checksums of the tables' data and metadata files, by their paths within the lake. */
public record ChecksumStore(CatalogDatabase database) {
  private static final int PATHS_IN_ONE_QUERY = 500;

  /** Returns the checksums of those files that have one. */
  public Map<String, Checksum> of(List<String> paths) {
    Map<String, Checksum> found = new HashMap<>();
    for (int from = 0; from < paths.size(); from += PATHS_IN_ONE_QUERY) {
      List<String> some = paths.subList(from, Math.min(paths.size(), from + PATHS_IN_ONE_QUERY));
      found.putAll(
          where("path IN (" + CatalogDatabase.placeholders(some.size()) + ")", some.toArray()));
    }
    return found;
  }

  /** Returns the checksums of a table's files, the newest first. */
  public Map<String, Checksum> of(TableKey table) {
    // '0' is the character after '/'.
    return where(
        "path > ? AND path < ? ORDER BY recorded_at DESC",
        table.folder() + "/",
        table.folder() + "0");
  }

  private Map<String, Checksum> where(String condition, Object... parameters) {
    return database.map(
        "SELECT path, bytes, crc32c FROM weir_checksums WHERE " + condition,
        row -> row.getString(1),
        row -> new Checksum(row.getLong(2), row.getString(3)),
        parameters);
  }

  /** A file keeps the checksum that it was given first. */
  public void add(Map<String, Checksum> files) {
    long now = database.clock().millis();
    database.updateEach(
        "INSERT INTO weir_checksums VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
        files.entrySet(),
        file -> List.of(file.getKey(), file.getValue().bytes(), file.getValue().blocks(), now));
  }

  /** Stores the digests of the rows in files that products and erasures have written. */
  public void addDigests(Map<String, String> files) {
    database.updateEach(
        "INSERT INTO weir_row_digests VALUES (?, ?) ON CONFLICT DO NOTHING",
        files.entrySet(),
        file -> List.of(file.getKey(), file.getValue()));
  }

  public Optional<String> digest(String path) {
    return database.text("SELECT digest FROM weir_row_digests WHERE path = ?", path);
  }

  public void remove(Collection<String> paths) {
    database.updateEach(
        "DELETE FROM weir_row_digests WHERE path = ?",
        Lists.filter(paths, path -> path.endsWith(".parquet")),
        List::of);
    database.updateEach("DELETE FROM weir_checksums WHERE path = ?", paths, List::of);
    new SpareStore(database).remove(paths);
    new LostFileStore(database).remove(Lists.filter(paths, path -> !path.endsWith(".json")));
  }

  /** Returns the length of all files together. */
  public long bytes() {
    return database.number("SELECT sum(bytes) FROM weir_checksums");
  }
}
