package dev.weir.core.gate;

import dev.weir.core.origin.Load;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Says which of two deliveries wins in a merge. Rows hold the {@link Rank} at which their delivery
 * was loaded, but a late file or a correction applies before deliveries that were loaded earlier.
 *
 * @param ranks in the order in which their deliveries apply; empty if that is the order of loading
 * @param isRepeated whether a record only repeats one of the previous file at its path, and so says
 *     nothing new about its key
 * @param deletes those that the table remembers: the key, the watermark and the rank of each
 */
public record Precedence(List<Long> ranks, Expr isRepeated, Relation deletes) {
  public static final Precedence AS_LOADED = new Precedence(List.of(), Sql.FALSE, Position.NONE);

  /** The ranks from {@code first} on, whose places are all the same distance from them. */
  private record Run(long first, long shift) {}

  public static Precedence of(List<Long> ranks) {
    return ranks.equals(ranks.stream().sorted().toList())
        ? AS_LOADED
        : new Precedence(ranks, Sql.FALSE, Position.NONE);
  }

  public Precedence repeating(Expr condition) {
    return new Precedence(ranks, condition, deletes);
  }

  public Precedence remembering(Relation earlierDeletes) {
    return new Precedence(ranks, isRepeated, earlierDeletes);
  }

  /** Tells whether a delivery that has been loaded applies after the one of this rank. */
  boolean isLate(Expr rank) {
    return !ranks.isEmpty() && !rank.equals(Sql.literal(ranks.get(ranks.size() - 1)));
  }

  Tombstones tombstones(Load load) {
    return new Tombstones(load, deletes, place(Rank.VALUE));
  }

  /** Returns a number that is greater for the rank whose delivery applies later. */
  public Expr place(Expr rank) {
    Map<Long, Long> shifts = new TreeMap<>();
    for (int place = 0; place < ranks.size(); place++) {
      shifts.put(ranks.get(place), place - ranks.get(place));
    }
    if (rank instanceof Expr.Literal literal && literal.value() instanceof Long known) {
      return Sql.literal(known + shifts.getOrDefault(known, 0L));
    }
    List<Run> runs = new ArrayList<>();
    shifts.forEach(
        (first, shift) -> {
          if (runs.isEmpty() || runs.get(runs.size() - 1).shift() != shift) {
            runs.add(new Run(first, shift));
          }
        });
    return runs.isEmpty() ? rank : rank.plus(shift(rank, runs));
  }

  /** Halves the runs, so that the expression stays shallow however many files were late. */
  private static Expr shift(Expr rank, List<Run> runs) {
    int middle = runs.size() / 2;
    return middle == 0
        ? Sql.literal(runs.get(0).shift())
        : Sql.ifElse(
            rank.lt(Sql.literal(runs.get(middle).first())),
            shift(rank, runs.subList(0, middle)),
            shift(rank, runs.subList(middle, runs.size())));
  }
}
