package dev.weir.core.sql;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;

/**
 * Pairs a schema with the ids by which Parquet files hold its columns.
 *
 * @param ids the ids by path: the column's name, then the names of nested members
 */
public record StoredSchema(Schema schema, Map<List<String>, Integer> ids) {
  public int id(List<String> path) {
    return requireNonNull(ids.get(path));
  }
}
