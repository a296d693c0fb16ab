package dev.weir.jdbc.snapshot;

import dev.weir.core.gate.DatabaseCheck.Selection;
import dev.weir.core.sql.Type;
import dev.weir.jdbc.connection.ConnectionSettings;
import dev.weir.jdbc.file.SnapshotColumn;
import dev.weir.jdbc.file.SnapshotWriter;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Reads MySQL and MariaDB, whose drivers by default change values or hold all rows in memory. */
public final class MySqlSnapshot extends JdbcSnapshot {

  private static final Pattern UNLIMITED_ORDER =
      Pattern.compile("(?is)\\border\\s+by\\b(?!.*\\b(?:limit|fetch)\\b)");

  public MySqlSnapshot(ConnectionSettings address) {
    super(address);
  }

  @Override
  protected void begin(List<Selection> toRead) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET time_zone = '+00:00'");
      limitLockWaits(statement);
    }
    super.begin(toRead);
    for (Selection rows : toRead) {
      if (!rows.isQuery()) {
        calls.run("read " + name(rows), () -> lock(rows));
      }
    }
  }

  /**
   * Keeps a table from being swapped or altered, and reads no row, which would fix the snapshot. A
   * table that was swapped in after that would look empty.
   */
  private void lock(Selection table) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      running = statement;
      statement.execute("SELECT 1 FROM " + identifier(table.text()) + " LIMIT 0");
    }
  }

  /** By default a read waits behind LOCK TABLES or ALTER TABLE for a day, or in MySQL a year. */
  private void limitLockWaits(Statement statement) {
    try {
      statement.execute("SET lock_wait_timeout = " + address.timeout().toSeconds());
    } catch (SQLException unknownSetting) {
      // Other servers speak this protocol too. For them, query_timeout ends the wait.
    }
  }

  /** What stands before a table's name is a database, which the drivers call a catalog. */
  @Override
  protected Name spelling(Selection table) throws SQLException {
    Name name = super.spelling(table);
    return new Name(
        name.schema() == null ? connection.getCatalog() : name.schema(), null, name.table());
  }

  @Override
  void write(String query, SnapshotWriter out) throws SQLException, IOException {
    List<SnapshotColumn> columns;
    StringJoiner values = new StringJoiner(", ");
    try (PreparedStatement unrun = connection.prepareStatement(query)) {
      ResultSetMetaData described = unrun.getMetaData();
      if (described == null) {
        throw new SQLException("it is no query that returns rows", "42000");
      }
      columns = columns(described);
      for (int i = 1; i <= columns.size(); i++) {
        values.add(selected(quoted(described.getColumnLabel(i)), described.getColumnTypeName(i)));
      }
    }
    String sql = "SELECT " + values + " FROM (" + keepingOrder(query) + "\n) AS q";
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      // Connector/J streams only at this size, which MariaDB's driver refuses.
      statement.setFetchSize(
          connection.getMetaData().getDriverName().startsWith("MySQL")
              ? Integer.MIN_VALUE
              : FETCH_ROWS);
      running = statement;
      try (ResultSet result = statement.executeQuery()) {
        copy(result, columns, out);
      }
    }
  }

  /**
   * The server spells times: the drivers shift some, and fail at 0000-00-00 or a TIME of 25 hours.
   */
  private static String selected(String column, String type) {
    return switch (type) {
      case "DATE", "DATETIME", "TIME" -> "CAST(" + column + " AS CHAR)";
      case "TIMESTAMP" -> "CONCAT(" + column + ", '+00')";
      case "YEAR" -> column + " + 0";
      default -> column;
    };
  }

  /** MariaDB ignores the order of an inner query that has no limit. */
  private static String keepingOrder(String query) {
    return UNLIMITED_ORDER.matcher(query).find() ? query + "\nLIMIT " + Long.MAX_VALUE : query;
  }

  @Override
  Type type(ResultSetMetaData columns, int index) throws SQLException {
    return switch (columns.getColumnTypeName(index)) {
      case "TIMESTAMP" -> Type.TIMESTAMPTZ;
      case "YEAR" -> Type.BIGINT;
      case "BIT" -> columns.getPrecision(index) > 1 ? Type.TEXT : Type.BOOLEAN;
      default -> super.type(columns, index);
    };
  }
}
