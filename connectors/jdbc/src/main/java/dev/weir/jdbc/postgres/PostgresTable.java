package dev.weir.jdbc.postgres;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A table or a view of PostgreSQL.
 *
 * @param isVisible whether the search path finds it by its name alone
 */
record PostgresTable(String schema, String name, boolean isVisible) {
  private static final Pattern PART = Pattern.compile("\"((?:[^\"]|\"\")*+)\"|[^\"]+");

  static List<PostgresTable> list(PostgresSnapshot database) {
    return database
        .rows(
            "SELECT nspname, relname, pg_table_is_visible(c.oid) FROM pg_class c JOIN pg_namespace"
                + " n ON n.oid = relnamespace WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND"
                + " nspname !~ '^pg_|^information_schema$'")
        .stream()
        .map(
            row ->
                new PostgresTable(
                    String.valueOf(row.get("nspname")),
                    String.valueOf(row.get("relname")),
                    Objects.equals(row.get("pg_table_is_visible"), true)))
        .toList();
  }

  /** Finds a table by its name as SQL reads it, or else exactly as written, or else in any case. */
  static PostgresTable find(String written, List<PostgresTable> all) {
    String folded = PART.matcher(written).replaceAll(part -> Matcher.quoteReplacement(fold(part)));
    for (Predicate<String> isMeant :
        List.<Predicate<String>>of(folded::equals, written::equals, folded::equalsIgnoreCase)) {
      List<PostgresTable> found =
          all.stream().filter(table -> table.names().anyMatch(isMeant)).toList();
      if (found.size() == 1) {
        return found.get(0);
      }
    }
    List<String> elsewhere =
        all.stream()
            .filter(table -> table.name.equalsIgnoreCase(folded))
            .map(PostgresTable::toString)
            .toList();
    List<String> known =
        elsewhere.isEmpty() ? all.stream().flatMap(PostgresTable::names).toList() : elsewhere;
    throw WeirException.invalid(
        "the database has no table '" + written + "'. " + Names.suggest(written, known));
  }

  private static String fold(MatchResult part) {
    String quoted = part.group(1);
    return quoted == null ? part.group().toLowerCase(Locale.ROOT) : quoted.replace("\"\"", "\"");
  }

  Stream<String> names() {
    return isVisible ? Stream.of(name, toString()) : Stream.of(toString());
  }

  String sql() {
    return PostgresColumn.quoted(schema) + "." + PostgresColumn.quoted(name);
  }

  @Override
  public String toString() {
    return schema + "." + name;
  }
}
