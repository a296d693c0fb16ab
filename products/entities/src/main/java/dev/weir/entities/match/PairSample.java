package dev.weir.entities.match;

import dev.weir.entities.values.EncodedColumn;
import java.util.Random;
import java.util.stream.LongStream;

/** Pairs of records with their comparisons, which training reads again and again. */
final class PairSample {
  private static final float MISSING = -1;

  final long[] pairs;
  private final int fields;
  private final float[] grades;
  private final float[] shares;

  PairSample(MatchRecords corpus, long[] pairs) {
    this.pairs = pairs;
    this.fields = corpus.attributes.length;
    this.grades = new float[pairs.length * fields];
    this.shares = new float[grades.length];
    for (int field = 0; field < fields; field++) {
      for (int i = 0; i < pairs.length; i++) {
        compare(corpus, field, i);
      }
    }
  }

  private void compare(MatchRecords corpus, int field, int i) {
    int x = corpus.code(field, PackedPair.first(pairs[i]));
    int y = corpus.code(field, PackedPair.second(pairs[i]));
    boolean isMissing = x == EncodedColumn.MISSING || y == EncodedColumn.MISSING;
    grades[i * fields + field] = isMissing ? MISSING : corpus.grade(field, x, y);
    shares[i * fields + field] = isMissing ? 0 : corpus.share(field, x, y);
  }

  /** Always the same pairs for the same records. */
  static PairSample atRandom(MatchRecords corpus, int count) {
    Random random = new Random(0);
    return new PairSample(
        corpus,
        LongStream.generate(
                () -> PackedPair.of(random.nextInt(corpus.size), random.nextInt(corpus.size)))
            .limit(count)
            .filter(pair -> corpus.mayMatch(PackedPair.first(pair), PackedPair.second(pair)))
            .toArray());
  }

  void ratios(MatchModel model, int i, double[] into) {
    into[fields] = 0;
    for (int field = 0; field < fields; field++) {
      into[field] = has(i, field) ? 0 : 1;
      if (has(i, field)) {
        model.add(field, grade(i, field), shares[i * fields + field], 1, into);
      }
    }
  }

  boolean has(int i, int field) {
    return grade(i, field) >= 0;
  }

  float grade(int i, int field) {
    return grades[i * fields + field];
  }

  /** As the next method, with a weight for each attribute. */
  void count(int i, double[] weights, double[][] counts) {
    for (int field = 0; field < fields; field++) {
      if (has(i, field)) {
        counts[field][(int) grade(i, field)] += weights[field];
      }
    }
  }

  /** Adds a weight to the level that a pair has in each attribute. */
  void count(int i, double weight, double[][] counts) {
    for (int field = 0; field < fields; field++) {
      if (has(i, field)) {
        counts[field][(int) grade(i, field)] += weight;
      }
    }
  }
}
