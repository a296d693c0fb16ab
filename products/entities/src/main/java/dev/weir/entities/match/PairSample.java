package dev.weir.entities.match;

import dev.weir.entities.values.EncodedColumn;
import java.util.Random;
import java.util.stream.LongStream;

/** Holds pairs of records with their comparisons, which training reads again and again. */
final class PairSample {
  private static final float MISSING = -1;

  final long[] pairs;
  private final int fields;
  private final float[] grades;
  private final float[] shares;

  PairSample(MatchRecords input, long[] pairs) {
    this.pairs = pairs;
    this.fields = input.attributes.length;
    this.grades = new float[pairs.length * fields];
    this.shares = new float[grades.length];
    for (int field = 0; field < fields; field++) {
      for (int i = 0; i < pairs.length; i++) {
        compare(input, field, i);
      }
    }
  }

  private void compare(MatchRecords input, int field, int i) {
    int x = input.code(field, PackedPair.first(pairs[i]));
    int y = input.code(field, PackedPair.second(pairs[i]));
    boolean isMissing = x == EncodedColumn.MISSING || y == EncodedColumn.MISSING;
    grades[i * fields + field] = isMissing ? MISSING : input.grade(field, x, y);
    shares[i * fields + field] = isMissing ? 0 : input.share(field, x, y);
  }

  /** Draws random pairs, but always the same ones for the same records. */
  static PairSample atRandom(MatchRecords input, int count) {
    Random random = new Random(0);
    return new PairSample(
        input,
        LongStream.generate(
                () -> PackedPair.of(random.nextInt(input.size), random.nextInt(input.size)))
            .limit(count)
            .filter(pair -> input.mayMatch(PackedPair.first(pair), PackedPair.second(pair)))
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

  /** Adds each attribute's own weight to the level that a pair has in it. */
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
