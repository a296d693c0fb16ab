package dev.weir.jdbc.postgres;

import dev.weir.core.engine.Row;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the driver's values into those of a {@link Row}. */
final class PostgresValues {
  private PostgresValues() {}

  static List<Row> read(ResultSet result) throws SQLException {
    int width = result.getMetaData().getColumnCount();
    Map<String, Integer> indexes = new HashMap<>();
    for (int i = 0; i < width; i++) {
      indexes.put(result.getMetaData().getColumnLabel(i + 1), i);
    }
    List<Row> rows = new ArrayList<>();
    while (result.next()) {
      List<@Nullable Object> values = new ArrayList<>();
      for (int i = 1; i <= width; i++) {
        values.add(value(result, i));
      }
      rows.add(new Row(indexes, values));
    }
    return rows;
  }

  private static @Nullable Object value(ResultSet row, int index) throws SQLException {
    String text = row.getString(index);
    if (text == null) {
      return null;
    }
    return switch (row.getMetaData().getColumnType(index)) {
      case Types.BIT, Types.BOOLEAN -> row.getBoolean(index);
      case Types.SMALLINT, Types.INTEGER, Types.BIGINT -> Long.valueOf(text);
      case Types.REAL, Types.DOUBLE -> Double.valueOf(text);
      case Types.NUMERIC ->
          text.matches("NaN|-?Infinity") ? (Object) Double.valueOf(text) : new BigDecimal(text);
      case Types.DATE -> row.getObject(index, LocalDate.class);
      case Types.TIMESTAMP ->
          row.getMetaData().getColumnTypeName(index).equals("timestamptz")
              ? row.getObject(index, OffsetDateTime.class)
              : row.getObject(index, LocalDateTime.class);
      case Types.ARRAY -> elements(row.getArray(index).getResultSet());
      default -> text;
    };
  }

  /** The driver gives each element beside its index. Inner arrays are joined. */
  private static List<@Nullable Object> elements(ResultSet array) throws SQLException {
    List<@Nullable Object> elements = new ArrayList<>();
    while (array.next()) {
      Object element = value(array, 2);
      elements.addAll(
          element instanceof List<?> inner ? inner : Collections.singletonList(element));
    }
    return elements;
  }
}
