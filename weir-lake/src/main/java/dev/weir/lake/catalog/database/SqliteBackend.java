package dev.weir.lake.catalog.database;

import dev.weir.core.Pause;
import dev.weir.core.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import org.sqlite.JDBC;
import org.sqlite.SQLiteErrorCode;

/**
 * Keeps the catalog in a SQLite file.
 *
 * @param name what messages call it
 * @param isDurable whether a commit must survive a power cut
 */
record SqliteBackend(Path file, String name, boolean isDurable) implements CatalogBackend {
  private static final int OPEN_ATTEMPTS = 50;

  /** Uses the file in a lake's folder. */
  SqliteBackend(Path file) {
    this(file, "the catalog " + file, true);
  }

  /** Uses a working file that stands for the catalog of the lake in a folder. */
  static SqliteBackend workingCopy(Path file, Path lake) {
    return new SqliteBackend(file, "the catalog of " + lake + " (copied to " + file + ")", false);
  }

  /** Uses a working file that is built from the catalog log. */
  static SqliteBackend draft(Path file) {
    return new SqliteBackend(file, "the working file " + file, false);
  }

  @Override
  public Connection connect() throws SQLException {
    if (Files.exists(file) && !(Files.isWritable(file) && Files.isWritable(file.getParent()))) {
      return connectToCopy();
    }
    Connection connection = connect("FULL");
    SqliteFileCopy.noteOpened(connection, file);
    return connection;
  }

  /**
   * Even to read, SQLite must create two files beside the database. The copy takes no writes, which
   * would be lost, and lasts without its name for as long as it is open.
   */
  Connection connectToCopy() throws SQLException {
    try (Scratch scratch = Scratch.temporary()) {
      Path copy = scratch.newFile("catalog.db");
      SqliteFileCopy.copy(file, copy);
      try (Connection merging = draft(copy).connect("OFF")) {
        pragma(merging, "journal_mode = DELETE");
      }
      return JDBC.createConnection(
          JDBC.PREFIX + copy.toUri() + "?mode=ro&immutable=1", new Properties());
    }
  }

  private Connection connect(String synchronous) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("journal_mode", "WAL");
    settings.setProperty("busy_timeout", "60000");
    settings.setProperty("synchronous", isDurable ? synchronous : "OFF");
    for (int attempt = 1; ; attempt++) {
      try {
        return JDBC.createConnection(JDBC.PREFIX + file.toUri(), settings);
      } catch (SQLException e) {
        // While another process switches a new file to WAL, SQLite refuses instead of waiting.
        if (e.getErrorCode() != SQLiteErrorCode.SQLITE_BUSY.code || attempt == OPEN_ATTEMPTS) {
          throw e;
        }
        Pause.of(Duration.ofMillis(100));
      }
    }
  }

  @Override
  public void begin(Connection connection) throws SQLException {
    CatalogDatabase.execute(connection, "BEGIN IMMEDIATE");
  }

  @Override
  public void beginSnapshot(Connection connection) throws SQLException {
    CatalogDatabase.execute(connection, "BEGIN");
  }

  @Override
  public String commit() {
    return "COMMIT";
  }

  @Override
  public boolean mayHaveCommitted(SQLException failure) {
    return failure.getErrorCode() == SQLiteErrorCode.SQLITE_IOERR.code;
  }

  /** The heartbeat has a connection of its own, because it need not wait for the disk. */
  @Override
  public void heartbeat(Connection main, String sql, String holder) throws SQLException {
    try (Connection own = connect("NORMAL")) {
      CatalogDatabase.execute(own, sql, holder);
    }
  }

  @Override
  public String now() {
    return "CAST(unixepoch('subsec') * 1000 AS BIGINT)";
  }

  @Override
  public String tablesNamed() {
    return "SELECT count(*) FROM sqlite_master WHERE name = ?";
  }

  /** A transaction that may write has the file to itself already. */
  @Override
  public String lockOut() {
    return "SELECT 1";
  }

  @Override
  public String text() {
    return "TEXT";
  }

  @Override
  public boolean isSchemaMismatch(SQLException failure) {
    // SQLite has one code for all errors in a statement.
    return String.valueOf(failure.getMessage())
        .matches(".*(no such (table|column)|has no column named|has [0-9]+ columns but).*");
  }

  @Override
  public String explain(SQLException failure) {
    if (failure.getErrorCode() == SQLiteErrorCode.SQLITE_BUSY.code) {
      return "another process has kept it locked for a minute. Resume or end that process.";
    }
    if (failure.getErrorCode() == SQLiteErrorCode.SQLITE_READONLY.code) {
      return "this user may only read the lake, and this command writes to it.";
    }
    return failure.getErrorCode() == SQLiteErrorCode.SQLITE_IOERR.code
        ? "its disk is full or failing: " + failure.getMessage()
        : String.valueOf(failure.getMessage());
  }

  @Override
  public boolean isCorrupt(SQLException failure) {
    return failure.getErrorCode() == SQLiteErrorCode.SQLITE_CORRUPT.code
        || failure.getErrorCode() == SQLiteErrorCode.SQLITE_NOTADB.code
        // SQLite has no code of its own for a changed byte in this field of its header.
        || String.valueOf(failure.getMessage()).contains("unsupported file format");
  }

  @Override
  public String tables() {
    return "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY 1";
  }

  @Override
  public void checkIntegrity(Connection connection) throws SQLException {
    String verdict = pragma(connection, "integrity_check(1)");
    if (!verdict.equals("ok")) {
      throw new SQLException(verdict, null, SQLiteErrorCode.SQLITE_CORRUPT.code);
    }
  }

  /** The write-ahead log keeps old pages until it is emptied, which waits for readers. */
  @Override
  public void vacuum(Connection connection, List<String> tables) throws SQLException {
    CatalogDatabase.execute(connection, "VACUUM");
    if (!pragma(connection, "wal_checkpoint(TRUNCATE)").equals("0")) {
      throw new SQLException("busy", null, SQLiteErrorCode.SQLITE_BUSY.code);
    }
  }

  private static String pragma(Connection connection, String pragma) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement("PRAGMA " + pragma);
        ResultSet result = statement.executeQuery()) {
      return result.next() ? result.getString(1) : "";
    }
  }

  @Override
  public boolean isMissing() {
    return Files.notExists(file);
  }
}
