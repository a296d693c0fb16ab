package dev.weir.lake.catalog;

import dev.weir.core.Json;
import dev.weir.core.config.JsonConfigParser;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The catalog's record of what tables and deliveries were built and judged on. */
public record Bases(Database database) {
  /**
   * Those of one version of a table, so that a rollback finds the earlier ones again. Empty for a
   * version that format 1 published.
   */
  public Optional<Map<String, Basis>> of(TableState table) {
    return database
        .query(
            "SELECT bases FROM weir_bases WHERE table_name = ? AND release = ?",
            row -> read(row.getString(1)),
            table.name(),
            table.release())
        .stream()
        .findFirst();
  }

  private static Map<String, Basis> read(String json) {
    Map<String, Basis> bases = new TreeMap<>();
    JsonConfigParser.parse(json, "the catalog")
        .members()
        .forEach((name, stored) -> bases.put(name, Basis.read(stored)));
    return bases;
  }

  /** Also forgets those of the versions that no kept release has. */
  public void put(TableState table, Map<String, Basis> bases) {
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
        new History(database).oldestRelease());
  }

  /**
   * The moment as of which a delivery was last judged; empty if that has always been its arrival.
   */
  public Optional<Instant> judgedAsOf(Delivery delivery) {
    return database
        .query(
            "SELECT moment FROM weir_moments WHERE delivery = ?",
            row -> Instant.parse(row.getString(1)),
            delivery.id())
        .stream()
        .findFirst();
  }

  public void setJudgedAsOf(Delivery delivery, Instant moment) {
    database.update(
        "INSERT INTO weir_moments VALUES (?, ?) ON CONFLICT (delivery) DO UPDATE SET moment ="
            + " excluded.moment",
        delivery.id(),
        moment.toString());
  }
}
