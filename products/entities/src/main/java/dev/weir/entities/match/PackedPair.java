package dev.weir.entities.match;

/** Packs a pair of records, or of clusters, into one long with the lower number first. */
public final class PackedPair {
  static final long SPAN = 1L << Integer.SIZE;

  /** This factor is odd, so it keeps numbers distinct while it spreads their bits. */
  static final long SCRAMBLE = 0x9E3779B97F4A7C15L;

  private PackedPair() {}

  public static long of(int a, int b) {
    return Math.min(a, b) * SPAN + Math.max(a, b);
  }

  public static int first(long pair) {
    return (int) (pair >> Integer.SIZE);
  }

  public static int second(long pair) {
    return (int) pair;
  }
}
