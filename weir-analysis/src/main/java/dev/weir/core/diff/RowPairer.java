package dev.weir.core.diff;

import dev.weir.core.Lists;
import dev.weir.core.diff.AlignedSides.Slot;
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

  private final List<Slot> together;
  private final List<Slot> others;
  private final @Nullable Slot axis;
  private final NumericTolerance tolerance;
  private final boolean keyed;
  private final DifferenceCollector findings;
  private final List<CountedRow> block = new ArrayList<>();

  /** The rows must be sorted by {@code together}, where partners are equal, then by the axis. */
  RowPairer(
      List<Slot> together,
      List<Slot> others,
      @Nullable Slot axis,
      NumericTolerance tolerance,
      DifferenceCollector findings) {
    this.together = together;
    this.others = others;
    this.axis = axis;
    this.tolerance = tolerance;
    this.keyed = together.stream().anyMatch(Slot::key);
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
      throw new TooManyAlike();
    }
  }

  @Override
  public void finish() {
    if (block.size() > 1 && !tolerance.equals(NumericTolerance.EXACT)) {
      double[] places = block.stream().mapToDouble(this::place).toArray();
      long unpaired = unpairedOfFirst();
      ToleranceMatcher.pair(block, places, tolerance, (a, b) -> agree(a, b, others, tolerance));
      findings.close(unpaired - unpairedOfFirst());
    }
    if (keyed) {
      pairChanged();
    }
    block.forEach(findings::unpaired);
    block.clear();
  }

  private long unpairedOfFirst() {
    return block.stream().mapToLong(row -> row.spareFirst).sum();
  }

  private boolean continues(CountedRow last, CountedRow next) {
    // No partners lie across a gap that is wider than the tolerance.
    return agree(last, next, together, NumericTolerance.EXACT)
        && (axis == null || tolerance.holds(last.value(axis), next.value(axis)));
  }

  private double place(CountedRow row) {
    return axis != null && row.value(axis) instanceof Number number
        ? number.doubleValue()
        : Double.NaN;
  }

  private static boolean agree(
      CountedRow a, CountedRow b, List<Slot> slots, NumericTolerance within) {
    for (Slot slot : slots) {
      if (!within.holds(a.value(slot), b.value(slot))) {
        return false;
      }
    }
    return true;
  }

  private Candidate candidate(CountedRow a, CountedRow b) {
    return new Candidate(
        a, b, Lists.filter(others, slot -> !tolerance.holds(a.value(slot), b.value(slot))));
  }

  /** Reports the unpaired rows that one key has on both sides as changed. */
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
      Candidate best = candidate(before.getFirst(), after.getFirst());
      int left = before.size() + after.size();
      if (left > 2 && block.size() <= MOST_COMPARED) {
        best =
            before.stream()
                .flatMap(old -> after.stream().map(fresh -> candidate(old, fresh)))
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

  private record Candidate(CountedRow before, CountedRow after, List<Slot> changes) {}
}
