package dev.weir.core;

/** Orders names as people do: runs of digits compare as numbers, so day9 comes before day10. */
public final class NaturalOrder {
  private NaturalOrder() {}

  /** Returns zero only for equal texts. */
  public static int compare(String one, String other) {
    int i = 0;
    int j = 0;
    while (i < one.length() && j < other.length()) {
      int order;
      if (isDigit(one, i) && isDigit(other, j)) {
        i = skip(one, i, '0');
        j = skip(other, j, '0');
        int end = skip(one, i, '9');
        order = (end - i) - (skip(other, j, '9') - j);
        while (order == 0 && i < end) {
          order = one.charAt(i++) - other.charAt(j++);
        }
      } else {
        order = one.charAt(i++) - other.charAt(j++);
      }
      if (order != 0) {
        return order;
      }
    }
    int rest = (one.length() - i) - (other.length() - j);
    return rest != 0 ? rest : one.compareTo(other);
  }

  private static boolean isDigit(String text, int at) {
    return text.charAt(at) >= '0' && text.charAt(at) <= '9';
  }

  /** Returns the index after the run of digits that are at most {@code greatest}. */
  private static int skip(String text, int from, char greatest) {
    int at = from;
    while (at < text.length() && isDigit(text, at) && text.charAt(at) <= greatest) {
      at++;
    }
    return at;
  }
}
