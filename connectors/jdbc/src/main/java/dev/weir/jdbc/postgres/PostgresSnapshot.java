package dev.weir.jdbc.postgres;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.Row;
import dev.weir.core.engine.SqlLog;
import dev.weir.core.gate.DatabaseCheck.Selection;
import dev.weir.jdbc.connection.ConnectionSettings;
import dev.weir.jdbc.file.ColumnDefinitions;
import dev.weir.jdbc.file.SnapshotRecords;
import dev.weir.jdbc.file.SnapshotWriter;
import dev.weir.jdbc.snapshot.DatabaseSnapshot;
import dev.weir.jdbc.snapshot.Increment;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Reads PostgreSQL or Greenplum in a repeatable-read transaction that survives a failed query. */
public final class PostgresSnapshot extends DatabaseSnapshot {

  /** These fix the spelling of values and the order of rows, whatever the server's defaults. */
  private static final String SETTINGS =
      "SET LOCAL TimeZone = 'UTC'; SET LOCAL IntervalStyle = postgres; SET LOCAL bytea_output ="
          + " hex; SET LOCAL extra_float_digits = 3; SET LOCAL synchronize_seqscans = off";

  private static final String UNDO = "ROLLBACK TO SAVEPOINT weir";

  private List<PostgresTable> tables = List.of();
  private boolean isPlainPostgres;

  public PostgresSnapshot(ConnectionSettings address) {
    super(address);
  }

  /**
   * The tables are locked before the first query fixes the snapshot. Otherwise one that is
   * truncated or rewritten meanwhile would look empty.
   */
  @Override
  protected void begin(List<Selection> toRead) throws SQLException {
    tables = PostgresTable.list(this);
    String version = String.valueOf(rows("SELECT version()").get(0).get("version"));
    isPlainPostgres =
        connection.getMetaData().getDatabaseMajorVersion() >= 10
            && version.matches("(?s)PostgreSQL (?!.*(?:Green|Cloudberry|-YB-)).*");
    connection.setAutoCommit(false);
    List<PostgresTable> read = new ArrayList<>();
    for (Selection rows : toRead) {
      read.addAll(rows.isQuery() ? tablesIn(rows) : List.of(table(rows)));
    }
    startTransaction();
    read.forEach(this::lock);
    execute("SELECT 1");
  }

  private void startTransaction() {
    execute(
        "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; "
            + SETTINGS
            + "; SET LOCAL lock_timeout = "
            + address.timeout().toMillis());
  }

  @Override
  protected void cancel() throws SQLException {
    connection.unwrap(PGConnection.class).cancelQuery();
  }

  /** Returns the tables that a query locks. Asking fixes a snapshot, so it is rolled back. */
  private List<PostgresTable> tablesIn(Selection query) throws SQLException {
    startTransaction();
    try {
      var unused = columns(query);
      List<Row> locked =
          rows(
              "SELECT nspname, relname FROM pg_locks JOIN pg_class c ON c.oid = relation JOIN"
                  + " pg_namespace n ON n.oid = relnamespace WHERE pid = pg_backend_pid()");
      Set<String> names =
          locked.stream()
              .map(row -> row.get("nspname") + "." + row.get("relname"))
              .collect(Collectors.toSet());
      return Lists.filter(tables, table -> names.contains(table.toString()));
    } catch (EngineException e) {
      if (e.fault() == EngineException.Fault.MACHINE) {
        throw e;
      }
      // A wrong query is reported when its rows are read.
      return List.of();
    } finally {
      connection.rollback();
    }
  }

  private void lock(PostgresTable table) {
    try {
      execute("LOCK TABLE " + table.sql() + " IN ACCESS SHARE MODE");
    } catch (EngineException e) {
      // A materialized view cannot be locked, nor a table of which only some columns are granted.
      if (!(e.getCause() instanceof SQLException cause
          && String.valueOf(cause.getSQLState()).startsWith("42"))) {
        throw new EngineException(e.fault(), "cannot read " + table + ": " + e.getMessage(), null);
      }
    }
  }

  /** Runs a statement whose effect a later failure does not undo. */
  void execute(String sql) {
    var unused = run(sql, "", statement -> statement.execute(sql + "; SAVEPOINT weir"));
  }

  /** In any other encoding, lengths, order and patterns would not be those of Unicode. */
  public boolean isUnicode() {
    return "UTF8".equals(rows("SHOW server_encoding").get(0).get("server_encoding"));
  }

  boolean isPlainPostgres() {
    return isPlainPostgres;
  }

  PostgresTable table(Selection rows) {
    return PostgresTable.find(rows.text(), tables);
  }

  @Override
  protected Name spelling(Selection rows) {
    return new Name(null, table(rows).schema(), table(rows).name());
  }

