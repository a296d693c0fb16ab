package dev.weir.lake.catalog;

import dev.weir.core.Json;
import dev.weir.core.result.Deadline;
import dev.weir.lake.catalog.database.CatalogDatabase;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Stores when each table's next delivery is due, as the last run worked it out. */
public record DeadlineStore(CatalogDatabase database) {
  /**
   * Holds one table's deadline.
   *
   * @param schedule the schedule in words
   * @param since when a run first saw that schedule
   * @param fingerprint of all else that the deadline depends on
   */
  public record Entry(
      String schedule,
      String since,
      String fingerprint,
      String dueAt,
      Deadline.@Nullable LastDelivery last) {}

  public Map<String, Entry> all() {
    return database.map(
        "SELECT table_name, deadline FROM weir_deadlines",
        row -> row.getString(1),
        row -> Json.read(row.getString(2), Entry.class));
  }

  public void replace(Map<String, Entry> byTable) {
    database.update("DELETE FROM weir_deadlines");
    byTable.forEach(
        (table, entry) -> database.insert("weir_deadlines", table, Json.compact(entry)));
  }
}
