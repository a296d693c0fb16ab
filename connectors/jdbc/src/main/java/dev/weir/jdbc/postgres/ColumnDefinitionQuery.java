package dev.weir.jdbc.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.engine.Row;
import dev.weir.core.gate.DatabaseCheck.Selection;
import dev.weir.jdbc.file.ColumnDefinitions;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads the {@link ColumnDefinitions} of a table or a query from PostgreSQL's system tables. */
final class ColumnDefinitionQuery {
  /**
   * Follows each column's type into domains, arrays, composites and ranges. A type that prints the
   * name of a table or a role may change at any time, so its version is the clock.
   */
  private static final String FACTS =
      """
      WITH RECURSIVE used(name, type) AS (
        SELECT each.* FROM (SELECT * FROM %s LIMIT 0) AS typed RIGHT JOIN (SELECT) AS one ON true,
          LATERAL (VALUES %s) AS each
        UNION
        SELECT name, inside FROM used JOIN pg_type t ON t.oid = type, LATERAL (
          SELECT typbasetype UNION ALL SELECT typelem
          UNION ALL SELECT atttypid FROM pg_attribute WHERE attrelid = typrelid AND attnum > 0
          UNION ALL SELECT rngsubtype FROM pg_range r
            WHERE t.oid IN (rngtypid, (to_jsonb(r) ->> 'rngmultitypid')::oid)) AS i(inside)),
      facts(name, fact, value, version) AS (
        SELECT name, 'label ' || e.oid, enumlabel::text, e.xmin::text
          FROM used JOIN pg_enum e ON enumtypid = type
        UNION ALL SELECT name, 'fields ' || type, string_agg(attnum::text, ',' ORDER BY attnum), ''
          FROM used JOIN pg_type t ON t.oid = type JOIN pg_attribute ON attrelid = typrelid
          WHERE attnum > 0 AND NOT attisdropped GROUP BY name, type
        UNION ALL SELECT name, 'currency', current_setting('lc_monetary'), ''
          FROM used WHERE type = 'money'::regtype
        UNION ALL SELECT name, 'names', '', clock_timestamp()::text
          FROM used JOIN pg_type t ON t.oid = type
          WHERE typnamespace = 'pg_catalog'::regnamespace AND typname ~ '^(reg|aclitem)'
        UNION ALL SELECT attname::text, 'column ' || attrelid, attnum::text, ''
          FROM pg_attribute WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped)
      SELECT name, fact, value, version FROM facts ORDER BY name, fact\
      """;

  private ColumnDefinitionQuery() {}

  static ColumnDefinitions run(
      Selection rows, List<PostgresColumn> columns, PostgresSnapshot database) {
    if (columns.isEmpty()) {
      return ColumnDefinitions.NONE;
    }
    StringJoiner types = new StringJoiner(", ");
    for (PostgresColumn column : columns) {
      types.add(
          "(%s::text COLLATE \"C\", pg_typeof(typed.%s)::oid)"
              .formatted(
                  PostgresColumn.literal(column.name()), PostgresColumn.quoted(column.name())));
    }
    String table = rows.isQuery() ? "NULL" : PostgresColumn.literal(database.source(rows));
    Map<String, Map<String, String>> facts = new TreeMap<>();
    StringBuilder versions = new StringBuilder();
    for (Row fact : database.rows(FACTS.formatted(database.source(rows), types, table))) {
      facts
          .computeIfAbsent(String.valueOf(fact.get("name")), name -> new TreeMap<>())
          .put(String.valueOf(fact.get("fact")), digest(fact.get("value")).substring(0, 8));
      versions.append(fact.values());
    }
    return new ColumnDefinitions(facts, digest(versions));
  }

  static String digest(@Nullable Object value) {
    return UUID.nameUUIDFromBytes(String.valueOf(value).getBytes(UTF_8)).toString();
  }
}
