package dev.weir.core.lineage;

import static dev.weir.core.lineage.TracedColumn.anyOf;
import static dev.weir.core.lineage.TracedColumn.flows;
import static dev.weir.core.lineage.TracedColumn.named;
import static dev.weir.core.lineage.TracedColumn.several;

import dev.weir.core.Lists;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;

/** Finds the columns whose values an expression may hold. */
record TermTracer(BiFunction<QueryTree, NameScope, List<TracedColumn>> queries, ValueFlow unknown) {
  /** Parsers take these for the names of columns. */
  static final Set<String> KEYWORDS =
      Set.of("current_date", "current_time", "current_timestamp", "localtime", "localtimestamp");

  /** {@link QueryTerm.Each} finds its column under this alias, which no SQL can spell. */
  private static final String EACH = "\0";

  /** Returns the columns that one entry of a select list makes. */
  List<TracedColumn> outputs(QueryTree.Item item, NameScope names) {
    QueryTerm term = item.term();
    if (term instanceof QueryTerm.Star star) {
      List<TracedColumn> columns = expand(star, names);
      return item.alias().isEmpty() ? columns : List.of(several(anyOf(columns)));
    }
    if (term instanceof QueryTerm.ForEach each) {
      boolean keepsNames = item.alias().isEmpty() && each.body() instanceof QueryTerm.Each;
      return Lists.map(
          expand(each.columns(), names),
          column ->
              new TracedColumn(
                  "",
                  keepsNames ? column.name() : "",
                  flow(each.body(), names.withAliases(List.of(column.as(EACH)))),
                  keepsNames || column.isSeveral() ? column.kind() : TracedColumn.Kind.RENAMED));
    }
    if (term instanceof QueryTerm.Spread) {
      return List.of(several(flow(term, names)));
    }
    return List.of(
        named(
            item.alias().isEmpty() && term instanceof QueryTerm.Name name
                ? name.parts().get(name.parts().size() - 1)
                : item.alias(),
            flow(term, names)));
  }

  ValueFlow flow(QueryTerm term, NameScope names) {
    return ValueFlow.computedFrom(inputs(term, names));
  }

  /** A condition gives no value to the result, but it can tell that two columns hold the same. */
  void noteMatches(List<QueryTerm> conditions, NameScope names) {
    var unused = inputs(new QueryTerm.Call(conditions), names);
  }

  private List<ValueFlow> inputs(QueryTerm term, NameScope names) {
    return flows(read(term, names, false)).stream().distinct().toList();
  }

  /** Returns the columns that a term names, also where it only counts them. */
  List<TracedColumn> mentioned(QueryTerm term, NameScope names) {
    return read(term, names, true);
  }

  private List<TracedColumn> read(QueryTerm term, NameScope names, boolean withCounted) {
    List<TracedColumn> found = new ArrayList<>();
    if (term instanceof QueryTerm.Name name) {
      found.addAll(names.resolve(name.parts()));
      if (found.isEmpty() && !KEYWORDS.contains(name.parts().get(0).toLowerCase(Locale.ROOT))) {
        found.add(several(unknown));
      }
    } else if (term instanceof QueryTerm.Call call) {
      call.arguments().forEach(argument -> found.addAll(read(argument, names, withCounted)));
    } else if (term instanceof QueryTerm.Tuple tuple) {
      found.addAll(read(new QueryTerm.Call(tuple.members()), names, withCounted));
    } else if (term instanceof QueryTerm.Count count) {
      List<TracedColumn> counted = read(count.argument(), names, withCounted);
      found.addAll(withCounted ? counted : List.of());
    } else if (term instanceof QueryTerm.Match match) {
      found.addAll(compare(match.left(), match.right(), names));
    } else if (term instanceof QueryTerm.Spread spread) {
      found.addAll(read(spread.argument(), names, withCounted));
    } else if (term instanceof QueryTerm.Subquery subquery) {
      found.addAll(queries.apply(subquery.query(), names));
    } else if (term instanceof QueryTerm.Lambda lambda) {
      // A parameter gets its values from the call's other arguments, which count already.
      List<TracedColumn> parameters =
          Lists.map(lambda.parameters(), name -> named(name, ValueFlow.computedFrom(List.of())));
      found.addAll(read(lambda.body(), names.withAliases(parameters), withCounted));
    } else if (term instanceof QueryTerm.Star star) {
      found.addAll(expand(star, names));
    } else if (term instanceof QueryTerm.ForEach each) {
      found.addAll(outputs(new QueryTree.Item(each, ""), names));
      found.addAll(withCounted ? expand(each.columns(), names) : List.of());
    } else {
      names.aliases().stream().filter(alias -> alias.isNamed(EACH)).forEach(found::add);
    }
    return found;
  }

