package dev.weir.core.diff;

import dev.weir.core.Lists;
import dev.weir.core.diff.AlignedSides.Slot;
import dev.weir.core.engine.Engine;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks in the rows of two versions of a table for columns by which to match them. */
final class KeyFinder {
  private static final int MOST_PARTS = 6;
  private static final Pattern IDENTIFIER = Pattern.compile("(?i)(?:.*[_ ])?(?:id|key|uuid)");

  private final Engine engine;
  private final Schema declared;
  private final AlignedSides sides;
  private final List<Slot> steady;

  /** It reads both sides once, if they have as many rows. */
  KeyFinder(Engine engine, Schema declared, AlignedSides sides, boolean haveAsManyRows) {
    this.engine = engine;
    this.declared = declared;
    this.sides = sides;
    this.steady = haveAsManyRows ? withSameValues() : List.of();
  }

  /** Returns the columns that hold the same values on both sides, in whichever rows. */
  List<String> steady() {
    return Lists.map(steady, Slot::name);
  }

  private List<Slot> withSameValues() {
    Type wide = Type.decimal(Type.MAX_PRECISION, 0);
    List<Select.Item> sums =
        Sql.asKeys(
            Lists.map(
                sides.slots(),
                slot -> Sql.sum(DifferingRowFinder.digest(List.of(slot)).cast(wide))));
    List<@Nullable Object> first = engine.rows(sides.first().select(sums)).get(0).values();
    List<@Nullable Object> second = engine.rows(sides.second().select(sums)).get(0).values();
    return Lists.filter(
        sides.slots(), slot -> Objects.equals(first.get(slot.index()), second.get(slot.index())));
  }

  /** Returns columns that are unique on each side, or none. A changed query leaves them steady. */
  List<String> key() {
    return among(steady)
        .or(() -> among(sides.slots()))
        .map(key -> Lists.map(key, Slot::name))
        .orElse(List.of());
  }

  /** Tries the first column that is named like an identifier, and then the leading ones. */
  private Optional<List<Slot>> among(List<Slot> columns) {
    List<Slot> labels = Lists.filter(columns, this::isLabel);
    Stream<List<Slot>> named =
        labels.stream()
            .filter(slot -> IDENTIFIER.matcher(slot.name()).matches())
            .limit(1)
            .map(List::of);
    // A query lists the columns that it groups by first.
    Stream<List<Slot>> leading =
        IntStream.rangeClosed(1, Math.min(MOST_PARTS, labels.size()))
            .mapToObj(size -> labels.subList(0, size));
    return Stream.concat(named, leading)
        .distinct()
        .filter(key -> key.size() < sides.slots().size())
        .filter(key -> isUnique(sides.first(), key) && isUnique(sides.second(), key))
        .findFirst();
  }

  /** Amounts are often unique by chance, and are what a change of logic changes. */
  private boolean isLabel(Slot slot) {
    Type type = declared.find(slot.name()).orElseThrow().type();
    return !type.isNested() && !type.isFloating() && type.scale() == 0;
  }

  private boolean isUnique(Relation side, List<Slot> key) {
    Relation groups = side.select(Sql.COUNT_ROWS.as("copies")).groupBy(Lists.map(key, Slot::value));
    return engine.count(groups.where(Sql.column("copies").gt(Sql.literal(1)))) == 0;
  }
}
