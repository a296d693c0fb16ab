package dev.weir.entities.match;

import dev.weir.entities.values.ValueKind;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Fits a {@link MatchModel} to unlabelled pairs, by expectation-maximisation. */
final class ModelTrainer {
  private static final int ROUNDS = 20;
  private static final int RANDOM_PAIRS = 60_000;

  /** What is expected before the data is seen weighs as much as so many pairs. */
  private static final double PRIOR_PAIRS = 20;

  /** A "match" that differs in who it is more often than this has become something else. */
  private static final double MOST_DIFFERENT = 0.2;

  private static final double MOST_CHANGED = 0.4;

  private static final double STANDS_OUT = 0.15;
  private static final double ODDS_OF_STANDING_OUT = 10;
  private static final double RELATIVES_FIRST = 3;

  /** Among so few matches, a pair that differs in who it is would only be proving itself. */
  private static final double FEW_MATCHES = 100;

  private static final double FEW_PAIRS_A_RECORD = 0.2;
  private static final double LEAST_UNMATCHED = 0.2;

  private final MatchRecords input;
  private final MatchModel model;
  private final PairSample candidates;
  private final PairSample random;
  private final @Nullable OneToOneDiscount oneToOne;
  private final double allPairs;
  private final boolean hasSisters;

  /** Each pair of the sample stands for this many candidates. */
  private final double scale;

  private ModelTrainer(
      MatchRecords input,
      PairSample candidates,
      PairSample random,
      long candidateCount,
      boolean hasSisters) {
    this.hasSisters = hasSisters;
    this.input = input;
    this.model = new MatchModel(input, hasSisters);
    this.candidates = candidates;
    this.allPairs = Math.max(1, input.pairs());
    this.random = random;
    this.oneToOne =
        input.sources == null ? null : new OneToOneDiscount(candidates.pairs, input.sources);
    this.scale = Math.max(1, candidateCount / (double) Math.max(1, candidates.pairs.length));
  }

  static MatchModel fit(MatchRecords input, long[] sample, long candidateCount) {
    PairSample random = PairSample.atRandom(input, (int) Math.min(RANDOM_PAIRS, input.pairs()));
    ModelTrainer training =
        new ModelTrainer(input, new PairSample(input, sample), random, candidateCount, false);
    training.run();
    if (training.missesMostMatches()) {
      training = new ModelTrainer(input, random, random, (long) input.pairs(), false);
      training.run();
    } else if (training.hasLearntSisters()) {
      training = new ModelTrainer(input, training.candidates, random, candidateCount, true);
      training.run();
    }
    return training.model;
  }

  private void run() {
    start();
    boolean hasRivalTexts = input.isOfTexts() && oneToOne != null;
    BitSet likely = hasRivalTexts ? standingOut() : new BitSet();
    // A title alone has nothing to be checked against, so training could only drift.
    int rounds = model.fields == 1 && input.title == 0 && !hasRivalTexts ? 0 : ROUNDS;
    for (int round = 0; round < rounds; round++) {
      double[] odds = odds(candidates);
      likely.stream().forEach(pair -> odds[pair] = Math.max(odds[pair], ODDS_OF_STANDING_OUT));
      improve(odds);
    }
  }

  /** Where entities are larger than blocks, random pairs show more of the matches, and fairly. */
  private boolean missesMostMatches() {
    double matches = Arrays.stream(odds(random)).map(odds -> odds / (1 + odds)).sum();
    return oneToOne == null
        && matches > 10 * PRIOR_PAIRS
        && matches / random.pairs.length > 1.5 * model.matchOdds;
  }

  /**
   * Where duplicates are rare, a firm and its subsidiaries are the likeliest pairs there are, and
   * training takes them for matches. It shows in that few of its matches have the same name.
   */
  private boolean hasLearntSisters() {
    if (input.title < 0 || input.isOfTexts() || oneToOne != null || model.fields == 1) {
      return false;
    }
    double[] odds = odds(candidates);
    double same = 0;
    double similar = 0;
    for (int i = 0; i < odds.length; i++) {
      if (odds[i] > 1 && candidates.has(i, input.title)) {
        boolean isSame = candidates.grade(i, input.title) < AgreementLevel.PART.grade();
        same += isSame ? scale : 0;
        similar += isSame ? 0 : scale;
      }
    }
    return similar > same + PRIOR_PAIRS && same + similar < FEW_PAIRS_A_RECORD * input.size;
  }

