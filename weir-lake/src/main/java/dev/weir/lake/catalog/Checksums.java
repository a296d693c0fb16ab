package dev.weir.lake.catalog;

import dev.weir.lake.store.Checksum;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The checksums of the tables' data and metadata files, by their paths within the lake. */
public record Checksums(Database database) {
  private static final int PATHS_IN_ONE_QUERY = 500;

  private static final String SELECT = "SELECT path, bytes, crc32c FROM weir_checksums";

  /** Leaves out the files that have none. */
  public Map<String, Checksum> of(List<String> paths) {
    Map<String, Checksum> found = new HashMap<>();
    for (int from = 0; from < paths.size(); from += PATHS_IN_ONE_QUERY) {
      List<String> some = paths.subList(from, Math.min(paths.size(), from + PATHS_IN_ONE_QUERY));
      String marks = String.join(", ", Collections.nCopies(some.size(), "?"));
      read(found, SELECT + " WHERE path IN (" + marks + ")", some.toArray());
    }
    return found;
  }

  /** Those of a table's files, the newest first. */
  public Map<String, Checksum> of(Pointers.Key table) {
    Map<String, Checksum> found = new LinkedHashMap<>();
    // '0' is the character after '/'.
    read(
        found,
        SELECT + " WHERE path > ? AND path < ? ORDER BY recorded_at DESC",
        table.folder() + "/",
        table.folder() + "0");
    return found;
  }

  private void read(Map<String, Checksum> found, String sql, Object... parameters) {
    database.forEach(
        sql,
        row -> Map.entry(row.getString(1), new Checksum(row.getLong(2), row.getString(3))),
        file -> found.put(file.getKey(), file.getValue()),
        parameters);
  }

  /** A file keeps the checksum that it was given first. */
  public void add(Map<String, Checksum> files) {
    long now = System.currentTimeMillis();
    database.updateEach(
        "INSERT INTO weir_checksums VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
        files.entrySet().stream()
            .<List<?>>map(
                file ->
                    List.of(file.getKey(), file.getValue().bytes(), file.getValue().blocks(), now))
            .toList());
  }

  public void remove(Collection<String> paths) {
    database.updateEach(
        "DELETE FROM weir_checksums WHERE path = ?",
        paths.stream().<List<?>>map(List::of).toList());
  }
}
