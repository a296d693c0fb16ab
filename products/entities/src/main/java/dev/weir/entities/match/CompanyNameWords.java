package dev.weir.entities.match;

import dev.weir.entities.values.LatinText;
import java.util.List;

/** Compares the names of organisations word by word. */
final class CompanyNameWords {
  private static final int SHORTEST_WITH_A_SLIP = 4;
  private static final int SHORTEST_WITH_TWO_SLIPS = 9;
  private static final int SHORTEST_ABBREVIATION = 3;

  private CompanyNameWords() {}

  /** Returns whether a name has a word that the other lacks, even misspelt, short or joined. */
  static boolean hasOwn(String name, String other) {
    List<String> others = LatinText.split(other);
    String joined = other.replace(" ", "");
    for (String word : LatinText.split(name)) {
      boolean isFound = word.length() >= SHORTEST_WITH_A_SLIP && joined.contains(word);
      for (int i = 0; i < others.size() && !isFound; i++) {
        String one = others.get(i);
        isFound = word.length() < one.length() ? standsFor(word, one) : standsFor(one, word);
      }
      if (!isFound) {
        return true;
      }
    }
    return false;
  }

  private static boolean standsFor(String shorter, String longer) {
    int length = longer.length();
    int slips = length >= SHORTEST_WITH_TWO_SLIPS ? 2 : length >= SHORTEST_WITH_A_SLIP ? 1 : 0;
    return ValueComparator.isWithin(shorter, 0, longer, 0, slips) || abbreviates(shorter, longer);
  }

  /** Recognises Eng for Engineering, Mgmt for Management, and an initial for a name. */
  private static boolean abbreviates(String shorter, String longer) {
    if (shorter.length() < SHORTEST_ABBREVIATION || shorter.charAt(0) != longer.charAt(0)) {
      return shorter.length() == 1 && longer.startsWith(shorter);
    }
    int at = 0;
    for (int i = 1; i < shorter.length() && at >= 0; i++) {
      char letter = shorter.charAt(i);
      at = "aeiou".indexOf(letter) >= 0 ? -1 : longer.indexOf(letter, at + 1);
    }
    return at >= 0 || longer.startsWith(shorter);
  }
}
