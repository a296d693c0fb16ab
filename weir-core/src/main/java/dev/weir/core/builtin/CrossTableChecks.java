package dev.weir.core.builtin;

import static dev.weir.core.check.Param.COLUMN;
import static java.util.Objects.requireNonNull;

import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.check.Args;
import dev.weir.core.check.Binding;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Margin;
import dev.weir.core.check.Operand;
import dev.weir.core.check.Param;
import dev.weir.core.check.Ref;
import dev.weir.core.check.Rule;
import dev.weir.core.plan.Metric;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Declares the checks that compare two tables. Both must have the columns of {@code by}. */
final class CrossTableChecks {
  private static final Param<Ref.Other> TABLE = Param.table("as", "The other table.");
  private static final Param<Ref.Other> OTHER_COLUMN =
      Param.otherColumn("as", "The other table's column, as `table.column`.");
  private static final Param<Margin> WITHIN =
      Param.of(
              "within",
              "The difference allowed: an amount, or a percentage of the other's such as `0.1%`.",
              Param.Shape.VALUE,
              Margin::of)
          .orElse(Margin.NONE);
  private static final Param<Ref.Other> REFERENCE =
      Param.otherColumn("from", "The reference, as `table.column`.");
  private static final Param<Double> MAX =
      Param.share("max", "The greatest distance that passes, from 0 to 1.").orElse(0.1);
  private static final Param<Ref.Code> QUERY = Param.query("query", "A SELECT.");
  private static final Param<Ref.Code> OTHER_QUERY =
      Param.query("as", "Another, whose columns match by position.");
  private static final Param<Double> SHARE =
      Param.share("share", "The share of the longer result that must be in both.").orElse(1.0);

  private static final String OURS = Position.RESERVED_PREFIX + "ours";
  private static final String THEIRS = Position.RESERVED_PREFIX + "theirs";
  private static final Expr ONE = Sql.literal(1);

  static final CheckType SAME_COUNT =
      CheckType.builtIn(
              "same_count", "The table, as it would be published, has as many rows as another.")
          .params(TABLE, WITHIN)
          .says(args -> "the number of rows must be that of " + args.get(TABLE) + within(args))
          .example("same_count: other", "id;1;2", "id;1", "id;7;8")
          .reconcile(CrossTableChecks::sameCount);

  static final CheckType SAME_SUM =
      CheckType.builtIn(
              "same_sum",
              "A column of the table, as it would be published, has the same sum as one of"
                  + " another.")
          .params(COLUMN, OTHER_COLUMN, WITHIN)
          .says(args -> args.fill("the sum of {column} must be that of {as}") + within(args))
          .example(
              "{same_sum: {column: amount, as: other.paid}, by: day}",
              "day,amount;1,0.1;1,0.2;2,5",
              "day,amount;1,0.3",
              "day,paid;1,0.3;2,5")
          .reconcile(CrossTableChecks::sameSum);

  static final CheckType DRIFT =
      CheckType.builtIn(
              "drift",
              "A column is distributed as a reference is. The distance is Kolmogorov-Smirnov's for"
                  + " numbers and times, and for others the share of rows that would have to change"
                  + " their value.")
          .params(COLUMN, REFERENCE, MAX)
          .says("{column} must drift at most {max} from {from}")
          .example(
              "drift: {column: amount, from: other.amount, max: 0.3}",
              "amount;1;2;3;5",
              "amount;3;4;5;6",
              "amount;1;2;3;4")
          .example(
              "drift: {column: device, from: other.device}",
              "device;web;app",
              "device;web;web;app",
              "device;app;web;app;web")
          .measure(CrossTableChecks::drift);

  static final CheckType SAME_ROWS =
      CheckType.builtIn(
              "same_rows", "Two queries return the same rows, in any order, with copies counted.")
          .params(QUERY, OTHER_QUERY, SHARE)
          .says(
              args ->
                  "the two queries must return the same rows"
                      + (args.get(SHARE) < 1 ? " in a share of " + args.get(SHARE) : ""))
          .example(
              "same_rows: {query: 'select id from {batch}', as: select n from other}",
              "id;2;1",
              "id;1;1",
              "n;1;2")
          .reconcile(CrossTableChecks::sameRows);

