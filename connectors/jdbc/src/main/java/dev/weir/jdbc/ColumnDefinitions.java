package dev.weir.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.config.Node;
import dev.weir.core.engine.Row;
import dev.weir.core.gate.DatabaseCheck.Selection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What PostgreSQL's catalog says about how the stored values of each column are read. When one of
 * these facts changes, rows have other values although nobody wrote them: an enum's label is
 * renamed, say, or a column is dropped and added again.
 *
 * @param facts for each column's name, a short digest of each fact by that fact's name
 * @param version differs if any of the facts has been altered, even if it was altered back
 */
record ColumnDefinitions(Map<String, Map<String, String>> facts, String version) {
  static final ColumnDefinitions NONE = new ColumnDefinitions(Map.of(), "");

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

  static ColumnDefinitions of(
      Selection rows, List<PostgresColumn> columns, PostgresSnapshot database) {
    if (columns.isEmpty()) {
      return NONE;
    }
    String types =
        columns.stream()
            .map(
                column ->
                    "(%s::text COLLATE \"C\", pg_typeof(typed.%s)::oid)"
                        .formatted(
                            PostgresColumn.literal(column.name()),
                            PostgresColumn.quoted(column.name())))
            .collect(Collectors.joining(", "));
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

  static ColumnDefinitions read(Node json) {
    Map<String, Map<String, String>> facts = new TreeMap<>();
    json.members()
        .forEach(
            (column, own) -> {
              Map<String, String> digests = new TreeMap<>();
              own.members().forEach((fact, digest) -> digests.put(fact, digest.text()));
              facts.put(column, digests);
            });
    return new ColumnDefinitions(facts, "");
  }

  /** A fact that only one side knows, such as a new label, changes no value. */
  boolean agreeOn(String column, ColumnDefinitions other) {
    Map<String, String> theirs = other.facts.getOrDefault(column, Map.of());
    return facts.getOrDefault(column, Map.of()).entrySet().stream()
        .allMatch(
            fact -> theirs.getOrDefault(fact.getKey(), fact.getValue()).equals(fact.getValue()));
  }

  static String digest(@Nullable Object value) {
    return UUID.nameUUIDFromBytes(String.valueOf(value).getBytes(UTF_8)).toString();
  }
}
