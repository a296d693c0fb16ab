package dev.weir.lake.catalog;

import dev.weir.lake.catalog.database.CatalogDatabase;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Stores the rows of a feed's deliveries that a later read no longer found at the source. Their
 * numbers are stored as ranges, such as {@code 1-500,730-730}.
 *
 * <p>Each note is made with some delivery, and counts only for as long as that delivery does.
 */
public record RemovedRowStore(CatalogDatabase database) {

  /** Returns the numbers of the removed rows of each delivery, as noted with these deliveries. */
  public Map<Long, BitSet> of(String table, Set<Long> notedWith) {

    Map<Long, BitSet> removed = new HashMap<>();
    database.forEach(
        "SELECT delivery, noted_with, row_ranges FROM weir_removed_rows WHERE table_name = ?",
        row -> {
          if (notedWith.contains(row.getLong(2))) {
            addRanges(
                row.getString(3), removed.computeIfAbsent(row.getLong(1), id -> new BitSet()));
          }
        },
        table);
    return removed;
  }

  public void add(String table, long delivery, long notedWith, BitSet rows) {
    database.insert(
        "weir_removed_rows", table, notedWith, delivery, rows.nextSetBit(0), ranges(rows));
  }

  public void forget(String table, long notedWith) {
    database.update(
        "DELETE FROM weir_removed_rows WHERE table_name = ? AND noted_with = ?", table, notedWith);
  }

  private static String ranges(BitSet rows) {
    StringJoiner ranges = new StringJoiner(",");
    int first = rows.nextSetBit(0);
    while (first >= 0) {
      int end = rows.nextClearBit(first);
      ranges.add(first + "-" + (end - 1));
      first = rows.nextSetBit(end);
    }
    return ranges.toString();
  }

  private static void addRanges(String ranges, BitSet rows) {
    for (String range : ranges.split(",", -1)) {
      String[] ends = range.split("-", 2);
      rows.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[1]) + 1);
    }
  }
}
