package dev.weir.jdbc;

import dev.weir.core.gate.DatabaseCheck.Selection;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table that may have changed since a cursor. It never leaves one of those out.
 *
 * @param condition selects them, in SQL; empty for all rows
 * @param mayRepeat whether it may also select rows that the table had before
 * @param unwritten what identifies each of the other rows, if an append must find which are gone
 * @param cursor from which to go on next time
 */
record Increment(
    String condition,
    boolean mayRepeat,
    @Nullable Selection unwritten,
    ColumnDefinitions definitions,
    String cursor) {
  static final Increment UNKNOWN = allRows(ColumnDefinitions.NONE, "");

  static Increment allRows(ColumnDefinitions definitions, String cursor) {
    return new Increment("", true, null, definitions, cursor);
  }
}
