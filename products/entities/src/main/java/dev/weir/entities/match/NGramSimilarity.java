package dev.weir.entities.match;

import java.util.Arrays;

/** Measures the cosine similarity of values' n-grams, in which rare n-grams count for more. */
final class NGramSimilarity {
  private final int[][] grams;
  private final float[] weights;
  private final float[] lengths;

  /** Uses n-grams from three letters up to {@code longest}. */
  NGramSimilarity(String[] values, int longest) {
    long letters = Arrays.stream(values).mapToLong(String::length).sum();
    int slots = Integer.highestOneBit((int) Math.min(1 << 20, Math.max(1 << 14, letters * 4)));
    grams = new int[values.length][];
    weights = new float[slots];
    lengths = new float[values.length];
    for (int i = 0; i < values.length; i++) {
      grams[i] = of(" " + values[i] + " ", longest, slots - 1);
      for (int gram : grams[i]) {
        weights[gram]++;
      }
    }
    for (int gram = 0; gram < slots; gram++) {
      if (weights[gram] > 0) {
        double rarity = StrictMath.log((values.length + 10.0) / weights[gram]);
        weights[gram] = (float) (rarity * rarity);
      }
    }
    for (int i = 0; i < values.length; i++) {
      lengths[i] = (float) Math.sqrt(shared(grams[i], grams[i]));
    }
  }

  private static int[] of(String text, int longest, int mask) {
    int[] found = new int[text.length() * (longest - 2)];
    int count = 0;
    for (int start = 0; start < text.length(); start++) {
      int hash = 0;
      for (int end = start; end < Math.min(text.length(), start + longest); end++) {
        hash = (hash + text.charAt(end)) * 0x9E3779B1;
        if (end - start >= 2) {
          found[count++] = (hash >>> 11) & mask;
        }
      }
    }
    Arrays.sort(found, 0, count);
    int distinct = 0;
    for (int i = 0; i < count; i++) {
      if (i == 0 || found[i] != found[i - 1]) {
        found[distinct++] = found[i];
      }
    }
    return Arrays.copyOf(found, distinct);
  }

  double cosine(int a, int b) {
    return shared(grams[a], grams[b]) / (lengths[a] * lengths[b]);
  }

  private double shared(int[] a, int[] b) {
    double sum = 0;
    int i = 0;
    int j = 0;
    while (i < a.length && j < b.length) {
      int x = a[i];
      int y = b[j];
      if (x == y) {
        sum += weights[x];
      }
      i += x <= y ? 1 : 0;
      j += y <= x ? 1 : 0;
    }
    return sum;
  }
}
