package dev.weir.core.lineage;

import dev.weir.core.Lists;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Works out which columns tables must have for queries to run, where only some of their columns are
 * known. Such a table is <i>open</i>. A name that no table in reach has goes to an open one.
 */
public final class ColumnDemand {
  private final Map<String, List<String>> columns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Set<String> open = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  /** Whether a name that several open tables could have goes to the first, or to none yet. */
  private boolean guesses;

  /**
   * A relation inside a query.
   *
   * @param tables the open tables whose further columns it would have too, through a star
   */
  private record Source(String alias, List<String> names, List<String> tables) {}

  /**
   * What names can mean at one place: common table expressions, sources and aliases.
   *
   * @param isSelectList whether the place is one where a name rarely means an outer query's column
   */
  private record Scope(
      Map<String, Source> defined,
      List<Source> from,
      List<String> aliases,
      boolean isSelectList,
      @Nullable Scope outer) {
    Scope inner(List<Source> sources) {
      return new Scope(defined, sources, List.of(), false, this);
    }

    Scope selecting() {
      return new Scope(defined, from, aliases, true, outer);
    }

    Scope naming(List<String> more) {
      return new Scope(defined, from, Sql.concat(aliases, more), isSelectList, outer);
    }

    Scope defining(String name, Source source) {
      Map<String, Source> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      all.putAll(defined);
      all.put(name, source);
      return new Scope(all, from, aliases, isSelectList, outer);
    }

    List<Scope> outwards() {
      return Sql.concat(List.of(this), outer == null ? List.<Scope>of() : outer.outwards());
    }
  }

  /** Takes the known columns by table, and the tables that may have others. */
  public ColumnDemand(Map<String, List<String>> known, Set<String> openTables) {
    known.forEach((table, names) -> columns.put(table, new ArrayList<>(names)));
    open.addAll(openTables);
  }

  /** Returns a table's known columns and those that are demanded of it. */
  public List<String> columnsOf(String table) {
    return columns.getOrDefault(table, List.of());
  }

  /** Demands a column of a table, which has no effect unless the table is open. */
  public void add(String table, String column) {
    if (open.contains(table) && !isAmong(columnsOf(table), column)) {
      columnsOf(table).add(column);
    }
  }

  /** Demands what a query reads, and tells whether its result is open in turn. */
  public boolean add(QueryTree query) {
    Scope top = new Scope(Map.of(), List.of(), List.of(), false, null);
    // Sure cases come first, because a guess could make one of them ambiguous.
    for (boolean mayGuess : List.of(false, true)) {
      guesses = mayGuess;
      for (int before = -1; before != size(); ) {
        before = size();
        var unused = trace(query, top);
      }
    }
    return !whole(trace(query, top)).tables().isEmpty();
  }

  private int size() {
    return columns.values().stream().mapToInt(List::size).sum();
  }

  private List<Source> trace(QueryTree query, Scope scope) {
    if (query instanceof QueryTree.Table table) {
      Source defined = table.isQualified() ? null : scope.defined().get(table.name());
      List<String> itself = Lists.filter(List.of(table.name()), open::contains);
      return List.of(
          defined != null ? defined : new Source("", List.copyOf(columnsOf(table.name())), itself));
    } else if (query instanceof QueryTree.Aliased aliased) {
      Source inner = whole(trace(aliased.relation(), scope));
      List<String> kept = inner.names().stream().skip(aliased.columns().size()).toList();
      return List.of(
          new Source(aliased.alias(), Sql.concat(aliased.columns(), kept), inner.tables()));
    } else if (query instanceof QueryTree.Project project) {
      return List.of(project(project, scope.inner(trace(project.from(), scope))));
    } else if (query instanceof QueryTree.Join join) {
      List<Source> left = trace(join.left(), scope);
      List<Source> right = trace(join.right(), scope.inner(left));
      for (String name : join.using()) {
        demand(left, name);
        demand(right, name);
      }
      join.conditions().forEach(term -> read(term, scope.inner(Sql.concat(left, right))));
      return join.leftOnly() ? left : Sql.concat(left, right);
    } else if (query instanceof QueryTree.SetOperation both) {
      Source left = whole(trace(both.left(), scope));
      Source right = whole(trace(both.right(), scope));
      return List.of(both.byName() ? whole(List.of(left, right)) : lineUp(left, right));
    } else if (query instanceof QueryTree.With with) {
      Source defined = whole(trace(with.definition(), scope));
      return trace(with.body(), scope.defining(with.name(), defined));
    } else if (query instanceof QueryTree.Recursive cte) {
      Source start = whole(trace(cte.start(), scope));
      var unused = trace(cte.step(), scope.defining(cte.name(), start));
      return List.of(start);
    } else if (query instanceof QueryTree.UsingFirst marked) {
      return trace(marked.query(), scope);
    } else if (query instanceof QueryTree.Generated function) {
      read(function.arguments(), scope);
    } else if (query instanceof QueryTree.Pivot pivot) {
      Scope source = scope.inner(trace(pivot.source(), scope));
      read(new QueryTerm.Call(List.of(pivot.keys(), pivot.values())), source);
      pivot.groups().forEach(name -> resolve(List.of(name), source));
    }
    return List.of();
  }

