package dev.weir.entities.match;

import dev.weir.entities.values.ValueKind;
import java.util.function.DoubleUnaryOperator;

/** What one round of training finds out about each {@link PairRelation}. */
final class PairRelationCounts {
  private static final double NEGLIGIBLE = 1e-4;

  /**
   * Before the data is seen, a rate is this much of its limit, with the weight of so many pairs.
   */
  private static final double EXPECTED = 0.7;

  private static final double PRIOR_PAIRS = 2;

  private final MatchModel model;
  private final double[] pairs;
  private final double[] odds;
  private final double[][] compared;
  private final double[][] sharing;

  PairRelationCounts(MatchModel model) {
    this.model = model;
    this.pairs = new double[model.ties.length];
    this.odds = new double[model.ties.length];
    this.compared = new double[model.ties.length][model.fields];
    this.sharing = new double[model.ties.length][model.fields];
  }

  /**
   * Counts a pair that matches with this chance.
   *
   * @param weights by attribute, how much the pair tells of matches; what a move explains comes off
   */
  void add(PairSample sample, int pair, double[] ratios, double ofMatch, double[] weights) {
    double others = 1;
    for (int tie = 0; tie < odds.length; tie++) {
      odds[tie] = model.forTie(tie, ratios);
      others += tie == model.moved ? 0 : odds[tie];
    }
    for (int tie = 0; tie < odds.length; tie++) {
      double chance =
          odds[tie]
              * (tie != model.moved
                  ? (1 - ofMatch) / others
                  : ofMatch < NEGLIGIBLE ? 0 : ofMatch / model.forMatch(ratios));
      pairs[tie] += chance;
      for (int field = 0; field < model.fields && chance > NEGLIGIBLE; field++) {
        if (sample.has(pair, field)) {
          double rate = model.shared[tie][field];
          double shared = chance * rate * ratios[field] / (1 - rate + rate * ratios[field]);
          compared[tie][field] += chance;
          sharing[tie][field] += shared;
          weights[field] -= tie == model.moved ? chance - shared : 0;
        }
      }
    }
  }

  /** The number of matches that are moves. */
  double moves() {
    return model.moved < 0 ? 0 : pairs[model.moved];
  }

  /** Sets the model's numbers, given the odds that a count of pairs stands for. */
  void apply(DoubleUnaryOperator oddsOf) {
    for (int tie = 0; tie < odds.length; tie++) {
      double credible = 1;
      for (int field = 0; field < model.fields; field++) {
        ValueKind kind = model.corpus.attributes[field].kind();
        boolean isTitle = field == model.corpus.title;
        double limit = model.ties[tie].limit(kind, isTitle);
        double rate =
            (sharing[tie][field] + PRIOR_PAIRS * EXPECTED * limit)
                / (compared[tie][field] + PRIOR_PAIRS);
        model.shared[tie][field] =
            Math.max(model.ties[tie].least(kind, isTitle), Math.min(limit, rate));
        if (rate > limit && (kind == ValueKind.GIVEN_NAME || kind.isProof())) {
          // Households that are nearly all twins are matches, which the tie must not grow on.
          credible = Math.min(credible, (1 - rate) / (1 - limit));
        }
      }
      model.tieOdds[tie] = oddsOf.applyAsDouble(pairs[tie] * credible);
    }
  }
}
