package dev.weir.lake.catalog;

import dev.weir.core.Json;
import dev.weir.core.builtin.HistoryChecks;
import dev.weir.core.history.RecordedMetric;
import dev.weir.core.result.DeliveryState;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The catalog's record of the metrics that history checks follow. */
public final class Baselines {
  private static final int MOST = 2 * HistoryChecks.LONGEST_WINDOW;
  private static final String NOT_UNDONE =
      " NOT EXISTS (SELECT 1 FROM weir_releases r WHERE r.release > own.release AND r.restores <"
          + " own.release)";

  private final Database database;

  /**
   * One metric of one batch.
   *
   * @param delivery null for a product's build
   */
  public record Entry(
      String table, String gauge, @Nullable Long delivery, RecordedMetric measurement) {}

  public Baselines(Database database) {
    this.database = database;
  }

  public void add(long release, Entry entry) {
    database.update(
        "INSERT INTO weir_baselines VALUES (?, ?, ?, ?, ?) ON CONFLICT (table_name, gauge,"
            + " delivery, release) DO UPDATE SET measurement = excluded.measurement",
        entry.table(),
        entry.gauge(),
        Objects.requireNonNullElse(entry.delivery(), 0L),
        entry.delivery() == null ? release : 0L,
        Json.compact(entry.measurement()));
  }

  /** Of the latest deliveries in either state, the newest first; empty for one that has none. */
  public Map<Long, Optional<RecordedMetric>> ofDeliveries(
      String table, String gauge, DeliveryState other) {
    Map<Long, Optional<RecordedMetric>> found = new LinkedHashMap<>();
    database.forEach(
        "SELECT own.delivery, b.measurement FROM weir_deliveries own LEFT JOIN weir_baselines b"
            + " ON b.table_name = own.table_name AND b.gauge = ? AND b.delivery = own.delivery"
            + " WHERE own.table_name = ? AND (own.state = 'published' OR (own.state = ? AND"
            + NOT_UNDONE
            + "))"
            + " ORDER BY own.delivery DESC LIMIT ?",
        row ->
            Map.entry(row.getLong(1), Optional.ofNullable(row.getString(2)).map(Baselines::read)),
        row -> found.put(row.getKey(), row.getValue()),
        gauge,
        table,
        other,
        MOST);
    return found;
  }

  /** Of a product's latest builds that no rollback undid, by release. */
  public Map<Long, RecordedMetric> ofBuilds(String table, String gauge) {
    Map<Long, RecordedMetric> found = new HashMap<>();
    database.forEach(
        "SELECT release, measurement FROM weir_baselines own WHERE table_name = ? AND gauge = ? AND"
            + NOT_UNDONE
            + " ORDER BY release DESC LIMIT ?",
        row -> Map.entry(row.getLong(1), read(row.getString(2))),
        row -> found.put(row.getKey(), row.getValue()),
        table,
        gauge,
        MOST);
    return found;
  }

  private static RecordedMetric read(String json) {
    return Json.read(json, RecordedMetric.class);
  }
}
