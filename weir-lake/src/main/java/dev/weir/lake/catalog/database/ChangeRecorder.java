package dev.weir.lake.catalog.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.lake.catalog.log.LogLines;
import dev.weir.lake.catalog.log.LogPosition;
import dev.weir.lake.store.FileHashes;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Notes each statement that changes the catalog, as an entry of {@code weir_log} in the same
 * transaction. An entry therefore exists exactly if its change does.
 *
 * <p>Iceberg's tables are noted as rows instead. Other engines change them too, so a statement
 * might find other rows when it is replayed.
 */
final class ChangeRecorder {
  private static final Pattern CHANGE =
      Pattern.compile("\\s*(?:INSERT INTO|UPDATE|DELETE FROM) (\\w+)");

  /** A larger transaction takes several entries, which bounds the memory that it needs. */
  private static final int ENTRY_CHARS = 1 << 18;

  private final CatalogDatabase database;
  private final LogEntries entries;
  private final StringBuilder lines = new StringBuilder();
  private String statement = "";
  private boolean mayHaveNewPointers = true;

  ChangeRecorder(CatalogDatabase database) {
    this.database = database;
    this.entries = new LogEntries(database);
  }

  /** Returns the table that a statement changes, if it is of a kind that the log may hold. */
  static Optional<String> target(String sql) {
    Matcher change = CHANGE.matcher(sql);
    return change.lookingAt() ? Optional.of(change.group(1)) : Optional.empty();
  }

  static boolean isRecorded(String sql) {
    String table =
        target(sql)
            .orElseThrow(() -> new IllegalArgumentException("The catalog log cannot hold: " + sql));
    return CatalogTables.isOwn(table) || CatalogTables.ICEBERG.contains(table);
  }

  /** Notes one run of a statement, in a transaction. */
  void note(String sql, List<?> parameters) {
    if (CatalogTables.ICEBERG.contains(target(sql).orElseThrow())) {
      mayHaveNewPointers = true;
      return;
    }
    if (!sql.equals(statement)) {
      statement = sql;
      lines.append(LogLines.statement(sql));
    }
    lines.append(LogLines.parameters(parameters));
    if (lines.length() > ENTRY_CHARS) {
      LogEntries.Last last = entries.last();
      enter(last.position(), last.pointers());
    }
  }

  /** Enters what the transaction has changed so far. */
  void finish() {
    if (lines.isEmpty() && !mayHaveNewPointers) {
      return;
    }
    LogEntries.Last last = entries.last();
    String pointers = last.pointers();
    if (mayHaveNewPointers) {
      StringBuilder rows = new StringBuilder();
      CatalogTables.ICEBERG.forEach(table -> CatalogTables.dump(database, table, rows::append));
      pointers =
          HexFormat.of().formatHex(FileHashes.sha256().digest(rows.toString().getBytes(UTF_8)));
      if (!pointers.equals(last.pointers())) {
        lines.append(rows);
      }
      mayHaveNewPointers = false;
    }
    if (!lines.isEmpty()) {
      enter(last.position(), pointers);
    }
  }

  private void enter(LogPosition last, String pointers) {
    entries.add(last.next(), pointers, lines.toString());
    lines.setLength(0);
    statement = "";
  }

  /** Forgets a transaction that failed. */
  void discard() {
    lines.setLength(0);
    statement = "";
    mayHaveNewPointers = true;
  }
}