  private Source project(QueryTree.Project project, Scope from) {
    Scope scope = from;
    List<Source> outputs = new ArrayList<>();
    for (QueryTree.Item item : project.items()) {
      read(item.term(), scope.selecting());
      if (item.term() instanceof QueryTerm.Star star) {
        outputs.add(expand(star, scope));
      } else if (!item.alias().isEmpty()) {
        outputs.add(new Source("", List.of(item.alias()), List.of()));
        scope = scope.naming(List.of(item.alias()));
      } else if (item.term() instanceof QueryTerm.Name name) {
        outputs.add(new Source("", List.of(last(name.parts())), List.of()));
      }
    }
    read(new QueryTerm.Call(project.conditions()), scope);
    return whole(outputs);
  }

  private static Source expand(QueryTerm.Star star, Scope scope) {
    Source all = whole(star.qualifier().isEmpty() ? scope.from() : named(star.qualifier(), scope));
    List<String> gone =
        Lists.map(Sql.concat(star.excluded(), star.renamed().keySet()), ColumnDemand::last);
    List<String> kept = Lists.filter(all.names(), name -> !isAmong(gone, name));
    return new Source("", Sql.concat(kept, star.renamed().values()), all.tables());
  }

  /**
   * A union pairs columns by position. Where a side has an open table, nothing but their names can
   * tell the positions, so both sides get the same columns in the same order.
   */
  private Source lineUp(Source left, Source right) {
    left.names().forEach(name -> demand(List.of(right), name));
    right.names().forEach(name -> demand(List.of(left), name));
    boolean leftLeads = !right.tables().isEmpty();
    List<String> order = Lists.map((leftLeads ? left : right).names(), ColumnDemand::lower);
    for (String table : (leftLeads ? right : left).tables()) {
      columnsOf(table).sort(Comparator.comparing(name -> order.indexOf(lower(name))));
    }
    return new Source("", left.names(), Sql.concat(left.tables(), right.tables()));
  }

  private void read(QueryTerm term, Scope scope) {
    if (term instanceof QueryTerm.Name name) {
      resolve(name.parts(), scope);
    } else if (term instanceof QueryTerm.Call call) {
      call.arguments().forEach(argument -> read(argument, scope));
    } else if (term instanceof QueryTerm.Tuple tuple) {
      tuple.members().forEach(member -> read(member, scope));
    } else if (term instanceof QueryTerm.Count count) {
      read(count.argument(), scope);
    } else if (term instanceof QueryTerm.Match match) {
      read(match.left(), scope);
      read(match.right(), scope);
    } else if (term instanceof QueryTerm.Spread spread) {
      read(spread.argument(), scope);
    } else if (term instanceof QueryTerm.ForEach each) {
      read(each.body(), scope);
    } else if (term instanceof QueryTerm.Lambda lambda) {
      read(lambda.body(), scope.naming(lambda.parameters()));
    } else if (term instanceof QueryTerm.Subquery subquery) {
      var unused = trace(subquery.query(), scope);
    } else if (term instanceof QueryTerm.Star star) {
      List<String> qualifier = Lists.filter(List.of(star.qualifier()), name -> !name.isEmpty());
      Sql.concat(
              star.excluded(),
              star.renamed().keySet(),
              Lists.map(star.replaced().keySet(), List::of))
          .forEach(name -> resolve(name.size() > 1 ? name : Sql.concat(qualifier, name), scope));
      star.replaced().values().forEach(value -> read(value, scope));
    }
  }

  private void resolve(List<String> parts, Scope scope) {
    String name = parts.get(0);
    List<Source> row = named(name, scope);
    boolean isOwn = scope.isSelectList() && !whole(scope.from()).tables().isEmpty();
    List<Scope> reach = isOwn ? List.of(scope) : scope.outwards();
    if (parts.size() > 1 && !row.isEmpty()) {
      demand(row, parts.get(1));
    } else if (!TermTracer.KEYWORDS.contains(lower(name))
        && row.stream().allMatch(source -> !source.tables().isEmpty())
        && reach.stream()
            .noneMatch(each -> isAmong(each.aliases(), name) || has(each.from(), name))) {
      Lists.find(reach, each -> !whole(each.from()).tables().isEmpty())
          .ifPresent(nearest -> demand(nearest.from(), name));
    }
  }

  private void demand(List<Source> sources, String name) {
    List<String> tables = whole(sources).tables();
    if (!has(sources, name) && (tables.size() == 1 || (guesses && !tables.isEmpty()))) {
      add(tables.get(0), name);
    }
  }

  private boolean has(List<Source> sources, String name) {
    Source all = whole(sources);
    return isAmong(all.names(), name)
        || all.tables().stream().anyMatch(table -> isAmong(columnsOf(table), name));
  }

  private static List<Source> named(String alias, Scope scope) {
    return scope.outwards().stream()
        .flatMap(each -> each.from().stream())
        .filter(source -> source.alias().equalsIgnoreCase(alias))
        .limit(1)
        .toList();
  }

  private static Source whole(List<Source> parts) {
    return new Source(
        "",
        parts.stream().flatMap(part -> part.names().stream()).distinct().toList(),
        parts.stream().flatMap(part -> part.tables().stream()).distinct().toList());
  }

  private static boolean isAmong(List<String> names, String name) {
    return names.stream().anyMatch(name::equalsIgnoreCase);
  }

  private static String last(List<String> parts) {
    return parts.get(parts.size() - 1);
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
