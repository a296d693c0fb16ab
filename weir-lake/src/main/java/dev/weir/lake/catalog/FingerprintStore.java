package dev.weir.lake.catalog;

import dev.weir.core.Json;
import dev.weir.core.config.JsonConfigParser;
import dev.weir.lake.catalog.database.CatalogDatabase;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Stores the fingerprints of each table's build and checks, and the moment as of which each
 * delivery was judged.
 */
public record FingerprintStore(CatalogDatabase database) {
  /**
   * Returns the fingerprints of one version of a table, so that a rollback finds the earlier ones
   * again. A version that format 1 published has none.
   */
  public Optional<Map<String, InputFingerprint>> of(TableState table) {
    return database.first(
        "SELECT bases FROM weir_bases WHERE table_name = ? AND release = ?",
        row -> read(row.getString(1)),
        table.name(),
        table.release());
  }

  private static Map<String, InputFingerprint> read(String json) {
    Map<String, InputFingerprint> bases = new TreeMap<>();
    JsonConfigParser.parse(json, "the catalog")
        .members()
        .forEach((name, stored) -> bases.put(name, InputFingerprint.read(stored)));
    return bases;
  }

  /**
   * Stores the fingerprints of a version, and forgets those of versions that no kept release has.
   */
  public void put(TableState table, Map<String, InputFingerprint> bases) {
    Map<String, Object> stored = new TreeMap<>();
    bases.forEach((name, basis) -> stored.put(name, basis.stored()));
    database.update(
        "INSERT INTO weir_bases VALUES (?, ?, ?) ON CONFLICT (table_name, release) DO UPDATE SET"
            + " bases = excluded.bases",
        table.name(),
        table.release(),
        Json.compact(stored));
    database.update(
        "DELETE FROM weir_bases WHERE table_name = ? AND release < (SELECT min(release) FROM"
            + " weir_tables WHERE table_name = ? AND as_of >= (SELECT max(as_of) FROM weir_tables"
            + " WHERE table_name = ? AND as_of <= ?))",
        table.name(),
        table.name(),
        table.name(),
        new ReleaseHistory(database).oldestRelease());
  }

  /** Returns the moment as of which a delivery was last judged, unless that was its arrival. */
  public Optional<Instant> judgedAsOf(Delivery delivery) {
    return database.first(
        "SELECT moment FROM weir_moments WHERE delivery = ?",
        row -> Instant.parse(row.getString(1)),
        delivery.id());
  }

  public void setJudgedAsOf(Delivery delivery, Instant moment) {
    database.update(
        "INSERT INTO weir_moments VALUES (?, ?) ON CONFLICT (delivery) DO UPDATE SET moment ="
            + " excluded.moment",
        delivery.id(),
        moment.toString());
  }
}
