package dev.weir.lake.catalog;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Json;
import dev.weir.core.Names;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.database.CatalogDatabase;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Stores what each release did with the records of each delivery. A rollback works from this. */
public record LoadHistory(CatalogDatabase database) {
  /** Returns the deliveries that had been loaded at some time up to a release, by number. */
  public Map<Long, LoadRecord> of(String table, long release) {
    return where("table_name = ?", release, table);
  }

  public LoadRecord of(long delivery, long release) {
    return requireNonNull(where("delivery = ?", release, delivery).get(delivery));
  }

  /** Returns the deliveries that have waiting records in the latest release, by number. */
  public Map<Long, LoadRecord> waiting(String table) {
    return where(
        "delivery IN (SELECT delivery FROM weir_deliveries WHERE table_name = ? AND waiting > 0)",
        Long.MAX_VALUE,
        table);
  }

  public Map<Long, LoadRecord> all(long release) {
    return where("true", release);
  }

  /** Returns the deliveries that changed after one release, as they were in another. */
  public Map<Long, LoadRecord> changed(long since, long release) {
    return where("delivery IN (SELECT delivery FROM weir_loads WHERE as_of > ?)", release, since);
  }

  /** Returns the kept releases that hold records of any of these deliveries. */
  public List<Long> keptReleasesWith(Collection<Long> deliveries) {
    String sql =
        """
        SELECT r.release FROM weir_loads l JOIN weir_releases r ON r.release >= l.as_of
        WHERE l.delivery IN (SELECT ? UNION SELECT delivery FROM weir_parts WHERE part = ?)
          AND l.state = 'published' AND r.expired_at IS NULL AND NOT EXISTS (SELECT 1 FROM weir_loads
            WHERE delivery = l.delivery AND as_of > l.as_of AND as_of <= r.release)\
        """;
    return deliveries.stream()
        .flatMap(id -> database.query(sql, row -> row.getLong(1), id, id).stream())
        .distinct()
        .sorted()
        .toList();
  }

  public Instant lastLoadTime(String table) {
    return instant(
        database.number("SELECT max(loaded_at) FROM weir_loads WHERE table_name = ?", table));
  }

  private static Instant instant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  private Map<Long, LoadRecord> where(String condition, long release, Object... parameters) {
    Map<Long, LoadRecord> loads = new TreeMap<>();
    database.forEach(
        "SELECT l.*, (SELECT deleted FROM weir_deletes WHERE delivery = l.delivery AND as_of ="
            + " l.as_of) AS deleted FROM weir_loads AS l WHERE as_of = (SELECT max(as_of) FROM"
            + " weir_loads WHERE delivery = l.delivery AND as_of <= ?) AND "
            + condition,
        row -> loads.put(row.getLong("delivery"), read(row)),
        Sql.concat(List.of(release), List.of(parameters)).toArray());
    return loads;
  }

  private static LoadRecord read(ResultSet row) throws SQLException {
    return new LoadRecord(
        row.getLong("delivery"),
        row.getString("table_name"),
        Names.constant(DeliveryState.class, row.getString("state")),
        row.getLong("release"),
        row.getLong("rank"),
        Watermark.read(row.getString("mark")),
        row.getLong("loaded"),
        row.getLong("quarantined"),
        row.getLong("waiting"),
        row.getLong("superseded"),
        row.getLong("deleted"),
        row.getString("since"),
        instant(row.getLong("loaded_at")));
  }

  public void add(long release, LoadRecord load) {
    database.insert(
        "weir_loads",
        load.delivery(),
        release,
        load.table(),
        load.state(),
        load.release(),
        load.rank(),
        Watermark.text(load.watermark()),
        load.loaded(),
        load.quarantined(),
        load.waiting(),
        load.superseded(),
        load.since(),
        Watermark.of(load.loadedAt().atOffset(ZoneOffset.UTC)).value().longValueExact());
    if (load.deleted() > 0) {
      database.insert("weir_deletes", load.delivery(), release, load.deleted());
    }
    boolean isUndone = load.state() == DeliveryState.BLOCKED;
    database.update(
        "UPDATE weir_deliveries SET release = ?, delivered = coalesce(?, delivered), loaded = ?,"
            + " quarantined = ?, waiting = ? WHERE delivery = ?",
        load.release(),
        // A rollback may undo a replay under which the delivery had another number of records.
        load.isLoaded() ? load.loaded() + load.quarantined() : null,
        isUndone ? null : load.loaded(),
        isUndone ? null : load.quarantined(),
        load.waiting(),
        load.delivery());
  }

  /** Returns the deliveries whose waiting records the user gave up on. */
  public Set<Long> abandoned() {
    return Set.copyOf(database.query("SELECT delivery FROM weir_abandoned", row -> row.getLong(1)));
  }

  public void abandon(Delivery delivery) {
    database.update("INSERT INTO weir_abandoned VALUES (?) ON CONFLICT DO NOTHING", delivery.id());
  }

  /** Returns why the last run blocked waiting records or left a product waiting, by table. */
  public Map<String, Outcome> holds() {
    return database.records(Outcome.class, "SELECT outcome FROM weir_holds").stream()
        .collect(Collectors.toMap(Outcome::table, hold -> hold, (first, second) -> first));
  }

  public void setHolds(List<Outcome> holds) {
    database.update("DELETE FROM weir_holds");
    holds.forEach(hold -> database.insert("weir_holds", Json.compact(hold)));
  }
}
