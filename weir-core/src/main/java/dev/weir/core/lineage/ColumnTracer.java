package dev.weir.core.lineage;

import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Follows each column of a query's result back to the columns of tables whose values it may hold.
 * What cannot be followed may hold any column of the tables that the query reads.
 */
public final class ColumnTracer {
  private final Map<String, List<ColumnName>> tables;
  private final Flow unknown;
  private final TermTracer terms;
  private boolean listsUsingFirst;

  private ColumnTracer(Map<String, List<ColumnName>> tables) {
    this.tables = tables;
    this.unknown =
        Flow.reading(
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
    List<Output> columns = tracer.trace(query, Namespace.EMPTY);
    return tracer.align(columns, result).stream().map(Flow::sources).toList();
  }

  /** If the engine's columns are not those that were expected, nothing is known of any. */
  private List<Flow> align(List<Output> columns, List<String> result) {
    int head = Output.positioned(columns);
    int tail = 0;
    while (head + tail < columns.size() && !columns.get(columns.size() - 1 - tail).isSeveral()) {
      tail++;
    }
    boolean fits = head == columns.size() ? head == result.size() : head + tail <= result.size();
    Flow middle = Flow.computedFrom(Output.flows(columns.subList(head, columns.size() - tail)));
    List<Flow> flows = new ArrayList<>();
    for (int i = 0; fits && i < result.size(); i++) {
      int fromEnd = result.size() - i;
      Output column =
          i < head
              ? columns.get(i)
              : fromEnd <= tail ? columns.get(columns.size() - fromEnd) : Output.several(middle);
      // The engine may have numbered a repeated name.
      fits = result.get(i).regionMatches(true, 0, column.name(), 0, column.name().length());
      flows.add(column.flow());
    }
    return fits ? flows : result.stream().map(name -> unknown).toList();
  }

  private List<Output> trace(QueryTree query, Namespace names) {
    if (query instanceof QueryTree.Table table) {
      return table(table, names);
    } else if (query instanceof QueryTree.Aliased aliased) {
      return aliased(aliased, trace(aliased.relation(), names));
    } else if (query instanceof QueryTree.Project project) {
      return project(project, names.inner(trace(project.from(), names)));
    } else if (query instanceof QueryTree.Join join) {
      return join(join, names);
    } else if (query instanceof QueryTree.SetOperation both) {
      List<Output> left = trace(both.left(), names);
      List<Output> right = trace(both.right(), names);
      return both.byName() ? unitedByName(left, right) : unite(opened(left), right);
    } else if (query instanceof QueryTree.With with) {
      return trace(with.body(), defining(names, with.name(), trace(with.definition(), names)));
    } else if (query instanceof QueryTree.Recursive cte) {
      List<Output> columns = opened(trace(cte.start(), names));
      return unite(columns, trace(cte.step(), defining(names, cte.name(), columns)));
    } else if (query instanceof QueryTree.Values values) {
      return values(values.rows(), names);
    } else if (query instanceof QueryTree.Generated function) {
      return List.of(Output.several(terms.flow(function.arguments(), names)));
    } else if (query instanceof QueryTree.Pivot pivot) {
      return pivot(pivot, names.inner(trace(pivot.source(), names)));
    } else if (query instanceof QueryTree.UsingFirst standard) {
      listsUsingFirst = true;
      return trace(standard.query(), names);
    }
    return List.of(Output.several(unknown));
  }

  private List<Output> table(QueryTree.Table table, Namespace names) {
    String key = table.name().toLowerCase(Locale.ROOT);
    List<Output> defined = names.tables().get(key);
    if (defined != null && !table.isQualified()) {
      return defined;
    }
    List<ColumnName> stored = tables.get(key);
    return stored == null
        ? List.of(Output.several(unknown))
        : stored.stream()
            .map(column -> Output.named(column.column(), Flow.reading(List.of(column))))
            .toList();
  }

  private static Namespace defining(Namespace names, String table, List<Output> columns) {
    Map<String, List<Output>> all = new HashMap<>(names.tables());
    all.put(table.toLowerCase(Locale.ROOT), columns);
    return names.withTables(all);
  }

  private static List<Output> aliased(QueryTree.Aliased aliased, List<Output> inner) {
    List<Output> columns = new ArrayList<>(listed(inner));
    List<String> given = aliased.columns();
    int known = Output.positioned(columns);
    if (given.size() > known && known < columns.size()) {
      List<Output> rest = columns.subList(known, columns.size());
      Flow any = Flow.computedFrom(Output.flows(rest));
      rest.clear();
      given.subList(known, given.size()).forEach(name -> columns.add(Output.named(name, any)));
      columns.add(Output.several(any));
    }
    for (int i = 0; i < Math.min(given.size(), columns.size()); i++) {
      columns.set(i, columns.get(i).as(given.get(i)));
    }
    return Output.numbered(columns).stream().map(column -> column.in(aliased.alias())).toList();
  }

  private static List<Output> listed(List<Output> columns) {
    return columns.stream().filter(column -> column.kind() != Output.Kind.MERGED).toList();
  }

  private List<Output> project(QueryTree.Project project, Namespace from) {
    List<Output> columns = new ArrayList<>();
    Namespace names = from;
    for (QueryTree.Item item : project.items()) {
      List<Output> made = terms.outputs(item, names);
      columns.addAll(made);
      if (!item.alias().isEmpty()) {
        names = names.withAliases(made.stream().map(each -> each.as(item.alias())).toList());
      }
    }
    terms.noteMatches(project.conditions(), names);
    return columns;
  }

  private List<Output> join(QueryTree.Join join, Namespace names) {
    List<Output> left = trace(join.left(), names);
    // The right side may be lateral.
    List<Output> right = trace(join.right(), names.inner(left));
    List<Output> both = Stream.concat(left.stream(), right.stream()).toList();
    terms.noteMatches(join.conditions(), names.inner(both));
    List<String> shared =
        !join.natural()
            ? join.using()
            : left.stream()
                .map(Output::name)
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
        : !shared.isEmpty() && right.stream().anyMatch(Output::mayHaveAnyName)) {
      // Which columns are merged is unknown, and so is the place of each.
      Flow any = Flow.computedFrom(Output.flows(both));
      return both.stream()
          .map(Output::relation)
          .distinct()
          .map(relation -> Output.several(any).in(relation))
          .toList();
    }
    List<Output> columns = new ArrayList<>();
    List<Output> rest = new ArrayList<>(left);
    for (String name : listsUsingFirst ? shared : List.<String>of()) {
      listed(left).stream().filter(column -> column.isNamed(name)).forEach(columns::add);
      rest.removeAll(columns);
    }
    columns.addAll(rest);
    for (Output column : right) {
      columns.add(shared.stream().anyMatch(column::isNamed) ? column.merged() : column);
    }
    return columns;
  }

