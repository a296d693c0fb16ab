package dev.weir.core.diff;

import dev.weir.core.Lists;
import dev.weir.core.change.RowChanges;
import dev.weir.core.change.VersionComparer;
import dev.weir.core.check.Dataset;
import dev.weir.core.diff.AlignedSides.Slot;
import dev.weir.core.engine.Engine;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares two versions of a table with {@link Diff}, and chooses how to match their rows. */
public final class VersionDiff {
  private static final int EXAMPLES = 5;
  private static final DiffOptions WHOLE_ROWS =
      new DiffOptions(List.of(), 0, 0, false, List.of(), List.of(), EXAMPLES);

  /** A sum of a million doubles seldom moves by more when they are added in another order. */
  private static final NumericTolerance SUMMING = new NumericTolerance(1e-11, 0, true);

  private final Engine engine;
  private final VersionComparer.Versions versions;
  private final DiffSide before;
  private final DiffSide after;
  private final AlignedSides sides;
  private final NumericTolerance tolerance;

  private VersionDiff(Engine engine, VersionComparer.Versions versions) {
    this.engine = engine;
    this.versions = versions;
    this.before = DiffSide.of("before", versions.before());
    this.after = DiffSide.of("after", versions.after());
    this.sides = AlignedSides.of(engine, before, after, WHOLE_ROWS);
    this.tolerance = versions.isProduct() ? SUMMING : NumericTolerance.EXACT;
  }

  /** This is the {@link VersionComparer}. */
  public static RowChanges compare(Engine engine, VersionComparer.Versions versions) {
    VersionDiff diff = new VersionDiff(engine, versions);
    boolean isNew = versions.before().schema().fields().isEmpty();
    return Diff.guarded(
        diff.sides,
        () -> {
          VersionMatch match = diff.match();
          return match.report(versions.shared(), isNew, diff.valuesOfNewColumns(match.key()));
        });
  }

  private VersionMatch match() {
    long old = count(before);
    long fresh = count(after);
    if (old == 0 || fresh == 0) {
      return oneSided(old, fresh);
    }
    Set<String> shared = new HashSet<>();
    AlignedSides.pairs(before.data().schema(), after.data().schema())
        .forEach((first, second) -> shared.add(second.name()));
    return Lists.find(versions.keys(), shared::containsAll)
        .flatMap(key -> byKey(key, false))
        .orElseGet(() -> withoutDeclaredKey(old, fresh));
  }

  private long count(DiffSide side) {
    return side.data().rows().isKnownEmpty() ? 0 : engine.count(side.data().rows());
  }

  /** No row can have a partner, so only the examples are read. */
  private VersionMatch oneSided(long old, long fresh) {
    Dataset rows = (old == 0 ? after : before).data();

    List<Difference.Example> examples = List.of();
    Map<String, String> hidden = Map.of();
    if (old + fresh > 0) {
      Difference listed = firstRows(rows, old == 0);
      examples = listed.examples();
      hidden = listed.hidden();
    }
    Difference all =
        new Difference(
            sides.changes().isEmpty() && old + fresh == 0,
            new Difference.Extent(before.name(), old),
            new Difference.Extent(after.name(), fresh),
            sides.changes(),
            0,
            old,
            fresh,
            0,
            Map.of(),
            0,
            examples,
            hidden);
    return VersionMatch.withoutKey(new Diff.Found(all, 0));
  }

  /** Lists some rows as added or as removed, so that the diff alone decides what they show. */
  private Difference firstRows(Dataset rows, boolean areAdded) {
    DiffSide some = DiffSide.of("some", rows.with(Select.from(rows.visible()).first(EXAMPLES)));
    DiffSide none = DiffSide.of("none", rows.with(new Relation.Empty(rows.schema())));
    return Diff.of(engine, areAdded ? none : some, areAdded ? some : none, WHOLE_ROWS);
  }

  /** Rows are compared without the new columns, so no example of a difference shows those. */
  private List<Map<String, @Nullable Object>> valuesOfNewColumns(List<String> key) {
    Dataset rows = after.data();
    List<String> added =
        sides.changes().stream()
            .filter(change -> change.first() == null)
            .flatMap(change -> Stream.ofNullable(change.second()))
            .map(Difference.Column::name)
            .toList();
    if (added.isEmpty() || count(before) == 0 || count(after) == 0) {
      return List.of();
    }
    List<String> label = key.isEmpty() ? rows.schema().names().subList(0, 1) : key;
    Schema shown =
        new Schema(
            Lists.filter(
                rows.schema().fields(),
                field -> label.contains(field.name()) || added.contains(field.name())));
    Difference listed = firstRows(new Dataset(rows.rows(), shown, rows.hidden()), true);
    return Lists.map(listed.examples(), Difference.Example::second);
  }

  private Optional<VersionMatch> byKey(List<String> key, boolean isInferred) {
    return paired(WHOLE_ROWS.byKey(key.toArray(String[]::new)))
        .map(found -> VersionMatch.byKey(found, key, isInferred));
  }

  /** Returns nothing if too many rows are alike, as where a unique column is mostly null. */
  private Optional<Diff.Found> paired(DiffOptions options) {
    try {
      return Optional.of(Diff.within(tolerance, engine, before, after, options));
    } catch (TooManyAlike e) {
      return Optional.empty();
    }
  }

  private VersionMatch withoutDeclaredKey(long old, long fresh) {
    if (versions.isProduct() && old == 1 && fresh == 1 && !sides.slots().isEmpty()) {
      return VersionMatch.withoutKey(paired(WHOLE_ROWS.inOrder()).orElseThrow());
    }
    Diff.Found exact = Diff.within(NumericTolerance.EXACT, engine, before, after, WHOLE_ROWS);
    if (!hasLeftovers(exact) || sides.slots().isEmpty()) {
      return VersionMatch.withoutKey(exact);
    }
    KeyFinder finder = new KeyFinder(engine, before.data().schema(), sides, old == fresh);
    return Optional.of(finder.key())
        .filter(key -> !key.isEmpty())
        .flatMap(key -> byKey(key, true))
        .filter(match -> match.difference().changed() + match.rounded() > 0)
        .orElseGet(() -> unmatched(exact, finder.steady()));
  }

  private static boolean hasLeftovers(Diff.Found found) {
    return found.difference().removed() > 0 && found.difference().added() > 0;
  }

  private VersionMatch unmatched(Diff.Found exact, List<String> steady) {
    boolean mayBeRounded =
        sides.slots().stream().anyMatch(slot -> tolerance.appliesTo(slot.type()));
    Diff.Found found = mayBeRounded ? paired(WHOLE_ROWS).orElse(exact) : exact;
    List<String> differing =
        steady.isEmpty() || !hasLeftovers(found)
            ? List.of()
            : sides.slots().stream()
                .filter(slot -> !steady.contains(slot.name()) && !isOnlyRounded(slot))
                .map(Slot::name)
                .toList();
    return new VersionMatch(found.difference(), found.close(), List.of(), false, differing);
  }

  private boolean isOnlyRounded(Slot column) {
    String[] others =
        sides.slots().stream()
            .filter(slot -> !slot.equals(column))
            .map(Slot::name)
            .toArray(String[]::new);
    return tolerance.appliesTo(column.type())
        && paired(WHOLE_ROWS.ignoring(others)).filter(found -> !hasLeftovers(found)).isPresent();
  }
}