  private double[] odds(PairSample sample) {
    double[] ratios = model.noRatios();
    double[] odds = new double[sample.pairs.length];
    for (int i = 0; i < odds.length; i++) {
      sample.ratios(model, i, ratios);
      odds[i] = model.odds(ratios);
    }
    return odds;
  }

  /**
   * How alike two texts of one thing are depends on who wrote them. So training is anchored by the
   * pairs that are far more alike than either is to any other, unless their identifiers differ.
   */
  private BitSet standingOut() {
    double[] likeness = new double[candidates.pairs.length];
    double[] best = new double[input.size];
    double[] second = new double[input.size];
    for (int i = 0; i < likeness.length; i++) {
      likeness[i] =
          candidates.has(i, input.title)
              ? AgreementLevel.likeness(candidates.grade(i, input.title))
              : 0;
      for (int record :
          new int[] {
            PackedPair.first(candidates.pairs[i]), PackedPair.second(candidates.pairs[i])
          }) {
        second[record] = Math.max(second[record], Math.min(best[record], likeness[i]));
        best[record] = Math.max(best[record], likeness[i]);
      }
    }
    BitSet found = new BitSet();
    int number = input.indexOf(ValueKind.IDENTIFIER);
    for (int i = 0; i < likeness.length; i++) {
      double rival =
          Math.max(
              second[PackedPair.first(candidates.pairs[i])],
              second[PackedPair.second(candidates.pairs[i])]);
      boolean isRefuted =
          number >= 0 && candidates.grade(i, number) == AgreementLevel.DIFFERENT.grade();
      found.set(i, likeness[i] > rival + STANDS_OUT && !isRefuted);
    }
    return found;
  }

  private double[][] counts() {
    return new double[model.fields][AgreementLevel.COUNT];
  }

  private void start() {
    model.matchOdds = 1.0 / (input.size + PRIOR_PAIRS);
    new PairRelationCounts(model).apply(pairs -> model.matchOdds / 2);
    double[][] apart = counts();
    for (int i = 0; i < random.pairs.length; i++) {
      random.count(i, 1, apart);
    }
    setLevels(counts(), apart, counts());
    if (input.title >= 0) {
      // Random pairs include the matches, which hides them where a title is all there is to go by.
      double[] chances = model.byChance[input.title];
      for (int level = 1; level < AgreementLevel.COUNT - 1; level++) {
        chances[level] =
            Math.min(chances[level], AgreementLevel.of(level).expected / expectedRatio(level));
      }
      model.smooth();
    }
  }

  /** Returns the ratio of a level of the title, before the data is seen. */
  private double expectedRatio(int level) {
    return StrictMath.pow(2, 15 * (AgreementLevel.of(level).likeness - 0.65)) / model.matchOdds;
  }

  private void improve(double[] odds) {
    double[] ratios = model.noRatios();
    if (oneToOne != null) {
      oneToOne.discount(odds);
    }
    double[][] matching = counts();
    double[][] nearMisses = counts();
    PairRelationCounts relations = new PairRelationCounts(model);
    double[] weights = new double[model.fields];
    double matches = 0;
    for (int i = 0; i < odds.length; i++) {
      double chance = odds[i] / (1 + odds[i]);
      matches += chance;
      candidates.count(i, 1 - chance, nearMisses);
      Arrays.fill(weights, chance);
      if (model.relations.length > 0) {
        candidates.ratios(model, i, ratios);
        relations.add(candidates, i, ratios, chance, weights);
      }
      candidates.count(i, weights, matching);
    }
    double[][] apart = counts();
    double[] oddsAtRandom = odds(random);
    for (int i = 0; i < oddsAtRandom.length; i++) {
      random.count(i, 1 / (1 + oddsAtRandom[i]), apart);
    }
    setLevels(matching, apart, nearMisses);
    relations.apply(this::priorOdds);
    // Among rivals, the odds are those of two records that nobody else has claimed.
    double unmatched =
        oneToOne == null ? 1 : Math.max(LEAST_UNMATCHED, 1 - 2 * matches * scale / input.size);
    model.matchOdds = priorOdds(matches - relations.moves()) / (unmatched * unmatched);
  }

