package dev.weir.interop.odcs;

import static dev.weir.core.check.Param.COLUMN;
import static dev.weir.core.check.Param.COLUMNS;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.builtin.SqlChecks;
import dev.weir.core.check.Args;
import dev.weir.core.check.Binding;
import dev.weir.core.check.Bounds;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Operand;
import dev.weir.core.check.Param;
import dev.weir.core.check.Ref;
import dev.weir.core.check.Rule;
import dev.weir.core.config.Node;
import dev.weir.core.plan.KeyFrequencies;
import dev.weir.core.plan.Metric;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Defines the checks that ODCS needs and Weir has not built in. */
final class OdcsChecks {
  private static final Param<List<Node>> VALUES = Param.values("values", "The values.");
  private static final Param<Boolean> PERCENT =
      Param.flag("percent", "Whether the count is taken as a percentage of all rows.", false);

  /**
   * Goes through text, so that a double counts as the digits that it prints. A value that the
   * decimal would round has more places than the step, and so is no multiple.
   */
  private static final String IS_MULTIPLE =
      "case when {column} is not null then coalesce(DECIMAL % {step} = 0 and"
          + " try_cast(cast(DECIMAL as string) as double) = try_cast(cast({column} as string) as"
          + " double), false) end";

  static final CheckType NUMBER =
      readable("number", "a number", column -> column.numeric().value().isNotNull());
  static final CheckType MOMENT =
      readable("timestamp", "a date or a timestamp", OdcsChecks::isMoment);

  static final CheckType NOT_MISSING =
      CheckType.named("not_missing", "No value is null or listed.")
          .params(COLUMN, VALUES)
          .says(
              args ->
                  args.get(COLUMN) + " must be neither missing nor " + Names.list(args.get(VALUES)))
          .perRow(
              on -> {
                Operand column = on.column();
                Expr listed = Sql.in(column.value(), on.members(on.get(VALUES), column));
                return on.rule(
                    Sql.TRUE, Sql.not(Sql.or(column.isMissing(), listed)), List.of(column));
              });

  static final CheckType ROW_COUNT =
      counting(
          CheckType.named("row_count", "The number of rows meets a condition."),
          args -> "rows",
          on -> on.count(Sql.TRUE));

  static final CheckType DUPLICATES =
      counting(
          CheckType.named("duplicate_count", "The number of surplus copies meets a condition.")
              .params(COLUMNS),
          args -> "rows that repeat an earlier " + Names.list(args.get(COLUMNS)),
          on -> {
            List<Expr> keys = on.columns(on.get(COLUMNS)).stream().map(Operand::value).toList();
            return new Metric(
                on.repeatedKeys(keys, Sql.or(keys.stream().map(Expr::isNotNull))),
                List.of(),
                Sql.sum(KeyFrequencies.COPIES.minus(Sql.literal(1))));
          });

  private OdcsChecks() {}

  /** Checks a logical type for which no one type of Weir's is sure to hold every value. */
  private static CheckType readable(String name, String noun, Function<Operand, Expr> accepts) {
    return ofColumn(name, "Each value is " + noun + ".", column -> column + " must be " + noun)
        .perRow(on -> rule(on, on.column().value().isNotNull(), accepts.apply(on.column())));
  }

  private static Expr isMoment(Operand column) {
    Expr isZoned =
        column.type().isText() ? column.parsedAs(Type.TIMESTAMPTZ).value().isNotNull() : Sql.FALSE;
    return Sql.or(column.temporal().value().isNotNull(), isZoned);
  }

  static CheckType multipleOf(Node step) {
    return ofColumn(
            "multiple_of",
            "Values are multiples of a number.",
            column -> column + " must be a multiple of " + step)
        .perRow(
            on -> {
              int places = Math.max(on.column().type().scale(), step.number().scale());
              String decimal =
                  "try_cast(cast({column} as string) as decimal(38,%d))"
                      .formatted(Math.min(Type.MAX_PRECISION, places));
              Node sql = step.withValue(IS_MULTIPLE.replace("DECIMAL", decimal));
              return holds(on, sql, Map.of("column", on.get(COLUMN), "step", step));
            });
  }

  static CheckType uniqueItems(Node place) {
    Node sql = place.withValue("list_unique({column}) = list_count({column})");
    return ofColumn(
            "unique_items",
            "No list has an element twice.",
            column -> "the items of each " + column + " must differ")
        .perRow(
            on -> {
              if (on.column().type().kind() != Type.Kind.LIST) {
                throw on.column().mismatch("a list");
              }
              return holds(on, sql, Map.of("column", on.get(COLUMN)));
            });
  }

