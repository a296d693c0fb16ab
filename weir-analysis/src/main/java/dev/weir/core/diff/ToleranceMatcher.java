package dev.weir.core.diff;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/**
 * Pairs as many rows as can be paired with a close one of the other side. Taking the first that is
 * close would not do: in 1.0, 1.1 against 1.1, 1.2, the equal rows must part. So it is a maximum
 * flow, by augmenting paths.
 */
final class ToleranceMatcher {
  private static final long STEPS = 200_000_000;
  private static final long STEPS_PER_ROW = 1_000;

  private final List<CountedRow> rows;
  private final double[] axis;
  private final NumericTolerance tolerance;
  private final BiPredicate<CountedRow, CountedRow> areClose;

  /** Each row of the second side maps to its partners on the first, with the number of pairs. */
  private final Map<Integer, Map<Integer, Long>> partners = new HashMap<>();

  private final BitSet spare = new BitSet();
  private final BitSet unvisited = new BitSet();
  private long stepsLeft;

  private ToleranceMatcher(
      List<CountedRow> rows,
      double[] axis,
      NumericTolerance tolerance,
      BiPredicate<CountedRow, CountedRow> areClose) {
    this.rows = rows;
    this.axis = axis;
    this.tolerance = tolerance;
    this.areClose = areClose;
    this.stepsLeft = STEPS + STEPS_PER_ROW * rows.size();
    for (int i = 0; i < rows.size(); i++) {
      spare.set(i, rows.get(i).spareSecond > 0);
      unvisited.set(i, rows.get(i).inSecond > 0);
    }
  }

  /**
   * Takes the pairs off the rows' spare copies. The rows ascend in {@code axis}, one of their
   * numbers, or that is NaN for all.
   */
  static void pair(
      List<CountedRow> rows,
      double[] axis,
      NumericTolerance tolerance,
      BiPredicate<CountedRow, CountedRow> areClose) {
    ToleranceMatcher matching = new ToleranceMatcher(rows, axis, tolerance, areClose);
    for (int row = 0; row < rows.size(); row++) {
      matching.pairDirectly(row);
    }
    for (int row = 0; row < rows.size(); row++) {
      boolean found = true;
      while (found && rows.get(row).spareFirst > 0 && !matching.spare.isEmpty()) {
        found = matching.augment(row);
      }
    }
  }

  private void pairDirectly(int row) {
    CountedRow first = rows.get(row);
    for (int other = first.spareFirst > 0 ? nextClose(row, spare, lowest(row)) : -1; other >= 0; ) {
      long pairs = Math.min(first.spareFirst, rows.get(other).spareSecond);
      join(row, other, pairs);
      use(row, other, pairs);
      other = first.spareFirst > 0 ? nextClose(row, spare, other + 1) : -1;
    }
  }

  /**
   * Seeks a chain of exchanges that ends at a spare row. What a failed search saw can serve no
   * later one.
   */
  private boolean augment(int start) {
    Map<Integer, Integer> reachedFrom = new HashMap<>();
    Map<Integer, Integer> freedBy = new HashMap<>(Map.of(start, -1));
    Deque<Integer> open = new ArrayDeque<>(List.of(start));
    while (!open.isEmpty()) {
      int row = open.poll();
      for (int other = nextClose(row, unvisited, lowest(row));
          other >= 0;
          other = nextClose(row, unvisited, other + 1)) {
        unvisited.clear(other);
        reachedFrom.put(other, row);
        if (spare.get(other)) {
          exchange(start, other, reachedFrom, freedBy);
          reachedFrom.keySet().forEach(unvisited::set);
          return true;
        }
        for (int partner : partnersOf(other).keySet()) {
          if (freedBy.putIfAbsent(partner, other) == null) {
            open.add(partner);
          }
        }
      }
    }
    return false;
  }

  private void exchange(
      int start, int end, Map<Integer, Integer> reachedFrom, Map<Integer, Integer> freedBy) {
    List<int[]> links = new ArrayList<>();
    long pairs = Math.min(rows.get(start).spareFirst, rows.get(end).spareSecond);
    for (int other = end; other >= 0; ) {
      int row = requireNonNull(reachedFrom.get(other));
      int former = requireNonNull(freedBy.get(row));
      links.add(new int[] {row, other, former});
      pairs = former < 0 ? pairs : Math.min(pairs, requireNonNull(partnersOf(former).get(row)));
      other = former;
    }
    for (int[] link : links) {
      join(link[0], link[1], pairs);
      if (link[2] >= 0) {
        join(link[0], link[2], -pairs);
      }
    }
    use(start, end, pairs);
  }

  private void use(int row, int other, long pairs) {
    rows.get(row).spareFirst -= pairs;
    rows.get(other).spareSecond -= pairs;
    spare.set(other, rows.get(other).spareSecond > 0);
  }

  private void join(int row, int other, long pairs) {
    partnersOf(other)
        .merge(row, pairs, (before, more) -> before + more == 0 ? null : before + more);
  }

  private Map<Integer, Long> partnersOf(int other) {
    long equal = Math.min(rows.get(other).inFirst, rows.get(other).inSecond);
    return partners.computeIfAbsent(
        other, unused -> new HashMap<>(equal == 0 ? Map.of() : Map.of(other, equal)));
  }

  /** Returns the first row that could be close to this one. */
  private int lowest(int row) {
    double least = axis[row] - tolerance.reach(axis[row]);
    int from = 0;
    for (int to = row; from < to; ) {
      int middle = (from + to) >>> 1;
      if (axis[middle] < least) {
        from = middle + 1;
      } else {
        to = middle;
      }
    }
    return from;
  }

  private int nextClose(int row, BitSet among, int from) {
    double most = axis[row] + tolerance.reach(axis[row]);
    for (int other = among.nextSetBit(from);
        other >= 0 && !(axis[other] > most);
        other = among.nextSetBit(other + 1)) {
      if (--stepsLeft < 0) {
        throw new TooManyAlike();
      }
      if (areClose.test(rows.get(row), rows.get(other))) {
        return other;
      }
    }
    return -1;
  }
}