  static final List<CheckType> ALL = List.of(SAME_COUNT, SAME_SUM, DRIFT, SAME_ROWS);

  private CrossTableChecks() {}

  private static String within(Args args) {
    return args.get(WITHIN).equals(Margin.NONE) ? "" : " within " + args.get(WITHIN);
  }

  private static Dataset other(Binding on, Ref.Other ref) {
    return on.table(ref)
        .orElseThrow(() -> WeirException.badData(ref.table() + " has no published rows yet."));
  }

  private static Rule.Measure sameCount(Binding on) {
    Dataset other = other(on, on.get(TABLE));
    return reconcile(on, on.withEarlier(List.of()), ONE, other, ONE, Rule.Observation::harmless);
  }

  private static Rule.Measure sameSum(Binding on) {
    Dataset other = other(on, on.get(OTHER_COLUMN));
    Operand ours = on.column().numeric();
    Operand given = other.column(requireNonNull(on.get(OTHER_COLUMN).column()));
    Operand theirs = given.numeric();
    Relation rows = on.withEarlier(List.of(on.column()));
    Rule.Measure sums =
        reconcile(on, rows, ours.present(), other, theirs.present(), Rule.Observation::of);
    return bothParsed(on, ours, other, given, theirs, sums);
  }

  /** Fails a measure that would leave out values of either table because they do not parse. */
  private static Rule.Measure bothParsed(
      Binding on, Operand ours, Dataset other, Operand given, Operand theirs, Rule.Measure rule) {
    Rule.Measure checked =
        MeasureChecks.parsed(
            new Operand("the other table's " + given.name(), given.value(), given.type()),
            theirs,
            rule,
            condition -> new Metric(other.rows(), on.groupsIn(other), Sql.countIf(condition)));
    return MeasureChecks.parsed(on.column(), ours, checked, on::count);
  }

  /** Unites the rows of both sides, each with its keys and a weight that is 0 for the other. */
  private static Relation stacked(
      Relation ours,
      List<Expr> ourKeys,
      Expr ourWeight,
      Relation theirs,
      List<Expr> theirKeys,
      Expr theirWeight) {
    Expr zero = Sql.literal(0);
    return new Relation.Union(
        List.of(
            ours.select(Sql.asKeys(ourKeys), ourWeight.as(OURS), zero.as(THEIRS)),
            theirs.select(Sql.asKeys(theirKeys), zero.as(OURS), theirWeight.as(THEIRS))));
  }

  /** Returns one row for each key, with its weight on either side. */
  private static Relation byKey(Relation stacked, int keys) {
    return stacked
        .select(Sql.asKeys(Sql.keyColumns(keys)), sum(OURS).as(OURS), sum(THEIRS).as(THEIRS))
        .groupBy(Sql.keyColumns(keys));
  }

  private static Expr sum(String column) {
    return Sql.sum(Sql.column(column));
  }

  private static Rule.Measure reconcile(
      Binding on,
      Relation rows,
      Expr value,
      Dataset other,
      Expr otherValue,
      BiFunction<Boolean, Object, Rule.Observation> observe) {
    Relation both = stacked(rows, on.groups(), value, other.rows(), on.groupsIn(other), otherValue);
    Metric ours = new Metric(both, on.groupsAfter(0), sum(OURS));
    Metric theirs = new Metric(both, on.groupsAfter(0), sum(THEIRS));
    return new Rule.Measure(
        List.of(ours, theirs),
        measured -> {
          Number self = measured.value(ours) instanceof Number number ? number : 0L;
          Number expected = measured.value(theirs) instanceof Number number ? number : 0L;
          Map<String, Object> found = new LinkedHashMap<>(Map.of("self", self));
          found.put("other", expected);
          return observe.apply(on.get(WITHIN).spans(self, expected), found);
        },
        new Metric(both, on.groupsAfter(0), Sql.COUNT_ROWS));
  }

