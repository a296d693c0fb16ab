package dev.weir.lake.catalog;

import dev.weir.core.Lists;
import dev.weir.core.result.DeliveryState;
import dev.weir.lake.catalog.database.CatalogDatabase;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Says what one release did, as the catalog recorded it.
 *
 * @param tables for each table whose state it changed, whether it changed its rows
 * @param loads the counts that it gave to deliveries, by number
 * @param replayed the tables that it loaded deliveries into which had been loaded before
 * @param restores the release that it went back to, or 0
 */
public record ReleaseChanges(
    long release,
    Map<String, Boolean> tables,
    Map<Long, LoadRecord> loads,
    Set<String> replayed,
    Set<String> dropped,
    long restores) {
  public static ReleaseChanges of(CatalogDatabase database, long release) {
    LoadHistory history = new LoadHistory(database);
    Map<Long, LoadRecord> loads = new TreeMap<>();
    Set<String> replayed = new TreeSet<>();
    String sql =
        "SELECT delivery, (SELECT min(as_of) FROM weir_loads WHERE delivery = l.delivery) FROM"
            + " weir_loads AS l WHERE as_of = ?";
    database
        .map(sql, row -> row.getLong(1), row -> row.getLong(2), release)
        .forEach(
            (delivery, first) -> {
              LoadRecord load = history.of(delivery, release);
              loads.put(delivery, load);
              if (first < release && isLoading(load, release)) {
                replayed.add(GenerationStore.tableOf(load.table()));
              }
            });
    return new ReleaseChanges(
        release,
        database.map(
            "SELECT table_name, release FROM weir_tables WHERE as_of = ?",
            row -> row.getString(1),
            row -> row.getLong(2) == release,
            release),
        loads,
        replayed,
        Set.copyOf(
            database.query(
                "SELECT table_name FROM weir_generations WHERE as_of = ? AND generation = as_of",
                row -> row.getString(1),
                release)),
        database.number("SELECT max(restores) FROM weir_releases WHERE release = ?", release));
  }

  private static boolean isLoading(LoadRecord load, long release) {
    return load.release() == release && (load.isLoaded() || load.state() == DeliveryState.REPLACED);
  }

  /** Returns the deliveries that it read from their raw copies. */
  public List<LoadRecord> loaded() {
    return Lists.filter(loads.values(), load -> isLoading(load, release));
  }

  /** Returns the readmission that made it, if one did. */
  public Optional<LoadRecord> readmission() {
    return Lists.find(
        loads.values(),
        load ->
            load.release() == release
                && load.state() == DeliveryState.APPLIED
                && loaded().isEmpty());
  }
}
