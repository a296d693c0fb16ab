package dev.weir.core.builtin;

import static dev.weir.core.check.Param.COLUMN;

import dev.weir.core.Names;
import dev.weir.core.check.Args;
import dev.weir.core.check.Binding;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Operand;
import dev.weir.core.check.Param;
import dev.weir.core.check.Ref;
import dev.weir.core.check.Rule;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Declares the checks that compare each row with its neighbours. */
public final class SequenceChecks {
  private static final Param<List<Ref.Column>> PER =
      Param.columns(
              "per",
              "Columns that split the rows into separate sequences, such as a customer's id.")
          .orElse(List.of());
  private static final Param<Boolean> STRICTLY =
      Param.flag("strictly", "Whether an equal value fails.", false);
  private static final Param<Optional<Node>> STEP =
      Param.value(
              "step",
              "The greatest distance between neighbours: a number (1 by default), or for times a"
                  + " length such as `1h` (`1d` by default).")
          .optional();
  private static final Param<Ref.Column> FROM = Param.column("from", "Where each range starts.");
  private static final Param<Ref.Column> TO =
      Param.column("to", "Where it ends; null means never.");
  private static final Param<Boolean> INCLUSIVE =
      Param.flag(
          "inclusive",
          "Whether a range includes its end, so that the next cannot start there.",
          false);

  private static final String BEFORE = Position.RESERVED_PREFIX + "before";
  private static final String AFTER = Position.RESERVED_PREFIX + "after";
  private static final String ENDLESS = Position.RESERVED_PREFIX + "endless";

  static final CheckType INCREASING =
      CheckType.builtIn(
              "increasing",
              "Each value is at least the one before it in the file. Nulls are passed over.")
          .params(COLUMN, STRICTLY, PER, AsTimeOption.PARAM)
          .says(args -> trend(args, args.get(STRICTLY) ? "rise" : "not fall"))
          .example("increasing: reading", "reading;1;1;5", "reading;1;5;4")
          .amongNewRows()
          .perRow(on -> monotonic(on, on.get(STRICTLY) ? Fn.GT : Fn.GE));

  static final CheckType DECREASING =
      CheckType.builtIn(
              "decreasing",
              "Each value is at most the one before it in the file. Nulls are passed over.")
          .params(COLUMN, STRICTLY, PER, AsTimeOption.PARAM)
          .says(args -> trend(args, args.get(STRICTLY) ? "fall" : "not rise"))
          .example("decreasing: {column: balance, strictly: true}", "balance;9;3", "balance;9;9")
          .amongNewRows()
          .perRow(on -> monotonic(on, on.get(STRICTLY) ? Fn.LT : Fn.LE));

  public static final CheckType NO_GAPS =
      CheckType.builtIn(
              "no_gaps",
              "Numbers, dates or times, in any order and with the published rows, leave no gap. The"
                  + " first row after each gap fails.")
          .params(COLUMN, STEP, PER)
          .says(
              args ->
                  args.get(COLUMN)
                      + " must have no gaps"
                      + args.get(STEP).map(step -> " over " + step).orElse("")
                      + per(args))
          .example(
              "no_gaps: day", "day;2026-01-02;2026-01-01;2026-01-02", "day;2026-01-01;2026-01-03")
          .example(
              "no_gaps: {column: number, per: till}",
              "till,number;a,1;a,2;b,7",
              "till,number;a,1;b,2;a,3")
          .perRelatedRow(SequenceChecks::noGaps);

  static final CheckType NO_OVERLAPS =
      CheckType.builtIn(
              "no_overlaps",
              "Ranges overlap neither each other nor the published ones. Both of a pair fail, and"
                  + " so does one that ends before it starts.")
          .params(FROM, TO, INCLUSIVE, PER)
          .says(args -> args.fill("the ranges from {from} to {to} must not overlap") + per(args))
          .example(
              "no_overlaps: {from: starts, to: ends, per: room}",
              "room,starts,ends;a,1,5;a,5,;b,2,3",
              "room,starts,ends;a,1,9;a,2,3")
          .perRelatedRow(SequenceChecks::noOverlaps);

  static final List<CheckType> ALL = List.of(INCREASING, DECREASING, NO_GAPS, NO_OVERLAPS);

  private SequenceChecks() {}

  private static String trend(Args args, String verb) {
    return args.get(COLUMN) + " must " + verb + " from row to row" + per(args);
  }

  private static String per(Args args) {
    return args.get(PER).isEmpty() ? "" : " for the same " + Names.list(args.get(PER));
  }

  /** Returns the values that the rows of one sequence have in common. */
  private static List<Expr> sequence(Binding on) {
    return Sql.concat(on.columns(on.get(PER)).stream().map(Operand::value).toList(), on.groups());
  }

