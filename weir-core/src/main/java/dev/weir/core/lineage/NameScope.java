package dev.weir.core.lineage;

import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Resolves names at one place in a query.
 *
 * @param columns the columns of its FROM clause
 * @param aliases the earlier entries of its select list, and the parameters of its lambdas
 * @param tables the common table expressions, by their names in lower case
 * @param outer the scope of the query around it
 */
record NameScope(
    List<TracedColumn> columns,
    List<TracedColumn> aliases,
    Map<String, List<TracedColumn>> tables,
    @Nullable NameScope outer) {
  static final NameScope EMPTY = new NameScope(List.of(), List.of(), Map.of(), null);

  NameScope inner(List<TracedColumn> from) {
    return new NameScope(from, List.of(), tables, this);
  }

  NameScope withAliases(List<TracedColumn> more) {
    return new NameScope(columns, Sql.concat(aliases, more), tables, outer);
  }

  NameScope withTables(Map<String, List<TracedColumn>> others) {
    return new NameScope(columns, aliases, others, outer);
  }

  List<TracedColumn> of(String relation) {
    return columns.stream().filter(column -> column.relation().equalsIgnoreCase(relation)).toList();
  }

  /** Returns all columns that a name may mean. Where engines differ, it returns both readings. */
  List<TracedColumn> resolve(List<String> parts) {
    String first = parts.get(0);
    List<TracedColumn> found = new ArrayList<>(TracedColumn.find(columns, first));
    for (int i = 0; i + 1 < parts.size(); i++) {
      found.addAll(TracedColumn.find(of(parts.get(i)), parts.get(i + 1)));
    }
    if (!found.isEmpty()) {
      return found;
    }
    aliases.stream().filter(alias -> alias.isNamed(first)).forEach(found::add);
    List<TracedColumn> row = of(first);
    List<TracedColumn> unnamed =
        (row.isEmpty() ? columns : row).stream().filter(column -> column.name().isEmpty()).toList();
    // An unknown member of a row may be a function of all of it, as p.to_json is in PostgreSQL.
    found.addAll(parts.size() == 1 || unnamed.isEmpty() ? row : List.of());
    found.addAll(unnamed);
    if (outer != null) {
      found.addAll(outer.resolve(parts));
    }
    return found;
  }
}
