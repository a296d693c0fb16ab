package dev.weir.core.lineage;

import dev.weir.core.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Describes a column of a relation inside a query, with the flow of its values.
 *
 * @param relation the name that qualifies it; may be empty
 * @param name empty if only the engine knows it
 */
record TracedColumn(String relation, String name, ValueFlow flow, Kind kind) {
  enum Kind {
    PLAIN,
    /** It is the second copy of a column of USING, which an unqualified {@code *} leaves out. */
    MERGED,
    /** The engine makes its name from other names, so it may have any. */
    RENAMED,
    /** It stands for an unknown number of columns. */
    SEVERAL
  }

  static TracedColumn named(String name, ValueFlow flow) {
    return new TracedColumn("", name, flow, Kind.PLAIN);
  }

  static TracedColumn several(ValueFlow flow) {
    return new TracedColumn("", "", flow, Kind.SEVERAL);
  }

  boolean isSeveral() {
    return kind == Kind.SEVERAL;
  }

  /** Tells whether it may take the name of a later column, which the engine then numbers. */
  boolean mayHaveAnyName() {
    return kind == Kind.SEVERAL || kind == Kind.RENAMED;
  }

  boolean isNamed(String wanted) {
    return !name.isEmpty() && name.equalsIgnoreCase(wanted);
  }

  /** Takes a column's name, perhaps after that of its relation. */
  boolean isNamed(List<String> parts) {
    return isNamed(parts.get(parts.size() - 1))
        && (parts.size() == 1 || relation.equalsIgnoreCase(parts.get(0)));
  }

  TracedColumn in(String otherRelation) {
    return new TracedColumn(otherRelation, name, flow, kind == Kind.MERGED ? Kind.PLAIN : kind);
  }

  TracedColumn as(String otherName) {
    return new TracedColumn(relation, otherName, flow, kind);
  }

  TracedColumn merged() {
    return new TracedColumn(relation, name, flow, Kind.MERGED);
  }

  /** Returns a flow that may hold the values of any of these columns. */
  static ValueFlow anyOf(List<TracedColumn> columns) {
    return ValueFlow.computedFrom(flows(columns));
  }

  static List<ValueFlow> flows(List<TracedColumn> columns) {
    return Lists.map(columns, TracedColumn::flow);
  }

  /** Returns the columns that an unqualified {@code *} lists. */
  static List<TracedColumn> listed(List<TracedColumn> columns) {
    return Lists.filter(columns, column -> column.kind != Kind.MERGED);
  }

  /** Counts the leading columns whose position is known. */
  static int positioned(List<TracedColumn> columns) {
    return (int) columns.stream().takeWhile(column -> !column.isSeveral()).count();
  }

  /**
   * Returns the columns that a name may mean. Within one relation the first of that name wins, but
   * an earlier one whose name is unknown could have it too.
   */
  static List<TracedColumn> find(List<TracedColumn> columns, String name) {
    List<TracedColumn> found = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      TracedColumn column = columns.get(i);
      if (column.isNamed(name)) {
        found.add(column);
        columns.subList(0, i).stream()
            .filter(earlier -> earlier.mayHaveAnyName() && earlier.relation.equals(column.relation))
            .forEach(found::add);
      }
    }
    if (name.matches(".*_[0-9]+")) {
      found.addAll(fromFirstUnnamed(columns));
    }
    return found;
  }

  /** Returns the columns whose names are in doubt. */
  static List<TracedColumn> fromFirstUnnamed(List<TracedColumn> columns) {
    return columns.stream().dropWhile(column -> !column.mayHaveAnyName()).toList();
  }

  /** Numbers repeated names as DuckDB does in a subquery: email, email_1, email_2. */
  static List<TracedColumn> numbered(List<TracedColumn> columns) {
    Map<String, Integer> counts = new HashMap<>();
    List<TracedColumn> unique = new ArrayList<>();
    for (TracedColumn column : columns) {
      String key = column.name.toLowerCase(Locale.ROOT);
      String name = column.name;
      while (!key.isEmpty() && counts.containsKey(name.toLowerCase(Locale.ROOT))) {
        name = column.name + "_" + counts.merge(key, 1, Integer::sum);
      }
      counts.put(name.toLowerCase(Locale.ROOT), 0);
      unique.add(column.as(name));
    }
    return unique;
  }
}
