package dev.weir.jdbc.postgres;

import dev.weir.core.engine.Row;
import dev.weir.core.gate.DatabaseCheck.Selection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * A table whose rows PostgreSQL itself stores, so that their {@code xmin} and {@code ctid} can be
 * trusted. A view has neither, and Greenplum and its like number them separately on each segment.
 *
 * @param parts the ids of the table and of its partitions or children, in order
 * @param layouts for each part, its id and what decides how its stored rows are read: its columns,
 *     and when it was attached
 * @param key the columns of a primary key that keeps all its rows distinct, if there is one
 */
record HeapTable(String sql, List<Long> parts, List<String> layouts, List<String> key) {
  /** Row security can show a row later that nobody has written since. */
  private static final String PARTS =
      """
      WITH RECURSIVE part(id) AS (
        SELECT %s::regclass::oid
        UNION SELECT inhrelid FROM pg_inherits JOIN part ON inhparent = id)
      SELECT id::int8, relkind = 'p' AS divided,
        relkind IN ('r', 'p') AND relam IN (0, 2) AND NOT row_security_active(id) AS plain,
        has_table_privilege(id, 'SELECT') AS readable, id = %<s::regclass AS root,
        EXISTS (SELECT FROM pg_index WHERE indrelid = id AND indisprimary AND indisvalid) AS keyed,
        concat_ws(' ', id, (SELECT string_agg(xmin::text, ',') FROM pg_inherits WHERE inhrelid = id),
          (SELECT string_agg(
              concat_ws(':', attnum, attname, atttypid, atttypmod, adbin), ',' ORDER BY attnum)
            FROM pg_attribute a LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
              AND to_jsonb(a) ->> 'attgenerated' = 'v'
            WHERE attrelid = id AND attnum > 0)) AS layout
      FROM part JOIN pg_class ON oid = id
      WHERE NOT EXISTS (SELECT FROM pg_extension WHERE extname IN ('citus', 'timescaledb'))
      ORDER BY id\
      """;

  static Optional<HeapTable> of(PostgresTable table, PostgresSnapshot database) {
    if (!database.isPlainPostgres()) {
      return Optional.empty();
    }
    List<Row> parts = database.rows(PARTS.formatted(PostgresColumn.literal(table.sql())));
    Row root = parts.stream().filter(part -> is(part, "root")).findFirst().orElse(null);
    if (root == null
        || !is(root, "readable")
        || !parts.stream().allMatch(row -> is(row, "plain"))) {
      return Optional.empty();
    }
    boolean hasKey = is(root, "keyed") && (parts.size() == 1 || is(root, "divided"));
    return Optional.of(
        new HeapTable(
            table.sql(),
            parts.stream().map(part -> part.count("id")).toList(),
            parts.stream().map(part -> String.valueOf(part.get("layout"))).toList(),
            hasKey ? database.primaryKey(Selection.table(table.sql())) : List.of()));
  }

  private static boolean is(Row row, String column) {
    return Objects.equals(row.get(column), true);
  }
}
