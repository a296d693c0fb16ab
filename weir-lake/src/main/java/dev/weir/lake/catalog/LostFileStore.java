package dev.weir.lake.catalog;

import dev.weir.lake.catalog.database.CatalogDatabase;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Stores the files that a repair could not rebuild, and that only earlier releases need. */
public record LostFileStore(CatalogDatabase database) {
  /** Returns by path the release that put each on record. */
  public Map<String, Long> all() {
    return database.map(
        "SELECT path, release FROM weir_lost_files",
        row -> row.getString(1),
        row -> row.getLong(2));
  }

  public void add(Collection<String> paths, long release) {
    database.updateEach(
        "INSERT INTO weir_lost_files VALUES (?, ?) ON CONFLICT DO NOTHING",
        paths,
        path -> List.of(path, release));
  }

  void remove(Collection<String> paths) {
    database.updateEach("DELETE FROM weir_lost_files WHERE path = ?", paths, List::of);
  }
}
