package dev.weir.entities.match;

import dev.weir.entities.values.EncodedColumn;
import java.util.HashMap;
import java.util.Map;

/**
 * Lowers the odds of a pair whose records have other candidates, by belief propagation. Where no
 * source has duplicates, a record has at most one partner in each other source.
 */
final class OneToOneDiscount {
  private static final int ROUNDS = 6;
  private static final double SUREST = 1e12;

  /** Each end of each pair has a place at its record, which the other end's source may fill. */
  private final int[] places;

  private final int count;

  OneToOneDiscount(long[] pairs, int[] sources) {
    Map<Long, Integer> known = new HashMap<>();
    places = new int[2 * pairs.length];
    for (int end = 0; end < places.length; end++) {
      long pair = pairs[end / 2];
      int record = end % 2 == 0 ? PackedPair.first(pair) : PackedPair.second(pair);
      int other = end % 2 == 0 ? PackedPair.second(pair) : PackedPair.first(pair);
      int source =
          sources[other] == EncodedColumn.MISSING ? sources.length + other : sources[other];

      places[end] =
          known.computeIfAbsent(
              (record * PackedPair.SPAN + source) * PackedPair.SCRAMBLE, unused -> known.size());
    }
    count = known.size();
  }

  /** Lowers each pair's odds by the claims of its rivals. */
  void discount(double[] odds) {
    double[] claims = new double[places.length];
    double[] totals = new double[count];
    for (int round = 0; round < ROUNDS; round++) {
      for (int end = 0; end < places.length; end++) {
        double claim = Math.min(odds[end / 2], SUREST) / rivals(end ^ 1, claims, totals);
        totals[places[end]] += claim - claims[end];
        claims[end] = claim;
      }
    }
    for (int i = 0; i < odds.length; i++) {
      odds[i] =
          Math.min(odds[i], SUREST)
              / (rivals(2 * i, claims, totals) * rivals(2 * i + 1, claims, totals));
    }
  }

  private double rivals(int end, double[] claims, double[] totals) {
    return 1 + Math.max(0, totals[places[end]] - claims[end]);
  }
}
