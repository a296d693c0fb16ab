package dev.weir.core.diff;

import static dev.weir.core.diff.DifferingRowFinder.SURPLUS;

import dev.weir.core.WeirException;
import dev.weir.core.diff.AlignedSides.Slot;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.Row;
import dev.weir.core.result.SensitiveValueFilter;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.ValueOrder;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares the schemas and the rows of two datasets. */
public final class Diff {

  private static final int PROBED_ROWS = 2_000;

  private final Engine engine;
  private final DiffOptions options;
  private final AlignedSides sides;
  private final NumericTolerance tolerance;
  private final DifferenceCollector findings;

  private Diff(Engine engine, DiffOptions options, NumericTolerance tolerance, AlignedSides sides) {
    this.engine = engine;
    this.options = options;
    this.sides = sides;
    this.tolerance = tolerance;
    this.findings = new DifferenceCollector(sides.slots(), options.examples());
  }

  public static Difference of(Engine engine, DiffSide first, DiffSide second, DiffOptions options) {
    var tolerance = new NumericTolerance(options.rtol(), options.atol(), false);
    return within(tolerance, engine, first, second, options).difference();
  }

  /** Holds a difference, and how many of its unchanged rows are equal only within the tolerance. */
  record Found(Difference difference, long close) {}

  static Found within(
      NumericTolerance tolerance,
      Engine engine,
      DiffSide first,
      DiffSide second,
      DiffOptions options) {
    AlignedSides sides = AlignedSides.of(engine, first, second, options);
    Diff diff = new Diff(engine, options, tolerance, sides);
    Difference difference =
        guarded(sides, () -> diff.compare(extent(engine, first), extent(engine, second)));
    return new Found(difference, diff.findings.close());
  }

  /** Reads both sides, and hides an engine's error that could quote a sensitive value. */
  static <T> T guarded(AlignedSides sides, Supplier<T> reading) {
    try {
      return reading.get();
    } catch (EngineException e) {
      boolean sensitive = sides.slots().stream().anyMatch(Slot::sensitive);
      throw sensitive && e.mayQuoteData()
          ? WeirException.couldNotRun(
              "Cannot compare: " + SensitiveValueFilter.HIDDEN_MESSAGE + ".")
          : e;
    }
  }

  private static Difference.Extent extent(Engine engine, DiffSide side) {
    return new Difference.Extent(side.name(), engine.count(side.data().rows()));
  }

  private Difference compare(Difference.Extent first, Difference.Extent second) {
    List<Slot> slots = sides.slots();
    boolean keyed = slots.stream().anyMatch(Slot::key);
    Predicate<Slot> isExact = slot -> !tolerance.appliesTo(slot.type());
    List<Slot> together = slots.stream().filter(keyed ? Slot::key : isExact).toList();
    if (slots.isEmpty()) {
      findings.total(Difference.Kind.REMOVED, first.rows());
      findings.total(Difference.Kind.ADDED, second.rows());
    } else {
      boolean needsPairing = keyed || together.size() < slots.size();
      DifferingRowFinder.of(engine, sides, together)
          .ifPresent(needsPairing ? rows -> pair(rows, together, keyed) : this::count);
    }

    return findings.result(first, second, sides.changes(), sides.hidden());
  }

  /** Where only equal rows are partners, the engine counts, and only the examples leave it. */
  private void count(Relation rows) {
    List<Expr> side = List.of(SURPLUS.gt(Sql.literal(0)));
    Expr total = Sql.sum(SURPLUS.abs()).over(side, List.of());
    List<Expr> order = Sql.keyColumns(sides.slots().size());
    Expr rank = Sql.COUNT_ROWS.upToRow(side, order);
    Relation unequal = rows.where(SURPLUS.ne(Sql.literal(0)));
    Select ranked = Select.from(with(unequal, total.as("total"), rank.as("rank")));
    Expr isListed = Sql.column("rank").le(Sql.literal(Math.max(1, options.examples())));
    List<Row> first = engine.rows(ranked.filter(isListed).orderBy(List.of(Sql.column("rank"))));

    for (Row row : first) {
      CountedRow copies = new CountedRow(row);
      findings.unpaired(copies);
      findings.total(
          copies.spareFirst > 0 ? Difference.Kind.REMOVED : Difference.Kind.ADDED,
          row.count("total"));
    }
  }

  private void pair(Relation rows, List<Slot> together, boolean keyed) {
    List<Slot> others = sides.slots().stream().filter(slot -> !together.contains(slot)).toList();
    Slot axis = keyed ? null : mostSelective(others);
    Expr imbalance =
        Sql.max(SURPLUS.abs()).over(together.stream().map(Slot::value).toList(), List.of());
    List<Expr> order =
        Stream.of(together.stream(), Stream.ofNullable(axis), others.stream())
            .flatMap(slots -> slots)
            .distinct()
            .map(Slot::value)
            .toList();
    RowPairer pairing = new RowPairer(together, others, axis, tolerance, findings);
    engine.query(
        Select.from(with(rows, imbalance.as("imbalance")))
            .filter(Sql.column("imbalance").gt(Sql.literal(0)))
            .orderBy(order),
        pairing::row);
    pairing.finish();
  }

  private Relation with(Relation rows, Select.Item... more) {
    List<Select.Item> kept =
        Sql.concat(
            Sql.asKeys(Sql.keyColumns(sides.slots().size())),
            Sql.keep(List.of(DifferingRowFinder.IN_FIRST, DifferingRowFinder.IN_SECOND)));
    return rows.select(kept, more);
  }

  /** Picks the numeric column that best tells rows apart. Only speed depends on the choice. */
  private @Nullable Slot mostSelective(List<Slot> slots) {
    List<Slot> numbers = slots.stream().filter(slot -> slot.type().isNumber()).toList();
    if (numbers.size() < 2) {
      return numbers.isEmpty() ? null : numbers.get(0);
    }
    List<String> names = numbers.stream().map(slot -> Sql.keyName(slot.index())).toList();
    List<Row> probe = engine.rows(sides.first().columns(names).first(PROBED_ROWS));
    return Collections.max(numbers, Comparator.comparingLong(slot -> gaps(probe, slot)));
  }

  private long gaps(List<Row> rows, Slot slot) {
    List<Object> sorted =
        rows.stream()
            .map(row -> row.get(Sql.keyName(slot.index())))
            .filter(Objects::nonNull)
            .sorted(ValueOrder::compare)
            .toList();
    return IntStream.range(1, sorted.size())
        .filter(i -> !tolerance.holds(sorted.get(i - 1), sorted.get(i)))
        .count();
  }
}
