package dev.weir.lake.catalog;

import dev.weir.lake.catalog.database.CatalogDatabase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;

/**
 * Lowers the catalog's counts after an erasure, to what they would be had the erased records never
 * come. Call it in the transaction that removes them.
 */
public record CountCorrection(CatalogDatabase database) {
  /** Counts the erased records of one delivery that a release had set aside. */
  public record SetAside(long quarantined, long waiting) {}

  /**
   * Counts the erased records of one delivery.
   *
   * @param repeated those whose key another of them has too
   */
  public record Erased(long records, long deletes, long repeated) {
    public static final Erased NONE = new Erased(0, 0, 0);

    public Erased plus(Erased more) {
      return new Erased(records + more.records, deletes + more.deletes, repeated + more.repeated);
    }
  }

  private record Load(long asOf, long loaded, long quarantined, long waiting, long superseded) {}

  /** Holds the counts of a table in a release. {@code quarantined} includes the waiting rows. */
  public record TableCounts(
      String table, long release, long rows, long quarantined, long waiting) {}

  public void set(TableCounts counts) {
    String table = counts.table();
    database.update(
        "UPDATE weir_tables SET row_count = ?, quarantined = ?, waiting = ? WHERE table_name = ?"
            + " AND as_of = ?",
        counts.rows(),
        counts.quarantined(),
        counts.waiting(),
        table,
        database.number(
            "SELECT max(as_of) FROM weir_tables WHERE table_name = ? AND as_of <= ?",
            table,
            counts.release()));
  }

  /** Returns for each file that another delivery loads the deliveries that do so. */
  public Map<Long, List<Long>> loaders() {
    Map<Long, List<Long>> loaders = new HashMap<>();
    database.forEach(
        "SELECT part, delivery FROM weir_parts",
        row ->
            loaders.computeIfAbsent(row.getLong(1), part -> new ArrayList<>()).add(row.getLong(2)));
    return loaders;
  }

  /** Lowers the counts of a delivery in every release. */
  public void lower(long delivery, Erased erased, LongFunction<SetAside> inRelease) {
    database.update(
        "UPDATE weir_deliveries SET delivered = delivered - ? WHERE delivery = ? AND delivered >="
            + " ?",
        erased.records(),
        delivery,
        erased.records());
    List<Load> loads =
        database.query(
            "SELECT as_of, loaded, quarantined, waiting, superseded FROM weir_loads WHERE delivery"
                + " = ? ORDER BY as_of",
            row ->
                new Load(
                    row.getLong(1), row.getLong(2), row.getLong(3), row.getLong(4), row.getLong(5)),
            delivery);
    for (Load load : loads) {
      SetAside aside = inRelease.apply(new ReleaseHistory(database).keptFrom(load.asOf()));
      long total = Math.max(0, load.loaded() + load.quarantined() - erased.records());
      long quarantined = within(load.quarantined() - aside.quarantined(), total);
      long loaded = total - quarantined;
      long waiting = within(load.waiting() - aside.waiting(), quarantined);
      String at = " WHERE delivery = ? AND as_of = ?";
      long before =
          database.number("SELECT max(deleted) FROM weir_deletes" + at, delivery, load.asOf());
      long deleted = within(before - erased.deletes(), loaded);
      long superseded = within(load.superseded() - erased.repeated(), loaded - deleted);
      database.update("UPDATE weir_deletes SET deleted = ?" + at, deleted, delivery, load.asOf());
      database.update(
          "UPDATE weir_loads SET loaded = ?, quarantined = ?, waiting = ?, superseded = ?" + at,
          loaded,
          quarantined,
          waiting,
          superseded,
          delivery,
          load.asOf());
      // The entry of an undone delivery has no counts, and any other has those of its last load.
      database.update(
          "UPDATE weir_deliveries SET loaded = ?, quarantined = ?, waiting = ? WHERE delivery = ?"
              + " AND loaded IS NOT NULL",
          loaded,
          quarantined,
          waiting,
          delivery);
    }
  }

  private static long within(long count, long most) {
    return Math.max(0, Math.min(count, most));
  }
}
