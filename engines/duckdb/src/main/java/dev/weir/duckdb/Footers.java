package dev.weir.duckdb;

import dev.weir.core.engine.ColumnStatistics;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.Row;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Type;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads what Parquet files' footers say of their columns. */
final class Footers {
  private Footers() {}

  /** Leaves out a column unless every row group counts its nulls. */
  static Map<String, ColumnStatistics> read(Engine engine, String paths, List<Field> columns) {
    // A bound counts only if each row group with values has one. Those of floats pass over NaN,
    // and those of text may be cut short.
    String sql =
        """
        SELECT path_in_schema AS name, sum(num_values) AS "rows", sum(stats_null_count) AS "nulls",
          bool_and(stats_null_count IS NOT NULL) AS counted, count(*) = max(groups) AS everywhere,
          bool_and(stats_null_count = num_values OR (TRY_CAST(stats_min_value AS HUGEINT) IS NOT NULL
            AND TRY_CAST(stats_max_value AS HUGEINT) IS NOT NULL AND type IN ('INT32', 'INT64'))) AS numeric,
          min(TRY_CAST(stats_min_value AS DECIMAL(38, 18))) AS low_number,
          max(TRY_CAST(stats_max_value AS DECIMAL(38, 18))) AS high_number,
          bool_and(stats_null_count = num_values OR (TRY_CAST(stats_min_value AS TIMESTAMP) IS NOT NULL
            AND TRY_CAST(stats_max_value AS TIMESTAMP) IS NOT NULL AND type IN ('INT32', 'INT64'))) AS temporal,
          min(TRY_CAST(stats_min_value AS TIMESTAMP)) AS low_time,
          max(TRY_CAST(stats_max_value AS TIMESTAMP)) AS high_time
        FROM (SELECT *, count(*) FILTER (column_id = 0) OVER () AS groups FROM parquet_metadata(PATHS))
        GROUP BY 1\
        """
            .replace("PATHS", paths);
    Map<String, Type> types = columns.stream().collect(Collectors.toMap(Field::name, Field::type));
    Map<String, ColumnStatistics> statistics = new HashMap<>();
    for (Row row : engine.rows(new Relation.UserQuery(sql))) {
      Type type = types.get(String.valueOf(row.get("name")));
      if (type != null && is(row, "counted") && is(row, "everywhere")) {
        statistics.put(
            String.valueOf(row.get("name")),
            new ColumnStatistics(
                row.count("rows"),
                row.count("nulls"),
                bound(row, "low", type),
                bound(row, "high", type)));
      }
    }
    return statistics;
  }

  private static @Nullable Object bound(Row row, String end, Type type) {
    if (type.isExact()
        && is(row, "numeric")
        && row.get(end + "_number") instanceof BigDecimal number) {
      return type.isInteger() ? (Object) number.longValue() : number;
    }
    return (type.equals(Type.DATE) || type.equals(Type.TIMESTAMP)) && is(row, "temporal")
        ? row.get(end + "_time")
        : null;
  }

  private static boolean is(Row row, String column) {
    return Objects.equals(row.get(column), true);
  }
}
