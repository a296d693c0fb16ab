package dev.weir.duckdb;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Scratch;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** Pools connections to an in-memory DuckDB that spills to disk and downloads nothing. */
final class DuckDbConnectionPool implements AutoCloseable {
  private final DuckDBConnection first;
  private final boolean tracksProgress;
  private final Deque<Connection> idle = new ArrayDeque<>();

  interface Work<R, T> {
    T on(R resource) throws SQLException;
  }

  DuckDbConnectionPool(Scratch scratch, long memoryBytes, boolean tracksProgress) {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    // The cache would keep every byte read in memory, which the operating system does anyway.
    settings.setProperty("enable_external_file_cache", "false");
    settings.setProperty("temp_directory", scratch.newFile("spill").toString());
    if (memoryBytes > 0) {
      settings.setProperty("memory_limit", memoryBytes + "B");
    }
    this.tracksProgress = tracksProgress;
    try {
      this.first =
          (DuckDBConnection) requireNonNull(new DuckDBDriver().connect("jdbc:duckdb:", settings));
      idle.add(configured(first));
    } catch (SQLException e) {
      throw DuckDbErrors.translate(e);
    }
  }

  /** Loads the driver and its native library. */
  static void loadDriver() {
    var unused = new DuckDBDriver();
    try {
      Class.forName("org.duckdb.DuckDBNative");
    } catch (ClassNotFoundException | LinkageError e) {
      // Connecting meets the same failure, and reports it.
    }
  }

  /** Lends a connection that no other thread is using. */
  <T> T use(Work<Connection, T> work) {
    try {
      Connection connection = borrow();
      try {
        return work.on(connection);
      } finally {
        giveBack(connection);
      }
    } catch (SQLException e) {
      throw DuckDbErrors.translate(e);
    }
  }

  private synchronized Connection borrow() throws SQLException {
    return idle.isEmpty() ? configured(first.duplicate()) : idle.pop();
  }

  private synchronized void giveBack(Connection connection) {
    idle.push(connection);
  }

  private Connection configured(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "SET TimeZone = 'UTC'; SET parquet_metadata_cache = true; SET errors_as_json = true"
              + (tracksProgress
                  ? "; SET enable_progress_bar = true; SET enable_progress_bar_print = false; SET"
                      + " progress_bar_time = 0"
                  : ""));
    }
    return connection;
  }

  @Override
  public synchronized void close() {
    try {
      for (Connection connection : idle) {
        connection.close();
      }
    } catch (SQLException e) {
      throw DuckDbErrors.translate(e);
    }
  }
}
