package dev.weir.core.lineage;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;

/** Finds the columns whose values an expression may hold. */
final class TermTracer {
  /** Parsers take these for the names of columns. */
  private static final Set<String> KEYWORDS =
      Set.of("current_date", "current_time", "current_timestamp", "localtime", "localtimestamp");

  /** The alias under which {@link Term.Each} finds its column. No SQL can spell it. */
  private static final String EACH = "\0";

  private final BiFunction<QueryTree, Namespace, List<Output>> queries;
  private final Flow unknown;

  TermTracer(BiFunction<QueryTree, Namespace, List<Output>> queries, Flow unknown) {
    this.queries = queries;
    this.unknown = unknown;
  }

  /** The columns that one entry of a select list makes. */
  List<Output> outputs(QueryTree.Item item, Namespace names) {
    Term term = item.term();
    if (term instanceof Term.Star star) {
      List<Output> columns = expand(star, names);
      return item.alias().isEmpty()
          ? columns
          : List.of(Output.several(Flow.computedFrom(Output.flows(columns))));
    }
    if (term instanceof Term.ForEach each) {
      boolean keepsNames = item.alias().isEmpty() && each.body() instanceof Term.Each;
      return expand(each.columns(), names).stream()
          .map(
              column ->
                  new Output(
                      "",
                      keepsNames ? column.name() : "",
                      flow(each.body(), names.withAliases(List.of(column.as(EACH)))),
                      keepsNames || column.isSeveral() ? column.kind() : Output.Kind.RENAMED))
          .toList();
    }
    if (term instanceof Term.Spread) {
      return List.of(Output.several(flow(term, names)));
    }
    return List.of(
        Output.named(
            item.alias().isEmpty() && term instanceof Term.Name name
                ? name.parts().get(name.parts().size() - 1)
                : item.alias(),
            flow(term, names)));
  }

  Flow flow(Term term, Namespace names) {
    return Flow.computedFrom(inputs(term, names));
  }

  /** A condition gives no value to the result, but it can tell that two columns hold the same. */
  void noteMatches(List<Term> conditions, Namespace names) {
    var unused = inputs(new Term.Call(conditions), names);
  }

  private List<Flow> inputs(Term term, Namespace names) {
    return Output.flows(read(term, names, false)).stream().distinct().toList();
  }

  /** The columns that a term names, also where it only counts them. */
  List<Output> mentioned(Term term, Namespace names) {
    return read(term, names, true);
  }

  private List<Output> read(Term term, Namespace names, boolean withCounted) {
    List<Output> found = new ArrayList<>();
    if (term instanceof Term.Name name) {
      found.addAll(names.resolve(name.parts()));
      if (found.isEmpty() && !KEYWORDS.contains(name.parts().get(0).toLowerCase(Locale.ROOT))) {
        found.add(Output.several(unknown));
      }
    } else if (term instanceof Term.Call call) {
      call.arguments().forEach(argument -> found.addAll(read(argument, names, withCounted)));
    } else if (term instanceof Term.Tuple tuple) {
      found.addAll(read(new Term.Call(tuple.members()), names, withCounted));
    } else if (term instanceof Term.Count count) {
      List<Output> counted = read(count.argument(), names, withCounted);
      found.addAll(withCounted ? counted : List.of());
    } else if (term instanceof Term.Match match) {
      found.addAll(compare(match.left(), match.right(), names));
    } else if (term instanceof Term.Spread spread) {
      found.addAll(read(spread.argument(), names, withCounted));
    } else if (term instanceof Term.Subquery subquery) {
      found.addAll(queries.apply(subquery.query(), names));
    } else if (term instanceof Term.Lambda lambda) {
      // A parameter gets its values from the call's other arguments, which count already.
      List<Output> parameters =
          lambda.parameters().stream()
              .map(name -> Output.named(name, Flow.computedFrom(List.of())))
              .toList();
      found.addAll(read(lambda.body(), names.withAliases(parameters), withCounted));
    } else if (term instanceof Term.Star star) {
      found.addAll(expand(star, names));
    } else if (term instanceof Term.ForEach each) {
      found.addAll(outputs(new QueryTree.Item(each, ""), names));
      found.addAll(withCounted ? expand(each.columns(), names) : List.of());
    } else {
      names.aliases().stream().filter(alias -> alias.isNamed(EACH)).forEach(found::add);
    }
    return found;
  }

  private List<Output> compare(Term left, Term right, Namespace names) {
    List<List<Output>> ours = members(left, names);
    List<List<Output>> theirs = members(right, names);
    List<Output> allOurs = ours.stream().flatMap(List::stream).toList();
    List<Output> allTheirs = theirs.stream().flatMap(List::stream).toList();
    if (ours.size() == theirs.size()) {
      for (int i = 0; i < ours.size(); i++) {
        match(Output.flows(ours.get(i)), Output.flows(theirs.get(i)));
      }
    } else {
      match(Output.flows(allOurs), Output.flows(allTheirs));
    }
    List<Output> both = new ArrayList<>(allOurs);
    both.addAll(allTheirs);
    return both;
  }

  private List<List<Output>> members(Term term, Namespace names) {
    if (term instanceof Term.Tuple tuple) {
      return tuple.members().stream().map(member -> read(member, names, false)).toList();
    }
    List<Output> columns = read(term, names, false);
    return term instanceof Term.Subquery
        ? columns.stream().map(List::of).toList()
        : List.of(columns);
  }

  /** Notes that the two sides of a comparison hold the same values. */
  static void match(List<Flow> left, List<Flow> right) {
    for (Flow ours : left) {
      for (Flow theirs : right) {
        ours.match(theirs);
        theirs.match(ours);
      }
    }
  }

  private List<Output> expand(Term.Star star, Namespace names) {
    List<Output> all =
        star.qualifier().isEmpty()
            ? names.columns().stream().filter(each -> each.kind() != Output.Kind.MERGED).toList()
            : names.of(star.qualifier());
    if (all.isEmpty() && !star.qualifier().isEmpty()) {
      // The fields of a struct, or the row of an outer query.
      all = List.of(Output.several(flow(new Term.Name(List.of(star.qualifier())), names)));
    }
    boolean choosesByName =
        !star.excluded().isEmpty()
            || !star.replaced().isEmpty()
            || !star.renamed().isEmpty()
            || !star.pattern().isEmpty();
    List<Output> columns = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      Output column = all.get(i);
      if (column.name().isEmpty() && choosesByName) {
        List<Flow> any =
            new ArrayList<>(inputs(new Term.Call(List.copyOf(star.replaced().values())), names));
        any.addAll(Output.flows(all.subList(i, column.mayHaveAnyName() ? all.size() : i + 1)));
        columns.add(Output.several(Flow.computedFrom(any)));
        if (column.mayHaveAnyName()) {
          break;
        }
      } else if (isChosen(star, column)) {
        columns.add(
            new Output(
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
                column.mayHaveAnyName() ? column.kind() : Output.Kind.PLAIN));
      }
    }
    return columns;
  }

  private static boolean isChosen(Term.Star star, Output column) {
    return Pattern.compile(star.pattern()).matcher(column.name()).find()
        && star.excluded().stream().noneMatch(column::isNamed);
  }
}
