package dev.weir.jdbc.snapshot;

import dev.weir.core.Json;
import dev.weir.core.gate.DatabaseCheck.Selection;
import dev.weir.core.sql.Type;
import dev.weir.core.sql.UnboundedDecimal;
import dev.weir.jdbc.connection.ConnectionSettings;
import dev.weir.jdbc.file.SnapshotColumn;
import dev.weir.jdbc.file.SnapshotWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads any database through nothing but JDBC. */
public class JdbcSnapshot extends DatabaseSnapshot {
  static final int FETCH_ROWS = 2_000;

  volatile @Nullable Statement running;

  public JdbcSnapshot(ConnectionSettings address) {
    super(address);
  }

  @Override
  protected void begin(List<Selection> toRead) throws SQLException {
    var database = connection.getMetaData();
    if (!database.supportsTransactions()) {
      return;
    }
    for (int level :
        List.of(Connection.TRANSACTION_REPEATABLE_READ, Connection.TRANSACTION_SERIALIZABLE)) {
      if (database.supportsTransactionIsolationLevel(level)) {
        connection.setTransactionIsolation(level);
        break;
      }
    }
    try {
      connection.setReadOnly(true);
    } catch (SQLException fixedWhenOpened) {
      // SQLite and DuckDB refuse it. Nothing is ever committed.
    }
    connection.setAutoCommit(false);
  }

  @Override
  protected void cancel() throws SQLException {
    Statement statement = running;
    if (statement != null) {
      statement.cancel();
    }
  }

  @Override
  public Map<String, Selection> tablesBeside(Selection rows) {
    return calls.make("list the tables", this::tables);
  }

  private Map<String, Selection> tables() throws SQLException {
    Map<String, Selection> tables = new TreeMap<>();
    try (ResultSet found =
        connection
            .getMetaData()
            .getTables(connection.getCatalog(), connection.getSchema(), "%", null)) {
      while (found.next()) {
        String name = found.getString("TABLE_NAME");
        tables.put(name, Selection.table(quoted(name)));
      }
    }
    return tables;
  }

  @Override
  protected Name spelling(Selection table) throws SQLException {
    String bare = table.text().replaceAll("[\"`\\[\\]]", "");
    String name =
        bare.equals(table.text()) && connection.getMetaData().storesUpperCaseIdentifiers()
            ? bare.toUpperCase(Locale.ROOT)
            : bare;
    int dot = name.lastIndexOf('.');
    return new Name(
        null, dot < 0 ? connection.getSchema() : name.substring(0, dot), name.substring(dot + 1));
  }

  /** JDBC has no way to ask what was committed since. */
  @Override
  public Increment since(Selection rows, String cursor, boolean appends) {
    return Increment.UNKNOWN;
  }

  @Override
  public void write(Selection rows, String condition, SnapshotWriter out) throws IOException {
    stream(
        "read " + name(rows),
        () ->
            write(
                rows.isQuery() ? statement(rows) : "SELECT * FROM " + identifier(rows.text()),
                out));
  }

  void write(String query, SnapshotWriter out) throws SQLException, IOException {
    try (Statement statement = connection.createStatement()) {
      statement.setFetchSize(FETCH_ROWS);
      running = statement;
      try (ResultSet result = statement.executeQuery(query)) {
        copy(result, columns(result.getMetaData()), out);
      }
    }
  }

  final List<SnapshotColumn> columns(ResultSetMetaData described) throws SQLException {
    List<SnapshotColumn> columns = new ArrayList<>();
    for (int i = 1; i <= described.getColumnCount(); i++) {
      Type type = type(described, i);
      columns.add(
          new SnapshotColumn(described.getColumnLabel(i), type, !type.isExact() && !type.isTime()));
    }
    return columns;
  }

  final void copy(ResultSet result, List<SnapshotColumn> columns, SnapshotWriter out)
      throws SQLException, IOException {
    while (result.next()) {
      List<@Nullable String> values = new ArrayList<>();
      for (int i = 1; i <= columns.size(); i++) {
        values.add(text(result, i, columns.get(i - 1).type()));
      }
      out.add(values);
      calls.progress();
    }
    out.finish(columns);
  }

