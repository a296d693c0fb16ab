package dev.weir.lake.catalog;

import dev.weir.core.ExitCode;
import dev.weir.core.Names;
import dev.weir.core.Pause;
import dev.weir.core.WeirException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sqlite.JDBC;
import org.sqlite.SQLiteErrorCode;

/** One connection to the catalog's database. */
public final class Database implements AutoCloseable {
  private static final int OPEN_ATTEMPTS = 50;

  private final Path file;
  private final Connection connection;

  /** Reads the current row of a result. */
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private Database(Path file, Connection connection) {
    this.file = file;
    this.connection = connection;
  }

  public static Database open(Path file) {
    return open(file, "FULL");
  }

  private static Database open(Path file, String synchronous) {
    Properties settings = new Properties();
    settings.setProperty("journal_mode", "WAL");
    settings.setProperty("busy_timeout", "60000");
    settings.setProperty("synchronous", synchronous);
    for (int attempt = 1; ; attempt++) {
      try {
        return new Database(file, JDBC.createConnection(url(file), settings));
      } catch (SQLException e) {
        // While another process switches a new file to WAL, SQLite refuses instead of waiting.
        if (e.getErrorCode() != SQLiteErrorCode.SQLITE_BUSY.code || attempt == OPEN_ATTEMPTS) {
          throw failure(file, e);
        }
        Pause.of(Duration.ofMillis(100));
      }
    }
  }

  /**
   * A second connection, for writes that need not survive a power cut and must not wait for the
   * disk.
   */
  Database unsynced() {
    return open(file, "NORMAL");
  }

  private static String url(Path file) {
    return JDBC.PREFIX + file.toUri();
  }

  public String url() {
    return url(file);
  }

  public Connection connection() {
    return connection;
  }

  /** Runs work that other connections see whole or not at all. */
  public void transaction(Runnable work) {
    update("BEGIN IMMEDIATE");
    try {
      work.run();
      update("COMMIT");
    } catch (RuntimeException e) {
      try {
        update("ROLLBACK");
      } catch (WeirException rolledBackAlready) {
        e.addSuppressed(rolledBackAlready);
      }
      throw e;
    }
  }

  /** Returns the number of rows changed. */
  int update(String sql, @Nullable Object... parameters) {
    try (PreparedStatement statement = prepare(sql, parameters)) {
      return statement.executeUpdate();
    } catch (SQLException e) {
      throw failure(file, e);
    }
  }

  <T> List<T> query(String sql, RowReader<T> reader, Object... parameters) {
    List<T> rows = new ArrayList<>();
    forEach(sql, reader, rows::add, parameters);
    return rows;
  }

  <T> void forEach(String sql, RowReader<T> reader, Consumer<T> consumer, Object... parameters) {
    try (PreparedStatement statement = prepare(sql, parameters);
        ResultSet result = statement.executeQuery()) {
      while (result.next()) {
        consumer.accept(reader.read(result));
      }
    } catch (SQLException e) {
      throw failure(file, e);
    }
  }

  /** The one number that a query gives, and 0 for null. */
  long number(String sql, Object... parameters) {
    return query(sql, row -> row.getLong(1), parameters).get(0);
  }

  static @Nullable Long optionalLong(ResultSet row, String column) throws SQLException {
    long value = row.getLong(column);
    return row.wasNull() ? null : value;
  }

  private PreparedStatement prepare(String sql, @Nullable Object... parameters)
      throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(
          i + 1, parameters[i] instanceof Enum<?> constant ? Names.of(constant) : parameters[i]);
    }
    return statement;
  }

  private static WeirException failure(Path file, SQLException e) {
    return new WeirException(
        ExitCode.COULD_NOT_RUN, "Cannot use the catalog " + file + ": " + e.getMessage(), e);
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw failure(file, e);
    }
  }
}
