package dev.weir.core.engine;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Holds one row of a result. A value is null, String, Boolean, Long, BigDecimal, Double, LocalDate,
 * LocalDateTime, OffsetDateTime, or a List or Map of these.
 */
public record Row(Map<String, Integer> indexes, List<@Nullable Object> values) {
  /** Numbers the columns of a result, for all of its rows to share. */
  public static Map<String, Integer> indexesOf(List<String> columns) {
    Map<String, Integer> indexes = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      indexes.put(columns.get(i), i);
    }
    return indexes;
  }

  /** Tells whether a driver's value can stand in a row as it is. */
  public static boolean isPlain(Object value) {
    return value instanceof String
        || value instanceof Long
        || value instanceof Double
        || value instanceof BigDecimal
        || value instanceof Boolean
        || value instanceof LocalDate
        || value instanceof LocalDateTime;
  }

  public @Nullable Object get(String column) {
    return values.get(requireNonNull(indexes.get(column), column));
  }

  /** Returns a column as a whole number, with 0 for null. */
  public long count(String column) {
    return get(column) instanceof Number number ? number.longValue() : 0;
  }
}