  /** Allows one percent, because rounding to 16 bits moves a length by up to 0.4 percent. */
  static CheckType normalized(Node place) {
    String sql = "sqrt(list_sum([x::double * x::double for x in {column}])) between 0.99 and 1.01";
    return ofColumn(
            "normalized",
            "Each vector has the Euclidean length 1.",
            column -> "each " + column + " must have a Euclidean length of 0.99 to 1.01")
        .perRow(on -> holds(on, place.withValue(sql), Map.of("column", on.get(COLUMN))));
  }

  /** NaN and infinity fit every format, and engines sort both above the greatest double. */
  static CheckType fitsFloat(String format, double greatest) {
    return ofColumn(
            "fits_" + format,
            "Values are in the range of a number format.",
            column -> column + " must be in the range of " + format)
        .perRow(
            on -> {
              Expr size = on.column().numeric().value().cast(Type.DOUBLE).abs();
              Expr fits = Sql.not(size.gt(Sql.literal(greatest)));
              return rule(
                  on, size.isNotNull(), Sql.or(fits, size.gt(Sql.literal(Double.MAX_VALUE))));
            });
  }

  /** Requires a field of a struct, but only where the struct is there. */
  static CheckType requiredIn(String parent) {
    return ofColumn(
            "not_null",
            "No field is missing from a struct.",
            column -> column + " must not be missing where there is a " + parent)
        .perRow(
            on ->
                rule(on, on.column(parent).value().isNotNull(), Sql.not(on.column().isMissing())));
  }

  private static CheckType.Builder ofColumn(
      String name, String summary, Function<Object, String> sentence) {
    return CheckType.named(name, summary)
        .params(COLUMN)
        .says(args -> sentence.apply(args.get(COLUMN)));
  }

  private static Rule.PerRow holds(Binding on, Node sql, Map<String, Object> args) {
    Expr condition = on.condition(Ref.Code.of(sql, false).with(args));
    return rule(on, condition.isNotNull(), condition);
  }

  private static Rule.PerRow rule(Binding on, Expr isJudged, Expr passes) {
    return on.rule(isJudged, passes, List.of(on.column()));
  }

  /** Joins two checks of one column, so that a value fails once at most. */
  static CheckType both(CheckType first, CheckType second) {
    return CheckType.named("valid", "Values pass two checks.")
        .params(Sql.concat(first.params(), second.params()).toArray(Param<?>[]::new))
        .says(args -> first.sentence(args) + " and " + second.sentence(args))
        .perRow(
            on ->
                rule(
                    on,
                    on.column().value().isNotNull(),
                    Sql.not(Sql.or(fails(first, on), fails(second, on)))));
  }

  /** Judges how many rows fail a check of single rows. */
  static CheckType failures(CheckType check) {
    return counting(
        CheckType.named(check.name() + "_failures", "The number of failures meets a condition.")
            .params(check.params().toArray(Param<?>[]::new)),
        args -> "rows that break the rule that " + check.sentence(args) + ",",
        on -> on.count(fails(check, on)));
  }

  private static Expr fails(CheckType check, Binding on) {
    return ((Rule.PerRow) check.rule(on)).fails();
  }

  private static CheckType counting(
      CheckType.Builder declared, Function<Args, String> what, Function<Binding, Metric> counter) {
    return declared
        .params(PERCENT, SqlChecks.OUTSIDE)
        .bounded()
        .says(
            args ->
                (args.get(PERCENT) ? "the percentage of " : "the number of ")
                    + what.apply(args)
                    + SqlChecks.demand(args))
        .measure(on -> count(on, counter.apply(on)));
  }

  private static Rule.Measure count(Binding on, Metric count) {
    Metric all = on.count(Sql.TRUE);
    return new Rule.Measure(
        List.of(count, all),
        measured -> {
          long rows = measured.count(count);
          Number value = on.get(PERCENT) ? percent(rows, measured.count(all)) : (Number) rows;
          boolean passes = Bounds.of(on.args()).contain(value) != on.get(SqlChecks.OUTSIDE);
          return Rule.Observation.harmless(passes, value);
        });
  }

  private static BigDecimal percent(long part, long whole) {
    return BigDecimal.valueOf(part * 100)
        .divide(BigDecimal.valueOf(Math.max(1, whole)), MathContext.DECIMAL128);
  }

  static CheckType unsupported(String why) {
    return CheckType.named("unsupported", "A rule that Weir cannot run.")
        .says(args -> "the contract's rule must be met")
        .measure(
            on -> {
              throw WeirException.couldNotRun(why);
            });
  }
}
