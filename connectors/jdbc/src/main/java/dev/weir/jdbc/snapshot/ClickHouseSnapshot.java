package dev.weir.jdbc.snapshot;

import dev.weir.core.gate.DatabaseCheck.Selection;
import dev.weir.core.sql.Type;
import dev.weir.jdbc.connection.ConnectionSettings;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;

/** Reads ClickHouse, whose driver means something else by a primary key and by a timestamp. */
public final class ClickHouseSnapshot extends JdbcSnapshot {
  public ClickHouseSnapshot(ConnectionSettings address) {
    super(address);
  }

  /** ClickHouse's primary key only sorts the rows, and many rows may share it. */
  @Override
  public List<String> primaryKey(Selection rows) {
    return List.of();
  }

  /** A DateTime is an instant, which its zone only shows. */
  @Override
  Type type(ResultSetMetaData columns, int index) throws SQLException {
    Type type = super.type(columns, index);
    return type.equals(Type.TIMESTAMP) ? Type.TIMESTAMPTZ : type;
  }
}
