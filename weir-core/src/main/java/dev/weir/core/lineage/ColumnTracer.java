package dev.weir.core.lineage;

import static dev.weir.core.lineage.TracedColumn.anyOf;
import static dev.weir.core.lineage.TracedColumn.flows;
import static dev.weir.core.lineage.TracedColumn.listed;
import static dev.weir.core.lineage.TracedColumn.named;
import static dev.weir.core.lineage.TracedColumn.several;

import dev.weir.core.Lists;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Follows each column of a query's result back to the columns of tables whose values it may hold.
 * What cannot be followed may hold any column of the tables that the query reads.
 */
public final class ColumnTracer {
  private final Map<String, List<ColumnName>> tables;
  private final ValueFlow unknown;
  private final TermTracer terms;
  private boolean listsUsingFirst;

  private ColumnTracer(Map<String, List<ColumnName>> tables) {
    this.tables = tables;
    this.unknown =
        ValueFlow.reading(
            tables.values().stream()
                .flatMap(columns -> columns.stream().limit(1))
                .map(column -> ColumnName.anyOf(column.table()))
                .toList());
    this.terms = new TermTracer(this::trace, unknown);
  }

  /**
   * Returns the sources of each column of the result.
   *
   * @param tables the columns of each table that the query reads, by its name in lower case
   * @param result the names that the engine gives to the result's columns
   */
  public static List<Set<ColumnName>> sources(
      QueryTree query, Map<String, List<ColumnName>> tables, List<String> result) {
    ColumnTracer tracer = new ColumnTracer(tables);
    List<TracedColumn> columns = tracer.trace(query, NameScope.EMPTY);
    return Lists.map(tracer.align(columns, result), ValueFlow::sources);
  }

  /** If the engine's columns are not those that were expected, nothing is known of any. */
  private List<ValueFlow> align(List<TracedColumn> columns, List<String> result) {
    int head = TracedColumn.positioned(columns);
    int tail = 0;
    while (head + tail < columns.size() && !columns.get(columns.size() - 1 - tail).isSeveral()) {
      tail++;
    }
    boolean fits = head == columns.size() ? head == result.size() : head + tail <= result.size();
    ValueFlow middle = anyOf(columns.subList(head, columns.size() - tail));
    List<ValueFlow> flows = new ArrayList<>();
    for (int i = 0; fits && i < result.size(); i++) {
      int fromEnd = result.size() - i;
      TracedColumn column =
          i < head
              ? columns.get(i)
              : fromEnd <= tail ? columns.get(columns.size() - fromEnd) : several(middle);
      // The engine may have numbered a repeated name.
      fits = result.get(i).regionMatches(true, 0, column.name(), 0, column.name().length());
      flows.add(column.flow());
    }
    return fits ? flows : Lists.map(result, name -> unknown);
  }

  private List<TracedColumn> trace(QueryTree query, NameScope names) {
    if (query instanceof QueryTree.Table table) {
      return table(table, names);
    } else if (query instanceof QueryTree.Aliased aliased) {
      return aliased(aliased, trace(aliased.relation(), names));
    } else if (query instanceof QueryTree.Project project) {
      return project(project, names.inner(trace(project.from(), names)));
    } else if (query instanceof QueryTree.Join join) {
      return join(join, names);
    } else if (query instanceof QueryTree.SetOperation both) {
      List<TracedColumn> left = trace(both.left(), names);
      List<TracedColumn> right = trace(both.right(), names);
      return both.byName() ? unitedByName(left, right) : unite(opened(left), right);
    } else if (query instanceof QueryTree.With with) {
      return trace(with.body(), defining(names, with.name(), trace(with.definition(), names)));
    } else if (query instanceof QueryTree.Recursive cte) {
      List<TracedColumn> columns = opened(trace(cte.start(), names));
      return unite(columns, trace(cte.step(), defining(names, cte.name(), columns)));
    } else if (query instanceof QueryTree.Values values) {
      return values(values.rows(), names);
    } else if (query instanceof QueryTree.Generated function) {
      return List.of(several(terms.flow(function.arguments(), names)));
    } else if (query instanceof QueryTree.Pivot pivot) {
      return pivot(pivot, names.inner(trace(pivot.source(), names)));
    } else if (query instanceof QueryTree.UsingFirst standard) {
      listsUsingFirst = true;
      return trace(standard.query(), names);
    }
    return List.of(several(unknown));
  }

  private List<TracedColumn> table(QueryTree.Table table, NameScope names) {
    String key = table.name().toLowerCase(Locale.ROOT);
    List<TracedColumn> defined = names.tables().get(key);
    if (defined != null && !table.isQualified()) {
      return defined;
    }
    List<ColumnName> stored = tables.get(key);
    return stored == null
        ? List.of(several(unknown))
        : Lists.map(stored, column -> named(column.column(), ValueFlow.reading(List.of(column))));
  }

  private static NameScope defining(NameScope names, String table, List<TracedColumn> columns) {
    Map<String, List<TracedColumn>> all = new HashMap<>(names.tables());
    all.put(table.toLowerCase(Locale.ROOT), columns);
    return names.withTables(all);
  }

  private static List<TracedColumn> aliased(QueryTree.Aliased aliased, List<TracedColumn> inner) {
    List<TracedColumn> columns = new ArrayList<>(listed(inner));
    List<String> given = aliased.columns();
    int known = TracedColumn.positioned(columns);
    if (given.size() > known && known < columns.size()) {
      List<TracedColumn> rest = columns.subList(known, columns.size());
      ValueFlow any = anyOf(rest);
      rest.clear();
      given.subList(known, given.size()).forEach(name -> columns.add(named(name, any)));
      columns.add(several(any));
    }
    for (int i = 0; i < Math.min(given.size(), columns.size()); i++) {
      columns.set(i, columns.get(i).as(given.get(i)));
    }
    return Lists.map(TracedColumn.numbered(columns), column -> column.in(aliased.alias()));
  }