  private static Select.Item previous(Binding on, Operand column, List<Expr> order) {
    return Sql.aggregate(Agg.PREVIOUS, column.present()).over(sequence(on), order).as(BEFORE);
  }

  private static List<Operand> shown(Binding on, Operand... columns) {
    return Sql.concat(on.columns(on.get(PER)), List.of(columns)).stream().distinct().toList();
  }

  private static Rule.PerRow monotonic(Binding on, Fn comparison) {
    Operand column = AsTimeOption.view(on, on.column());
    Expr before = Sql.column(BEFORE);
    Select.Item previous = previous(on, column, Position.KEY);
    return on.rule(
        on.rows().where(on.column().value().isNotNull()),
        shown(on, on.column()),
        List.of(previous),
        Sql.and(
            Sql.not(column.isMissing()),
            Sql.or(before.isNull(), Sql.call(comparison, column.value(), before))));
  }

  private static Rule.PerRow noGaps(Binding on) {
    Operand column = on.column().type().isTime() ? on.column() : on.column().numeric();
    Expr before = Sql.column(BEFORE);
    // Among equal values a published one comes first, so that only a new gap is reported.
    Select.Item previous =
        previous(on, column, List.of(column.present(), Position.VALUE.isNotNull(), Position.VALUE));
    Expr distance;
    Expr step;
    if (column.type().isTime()) {
      Expr micros = Sql.call(Fn.EPOCH_MICROS, column.value());
      distance = micros.minus(Sql.call(Fn.EPOCH_MICROS, before));
      step =
          Sql.literal(
              on.get(STEP).map(Node::duration).orElse(Duration.ofDays(1)).toMillis() * 1000);
    } else {
      BigDecimal given = on.get(STEP).map(Node::number).orElse(BigDecimal.ONE);
      distance = widened(column.value(), column.type()).minus(before);
      step = withRounding(Sql.literal(given), column, before);
    }
    List<Operand> shown = shown(on, on.column());
    Expr value = column.value();
    Expr isValid = column.type().isFloating() ? value.isFinite() : value.isNotNull();
    Expr isNear = Sql.or(before.isNull(), distance.le(step));
    Relation rows = on.withEarlier(shown).where(on.column().value().isNotNull());
    Rule.PerRow rule = on.rule(rows, shown, List.of(previous), Sql.and(isValid, isNear));
    return on.showing(rule, before.as("previous " + column.name()), column);
  }

  /** In floating point, 0.8 - 0.7 is a little more than 0.1. */
  private static Expr withRounding(Expr step, Operand column, Expr before) {
    if (!column.type().isFloating()) {
      return step;
    }
    double precision = column.type().equals(Type.DOUBLE) ? Math.ulp(1.0) : Math.ulp(1.0f);
    Expr size = column.value().abs().plus(before.abs());
    return step.plus(size.times(Sql.literal(precision)));
  }

  /** The distance between two integers may not fit their type. */
  private static Expr widened(Expr value, Type type) {
    return type.isInteger() ? value.cast(Type.decimal(Type.MAX_PRECISION - 12, 0)) : value;
  }

  private static Rule.PerRow noOverlaps(Binding on) {
    Operand from = on.column(on.get(FROM));
    Operand to = on.column(on.get(TO));
    Expr start = from.comparableTo(to).present();
    Expr end = to.comparableTo(from).present();
    Expr isRange = Sql.and(start.isNotNull(), Sql.or(to.value().isNull(), start.le(end).isTrue()));
    // An invalid range fails by itself, and is kept apart so that no other row fails with it.
    List<Expr> partition = Sql.concat(sequence(on), List.of(isRange));
    List<Expr> order = List.of(start, end, Position.VALUE);
    BiFunction<Expr, Expr.Window.Frame, Expr> window =
        (aggregate, frame) -> new Expr.Window(aggregate, partition, order, frame);
    List<Select.Item> neighbours =
        List.of(
            window.apply(Sql.max(end), Expr.Window.Frame.BEFORE_ROW).as(BEFORE),
            window.apply(Sql.max(end.isNull()), Expr.Window.Frame.BEFORE_ROW).as(ENDLESS),
            window.apply(Sql.aggregate(Agg.NEXT, start), Expr.Window.Frame.ALL).as(AFTER));
    Fn clear = on.get(INCLUSIVE) ? Fn.LT : Fn.LE;
    Expr before = Sql.column(BEFORE);
    Expr after = Sql.column(AFTER);
    Expr accepted =
        Sql.and(
            isRange,
            Sql.not(Sql.column(ENDLESS).isTrue()),
            Sql.or(before.isNull(), Sql.call(clear, before, start)),
            Sql.or(after.isNull(), Sql.call(clear, end, after)));
    List<Operand> shown = shown(on, from, to);
    return on.rule(
        on.withEarlier(shown).where(from.value().isNotNull()), shown, neighbours, accepted);
  }
}
