package dev.weir.lake.catalog;

import dev.weir.core.Json;
import dev.weir.core.config.JsonConfigParser;
import dev.weir.lake.catalog.database.CatalogDatabase;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Stores each {@link InputFingerprint}, and the time that each delivery's checks took as now. */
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
    Map<String, InputFingerprint> fingerprints = new TreeMap<>();
    JsonConfigParser.parse(json, "the catalog")
        .members()
        .forEach((name, stored) -> fingerprints.put(name, InputFingerprint.read(stored)));
    return fingerprints;
  }

  /** Stores a version's fingerprints, and forgets those that no kept release needs. */
  public void put(TableState table, Map<String, InputFingerprint> fingerprints) {
    Map<String, Object> stored = new TreeMap<>();
    fingerprints.forEach((name, fingerprint) -> stored.put(name, fingerprint.stored()));
    database.upsert(
        "weir_bases",
        "table_name, release",
        "bases",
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
    return database
        .text("SELECT moment FROM weir_moments WHERE delivery = ?", delivery.id())
        .map(Instant::parse);
  }

  public void setJudgedAsOf(Delivery delivery, Instant moment) {
    database.upsert("weir_moments", "delivery", "moment", delivery.id(), moment.toString());
  }
}
