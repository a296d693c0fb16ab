package dev.weir.jdbc;

import dev.weir.core.WeirException;
import dev.weir.core.WriteBehindOutputStream;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.DatabaseCheck.Selection;
import dev.weir.core.input.DataFile;
import dev.weir.core.origin.Feed;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One transaction that only reads, and sees a database as it was at one moment. */
abstract class Snapshot implements AutoCloseable {
  final Address address;
  final Connection connection;
  final Calls calls;

  Snapshot(Address address) {
    this.address = address;
    this.connection = address.connect();
    this.calls = new Calls(address, connection, this::cancel);
  }

  static Snapshot open(Address address, List<Selection> toRead) {
    Snapshot snapshot =
        address.isPostgres()
            ? new PostgresSnapshot(address)
            : address.isMySql()
                ? new MySqlSnapshot(address)
                : address.isClickHouse()
                    ? new ClickHouseSnapshot(address)
                    : new JdbcSnapshot(address);
    boolean hasBegun = false;
    try {
      hasBegun =
          snapshot.calls.make(
              "start a snapshot",
              () -> {
                snapshot.begin(toRead);
                return true;
              });
      return snapshot;
    } finally {
      if (!hasBegun) {
        snapshot.close();
      }
    }
  }

  abstract void begin(List<Selection> toRead) throws SQLException;

  /** Stops the running query, from another thread. */
  abstract void cancel() throws SQLException;

  /** The tables that checks may name, by those names. */
  abstract Map<String, Selection> tablesBeside(Selection rows);

  /** A table as the database's own catalog spells it. Null stands for any. */
  record Name(@Nullable String catalog, @Nullable String schema, String table) {}

  abstract Name spelling(Selection table) throws SQLException;

  /** Empty if there is none, or the driver does not tell. */
  List<String> primaryKey(Selection rows) {
    return rows.isQuery()
        ? List.of()
        : calls.make("find the primary key of " + name(rows), () -> primaryKey(spelling(rows)));
  }

  private List<String> primaryKey(Name name) throws SQLException {
    List<String> key = new ArrayList<>();
    try (ResultSet columns =
        connection.getMetaData().getPrimaryKeys(name.catalog(), name.schema(), name.table())) {
      while (columns.next()) {
        key.add(columns.getString("COLUMN_NAME"));
      }
    } catch (java.sql.SQLFeatureNotSupportedException untold) {
      return List.of();
    }
    return key;
  }

  /** Takes an empty cursor for the first read. */
  abstract Increment since(Selection rows, String cursor, boolean appends);

  /** Writes the rows that meet the condition of an {@link Increment}, and finishes the writer. */
  abstract void write(Selection rows, String condition, SnapshotWriter out) throws IOException;

  /** Makes a call that writes the rows which it reads. */
  final void stream(String doing, Calls.Call<?> call) throws IOException {
    try {
      var unused = calls.make(doing, call);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** As {@link #write}, to a working file. */
  final DataFile save(Selection rows, String condition, EngineSession bench) {
    Path file = bench.scratch().newFile("rows." + Feed.SNAPSHOT);
    try (OutputStream out = new WriteBehindOutputStream(file)) {
      write(rows, condition, new SnapshotWriter(out));
    } catch (IOException e) {
      throw WeirException.cannot("write " + file, e);
    }
    return new DataFile(file, name(rows), Feed.SNAPSHOT);
  }

  static String name(Selection rows) {
    return rows.isQuery() ? "the query" : rows.text();
  }

  /** A query without its closing semicolon, so that it can stand inside another. */
  static String statement(Selection query) {
    return query.text().replaceFirst("(?:;\\s*+(?:--[^'\"\\n]*+\\s*+)*+)++\\z", "");
  }

  @Override
  public final void close() {
    try {
      var unused =
          calls.make(
              "",
              () -> {
                try (connection) {
                  // Some drivers commit when they are closed.
                  connection.rollback();
                }
                return true;
              });
    } catch (EngineException lost) {
      // What was read stands, and the server ends the transaction by itself.
    }
  }
}
