package dev.weir.entities.match;

import dev.weir.entities.values.ValueKind;
import java.util.function.DoubleUnaryOperator;

/** Counts what one round of training finds out about each {@link PairRelation}. */
final class PairRelationCounts {
  private static final double NEGLIGIBLE = 1e-4;

  /** Before the data is seen, a rate is this much of its limit. */
  private static final double EXPECTED = 0.7;

  private static final double PRIOR_PAIRS = 2;

  private final MatchModel model;
  private final double[] pairs;
  private final double[] odds;
  private final double[][] compared;
  private final double[][] sharing;

  PairRelationCounts(MatchModel model) {
    this.model = model;
    this.pairs = new double[model.relations.length];
    this.odds = new double[model.relations.length];
    this.compared = new double[model.relations.length][model.fields];
    this.sharing = new double[model.relations.length][model.fields];
  }

  /**
   * Counts a pair that matches with this chance.
   *
   * @param weights by attribute, how much the pair tells of matches; what a move explains comes off
   */
  void add(PairSample sample, int pair, double[] ratios, double ofMatch, double[] weights) {
    double others = 1;
    for (int relation = 0; relation < odds.length; relation++) {
      odds[relation] = model.forRelation(relation, ratios);
      others += relation == model.moved ? 0 : odds[relation];
    }
    for (int relation = 0; relation < odds.length; relation++) {
      double chance =
          odds[relation]
              * (relation != model.moved
                  ? (1 - ofMatch) / others
                  : ofMatch < NEGLIGIBLE ? 0 : ofMatch / model.forMatch(ratios));
      pairs[relation] += chance;
      for (int field = 0; field < model.fields && chance > NEGLIGIBLE; field++) {
        if (sample.has(pair, field)) {
          double rate = model.shared[relation][field];
          double shared = chance * rate * ratios[field] / (1 - rate + rate * ratios[field]);
          compared[relation][field] += chance;
          sharing[relation][field] += shared;
          weights[field] -= relation == model.moved ? chance - shared : 0;
        }
      }
    }
  }

  /** Counts the matches that are moves. */
  double moves() {
    return model.moved < 0 ? 0 : pairs[model.moved];
  }

  /** Sets the model's numbers, given the odds that a count of pairs stands for. */
  void apply(DoubleUnaryOperator oddsOf) {
    for (int relation = 0; relation < odds.length; relation++) {
      double credible = 1;
      for (int field = 0; field < model.fields; field++) {
        ValueKind kind = model.input.attributes[field].kind();
        boolean isTitle = field == model.input.title;
        double limit = model.relations[relation].limit(kind, isTitle);
        double rate =
            (sharing[relation][field] + PRIOR_PAIRS * EXPECTED * limit)
                / (compared[relation][field] + PRIOR_PAIRS);
        model.shared[relation][field] =
            Math.max(model.relations[relation].least(kind, isTitle), Math.min(limit, rate));
        if (rate > limit && (kind == ValueKind.GIVEN_NAME || kind.isStrongKey())) {
          // Households that are nearly all twins are matches, which must not count for the
          // relation.
          credible = Math.min(credible, (1 - rate) / (1 - limit));
        }
      }
      model.relationOdds[relation] = oddsOf.applyAsDouble(pairs[relation] * credible);
    }
  }
}
