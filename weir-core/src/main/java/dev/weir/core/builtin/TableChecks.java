package dev.weir.core.builtin;

import static dev.weir.core.check.Param.TEXT_COLUMN;

import dev.weir.core.Names;
import dev.weir.core.check.Binding;
import dev.weir.core.check.Bounds;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Param;
import dev.weir.core.check.Rule;
import dev.weir.core.config.Node;
import dev.weir.core.plan.Metric;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.sql.ValueOrder;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Declares the checks of a table's size and of its columns' names and types. */
final class TableChecks {
  enum Relationship {
    ORDERED,
    EQUAL,
    CONTAIN
  }

  // These are plain text and not references, because the columns need not exist.
  private static final Param<String> NAME =
      Param.of("column", "The column.", Param.Shape.TEXT, Node::text);
  private static final Param<Optional<Long>> INDEX =
      Param.count("index", "Its place, counted from 0.").optional();
  private static final Param<List<String>> NAMES =
      Param.of(
          "names",
          "The columns. With `ordered`, null stands for any.",
          Param.Shape.VALUES,
          node -> node.items().stream().map(item -> item.isNull() ? "" : item.text()).toList());
  private static final Param<Relationship> MUST =
      Param.choice(
              "must",
              "Whether the columns must be those listed in that order (`ordered`), `equal` them in"
                  + " any order, or `contain` them.",
              Relationship.class)
          .orElse(Relationship.EQUAL);
  private static final Param<List<Node>> TYPES =
      Param.several(
          "types",
          "One or more types, as Weir, SQL databases, pandas or Spark name them. Sizes are"
              + " ignored.",
          TypeFamily::verified);

  static final CheckType ROW_COUNT =
      CheckType.builtIn("row_count", "The number of rows lies in a range.")
          .bounded()
          .says(args -> "the number of rows must be " + Bounds.of(args))
          .example("row_count: {min: 2}", "id;1;2", "id;1")
          .example("{row_count: {min: 2}, by: shop}", "shop;a;b;a;b", "shop;a;b;a")
          .measure(on -> counted(on, on.count(Sql.TRUE)));

  static final CheckType COLUMN_COUNT =
      CheckType.builtIn("column_count", "The number of columns lies in a range.")
          .bounded()
          .says(args -> "the number of columns must be " + Bounds.of(args))
          .example("column_count: {max: 2}", "a,b;1,2", "a,b,c;1,2,3")
          .measure(
              on -> {
                long count = on.schema().fields().size();
                return known(Bounds.of(on.args()).numeric().contain(count), count);
              });

  static final CheckType HAS_COLUMN =
      CheckType.builtIn("has_column", "A column exists.")
          .params(NAME, INDEX)
          .says(
              args ->
                  "there must be a column "
                      + args.get(NAME)
                      + args.get(INDEX).map(index -> " at index " + index).orElse(""))
          .example("has_column: id", "id;1", "key;1")
          .measure(
              on -> {
                long index = on.schema().names().indexOf(on.get(NAME));
                boolean passed = index >= 0 && on.get(INDEX).orElse(index) == index;
                String finding =
                    index < 0
                        ? "there is none. " + Names.suggest(on.get(NAME), on.schema().names())
                        : "it is at index " + index;
                return known(Rule.Observation.harmless(passed, null).saying(finding));
              });

  static final CheckType HAS_COLUMNS =
      CheckType.builtIn("has_columns", "The columns are those listed.")
          .params(NAMES, MUST)
          .says(
              args ->
                  "the columns must "
                      + switch (args.get(MUST)) {
                        case ORDERED -> "be, in order, ";
                        case EQUAL -> "be ";
                        case CONTAIN -> "include ";
                      }
                      + Names.list(args.get(NAMES)))
          .example("has_columns: [id, name]", "name,id;a,1", "id;1")
          .measure(TableChecks::hasColumns);

  static final CheckType OF_TYPE =
      CheckType.builtIn(
              "of_type",
              "A column has one of some types. In a text file that is the type inferred from its"
                  + " values.")
          .params(TEXT_COLUMN, TYPES)
          .says("{column} must be of type {types}")
          .example("of_type: {column: id, types: int}", "id;1", "id;1a")
          .measure(
              on -> {
                Type type = on.column(on.get(TEXT_COLUMN).name()).type();
                boolean isInferred = on.isInferred(on.get(TEXT_COLUMN));
                return known(
                    on.get(TYPES).stream()
                        .anyMatch(name -> TypeFamily.includes(name, type, isInferred)),
                    type.toString());
              });

  static final List<CheckType> ALL =
      List.of(ROW_COUNT, COLUMN_COUNT, HAS_COLUMN, HAS_COLUMNS, OF_TYPE);

  private TableChecks() {}

  static Rule.Measure counted(Binding on, Metric count) {
    Bounds bounds = Bounds.of(on.args()).numeric();
    return new Rule.Measure(
        List.of(count),
        measured ->
            Rule.Observation.harmless(
                bounds.contain(measured.count(count)), measured.count(count)));
  }

  private static Rule.Measure known(boolean passed, Object value) {
    return known(Rule.Observation.harmless(passed, value));
  }

  private static Rule.Measure known(Rule.Observation observation) {
    return new Rule.Measure(List.of(), measured -> observation);
  }

  private static Rule.Measure hasColumns(Binding on) {
    List<String> found = on.schema().names();
    List<String> wanted = on.get(NAMES);
    List<String> missing =
        wanted.stream().filter(name -> !name.isEmpty() && !found.contains(name)).toList();
    List<String> extra =
        on.get(MUST) == Relationship.CONTAIN || wanted.contains("")
            ? List.of()
            : found.stream().filter(name -> !wanted.contains(name)).toList();
    boolean inOrder =
        found.size() == wanted.size()
            && IntStream.range(0, found.size())
                .allMatch(i -> wanted.get(i).isEmpty() || wanted.get(i).equals(found.get(i)));
    boolean isOrdered = on.get(MUST) == Relationship.ORDERED;
    Rule.Observation seen =
        Rule.Observation.harmless(
            isOrdered ? inOrder : missing.isEmpty() && extra.isEmpty(),
            isOrdered ? found : found.stream().sorted(ValueOrder::compare).toList());
    String difference =
        Stream.of(
                missing.isEmpty() ? "" : "missing: " + Names.list(missing),
                extra.isEmpty() ? "" : "not listed: " + Names.list(extra))
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining("; "));
    return known(difference.isEmpty() ? seen : seen.saying(difference));
  }
}
