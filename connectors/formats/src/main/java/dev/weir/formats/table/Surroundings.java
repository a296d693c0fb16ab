package dev.weir.formats.table;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Lists the lines under a header that are not rows of its table. */
public final class Surroundings {
  private static final String IF_DATA = " (if it is data, set `notes: data` in `from`)";

  /** Says what a line is instead. */
  public enum Kind {
    HEADER_ROW(
        "looks like a further header row (skip it with `skip_rows` in `from`; if it is data, set"
            + " `notes: data`)"),
    TOTAL("is a totals row (if it is data, set `totals: data` in `from`)"),
    NOTE("looks like a note" + IF_DATA),
    OTHER_TABLE("looks like part of another table" + IF_DATA),
    /** This cannot be a record, so it is skipped as a title is. */
    FOOTNOTE("");

    private final String reason;

    Kind(String reason) {
      this.reason = reason;
    }

    /** Returns why such a line is malformed. */
    public String reason() {
      return reason;
    }
  }

  private final Map<Long, Kind> lines = new HashMap<>();

  /** This maps the first line of each other table to its last. */
  private final NavigableMap<Long, Long> tables = new TreeMap<>();

  boolean areHeaderRowsDoubtful;

  /** Tells whether the further header rows rest on one value, which may as well be a bad one. */
  public boolean areHeaderRowsDoubtful() {
    return areHeaderRowsDoubtful;
  }

  void put(long line, Kind kind) {
    lines.put(line, kind);
  }

  void putTable(long from, long to) {
    tables.put(from, to);
  }

  public boolean isEmpty() {
    return lines.isEmpty() && tables.isEmpty();
  }

  /** Returns null for a row. */
  public @Nullable Kind at(long line) {
    Map.Entry<Long, Long> table = tables.floorEntry(line);
    return table != null && line <= table.getValue() ? Kind.OTHER_TABLE : lines.get(line);
  }
}
