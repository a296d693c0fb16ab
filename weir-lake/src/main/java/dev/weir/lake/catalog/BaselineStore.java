package dev.weir.lake.catalog;

import dev.weir.core.Json;
import dev.weir.core.builtin.HistoryChecks;
import dev.weir.core.history.RecordedMetric;
import dev.weir.core.result.DeliveryState;
import dev.weir.lake.catalog.database.CatalogDatabase;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Stores the measurements of earlier batches, with which history checks compare a new one. */
public record BaselineStore(CatalogDatabase database) {
  private static final int MOST = 2 * HistoryChecks.LONGEST_WINDOW;
  private static final String NOT_UNDONE =
      " NOT EXISTS (SELECT 1 FROM weir_releases r WHERE r.release > own.release AND r.restores <"
          + " own.release)";

  /**
   * Holds one metric of one batch.
   *
   * @param delivery null for a product's build
   */
  public record Entry(
      String table, String gauge, @Nullable Long delivery, RecordedMetric measurement) {}

  public void add(long release, Entry entry) {
    database.upsert(
        "weir_baselines",
        "table_name, gauge, delivery, release",
        "measurement",
        entry.table(),
        entry.gauge(),
        Objects.requireNonNullElse(entry.delivery(), 0L),
        entry.delivery() == null ? release : 0L,
        Json.compact(entry.measurement()));
  }

  /**
   * Returns the measurements of the latest deliveries that are published or in the {@code other}
   * state, the newest first. A delivery that was not measured has an empty one.
   */
  public Map<Long, Optional<RecordedMetric>> ofDeliveries(
      String table, String gauge, DeliveryState other) {
    return database.map(
        "SELECT own.delivery, b.measurement FROM weir_deliveries own LEFT JOIN weir_baselines b"
            + " ON b.table_name = own.table_name AND b.gauge = ? AND b.delivery = own.delivery"
            + " WHERE own.table_name = ? AND (own.state = 'published' OR (own.state = ? AND"
            + NOT_UNDONE
            + "))"
            + " ORDER BY own.delivery DESC LIMIT ?",
        row -> row.getLong(1),
        row -> Optional.ofNullable(row.getString(2)).map(BaselineStore::read),
        gauge,
        table,
        other,
        MOST);
  }

  /** Returns the measurements of a product's latest builds that no rollback undid, by release. */
  public Map<Long, RecordedMetric> ofBuilds(String table, String gauge) {
    return database.map(
        "SELECT release, measurement FROM weir_baselines own WHERE table_name = ? AND gauge = ? AND"
            + NOT_UNDONE
            + " ORDER BY release DESC LIMIT ?",
        row -> row.getLong(1),
        row -> read(row.getString(2)),
        table,
        gauge,
        MOST);
  }

  private static RecordedMetric read(String json) {
    return Json.read(json, RecordedMetric.class);
  }
}