  /** Returns a name as written if it is SQL already, so that the database folds its case. */
  final String identifier(String table) throws SQLException {
    if (table.matches("[\\p{L}\\p{N}_$.]+|(?s).*[\"`\\[].*")) {
      return table;
    }
    StringJoiner parts = new StringJoiner(".");
    for (String part : table.split("[.]", -1)) {
      parts.add(quoted(part));
    }
    return parts.toString();
  }

  final String quoted(String name) throws SQLException {
    String quote = connection.getMetaData().getIdentifierQuoteString().strip();
    return quote + name.replace(quote, quote + quote) + quote;
  }

  /** Every integer is a bigint, since drivers report unsigned and 64-bit ones as plain INTEGER. */
  Type type(ResultSetMetaData columns, int index) throws SQLException {
    boolean isHuge = BigInteger.class.getName().equals(columns.getColumnClassName(index));
    return switch (isHuge ? Types.NUMERIC : columns.getColumnType(index)) {
      case Types.BOOLEAN -> Type.BOOLEAN;
      case Types.BIT -> columns.getPrecision(index) > 1 ? Type.TEXT : Type.BOOLEAN;
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> Type.BIGINT;
      case Types.REAL, Types.FLOAT, Types.DOUBLE -> Type.DOUBLE;
      case Types.NUMERIC, Types.DECIMAL ->
          isHuge
              ? Type.decimal(Type.MAX_PRECISION, 0)
              : UnboundedDecimal.decimalOrOpen(
                  columns.getPrecision(index), columns.getScale(index));
      // SQLite reports a DATETIME as a date.
      case Types.DATE ->
          columns.getColumnTypeName(index).contains("TIME") ? Type.TIMESTAMP : Type.DATE;
      case Types.TIMESTAMP -> Type.TIMESTAMP;
      case Types.TIMESTAMP_WITH_TIMEZONE -> Type.TIMESTAMPTZ;
      default -> Type.TEXT;
    };
  }

  private static @Nullable String text(ResultSet row, int index, Type type) throws SQLException {
    Object value = row.getObject(index);
    Class<?> time = type.equals(Type.TIMESTAMPTZ) ? OffsetDateTime.class : LocalDateTime.class;
    // A Timestamp has passed through this machine's zone, which skips some times, and a Time prints
    // no fraction.
    Object plain =
        plain(
            value instanceof java.sql.Timestamp
                ? row.getObject(index, time)
                : value instanceof java.sql.Time ? row.getObject(index, LocalTime.class) : value);
    if (plain instanceof List || plain instanceof Map) {
      return Json.compact(plain);
    }
    return plain instanceof BigDecimal exact
        ? exact.toPlainString()
        : Objects.toString(plain, null);
  }

  private static @Nullable Object plain(@Nullable Object value) throws SQLException {
    if (value == null
        || value instanceof String
        || value instanceof Number
        || value instanceof Boolean) {
      return value;
    }
    if (value instanceof byte[] bytes) {
      return "\\x" + HexFormat.of().formatHex(bytes);
    }
    if (value instanceof Blob blob) {
      return plain(blob.getBytes(1, (int) blob.length()));
    }
    if (value instanceof Clob clob) {
      return clob.getSubString(1, (int) clob.length());
    }
    if (value instanceof java.sql.Array array) {
      return plain(array.getArray());
    }
    if (value instanceof Struct struct) {
      return plain(struct.getAttributes());
    }
    if (value instanceof Collection<?> items) {
      return plain(items.toArray());
    }
    if (value.getClass().isArray()) {
      List<@Nullable Object> items = new ArrayList<>();
      for (int i = 0; i < java.lang.reflect.Array.getLength(value); i++) {
        items.add(plain(java.lang.reflect.Array.get(value, i)));
      }
      return items;
    }
    if (value instanceof Map<?, ?> map) {
      Map<String, @Nullable Object> members = new LinkedHashMap<>();
      for (Map.Entry<?, ?> member : map.entrySet()) {
        members.put(String.valueOf(plain(member.getKey())), plain(member.getValue()));
      }
      return members;
    }
    if (value instanceof LocalTime time) {
      // LocalTime.toString leaves out seconds that are zero.
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }
    return value instanceof LocalDateTime || value instanceof OffsetDateTime
        ? Json.text(value)
        : value.toString();
  }
}
