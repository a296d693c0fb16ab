package dev.weir.lake.catalog;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/**
 * The rows of a feed's deliveries that a later read no longer found at the source. Their numbers
 * are stored as ranges, such as {@code 1-500,730-730}.
 *
 * <p>Each note is made with some delivery, and counts only for as long as that delivery does.
 */
public final class RemovedRows {
  private final Database database;

  RemovedRows(Database database) {
    this.database = database;
  }

  /** The numbers of the removed rows of each delivery, by the notes of these deliveries. */
  public Map<Long, BitSet> of(String table, Set<Long> notedWith) {
    record Note(long delivery, long notedWith, String ranges) {}
    Map<Long, BitSet> removed = new HashMap<>();
    database.forEach(
        "SELECT delivery, noted_with, row_ranges FROM weir_removed_rows WHERE table_name = ?",
        row -> new Note(row.getLong(1), row.getLong(2), row.getString(3)),
        note -> {
          if (notedWith.contains(note.notedWith())) {
            addRanges(note.ranges(), removed.computeIfAbsent(note.delivery(), id -> new BitSet()));
          }
        },
        table);
    return removed;
  }

  public void add(String table, long delivery, long notedWith, BitSet rows) {
    database.update(
        "INSERT INTO weir_removed_rows VALUES (?, ?, ?, ?, ?)",
        table,
        notedWith,
        delivery,
        rows.nextSetBit(0),
        ranges(rows));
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
