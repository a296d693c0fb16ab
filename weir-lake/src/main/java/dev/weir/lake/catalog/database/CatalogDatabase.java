package dev.weir.lake.catalog.database;

import dev.weir.core.ExitCode;
import dev.weir.core.Json;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.result.Outcome;
import dev.weir.core.sql.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs SQL on one connection to the catalog. The SQL must suit SQLite and PostgreSQL. */
public final class CatalogDatabase implements AutoCloseable {
  private static final int FETCH_ROWS = 1000;

  private final CatalogBackend backend;
  private final Connection connection;
  private final Clock clock;
  private boolean inSnapshot;
  private boolean inTransaction;
  private @Nullable ChangeRecorder recorder;

  /** Reads the current row of a result. */
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Handles the current row of a result. */
  public interface RowHandler {
    void accept(ResultSet row) throws SQLException;
  }

  CatalogDatabase(CatalogBackend server, Clock clock) {
    this.backend = server;
    this.clock = clock;
    try {
      this.connection = server.connect();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Returns the clock by which the catalog's rows are dated. */
  public Clock clock() {
    return clock;
  }

  /** Returns the present moment as the catalog stores it. */
  public String now() {
    return Outcome.timestamp(clock);
  }

  CatalogBackend backend() {
    return backend;
  }

  Connection connection() {
    return connection;
  }

  /** From now until {@link #endSnapshot}, all queries see the catalog as of one moment. */
  void beginSnapshot() {
    attempt(() -> backend.beginSnapshot(connection));
    inSnapshot = true;
  }

  void endSnapshot() {
    if (inSnapshot) {
      inSnapshot = false;
      attempt(() -> execute(connection, "ROLLBACK"));
      attempt(() -> connection.setAutoCommit(true));
    }
  }

  /**
   * Runs work that other connections see whole or not at all. A failure does not prove that it was
   * undone, so never delete files for that reason.
   */
  void transaction(Runnable work) {
    endSnapshot();
    attempt(() -> backend.begin(connection));
    inTransaction = true;
    try {
      work.run();
      finishEntry();
      commit();
    } catch (RuntimeException e) {
      if (recorder != null) {
        recorder.discard();
      }
      try {
        execute(connection, "ROLLBACK");
      } catch (SQLException rolledBackAlready) {
        e.addSuppressed(rolledBackAlready);
      }
      throw e;
    } finally {
      inTransaction = false;
    }
  }

  /** Starts or stops noting every change for the catalog log. */
  void setRecording(boolean isOn) {
    recorder = isOn ? new ChangeRecorder(this) : null;
  }

  /** Enters what the transaction has changed so far in {@code weir_log}. */
  void finishEntry() {
    if (recorder != null) {
      recorder.finish();
    }
  }

  /** Throws if the database's own structure is broken. It reads the whole catalog. */
  void requireIntact() {
    attempt(() -> backend.checkIntegrity(connection));
  }

  /** Has the database overwrite or give up the space of the rows that were changed or deleted. */
  void vacuum() {
    List<String> tables = Sql.concat(CatalogTables.own(this), List.of("weir_log"));
    attempt(() -> backend.vacuum(connection, tables));
  }

  private void commit() {
    try {
      execute(connection, backend.commit());
    } catch (SQLException e) {
      if (!backend.mayHaveCommitted(e)) {
        throw failure(e);
      }
      throw new WeirException(
          ExitCode.COULD_NOT_RUN,
          "A commit to "
              + backend.name()
              + " got no answer: "
              + backend.explain(e)
              + ". It is unknown whether that step, which may be a release, took effect; it is"
              + " whole or absent. weir status shows which, and it is safe to run again.",
          e);
    }
  }

  /** Returns the number of rows changed. */
  public int update(String sql, @Nullable Object... parameters) {
    return change(
        sql,
        List.of(Arrays.asList(parameters)),
        statement -> bind(statement, parameters).executeUpdate());
  }

  private interface Change {
    int run(PreparedStatement statement) throws SQLException;
  }

  /** Every change of the catalog passes here, which is why the log needs to know no table. */
  private int change(String sql, List<List<?>> rows, Change change) {
    ChangeRecorder log = recorder != null && ChangeRecorder.isRecorded(sql) ? recorder : null;
    if (log != null && !inTransaction) {
      AtomicInteger changed = new AtomicInteger();
      transaction(() -> changed.set(change(sql, rows, change)));
      return changed.get();
    }
    int changed;
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      changed = change.run(statement);
    } catch (SQLException e) {
      throw failure(Objects.requireNonNullElse(e.getNextException(), e));
    }
    if (log != null && changed != 0) {
      rows.forEach(row -> log.note(sql, row.stream().map(CatalogDatabase::stored).toList()));
    }
    return changed;
  }

  /** Inserts one row, which has a value for each of the table's columns in their order. */
  public void insert(String table, @Nullable Object... values) {
    update("INSERT INTO " + table + " VALUES (" + placeholders(values.length) + ")", values);
  }

  /** Inserts a row or, if one has the same {@code key} columns, sets its {@code other} columns. */
  public void upsert(String table, String key, String other, Object... values) {
    String insert = "INSERT INTO " + table + " VALUES (" + placeholders(values.length) + ")";
    String set = other.replaceAll("\\w+", "$0 = excluded.$0");
    update(insert + " ON CONFLICT (" + key + ") DO UPDATE SET " + set, values);
  }

  public static String placeholders(int count) {
    return String.join(", ", Collections.nCopies(count, "?"));
  }

  /** Runs a statement once for each item, and returns the number of rows changed. */
  public <T> int updateEach(String sql, Collection<T> items, Function<T, List<?>> parameters) {
    // The function is called once for each item, because it may count.
    List<List<?>> rows = items.stream().<List<?>>map(parameters).toList();
    return change(
        sql,
        rows,
        statement -> {
          for (List<?> row : rows) {
            bind(statement, row.toArray()).addBatch();
          }
          return Arrays.stream(statement.executeBatch()).sum();
        });
  }

  public <T> List<T> query(String sql, RowReader<T> reader, Object... parameters) {
    List<T> rows = new ArrayList<>();
    forEach(sql, row -> rows.add(parse(row, reader)), parameters);
    return rows;
  }

  /** A changed byte in a value passes the database's own checks, and shows only here. */
  private <T> T parse(ResultSet row, RowReader<T> reader) throws SQLException {
    try {
      return reader.read(row);
    } catch (RuntimeException e) {
      if (e instanceof WeirException && e.getCause() instanceof SQLException) {
        throw e;
      }
      throw new CatalogDamageException(backend.name(), "holds a value that Weir cannot read", e);
    }
  }

  public <T> Optional<T> first(String sql, RowReader<T> reader, Object... parameters) {
    return query(sql, reader, parameters).stream().findFirst();
  }

  /** Reads the row of a table that always has exactly one. */
  <T> T only(String sql, RowReader<T> reader) {
    return first(sql, reader)
        .orElseThrow(() -> new CatalogDamageException(backend.name(), "has lost a row", null));
  }

  /** Returns the first column of the first row, if there is a row and that value is not null. */
  public Optional<String> text(String sql, Object... parameters) {
    return first(sql, row -> Optional.ofNullable(row.getString(1)), parameters)
        .flatMap(text -> text);
  }

  /** Returns the records that the first column of the rows holds as JSON. */
  public <T> List<T> records(Class<T> type, String sql, Object... parameters) {
    return query(sql, row -> Json.read(row.getString(1), type), parameters);
  }

  /** Returns a value for each row, by its key and in the order of the rows. */
  public <K, V> Map<K, V> map(
      String sql, RowReader<K> key, RowReader<V> value, Object... parameters) {
    Map<K, V> values = new LinkedHashMap<>();
    forEach(sql, row -> values.put(parse(row, key), parse(row, value)), parameters);
    return values;
  }

  public void forEach(String sql, RowHandler handler, Object... parameters) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setFetchSize(FETCH_ROWS);
      try (ResultSet result = bind(statement, parameters).executeQuery()) {
        while (result.next()) {
          handler.accept(result);
        }
      }
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Returns the one number that a query gives, or 0 for null. */
  public long number(String sql, Object... parameters) {
    return query(sql, row -> row.getLong(1), parameters).get(0);
  }

  public static @Nullable Long optionalLong(ResultSet row, String column) throws SQLException {
    long value = row.getLong(column);
    return row.wasNull() ? null : value;
  }

  static void execute(Connection connection, String sql, Object... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, parameters).execute();
    }
  }

  private static PreparedStatement bind(PreparedStatement statement, @Nullable Object[] parameters)
      throws SQLException {
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, stored(parameters[i]));
    }
    return statement;
  }

  private static @Nullable Object stored(@Nullable Object value) {
    if (value instanceof Boolean flag) {
      return flag ? 1 : 0;
    }
    if (value instanceof String text) {
      // PostgreSQL refuses NUL, which a message can quote from a bad file.
      return text.replace('\0', '\uFFFD');
    }
    return value instanceof Enum<?> constant ? Names.of(constant) : value;
  }

  private interface Call {
    void run() throws SQLException;
  }

  private void attempt(Call call) {
    try {
      call.run();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private WeirException failure(SQLException e) {
    if (backend.isCorrupt(e)) {
      return new CatalogDamageException(backend.name(), "is corrupt", e);
    }
    if (backend.isSchemaMismatch(e)) {
      String problem =
          "does not have the tables of lake format %s, so another program has changed them or"
              + " another build of Weir made them (%s)";
      return new CatalogDamageException(
          backend.name(), problem.formatted(CatalogSchema.FORMAT_VERSION, backend.explain(e)), e);
    }
    return new WeirException(
        ExitCode.COULD_NOT_RUN, "Cannot use " + backend.name() + ": " + backend.explain(e), e);
  }

  @Override
  public void close() {
    SqliteFileCopy.noteClosed(connection);
    try {
      connection.close();
    } catch (SQLException afterTheWork) {
      // What was committed stands, so the exit code must not say otherwise.
    }
  }
}
