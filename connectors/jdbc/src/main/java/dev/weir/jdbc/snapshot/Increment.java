package dev.weir.jdbc.snapshot;

import dev.weir.core.gate.DatabaseCheck.Selection;
import dev.weir.jdbc.file.ColumnDefinitions;
import org.jspecify.annotations.Nullable;

/**
 * Selects the rows of a table that may have changed since a cursor. It never misses one.
 *
 * @param condition the SQL that selects them, or empty for all rows
 * @param mayRepeat whether it may also select rows that the table had before
 * @param unwritten a query for the keys of the other rows, if an append must find which are gone
 * @param cursor where the next read continues
 */
public record Increment(
    String condition,
    boolean mayRepeat,
    @Nullable Selection unwritten,
    ColumnDefinitions definitions,
    String cursor) {
  public static final Increment UNKNOWN = allRows(ColumnDefinitions.NONE, "");

  public static Increment allRows(ColumnDefinitions definitions, String cursor) {
    return new Increment("", true, null, definitions, cursor);
  }
}
