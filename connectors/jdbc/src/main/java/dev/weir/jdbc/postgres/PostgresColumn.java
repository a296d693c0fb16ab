package dev.weir.jdbc.postgres;

import dev.weir.core.sql.Type;
import dev.weir.core.sql.UnboundedDecimal;
import dev.weir.jdbc.file.SnapshotColumn;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;

/**
 * A column as PostgreSQL describes it.
 *
 * @param stored the name of its type there, or of its elements' type
 */
public record PostgresColumn(String name, String stored, Type type) {
  static PostgresColumn of(ResultSetMetaData columns, int index) throws SQLException {
    boolean isArray = columns.getColumnType(index) == java.sql.Types.ARRAY;
    String stored = columns.getColumnTypeName(index).replaceFirst(isArray ? "^_" : "^", "");
    Type type =
        switch (stored) {
          case "bool" -> Type.BOOLEAN;
          case "int2", "int4", "smallserial", "serial" -> Type.INT;
          case "int8", "bigserial" -> Type.BIGINT;
          case "float4" -> isArray ? Type.DOUBLE : Type.of(Type.Kind.FLOAT);
          case "float8" -> Type.DOUBLE;
          case "numeric" ->
              UnboundedDecimal.decimalOrOpen(columns.getPrecision(index), columns.getScale(index));
          case "money" -> UnboundedDecimal.TYPE;
          case "date" -> Type.DATE;
          case "timestamp" -> Type.TIMESTAMP;
          case "timestamptz" -> Type.TIMESTAMPTZ;
          default -> Type.TEXT;
        };
    return new PostgresColumn(
        columns.getColumnLabel(index), stored, isArray ? Type.list(type) : type);
  }

  /** Returns SQL for the column's value in its {@link #type}, given the SQL that reads it. */
  String value(String sql) {
    String array = type.isNested() ? "[]" : "";
    if (stored.equals("money")) {
      return sql + "::numeric" + array;
    }
    if (stored.equals("inet") && !type.isNested()) {
      // The cast would add /32 to a plain address.
      return "abbrev(" + sql + ")";
    }
    if (stored.equals("float4") && type.isNested()) {
      return sql + "::text[]::float8[]";
    }
    return described().scalar().isText() ? sql + "::text" + array : sql;
  }

  /** Returns SQL for the value as a snapshot file stores it. */
  String copied(String sql) {
    return type.isNested() ? "to_json(" + value(sql) + "::text[])" : value(sql);
  }

  SnapshotColumn described() {
    return new SnapshotColumn(name, type, true);
  }

  public static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** Returns a literal that means the same whatever {@code standard_conforming_strings} says. */
  static String literal(String text) {
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }
}
