package dev.weir.jdbc;

import dev.weir.core.gate.DatabaseCheck.Selection;
import dev.weir.core.sql.Type;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;

/** ClickHouse, whose driver gives two of JDBC's words another meaning. */
final class ClickHouseSnapshot extends JdbcSnapshot {
  ClickHouseSnapshot(Address address) {
    super(address);
  }

  /** What it calls one only sorts the rows, and many may share it. */
  @Override
  List<String> primaryKey(Selection rows) {
    return List.of();
  }

  /** A DateTime is an instant, which its zone only shows. */
  @Override
  Type type(ResultSetMetaData columns, int index) throws SQLException {
    Type type = super.type(columns, index);
    return type.equals(Type.TIMESTAMP) ? Type.TIMESTAMPTZ : type;
  }
}
