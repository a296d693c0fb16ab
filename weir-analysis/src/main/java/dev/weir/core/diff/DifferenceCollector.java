package dev.weir.core.diff;

import dev.weir.core.diff.AlignedSides.Slot;
import dev.weir.core.diff.Difference.Example;
import dev.weir.core.diff.Difference.Kind;
import dev.weir.core.result.Sample;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Counts the rows that differ, and keeps the first of each kind. */
final class DifferenceCollector {
  private final List<Slot> slots;
  private final int mostExamples;
  private final Map<Kind, Long> counts = new HashMap<>();
  private final Map<Kind, Long> listed = new HashMap<>();
  private final long[] changesBySlot;
  private final List<Example> examples = new ArrayList<>();
  private long repeatedKeys;
  private long close;

  DifferenceCollector(List<Slot> slots, int mostExamples) {
    this.slots = slots;
    this.mostExamples = mostExamples;
    this.changesBySlot = new long[slots.size()];
  }

  /** Notes a row's copies that have no partner. */
  void unpaired(CountedRow row) {
    if (row.spareFirst > 0 && count(Kind.REMOVED, row.spareFirst)) {
      examples.add(new Example(Kind.REMOVED, row.spareFirst, key(row), rest(row), Map.of()));
    }
    if (row.spareSecond > 0 && count(Kind.ADDED, row.spareSecond)) {
      examples.add(new Example(Kind.ADDED, row.spareSecond, key(row), Map.of(), rest(row)));
    }
  }

  void changed(CountedRow before, CountedRow after, long copies, List<Slot> changed) {
    changed.forEach(slot -> changesBySlot[slot.index()] += copies);
    if (count(Kind.CHANGED, copies)) {
      examples.add(
          new Example(
              Kind.CHANGED,
              copies,
              key(before),
              shown(before, changed::contains),
              shown(after, changed::contains)));
    }
  }

  /** Sets a count that includes rows which were not noted one by one. */
  void total(Kind kind, long rows) {
    counts.put(kind, rows);
  }

  /** Notes rows that have a partner only within the tolerance. */
  void close(long rows) {
    close += rows;
  }

  long close() {
    return close;
  }

  void repeatedKey() {
    repeatedKeys++;
  }

  Difference result(
      Difference.Extent first,
      Difference.Extent second,
      List<Difference.ColumnChange> schema,
      Map<String, String> hidden) {
    Map<String, Long> changedColumns = new LinkedHashMap<>();
    slots.stream()
        .filter(slot -> changesBySlot[slot.index()] > 0)
        .forEach(slot -> changedColumns.put(slot.name(), changesBySlot[slot.index()]));
    long removed = counts.getOrDefault(Kind.REMOVED, 0L);
    long added = counts.getOrDefault(Kind.ADDED, 0L);
    long changed = counts.getOrDefault(Kind.CHANGED, 0L);
    return new Difference(
        schema.isEmpty() && removed + added + changed == 0,
        first,
        second,
        schema,
        first.rows() - removed - changed,
        removed,
        added,
        changed,
        changedColumns,
        repeatedKeys,
        examples.stream().sorted(Comparator.comparing(Example::kind)).toList(),
        hidden);
  }

  /** Returns whether there is room for an example. */
  private boolean count(Kind kind, long rows) {
    counts.merge(kind, rows, Long::sum);
    return listed.merge(kind, 1L, Long::sum) <= mostExamples;
  }

  private Map<String, @Nullable Object> shown(CountedRow row, Predicate<Slot> chosen) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (Slot slot : slots.stream().filter(chosen).toList()) {
      values.put(slot.name(), slot.sensitive() ? Sample.HIDDEN : CommonType.shown(row.value(slot)));
    }
    return values;
  }

  private Map<String, @Nullable Object> key(CountedRow row) {
    return shown(row, Slot::key);
  }

  private Map<String, @Nullable Object> rest(CountedRow row) {
    return shown(row, slot -> !slot.key());
  }
}
