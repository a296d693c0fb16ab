package dev.weir.entities.match;

import dev.weir.entities.values.EncodedColumn;
import dev.weir.entities.values.ValueKind;
import java.io.Serializable;
import java.util.List;

/**
 * Scores pairs by Fellegi and Sunter's model. Agreement weighs more for rare values, and each
 * {@link PairRelation} is a rival explanation of it. {@link ModelTrainer} sets the numbers.
 */
final class MatchModel implements Serializable {
  private static final double SUREST = 1e200;
  private static final double LEAST_RISE = 2;

  /** Near misses count for less once a value is this many times commoner than usual. */
  private static final double COMMON = 2;

  final MatchRecords input;
  final int fields;
  final PairRelation[] relations;

  /** This is the index of {@link PairRelation#MOVED}, or -1. */
  final int moved;

  final boolean hasBranches;

  /** If given names tell the sex, its attribute counts only against a match. Otherwise it is -1. */
  private final int impliedSex;

  /** By attribute and level, this is the level's chance in a match (the m probability). */
  final double[][] inMatch;

  /** This is the same chance for two different entities (the u probability). */
  final double[][] byChance;

  /** By relation and attribute, this is the chance that the attribute compares as in a match. */
  final double[][] shared;

  /** These are the prior odds of each relation against none at all. */
  final double[] relationOdds;

  double matchOdds;

  /** By attribute and level, this is the ratio of a text at the top of that level. */
  private final double[][] textEdges;

  MatchModel(MatchRecords input, boolean hasSisters) {
    this.input = input;
    this.fields = input.attributes.length;
    this.relations = PairRelation.among(input, hasSisters).toArray(PairRelation[]::new);
    this.moved = List.of(relations).indexOf(PairRelation.MOVED);
    this.hasBranches = List.of(relations).contains(PairRelation.BRANCHES);
    this.impliedSex = input.has(ValueKind.GIVEN_NAME::equals) ? input.indexOf(ValueKind.SEX) : -1;
    this.inMatch = new double[fields][AgreementLevel.COUNT];
    this.byChance = new double[fields][AgreementLevel.COUNT];
    this.shared = new double[relations.length][fields];
    this.textEdges = new double[fields][AgreementLevel.COUNT + 1];
    this.relationOdds = new double[relations.length];
  }

  /** Makes room for a ratio for each attribute, and last for the title among sister firms. */
  double[] noRatios() {
    return new double[fields + 1];
  }

  /** Adds, with a weight, how much likelier a comparison is in a match than by chance. */
  void add(int field, float grade, float share, double weight, double[] ratios) {
    int level = (int) grade;
    boolean isText = input.attributes[field].kind() == ValueKind.TEXT;
    ratios[field] += weight * (isText ? ofText(field, grade) : ratio(field, level, share));
    if (field == input.title && isText) {
      // Two models of a range are described as much alike as one model is by two sellers.
      ratios[fields] += level == 0 ? 0 : weight * ofText(field, grade);
    } else if (field == input.title) {
      double similar = PairRelation.amongSisters(AgreementLevel.of(level));
      if (hasBranches
          && level >= AgreementLevel.PART.grade()
          && level < AgreementLevel.DIFFERENT.grade()) {
        // Or matches would win by learning how alike the names of a chain's branches are.
        similar = Math.max(similar, inMatch[field][level]);
      }
      ratios[fields] += weight * similar / byChance[field][level];
    }
  }

  private double ratio(int field, int level, double share) {
    double ofEqual = inMatch[field][0] / share;
    if (level == 0) {
      return field == impliedSex ? 1 : Math.max(1, ofEqual);
    }
    // Nearly agreeing on a common value must not count for more than agreeing on it.
    double plain = inMatch[field][level] / byChance[field][level];
    double ofCommon = plain * Math.min(1, COMMON * byChance[field][0] / share);
    return Math.min(plain, Math.max(1, Math.min(ofCommon, ofEqual / 2)));
  }

  /** Rises smoothly, so that the likelier of two rivals in one level wins. */
  private double ofText(int field, float grade) {
    int level = (int) grade;
    double[] edges = textEdges[field];
    return edges[level] + (grade - level) * (edges[level + 1] - edges[level]);
  }

  /** Recomputes the ratios of texts. Call it when the chances have changed. */
  void smooth() {
    for (int field = 0; field < fields; field++) {
      double[] edges = textEdges[field];
      double below =
          inMatch[field][AgreementLevel.COUNT - 1] / byChance[field][AgreementLevel.COUNT - 1];
      edges[AgreementLevel.COUNT] = below / 2;
      for (int level = AgreementLevel.COUNT - 1; level >= 0; level--) {
        int above = level > AgreementLevel.FIRST_STEP ? level - 1 : 0;
        double ratio = Math.max(below * LEAST_RISE, inMatch[field][above] / byChance[field][above]);
        edges[level] =
            level >= AgreementLevel.FIRST_STEP ? Math.sqrt(below * ratio) : edges[level + 1];
        below = ratio;
      }
    }
  }

  double[] ratios(int a, int b) {
    double[] ratios = noRatios();
    for (int field = 0; field < fields; field++) {
      int x = input.code(field, a);
      int y = input.code(field, b);
      if (x == EncodedColumn.MISSING || y == EncodedColumn.MISSING) {
        ratios[field] = 1;
      } else {
        add(field, input.grade(field, x, y), input.share(field, x, y), 1, ratios);
      }
    }
    return ratios;
  }

  double forMatch(double[] ratios) {
    double odds = matchOdds;
    for (int field = 0; field < fields; field++) {
      odds *= ratios[field];
    }
    return Math.min(odds, SUREST) + (moved < 0 ? 0 : forRelation(moved, ratios));
  }

  double forRelation(int relation, double[] ratios) {
    double odds =
        relationOdds[relation] * (relations[relation].hasSimilarNames() ? ratios[fields] : 1);
    double[] rates = shared[relation];
    for (int field = 0; field < fields; field++) {
      odds *= 1 - rates[field] + rates[field] * ratios[field];
    }
    return Math.min(odds, SUREST);
  }

  /** Returns the odds of a match against all other explanations. */
  double odds(double[] ratios) {
    double others = 1;
    for (int relation = 0; relation < relations.length; relation++) {
      others += relation == moved ? 0 : forRelation(relation, ratios);
    }
    return forMatch(ratios) / others;
  }

  static double bits(double odds) {
    return StrictMath.log(odds) / StrictMath.log(2);
  }
}
