package dev.weir.jdbc.snapshot;

import dev.weir.core.WeirException;
import dev.weir.core.WriteBehindOutputStream;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.DatabaseCheck.Selection;
import dev.weir.core.input.DataFile;
import dev.weir.jdbc.connection.ConnectionSettings;
import dev.weir.jdbc.connection.TimedCalls;
import dev.weir.jdbc.file.SnapshotFormat;
import dev.weir.jdbc.file.SnapshotWriter;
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

/** A read-only transaction that sees a database as it was at one moment. */
public abstract class DatabaseSnapshot implements AutoCloseable {
  protected final ConnectionSettings address;
  protected final Connection connection;
  protected final TimedCalls calls;

  public DatabaseSnapshot(ConnectionSettings address) {
    this.address = address;
    this.connection = address.connect();
    this.calls = new TimedCalls(address, connection, this::cancel);
  }

  /** Starts the transaction, or closes the connection if that fails. */
  public final DatabaseSnapshot start(List<Selection> toRead) {
    try {
      calls.run("start a snapshot", () -> begin(toRead));
      return this;
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  protected abstract void begin(List<Selection> toRead) throws SQLException;

  /** Stops the running query, from another thread. */
  protected abstract void cancel() throws SQLException;

  /** Returns the other tables that checks may read, by their names. */
  public abstract Map<String, Selection> tablesBeside(Selection rows);

  /** A table as the database's own catalog spells it. Null stands for any. */
  public record Name(@Nullable String catalog, @Nullable String schema, String table) {}

  protected abstract Name spelling(Selection table) throws SQLException;

  /** Returns the primary key, which is empty if there is none or the driver does not tell. */
  public List<String> primaryKey(Selection rows) {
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

  /** Selects the rows that may have changed since a cursor, which is empty for the first read. */
  public abstract Increment since(Selection rows, String cursor, boolean appends);

  /** Writes the rows that meet the condition of an {@link Increment}, and finishes the writer. */
  public abstract void write(Selection rows, String condition, SnapshotWriter out)
      throws IOException;

  /** Makes a call that writes the rows which it reads. */
  protected final void stream(String doing, TimedCalls.Action call) throws IOException {
    try {
      calls.run(doing, call);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** Writes the rows to a scratch file, as {@link #write} does. */
  public final DataFile save(Selection rows, String condition, EngineSession session) {
    Path file = session.scratch().newFile("rows." + SnapshotFormat.EXTENSION);
    try (OutputStream out = new WriteBehindOutputStream(file)) {
      write(rows, condition, new SnapshotWriter(out));
    } catch (IOException e) {
      throw WeirException.cannot("write " + file, e);
    }
    return new DataFile(file, name(rows)).as(SnapshotFormat.EXTENSION);
  }

  public static String name(Selection rows) {
    return rows.isQuery() ? "the query" : rows.text();
  }

  /** Returns a query without its closing semicolon, so that it can stand inside another. */
  protected static String statement(Selection query) {
    return query.text().replaceFirst("(?:;\\s*+(?:--[^'\"\\n]*+\\s*+)*+)++\\z", "");
  }

  @Override
  public final void close() {
    try {
      calls.run(
          "",
          () -> {
            try (connection) {
              // Some drivers commit when they are closed.
              connection.rollback();
            }
          });
    } catch (EngineException lost) {
      // What was read stands, and the server ends the transaction by itself.
    }
  }
}
