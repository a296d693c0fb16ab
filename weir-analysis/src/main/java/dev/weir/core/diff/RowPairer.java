package dev.weir.core.diff;

import dev.weir.core.engine.Row;
import dev.weir.core.engine.RowSink;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Pairs the rows of a sorted stream, one block of possible partners at a time. */
final class RowPairer implements RowSink {
  private static final int BYTES_PER_VALUE = 128;
  private static final long MOST_VALUES_IN_BLOCK =
      Runtime.getRuntime().maxMemory() / BYTES_PER_VALUE;

  /** Among more rows of one key, partners are taken in order and not by likeness. */
  private static final int MOST_COMPARED = 50;

  private final List<AlignedSides.Slot> together;
  private final List<AlignedSides.Slot> others;
  private final AlignedSides.@Nullable Slot axis;
  private final NumericTolerance closeness;
  private final boolean keyed;
  private final DifferenceCollector findings;
  private final List<CountedRow> block = new ArrayList<>();

  /**
   * For rows that are sorted by {@code together}, in which partners are equal, and then by {@code
   * axis}, one of the {@code others}.
   */
  RowPairer(
      List<AlignedSides.Slot> together,
      List<AlignedSides.Slot> others,
      AlignedSides.@Nullable Slot axis,
      NumericTolerance closeness,
      DifferenceCollector findings) {
    this.together = together;
    this.others = others;
    this.axis = axis;
    this.closeness = closeness;
    this.keyed = together.stream().anyMatch(AlignedSides.Slot::key);
    this.findings = findings;
  }

  @Override
  public void row(Row row) {
    CountedRow next = new CountedRow(row);
    if (!block.isEmpty() && !continues(block.get(block.size() - 1), next)) {
      finish();
    }
    block.add(next);
    if ((long) block.size() * next.values.size() > MOST_VALUES_IN_BLOCK) {
      throw ToleranceMatcher.tooCostly();
    }
  }

  @Override
  public void finish() {
    if (block.size() > 1 && !closeness.equals(NumericTolerance.EXACT)) {
      ToleranceMatcher.pair(
          block, block.stream().mapToDouble(this::place).toArray(), closeness, this::areClose);
    }
    if (keyed) {
      pairChanged();
    }
    block.forEach(findings::unpaired);
    block.clear();
  }

  private boolean continues(CountedRow last, CountedRow next) {
    for (AlignedSides.Slot slot : together) {
      if (!NumericTolerance.EXACT.holds(
          last.values.get(slot.index()), next.values.get(slot.index()))) {
        return false;
      }
    }
    // No partners lie across a gap that is wider than the tolerance.
    return axis == null
        || closeness.holds(last.values.get(axis.index()), next.values.get(axis.index()));
  }

  private double place(CountedRow row) {
    return axis != null && row.values.get(axis.index()) instanceof Number number
        ? number.doubleValue()
        : Double.NaN;
  }

  private boolean areClose(CountedRow a, CountedRow b) {
    for (AlignedSides.Slot slot : others) {
      if (!closeness.holds(a.values.get(slot.index()), b.values.get(slot.index()))) {
        return false;
      }
    }
    return true;
  }

  private List<AlignedSides.Slot> changes(CountedRow a, CountedRow b) {
    return others.stream()
        .filter(slot -> !closeness.holds(a.values.get(slot.index()), b.values.get(slot.index())))
        .toList();
  }

  /** What is left of one key on both sides has changed. */
  private void pairChanged() {
    Deque<CountedRow> before = new ArrayDeque<>();
    Deque<CountedRow> after = new ArrayDeque<>();
    long inFirst = 0;
    long inSecond = 0;
    for (CountedRow row : block) {
      inFirst += row.inFirst;
      inSecond += row.inSecond;
      if (row.spareFirst + row.spareSecond > 0) {
        (row.spareFirst > 0 ? before : after).add(row);
      }
    }
    if (Math.max(inFirst, inSecond) > 1 && before.size() + after.size() > 0) {
      findings.repeatedKey();
    }
    while (!before.isEmpty() && !after.isEmpty()) {
      Candidate best =
          new Candidate(
              before.getFirst(), after.getFirst(), changes(before.getFirst(), after.getFirst()));
      int left = before.size() + after.size();
      if (left > 2 && block.size() <= MOST_COMPARED) {
        best =
            before.stream()
                .flatMap(
                    old ->
                        after.stream().map(fresh -> new Candidate(old, fresh, changes(old, fresh))))
                .min(Comparator.comparingInt(candidate -> candidate.changes.size()))
                .orElseThrow();
      }
      long pairs = Math.min(best.before.spareFirst, best.after.spareSecond);
      findings.changed(best.before, best.after, pairs, best.changes);
      best.before.spareFirst -= pairs;
      best.after.spareSecond -= pairs;
      if (best.before.spareFirst == 0) {
        before.remove(best.before);
      }
      if (best.after.spareSecond == 0) {
        after.remove(best.after);
      }
    }
  }

  private record Candidate(CountedRow before, CountedRow after, List<AlignedSides.Slot> changes) {}
}
