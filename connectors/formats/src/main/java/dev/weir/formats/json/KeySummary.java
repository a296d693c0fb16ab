package dev.weir.formats.json;

/** Summarises a sequence of keys in constant memory, to tell row numbers from ids and names. */
final class KeySummary {
  private static final int MOST_DIGITS = 18;
  private static final int LOW_ROW_NUMBER = 100;

  private long count;
  private long hash;
  private long least = Long.MAX_VALUE;
  private long most = Long.MIN_VALUE;
  private boolean whole = true;
  private boolean startWithDigits = true;
  private boolean haveDigits = true;

  void add(String key) {
    count++;
    mix(-1);
    int firstDigit = -1;
    int digits = 0;
    for (int at = key.length() - 1; at >= 0; at--) {
      mix(key.charAt(at));
      if (key.charAt(at) >= '0' && key.charAt(at) <= '9') {
        firstDigit = at;
        digits++;
      }
    }
    haveDigits &= digits > 0;
    // pandas writes the key of an index with several levels as a tuple.
    startWithDigits &=
        firstDigit == 0 || key.startsWith("(") || (firstDigit == 1 && key.startsWith("-"));
    whole &=
        digits == key.length()
            && digits > 0
            && digits <= MOST_DIGITS
            && (digits == 1 || key.charAt(0) != '0');
    if (whole) {
      long number = Long.parseLong(key);
      least = Math.min(least, number);
      most = Math.max(most, number);
    }
  }

  /** String.hashCode would not do, because short keys such as Aa and BB share it. */
  private void mix(int part) {
    hash = (Long.rotateLeft(hash, 29) + part) * 0x9E3779B97F4A7C15L;
  }

  long count() {
    return count;
  }

  /** Whether both have the same keys in the same order. */
  boolean isSameAs(KeySummary other) {
    return count == other.count && hash == other.hash;
  }

  boolean areWholeNumbers() {
    return whole;
  }

  boolean includeZero() {
    return whole && least == 0;
  }

  /** Whether they count the rows from 0, in any order. */
  boolean areRowNumbers() {
    return count == 0 || (includeZero() && most < count);
  }

  /** Whether they could be the row numbers that are left once rows have been filtered out. */
  boolean mayBeRowNumbers() {
    return whole && least < LOW_ROW_NUMBER;
  }

  /** Whether they are numbers, dates or tuples, and so hardly names of columns. */
  boolean areValues() {
    return startWithDigits;
  }

  boolean mayBeIds() {
    return haveDigits || startWithDigits;
  }
}