  private List<TracedColumn> compare(QueryTerm left, QueryTerm right, NameScope names) {
    List<List<TracedColumn>> ours = members(left, names);
    List<List<TracedColumn>> theirs = members(right, names);
    List<TracedColumn> allOurs = ours.stream().flatMap(List::stream).toList();
    List<TracedColumn> allTheirs = theirs.stream().flatMap(List::stream).toList();
    if (ours.size() == theirs.size()) {
      for (int i = 0; i < ours.size(); i++) {
        match(flows(ours.get(i)), flows(theirs.get(i)));
      }
    } else {
      match(flows(allOurs), flows(allTheirs));
    }
    return Sql.concat(allOurs, allTheirs);
  }

  private List<List<TracedColumn>> members(QueryTerm term, NameScope names) {
    if (term instanceof QueryTerm.Tuple tuple) {
      return Lists.map(tuple.members(), member -> read(member, names, false));
    }
    List<TracedColumn> columns = read(term, names, false);
    return term instanceof QueryTerm.Subquery ? Lists.map(columns, List::of) : List.of(columns);
  }

  /** Notes that the two sides of a comparison hold the same values. */
  static void match(List<ValueFlow> left, List<ValueFlow> right) {
    for (ValueFlow ours : left) {
      for (ValueFlow theirs : right) {
        ours.match(theirs);
        theirs.match(ours);
      }
    }
  }

  private List<TracedColumn> expand(QueryTerm.Star star, NameScope names) {
    List<TracedColumn> all =
        star.qualifier().isEmpty()
            ? TracedColumn.listed(names.columns())
            : names.of(star.qualifier());
    if (all.isEmpty() && !star.qualifier().isEmpty()) {
      // The qualifier names a struct, or the row of an outer query.
      all = List.of(several(flow(new QueryTerm.Name(List.of(star.qualifier())), names)));
    }
    boolean choosesByName =
        !star.excluded().isEmpty()
            || !star.replaced().isEmpty()
            || !star.renamed().isEmpty()
            || !star.pattern().isEmpty();
    List<TracedColumn> columns = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      TracedColumn column = all.get(i);
      if (column.name().isEmpty() && choosesByName) {
        List<ValueFlow> any =
            new ArrayList<>(
                inputs(new QueryTerm.Call(List.copyOf(star.replaced().values())), names));
        any.addAll(flows(all.subList(i, column.mayHaveAnyName() ? all.size() : i + 1)));
        columns.add(several(ValueFlow.computedFrom(any)));
        if (column.mayHaveAnyName()) {
          break;
        }
      } else if (isChosen(star, column)) {
        columns.add(
            new TracedColumn(
                "",
                star.renamed().entrySet().stream()
                    .filter(entry -> column.isNamed(entry.getKey()))
                    .map(Map.Entry::getValue)
                    .findFirst()
                    .orElse(column.name()),
                star.replaced().entrySet().stream()
                    .filter(entry -> column.isNamed(entry.getKey()))
                    .map(entry -> flow(entry.getValue(), names))
                    .findFirst()
                    .orElse(column.flow()),
                column.mayHaveAnyName() ? column.kind() : TracedColumn.Kind.PLAIN));
      }
    }
    return columns;
  }

  private static boolean isChosen(QueryTerm.Star star, TracedColumn column) {
    return Pattern.compile(star.pattern()).matcher(column.name()).find()
        && star.excluded().stream().noneMatch(column::isNamed);
  }
}
