package dev.weir.lake.catalog.database;

import dev.weir.lake.catalog.log.LogLines;
import dev.weir.lake.catalog.log.LogPosition;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Reads and writes the table {@code weir_log}. It has the entries that the log's files may lack,
 * and the last one that they have.
 */
record LogEntries(CatalogDatabase database) {
  /** An entry can be large, and PostgreSQL's driver fetches a whole result in a transaction. */
  private static final int ENTRIES_AT_ONCE = 64;

  /**
   * The catalog's last entry.
   *
   * @param pointers a digest of the rows of Iceberg's tables as they were last logged
   */
  record Last(LogPosition position, String pointers) {}

  Last last() {
    return database
        .first(
            "SELECT entry, id, pointers FROM weir_log ORDER BY entry DESC LIMIT 1",
            row -> new Last(new LogPosition(row.getLong(1), row.getString(2)), row.getString(3)))
        .orElse(new Last(LogPosition.START, ""));
  }

  void add(LogPosition position, String pointers, String lines) {
    database.insert("weir_log", position.entry(), position.id(), pointers, lines);
  }

  void removeBefore(long entry) {
    database.update("DELETE FROM weir_log WHERE entry < ?", entry);
  }

  /** Tells whether the log has an entry that this catalog never made. */
  boolean isBehind(LogPosition end) {
    return end.entry() > last().position().entry()
        || idOf(end).filter(id -> !id.equals(end.id())).isPresent();
  }

  /** Tells whether the entries that follow this one are all here. */
  boolean continues(LogPosition position) {
    return idOf(position).equals(Optional.of(position.id()));
  }

  private Optional<String> idOf(LogPosition position) {
    return database.text("SELECT id FROM weir_log WHERE entry = ?", position.entry());
  }

  /** Hands on the lines of all entries that follow one, and returns the last. */
  LogPosition readAfter(LogPosition start, Consumer<String> lines) {
    LogPosition reached = start;
    while (true) {
      Map<LogPosition, String> page =
          database.map(
              "SELECT entry, id, lines FROM weir_log WHERE entry > ? ORDER BY entry LIMIT "
                  + ENTRIES_AT_ONCE,
              row -> new LogPosition(row.getLong(1), row.getString(2)),
              row -> row.getString(3),
              reached.entry());
      for (Map.Entry<LogPosition, String> entry : page.entrySet()) {
        lines.accept(LogLines.entry(entry.getKey(), reached.id()) + entry.getValue());
        reached = entry.getKey();
      }
      if (page.size() < ENTRIES_AT_ONCE) {
        return reached;
      }
    }
  }
}
