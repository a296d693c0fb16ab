package dev.weir.entities.match;

import dev.weir.entities.values.EncodedColumn;
import dev.weir.entities.values.ValueKind;
import java.io.Serializable;
import java.util.List;

/**
 * Fellegi and Sunter's model, with agreement weighted by how rare the value is, and with {@link
 * PairRelation}s as rival explanations of it. {@link ModelTrainer} sets the numbers.
 */
public final class MatchModel implements Serializable {
  private static final double SUREST = 1e200;
  private static final double LEAST_RISE = 2;

  /** How many times commoner than usual a value is before its near misses count for less. */
  private static final double COMMON = 2;

  final MatchRecords corpus;
  final int fields;
  final PairRelation[] ties;

  /** The index of {@link PairRelation#MOVED}, or -1. */
  final int moved;

  final boolean hasBranches;

  /** The attribute of sex if given names already tell it, so that it only counts against; or -1. */
  private final int impliedSex;

  /** By attribute and level, its chance in a match. */
  final double[][] inMatch;

  /** The same for two different entities. */
  final double[][] byChance;

  /** By tie and attribute, the chance that it compares as it would in a match. */
  final double[][] shared;

  /** Of each tie against no tie at all, before a pair is looked at. */
  final double[] tieOdds;

  double matchOdds;

  /** By attribute and level, the ratio of a text at the top of that level. */
  private final double[][] textEdges;

  MatchModel(MatchRecords corpus, boolean hasSisters) {
    this.corpus = corpus;
    this.fields = corpus.attributes.length;
    this.ties = PairRelation.among(corpus, hasSisters).toArray(PairRelation[]::new);
    this.moved = List.of(ties).indexOf(PairRelation.MOVED);
    this.hasBranches = List.of(ties).contains(PairRelation.BRANCHES);
    this.impliedSex = corpus.has(ValueKind.GIVEN_NAME::equals) ? corpus.indexOf(ValueKind.SEX) : -1;
    this.inMatch = new double[fields][AgreementLevel.COUNT];
    this.byChance = new double[fields][AgreementLevel.COUNT];
    this.shared = new double[ties.length][fields];
    this.textEdges = new double[fields][AgreementLevel.COUNT + 1];
    this.tieOdds = new double[ties.length];
  }

  /** Room for a ratio for each attribute, and last for that of the title among sister firms. */
  double[] noRatios() {
    return new double[fields + 1];
  }

  /** Adds, with a weight, how much likelier a comparison is in a match than by chance. */
  void add(int field, float grade, float share, double weight, double[] ratios) {
    int level = (int) grade;
    boolean isText = corpus.attributes[field].kind() == ValueKind.TEXT;
    ratios[field] += weight * (isText ? ofText(field, grade) : ratio(field, level, share));
    if (field == corpus.title && isText) {
      // Two models of a range are described as much alike as one model is by two sellers.
      ratios[fields] += level == 0 ? 0 : weight * ofText(field, grade);
    } else if (field == corpus.title) {
      double kindred = PairRelation.amongSisters(AgreementLevel.of(level));
      if (hasBranches
          && level >= AgreementLevel.PART.grade()
          && level < AgreementLevel.DIFFERENT.grade()) {
        // Or matches would win by learning how alike the names of a chain's branches are.
        kindred = Math.max(kindred, inMatch[field][level]);
      }
      ratios[fields] += weight * kindred / byChance[field][level];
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

  /** To be called when the chances have changed. */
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
      int x = corpus.code(field, a);
      int y = corpus.code(field, b);
      if (x == EncodedColumn.MISSING || y == EncodedColumn.MISSING) {
        ratios[field] = 1;
      } else {
        add(field, corpus.grade(field, x, y), corpus.share(field, x, y), 1, ratios);
      }
    }
    return ratios;
  }

  double forMatch(double[] ratios) {
    double odds = matchOdds;
    for (int field = 0; field < fields; field++) {
      odds *= ratios[field];
    }
    return Math.min(odds, SUREST) + (moved < 0 ? 0 : forTie(moved, ratios));
  }

  double forTie(int tie, double[] ratios) {
    double odds = tieOdds[tie] * (ties[tie].hasKindredNames() ? ratios[fields] : 1);
    double[] rates = shared[tie];
    for (int field = 0; field < fields; field++) {
      odds *= 1 - rates[field] + rates[field] * ratios[field];
    }
    return Math.min(odds, SUREST);
  }

  /** Of a match against all else. */
  double odds(double[] ratios) {
    double others = 1;
    for (int tie = 0; tie < ties.length; tie++) {
      others += tie == moved ? 0 : forTie(tie, ratios);
    }
    return forMatch(ratios) / others;
  }

  static double bits(double odds) {
    return StrictMath.log(odds) / StrictMath.log(2);
  }
}