  private static List<Flow> sideOf(List<Output> columns, String name) {
    return Output.flows(Namespace.EMPTY.inner(columns).resolve(List.of(name)));
  }

  /** Copies to which further branches can be added. Unless all have a position, they are one. */
  private static List<Output> opened(List<Output> columns) {
    return Output.positioned(columns) < columns.size()
        ? List.of(Output.several(Flow.computedFrom(Output.flows(columns))))
        : columns.stream()
            .map(column -> Output.named(column.name(), Flow.computedFrom(List.of(column.flow()))))
            .toList();
  }

  private static List<Output> unite(List<Output> opened, List<Output> branch) {
    boolean isPaired =
        opened.size() == branch.size()
            && Output.positioned(opened) + Output.positioned(branch) == 2 * branch.size();
    for (int i = 0; i < opened.size(); i++) {
      Output.flows(isPaired ? branch.subList(i, i + 1) : branch)
          .forEach(opened.get(i).flow()::unite);
    }
    return opened;
  }

  private static List<Output> unitedByName(List<Output> left, List<Output> right) {
    List<Output> both = Stream.concat(left.stream(), right.stream()).toList();
    if (both.stream().anyMatch(column -> column.name().isEmpty())) {
      return List.of(Output.several(Flow.computedFrom(Output.flows(both))));
    }
    List<Output> columns = new ArrayList<>(opened(left));
    for (Output column : right) {
      if (Output.find(columns, column.name()).isEmpty()) {
        columns.add(Output.named(column.name(), Flow.computedFrom(List.of())));
      }
      Output.find(columns, column.name()).forEach(same -> same.flow().unite(column.flow()));
    }
    return columns;
  }

  private List<Output> values(List<List<Term>> rows, Namespace names) {
    return IntStream.range(0, rows.stream().mapToInt(List::size).min().orElse(0))
        .mapToObj(i -> new Term.Call(rows.stream().map(row -> row.get(i)).toList()))
        .map(column -> Output.named("", terms.flow(column, names)))
        .toList();
  }

  private List<Output> pivot(QueryTree.Pivot pivot, Namespace source) {
    List<Output> columns = new ArrayList<>();
    if (pivot.groups().isEmpty()
        && source.columns().stream().anyMatch(column -> column.name().isEmpty())) {
      return List.of(
          Output.several(
              Flow.computedFrom(
                  Sql.concat(
                      Output.flows(source.columns()),
                      List.of(terms.flow(pivot.values(), source))))));
    }
    if (pivot.groups().isEmpty()) {
      List<Output> used =
          terms.mentioned(new Term.Call(List.of(pivot.keys(), pivot.values())), source);
      listed(source.columns()).stream()
          .filter(column -> used.stream().noneMatch(other -> other.isNamed(column.name())))
          .forEach(columns::add);
    }
    for (String group : pivot.groups()) {
      columns.add(Output.named(group, terms.flow(new Term.Name(List.of(group)), source)));
    }
    columns.add(Output.several(terms.flow(pivot.values(), source)));
    return columns;
  }
}
