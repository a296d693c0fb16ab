package dev.weir.core.diff;

import dev.weir.core.engine.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds a distinct row, and counts its copies on each side that have no partner yet. */
final class CountedRow {
  final List<@Nullable Object> values;
  final long inFirst;
  final long inSecond;
  long spareFirst;
  long spareSecond;

  /** Equal rows start as each other's partners. */
  CountedRow(Row row) {
    this.values = row.values();
    this.inFirst = row.count(DifferingRowFinder.IN_FIRST);
    this.inSecond = row.count(DifferingRowFinder.IN_SECOND);
    this.spareFirst = Math.max(0, inFirst - inSecond);
    this.spareSecond = Math.max(0, inSecond - inFirst);
  }

  @Nullable Object value(AlignedSides.Slot slot) {
    return values.get(slot.index());
  }
}