  private List<TracedColumn> project(QueryTree.Project project, NameScope from) {
    List<TracedColumn> columns = new ArrayList<>();
    NameScope names = from;
    for (QueryTree.Item item : project.items()) {
      List<TracedColumn> made = terms.outputs(item, names);
      columns.addAll(made);
      if (!item.alias().isEmpty()) {
        names = names.withAliases(Lists.map(made, each -> each.as(item.alias())));
      }
    }
    terms.noteMatches(project.conditions(), names);
    return columns;
  }

  private List<TracedColumn> join(QueryTree.Join join, NameScope names) {
    List<TracedColumn> left = trace(join.left(), names);
    // The right side may be lateral.
    List<TracedColumn> right = trace(join.right(), names.inner(left));
    List<TracedColumn> both = Sql.concat(left, right);
    terms.noteMatches(join.conditions(), names.inner(both));
    List<String> shared =
        !join.natural()
            ? join.using()
            : left.stream()
                .map(TracedColumn::name)
                .filter(name -> right.stream().anyMatch(column -> column.isNamed(name)))
                .toList();
    for (String name : shared) {
      TermTracer.match(sideOf(left, name), sideOf(right, name));
    }
    if (join.leftOnly()) {
      return left;
    }
    if (join.natural()
        ? both.stream().anyMatch(column -> column.name().isEmpty())
        : !shared.isEmpty() && right.stream().anyMatch(TracedColumn::mayHaveAnyName)) {
      // It is unknown which columns are merged, and so is the place of each.
      ValueFlow any = anyOf(both);
      return both.stream()
          .map(TracedColumn::relation)
          .distinct()
          .map(relation -> several(any).in(relation))
          .toList();
    }
    List<TracedColumn> columns = new ArrayList<>();
    List<TracedColumn> rest = new ArrayList<>(left);
    for (String name : listsUsingFirst ? shared : List.<String>of()) {
      listed(left).stream().filter(column -> column.isNamed(name)).forEach(columns::add);
      rest.removeAll(columns);
    }
    columns.addAll(rest);
    for (TracedColumn column : right) {
      columns.add(shared.stream().anyMatch(column::isNamed) ? column.merged() : column);
    }
    return columns;
  }

  private static List<ValueFlow> sideOf(List<TracedColumn> columns, String name) {
    return flows(NameScope.EMPTY.inner(columns).resolve(List.of(name)));
  }

  /** Copies columns so that a union can add branches. Unless all have a position, they merge. */
  private static List<TracedColumn> opened(List<TracedColumn> columns) {
    return TracedColumn.positioned(columns) < columns.size()
        ? List.of(several(anyOf(columns)))
        : Lists.map(
            columns,
            column -> named(column.name(), ValueFlow.computedFrom(List.of(column.flow()))));
  }

  private static List<TracedColumn> unite(List<TracedColumn> opened, List<TracedColumn> branch) {
    boolean isPaired =
        opened.size() == branch.size()
            && TracedColumn.positioned(opened) + TracedColumn.positioned(branch)
                == 2 * branch.size();
    for (int i = 0; i < opened.size(); i++) {
      flows(isPaired ? branch.subList(i, i + 1) : branch).forEach(opened.get(i).flow()::unite);
    }
    return opened;
  }

  private static List<TracedColumn> unitedByName(
      List<TracedColumn> left, List<TracedColumn> right) {
    List<TracedColumn> both = Sql.concat(left, right);
    if (both.stream().anyMatch(column -> column.name().isEmpty())) {
      return List.of(several(anyOf(both)));
    }
    List<TracedColumn> columns = new ArrayList<>(opened(left));
    for (TracedColumn column : right) {
      if (TracedColumn.find(columns, column.name()).isEmpty()) {
        columns.add(named(column.name(), ValueFlow.computedFrom(List.of())));
      }
      TracedColumn.find(columns, column.name()).forEach(same -> same.flow().unite(column.flow()));
    }
    return columns;
  }

  private List<TracedColumn> values(List<List<QueryTerm>> rows, NameScope names) {
    return IntStream.range(0, rows.stream().mapToInt(List::size).min().orElse(0))
        .mapToObj(i -> new QueryTerm.Call(Lists.map(rows, row -> row.get(i))))
        .map(column -> named("", terms.flow(column, names)))
        .toList();
  }

  private List<TracedColumn> pivot(QueryTree.Pivot pivot, NameScope source) {
    List<TracedColumn> columns = new ArrayList<>();
    if (pivot.groups().isEmpty()
        && source.columns().stream().anyMatch(column -> column.name().isEmpty())) {
      TracedColumn values = several(terms.flow(pivot.values(), source));
      return List.of(several(anyOf(Sql.concat(source.columns(), List.of(values)))));
    }
    if (pivot.groups().isEmpty()) {
      List<TracedColumn> used =
          terms.mentioned(new QueryTerm.Call(List.of(pivot.keys(), pivot.values())), source);
      listed(source.columns()).stream()
          .filter(column -> used.stream().noneMatch(other -> other.isNamed(column.name())))
          .forEach(columns::add);
    }
    for (String group : pivot.groups()) {
      columns.add(named(group, terms.flow(new QueryTerm.Name(List.of(group)), source)));
    }
    columns.add(several(terms.flow(pivot.values(), source)));
    return columns;
  }
}