  private static Rule.Measure drift(Binding on) {
    Dataset other = other(on, on.get(REFERENCE));
    Operand reference = other.column(requireNonNull(on.get(REFERENCE).column()));
    Operand ours = on.column().comparableTo(reference);
    Operand theirs = reference.comparableTo(on.column());
    List<Expr> groups = on.groupsAfter(1);
    Relation counts =
        byKey(
            stacked(
                on.rows().where(Sql.not(ours.isMissing())),
                Sql.concat(List.of(ours.value()), on.groups()),
                ONE,
                other.rows().where(Sql.not(theirs.isMissing())),
                Sql.concat(List.of(theirs.value()), on.groupsIn(other)),
                ONE),
            1 + groups.size());
    boolean isOrdered = ours.type().isNumber() || ours.type().isTime();
    Function<String, Expr> share =
        side ->
            (isOrdered ? sum(side).upToRow(groups, Sql.keyColumns(1)) : Sql.column(side))
                .dividedBy(sum(side).over(groups, List.of()));
    Expr apart = share.apply(OURS).minus(share.apply(THEIRS)).abs();
    List<Select.Item> keys = Sql.asKeys(Sql.keyColumns(1 + groups.size()));
    Relation gaps = counts.select(keys, apart.as("gap"));
    Metric gap =
        new Metric(gaps, groups, Sql.aggregate(isOrdered ? Agg.MAX : Agg.SUM, Sql.column("gap")));
    Function<Rule.Measured, Rule.Observation> judge =
        measured -> {
          // The distance is rounded, so that the order of addition cannot decide a verdict.
          Double distance =
              measured.value(gap) instanceof Double value
                  ? Math.rint((isOrdered ? value : value / 2) * 1e12) / 1e12
                  : null;
          return Rule.Observation.harmless(distance != null && distance <= on.get(MAX), distance);
        };
    return bothParsed(on, ours, other, reference, theirs, new Rule.Measure(List.of(gap), judge));
  }

  /** Columns are read by name, so the second of two with one name would never be compared. */
  private static Rule.Query compared(Binding on, Ref.Code code) {
    Rule.Query query = on.query(code);
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : query.schema().names()) {
      if (!seen.add(name)) {
        throw code.node()
            .error("the query has two columns named '" + name + "'. Rename one with AS.");
      }
    }
    return query;
  }

  private static Rule.Measure sameRows(Binding on) {
    Rule.Query ours = compared(on, on.get(QUERY));
    Rule.Query theirs = compared(on, on.get(OTHER_QUERY));
    int width = ours.schema().fields().size();
    if (width != theirs.schema().fields().size() || !on.groups().isEmpty() || on.isFiltered()) {
      throw on.get(OTHER_QUERY)
          .node()
          .error(
              "both queries must have the same number of columns, and 'where' and 'by' belong"
                  + " inside them.");
    }
    List<Expr> ourKeys = Sql.columns(ours.schema().names());
    List<Expr> theirKeys = Sql.columns(theirs.schema().names());
    Relation counts =
        byKey(stacked(ours.violations(), ourKeys, ONE, theirs.violations(), theirKeys, ONE), width);
    Expr fewer =
        Sql.ifElse(Sql.column(OURS).gt(Sql.column(THEIRS)), Sql.column(THEIRS), Sql.column(OURS));
    Metric self = new Metric(counts, List.of(), sum(OURS));
    Metric other = new Metric(counts, List.of(), sum(THEIRS));
    Metric shared = new Metric(counts, List.of(), Sql.sum(fewer));
    return new Rule.Measure(
        List.of(self, other, shared),
        measured ->
            overlap(on, measured.count(self), measured.count(other), measured.count(shared)));
  }

  private static Rule.Observation overlap(Binding on, long self, long other, long both) {
    long longer = Math.max(self, other);
    double share = longer == 0 ? 1 : (double) both / longer;
    Map<String, Long> found = new TreeMap<>(Map.of("self", self, "other", other, "both", both));
    return Rule.Observation.harmless(share >= on.get(SHARE), found)
        .saying(
            "%s in both, %s only in the first and %s only in the second"
                .formatted(
                    Plural.of(both, "row"),
                    Plural.number(self - both),
                    Plural.number(other - both)));
  }
}
