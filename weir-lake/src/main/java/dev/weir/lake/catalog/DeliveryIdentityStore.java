package dev.weir.lake.catalog;

import dev.weir.core.Names;
import dev.weir.lake.catalog.database.CatalogDatabase;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Stores what each delivery holds, and which deliveries correct, repeat or complete others. */
public record DeliveryIdentityStore(CatalogDatabase database) {

  /** Describes a delivery's bytes after unpacking, which are its identity whatever its path. */
  public record Content(String sha256, long bytes, Ending ending) {}

  /** Says how a file's last record ends. */
  public enum Ending {
    LINE_BREAK,
    NO_LINE_BREAK,
    /** It is not delimited text, or has not been looked at. */
    UNKNOWN
  }

  /**
   * Holds what planning has found out, by delivery.
   *
   * @param parts the other files of the export that a delivery loads
   */
  public record Findings(
      Map<Long, Content> contents, Map<Long, Long> corrections, Map<Long, List<Long>> parts) {}

  public Map<Long, Content> contents(String table) {
    return byDelivery(
        "weir_contents",
        table,
        row ->
            new Content(
                row.getString("sha256"),
                row.getLong("bytes"),
                Names.constant(Ending.class, row.getString("ending"))));
  }

  /** Returns when each delivery's file was last written, by its source's clock. */
  public Map<Long, Instant> modified(String table) {
    return byDelivery("weir_file_times", table, row -> Instant.parse(row.getString("modified")));
  }

  public void setModified(long delivery, Instant modified) {
    database.insert("weir_file_times", delivery, modified.toString());
  }

  /** Returns the delivery that each correction corrects, and that each duplicate repeats. */
  public Map<Long, Long> corrections(String table) {
    return byDelivery("weir_corrections", table, row -> row.getLong("corrects"));
  }

  public void setCorrection(long delivery, long corrected) {
    database.upsert("weir_corrections", "delivery", "corrects", delivery, corrected);
  }

  public Map<Long, List<Long>> parts(String table) {
    Map<Long, List<Long>> parts = new HashMap<>();
    database.forEach(
        ofTable("weir_parts") + " ORDER BY part",
        row ->
            parts
                .computeIfAbsent(row.getLong("delivery"), unused -> new ArrayList<>())
                .add(row.getLong("part")),
        table);
    return parts;
  }

  public void add(Findings found) {
    database.updateEach(
        "INSERT INTO weir_contents VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
        found.contents().entrySet(),
        each ->
            List.of(
                each.getKey(),
                each.getValue().sha256,
                each.getValue().bytes,
                each.getValue().ending));
    found.corrections().forEach(this::setCorrection);
    found.parts().forEach(this::setParts);
  }

  private void setParts(long delivery, List<Long> parts) {
    database.update("DELETE FROM weir_parts WHERE delivery = ?", delivery);
    database.updateEach(
        "INSERT INTO weir_parts VALUES (?, ?)", parts, part -> List.of(delivery, part));
  }

  private <T> Map<Long, T> byDelivery(
      String from, String table, CatalogDatabase.RowReader<T> reader) {
    return database.map(ofTable(from), row -> row.getLong("delivery"), reader, table);
  }

  private static String ofTable(String from) {
    return "SELECT * FROM "
        + from
        + " WHERE delivery IN (SELECT delivery FROM weir_deliveries WHERE table_name = ?)";
  }
}
