package dev.weir.duckdb;

import dev.weir.core.engine.Row;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.duckdb.DuckDBArray;
import org.duckdb.DuckDBStruct;
import org.jspecify.annotations.Nullable;

/** Turns the driver's values into those of a {@link Row}. */
final class DuckDbValues {
  private DuckDbValues() {}

  static void read(ResultSet result, Consumer<Row> rows) throws SQLException {
    ResultSetMetaData columns = result.getMetaData();
    int width = columns.getColumnCount();
    Map<String, Integer> indexes = new HashMap<>();
    boolean[] isLocalTime = new boolean[width];
    boolean[] isInstant = new boolean[width];
    for (int i = 0; i < width; i++) {
      indexes.put(columns.getColumnName(i + 1), i);
      isLocalTime[i] = columns.getColumnTypeName(i + 1).matches("TIMESTAMP(_[A-Z]+)?");
      isInstant[i] = columns.getColumnTypeName(i + 1).equals("TIMESTAMP WITH TIME ZONE");
    }
    while (result.next()) {
      List<@Nullable Object> values = new ArrayList<>(width);
      for (int i = 0; i < width; i++) {
        // A java.sql.Timestamp would move a time that the JVM's zone skips.
        values.add(
            isLocalTime[i]
                ? result.getObject(i + 1, LocalDateTime.class)
                : isInstant[i] ? instant(result, i + 1) : value(result.getObject(i + 1)));
      }
      rows.accept(new Row(indexes, values));
    }
  }

  /** The driver's own conversion confuses the hour that the JVM's zone repeats in autumn. */
  private static @Nullable OffsetDateTime instant(ResultSet row, int index) throws SQLException {
    long micros = row.getLong(index);
    return row.wasNull()
        ? null
        : Instant.EPOCH.plus(micros, ChronoUnit.MICROS).atOffset(ZoneOffset.UTC);
  }

  private static @Nullable Object value(@Nullable Object value) throws SQLException {
    if (value == null || Row.isPlain(value)) {
      return value;
    }
    if (value instanceof BigInteger whole) {
      return whole.bitLength() < Long.SIZE ? (Object) whole.longValue() : new BigDecimal(whole);
    }
    if (value instanceof Number number) {
      return number instanceof Float
          ? (Object) Double.valueOf(number.toString())
          : number.longValue();
    }
    if (value instanceof OffsetDateTime time) {
      return time.withOffsetSameInstant(ZoneOffset.UTC);
    }
    if (value instanceof java.sql.Timestamp time) {
      return time.toLocalDateTime();
    }
    if (value instanceof java.sql.Blob bytes) {
      return "\\x" + HexFormat.of().formatHex(bytes.getBytes(1, (int) bytes.length()));
    }
    if (value instanceof DuckDBArray array) {
      List<@Nullable Object> items = new ArrayList<>();
      for (Object item : (Object[]) array.getArray()) {
        items.add(value(item));
      }
      return items;
    }
    if ((value instanceof DuckDBStruct struct ? struct.getMap() : value) instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> members = new LinkedHashMap<>();
      for (Map.Entry<?, ?> member : map.entrySet()) {
        members.put(value(member.getKey()), value(member.getValue()));
      }
      return members;
    }
    return value.toString();
  }
}
