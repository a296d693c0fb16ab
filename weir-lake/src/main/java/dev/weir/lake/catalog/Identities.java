package dev.weir.lake.catalog;

import dev.weir.core.Names;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The catalog's record of what each delivered file holds, and of how it relates to others. */
public record Identities(Database database) {
  static final String CONTENTS =
      "CREATE TABLE weir_contents (delivery BIGINT PRIMARY KEY, sha256 TEXT NOT NULL, bytes BIGINT"
          + " NOT NULL, ending TEXT NOT NULL)";
  static final String FILE_TIMES =
      "CREATE TABLE weir_file_times (delivery BIGINT PRIMARY KEY, modified TEXT NOT NULL)";
  static final String CORRECTIONS =
      "CREATE TABLE weir_corrections (delivery BIGINT PRIMARY KEY, corrects BIGINT NOT NULL)";
  static final String PARTS =
      "CREATE TABLE weir_parts (delivery BIGINT NOT NULL, part BIGINT NOT NULL, PRIMARY KEY"
          + " (delivery, part))";

  /** A delivery's bytes after unpacking, which are its identity whatever its path. */
  public record Content(String sha256, long bytes, Ending ending) {}

  /** How a file's last record ends. */
  public enum Ending {
    LINE_BREAK,
    NO_LINE_BREAK,
    /** It is not delimited text, or has not been looked at. */
    UNKNOWN
  }

  /**
   * What planning has found out, by delivery.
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

  /** When each delivery's file was last written, by its source's clock. */
  public Map<Long, Instant> modified(String table) {
    return byDelivery("weir_file_times", table, row -> Instant.parse(row.getString("modified")));
  }

  public void setModified(long delivery, Instant modified) {
    database.update("INSERT INTO weir_file_times VALUES (?, ?)", delivery, modified.toString());
  }

  /**
   * For each correction, the delivery that it corrects; for each duplicate, the one that it
   * repeats.
   */
  public Map<Long, Long> corrections(String table) {
    return byDelivery("weir_corrections", table, row -> row.getLong("corrects"));
  }

  public void setCorrection(long delivery, long corrected) {
    database.update(
        "INSERT INTO weir_corrections VALUES (?, ?) ON CONFLICT (delivery) DO UPDATE SET corrects ="
            + " excluded.corrects",
        delivery,
        corrected);
  }

  public Map<Long, List<Long>> parts(String table) {
    Map<Long, List<Long>> parts = new HashMap<>();
    database.forEach(
        ofTable("weir_parts") + " ORDER BY part",
        row -> Map.entry(row.getLong("delivery"), row.getLong("part")),
        part ->
            parts.computeIfAbsent(part.getKey(), unused -> new ArrayList<>()).add(part.getValue()),
        table);
    return parts;
  }

  public void add(Findings found) {
    database.updateEach(
        "INSERT INTO weir_contents VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
        found.contents().entrySet().stream()
            .map(
                each ->
                    List.of(
                        each.getKey(),
                        each.getValue().sha256(),
                        each.getValue().bytes(),
                        each.getValue().ending()))
            .toList());
    found.corrections().forEach(this::setCorrection);
    found
        .parts()
        .forEach(
            (delivery, parts) -> {
              database.update("DELETE FROM weir_parts WHERE delivery = ?", delivery);
              database.updateEach(
                  "INSERT INTO weir_parts VALUES (?, ?)",
                  parts.stream().map(part -> List.of(delivery, part)).toList());
            });
  }

  private <T> Map<Long, T> byDelivery(String from, String table, Database.RowReader<T> reader) {
    Map<Long, T> values = new HashMap<>();
    database.forEach(
        ofTable(from),
        row -> Map.entry(row.getLong("delivery"), reader.read(row)),
        value -> values.put(value.getKey(), value.getValue()),
        table);
    return values;
  }

  private static String ofTable(String from) {
    return "SELECT * FROM "
        + from
        + " WHERE delivery IN (SELECT delivery FROM weir_deliveries WHERE table_name = ?)";
  }
}