  Optional<HeapTable> heap(Selection rows) {
    return rows.isQuery() ? Optional.empty() : HeapTable.of(table(rows), this);
  }

  /** Returns the SQL that follows FROM. */
  String source(Selection rows) {
    return rows.isQuery() ? "(" + statement(rows) + "\n) AS q" : table(rows).sql();
  }

  /** A bare name means a table of the same schema, or else one on the search path. */
  @Override
  public Map<String, Selection> tablesBeside(Selection rows) {
    String schema = rows.isQuery() ? "" : table(rows).schema();
    Map<String, Selection> named = new TreeMap<>();
    tables.forEach(
        table -> table.names().forEach(name -> named.put(name, Selection.table(table.sql()))));
    tables.stream()
        .filter(table -> table.schema().equals(schema))
        .forEach(table -> named.put(table.name(), Selection.table(table.sql())));
    return named;
  }

  List<PostgresColumn> columns(Selection rows) {
    return describe("SELECT * FROM " + source(rows), "read " + name(rows));
  }

  List<PostgresColumn> describe(String query, String doing) {
    String sql = "SELECT * FROM (" + query + "\n) AS described LIMIT 0";
    return run(sql, doing, statement -> columnsOf(statement.executeQuery(sql)));
  }

  private static List<PostgresColumn> columnsOf(ResultSet result) throws SQLException {
    List<PostgresColumn> columns = new ArrayList<>();
    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
      columns.add(PostgresColumn.of(result.getMetaData(), i));
    }
    return columns;
  }

  /** Runs a query whose result is known to be small. */
  List<Row> rows(String sql) {
    return run(sql, "", statement -> PostgresValues.read(statement.executeQuery(sql)));
  }

  @Override
  public Increment since(Selection rows, String cursor, boolean appends) {
    Optional<HeapTable> heap = heap(rows);
    if (!isPlainPostgres || (heap.isEmpty() && !appends)) {
      return Increment.UNKNOWN;
    }
    List<PostgresColumn> columns = columns(rows);
    ColumnDefinitions definitions = ColumnDefinitionQuery.run(rows, columns, this);
    TransactionHorizon now = TransactionHorizon.of(this);
    if (appends && CommitCursor.read(cursor).filter(now::isBehind).isPresent()) {
      // The rows that it lacks would count as removed, and then be delivered again.
      throw WeirException.couldNotRun(
          "cannot read "
              + name(rows)
              + ": this replica is behind the server that the last run read. Run again when it has"
              + " caught up. If the database was restored or moved, read from its primary once.");
    }
    return heap.map(
            table ->
                new CommittedRowFinder(table, columns, definitions, this)
                    .since(cursor, now, appends))
        .orElse(Increment.allRows(definitions, now.cursor().text()));
  }

  @Override
  public void write(Selection rows, String condition, SnapshotWriter out) throws IOException {
    List<PostgresColumn> columns = columns(rows);
    SnapshotRecords.requireUsable(Lists.map(columns, PostgresColumn::name));
    String values =
        Lists.join(", ", columns, column -> column.copied(PostgresColumn.quoted(column.name())));
    String from = source(rows) + (condition.isEmpty() ? "" : " WHERE " + condition);
    String sql = "COPY (SELECT " + values + " FROM " + from + ") TO STDOUT (FORMAT csv)";
    stream("read " + name(rows), () -> runNow(sql, statement -> copy(sql, out)));
    out.finish(Lists.map(columns, PostgresColumn::described));
  }

  private boolean copy(String sql, SnapshotWriter out) throws SQLException, IOException {
    CopyOut copy = connection.unwrap(PGConnection.class).getCopyAPI().copyOut(sql);
    try {
      for (byte[] row = copy.readFromCopy(); row != null; row = copy.readFromCopy()) {
        out.add(row);
        calls.progress();
      }
      return true;
    } finally {
      if (copy.isActive()) {
        // The driver would wait forever for the copy to end before it sent a rollback.
        connection.abort(Runnable::run);
      }
    }
  }

  private interface Work<T> {
    T on(Statement statement) throws SQLException, IOException;
  }

  private <T> T run(String sql, String doing, Work<T> work) {
    return calls.make(doing, () -> runNow(sql, work));
  }

  private <T> T runNow(String sql, Work<T> work) throws SQLException, IOException {
    long started = System.nanoTime();
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      return work.on(statement);
    } catch (SQLException e) {
      try (Statement undo = connection.createStatement()) {
        undo.execute(UNDO);
      } catch (SQLException alsoLost) {
        e.addSuppressed(alsoLost);
      }
      throw e;
    } finally {
      SqlLog.finished(started, " in PostgreSQL", () -> sql);
    }
  }
}
