package dev.weir.lake.catalog;

import dev.weir.core.Lists;
import dev.weir.lake.catalog.database.CatalogDatabase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;

/**
 * Lowers the catalog's counts after an erasure, to what they would be had the erased records never
 * come. Store them in the transaction that removes those.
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

  private record Load(
      long asOf, long loaded, long quarantined, long waiting, long superseded, long deleted) {}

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

  /**
   * Works out the counts of a delivery in every release, and returns what stores them.
   *
   * @param setAside gives, for a release, those of the erased records that it had set aside
   * @param rowsLeft gives, for a release, how many of the delivery's rows the table will have
   */
  public Runnable lowering(
      long delivery, Erased erased, LongFunction<SetAside> setAside, LongUnaryOperator rowsLeft) {
    List<Load> loads =
        database.query(
            "SELECT l.as_of, loaded, quarantined, waiting, superseded, deleted FROM weir_loads l"
                + " LEFT JOIN weir_deletes d ON d.delivery = l.delivery AND d.as_of = l.as_of WHERE"
                + " l.delivery = ? ORDER BY l.as_of",
            row ->
                new Load(
                    row.getLong(1),
                    row.getLong(2),
                    row.getLong(3),
                    row.getLong(4),
                    row.getLong(5),
                    row.getLong(6)),
            delivery);
    List<Load> lowered =
        Lists.map(
            loads,
            load -> {
              long release = new ReleaseHistory(database).keptFrom(load.asOf());
              SetAside aside = setAside.apply(release);
              long total = Math.max(0, load.loaded() + load.quarantined() - erased.records());
              long quarantined = within(load.quarantined() - aside.quarantined(), total);
              long loaded = total - quarantined;
              // Nothing records which versions lost on arrival, but the rows that are left did not.
              long others =
                  load.superseded() + load.deleted() == 0
                      ? 0
                      : loaded - rowsLeft.applyAsLong(release);
              long deleted = within(load.deleted() - erased.deletes(), others);
              return new Load(
                  load.asOf(),
                  loaded,
                  quarantined,
                  within(load.waiting() - aside.waiting(), quarantined),
                  within(load.superseded() - erased.repeated(), others - deleted),
                  deleted);
            });
    return () -> {
      database.update(
          "UPDATE weir_deliveries SET delivered = delivered - ? WHERE delivery = ? AND delivered >="
              + " ?",
          erased.records(),
          delivery,
          erased.records());
      lowered.forEach(load -> store(delivery, load));
    };
  }

  private void store(long delivery, Load load) {
    String at = " WHERE delivery = ? AND as_of = ?";
    database.update(
        "UPDATE weir_deletes SET deleted = ?" + at, load.deleted(), delivery, load.asOf());
    database.update(
        "UPDATE weir_loads SET loaded = ?, quarantined = ?, waiting = ?, superseded = ?" + at,
        load.loaded(),
        load.quarantined(),
        load.waiting(),
        load.superseded(),
        delivery,
        load.asOf());
    // The entry of an undone delivery has no counts, and any other has those of its last load.
    database.update(
        "UPDATE weir_deliveries SET loaded = ?, quarantined = ?, waiting = ? WHERE delivery = ? AND"
            + " loaded IS NOT NULL",
        load.loaded(),
        load.quarantined(),
        load.waiting(),
        delivery);
  }

  private static long within(long count, long most) {
    return Math.max(0, Math.min(count, most));
  }
}