  private double priorOdds(double pairs) {
    return (pairs * scale + 1) / (allPairs + PRIOR_PAIRS * PRIOR_PAIRS);
  }

  private void setLevels(double[][] matching, double[][] apart, double[][] nearMisses) {
    int different = AgreementLevel.DIFFERENT.grade();
    for (int field = 0; field < model.fields; field++) {
      ValueKind kind = input.attributes[field].kind();
      if (kind == ValueKind.GIVEN_NAME || kind.isStrongKey()) {
        double seen = Arrays.stream(matching[field]).sum();
        matching[field][different] *= seen / (seen + FEW_MATCHES);
      }
      double matches = Arrays.stream(matching[field]).sum() + PRIOR_PAIRS;
      double others = Arrays.stream(apart[field]).sum() + kind.unseen() / 10.0 + 1;
      for (int level = 0; level < AgreementLevel.COUNT; level++) {
        model.inMatch[field][level] =
            (matching[field][level] + PRIOR_PAIRS * expected(kind, AgreementLevel.of(level)))
                / matches;
        double unseen = level == different ? kind.unseen() / 10.0 + 1 : 0;
        // Random pairs are too few to show a rare level, and candidates hold nearly all of those.
        model.byChance[field][level] =
            Math.max(
                (apart[field][level] + unseen) / others,
                (nearMisses[field][level] * scale + 0.5) / (allPairs + kind.unseen()));
      }
      if (field == input.title && input.isOfTexts() && oneToOne == null) {
        // With no rivals to compare, a whole range of products would pass for one product.
        for (int level = 1; level < different; level++) {
          model.byChance[field][level] =
              Math.max(
                  model.byChance[field][level], model.inMatch[field][level] / expectedRatio(level));
        }
      }
      if (field == input.title && hasSisters) {
        for (int level = AgreementLevel.PART.grade(); level <= different; level++) {
          model.inMatch[field][level] =
              Math.min(model.inMatch[field][level], AgreementLevel.of(level).expected);
        }
      }
      if ((kind == ValueKind.GIVEN_NAME || kind == ValueKind.BIRTH_DATE)
          && model.relations.length > 0) {
        // Twins, or a father and son, look just like one person with one wrong value. The more
        // households there are, the more that doubt is settled in their favour.
        model.inMatch[field][different] /=
            1 + RELATIVES_FIRST * Math.min(1, model.relationOdds[0] / model.matchOdds);
      }
      if (kind.isContact() && input.title < 0 && !input.has(ValueKind::isStrongKey)) {
        // Or, where duplicates are few, namesakes would be learnt as people who change numbers.
        model.inMatch[field][different] = Math.min(model.inMatch[field][different], MOST_CHANGED);
      }
      if (kind.isPersonName()
          || kind.isStrongKey()
          || field == input.title
          || (kind == ValueKind.ADDRESS && model.hasBranches)) {
        model.inMatch[field][different] = Math.min(model.inMatch[field][different], MOST_DIFFERENT);
      }
    }
    model.smooth();
  }

  /** People move and change their numbers, but seldom their birthdays. */
  private static double expected(ValueKind kind, AgreementLevel level) {
    if (level != AgreementLevel.DIFFERENT) {
      return level.expected;
    }
    return switch (kind) {
      case GIVEN_NAME, MIDDLE_NAME, SEX, BIRTH_DATE, IDENTIFIER -> 0.005;
      case FULL_NAME, FAMILY_NAME, COMPANY, TEXT -> level.expected;
      case EMAIL, PHONE, ADDRESS, DATE, CODE, NUMBER, LABEL, IGNORE -> 0.2;
    };
  }
}
