package dev.weir.entities.match;

import static dev.weir.entities.match.AgreementLevel.DIFFERENT;
import static dev.weir.entities.match.AgreementLevel.PART;
import static java.util.Objects.requireNonNull;

import dev.weir.entities.values.GivenNames;
import dev.weir.entities.values.LatinText;
import dev.weir.entities.values.MatchField;
import dev.weir.entities.values.ValueKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Grades how well two names, addresses or other values agree. It is thread-safe. */
final class ValueComparator {
  private static final int SHORTEST_FOR_TWO_EDITS = 5;
  private static final Pattern DIGIT = Pattern.compile("[0-9]");
  private static final int WORD = 1;
  private static final int NUMBER = 2;

  private final ValueKind kind;
  private final boolean isOfThings;
  private final String[] values;
  private final @Nullable NGramSimilarity grams;

  /** Each given name has its {@link GivenNames#meanings}, or those of a name one slip from it. */
  private final List<Set<Integer>> meanings = new ArrayList<>();

  private final boolean[] isKnown;

  ValueComparator(MatchField attribute, boolean isOfThings) {
    this.isOfThings = isOfThings;
    kind = attribute.kind();
    values = attribute.column().values();
    boolean isWords =
        kind.isPersonName() || kind == ValueKind.LABEL || (kind.hasWords() && !kind.isContact());
    grams = isWords ? new NGramSimilarity(values, kind == ValueKind.TEXT ? 4 : 3) : null;
    isKnown = new boolean[kind == ValueKind.GIVEN_NAME ? values.length : 0];
    for (int code = 0; code < isKnown.length; code++) {
      String name = values[code];
      isKnown[code] = GivenNames.isKnown(name);
      meanings.add(
          GivenNames.meanings(
              name,
              known -> name.length() >= SHORTEST_FOR_TWO_EDITS && isWithin(name, 0, known, 0, 1)));
    }
  }

  /** Returns the level's ordinal plus, for text, the fraction of the way to the next level. */
  double grade(int x, int y) {
    return kind == ValueKind.TEXT && x != y
        ? AgreementLevel.grade(texts(x, y))
        : level(x, y).grade();
  }

  private AgreementLevel level(int x, int y) {
    if (x == y) {
      return AgreementLevel.EQUAL;
    }
    String a = values[x];
    String b = values[y];
    return switch (kind) {
      case GIVEN_NAME -> givenNames(x, y);
      case FULL_NAME, MIDDLE_NAME, FAMILY_NAME -> names(x, y);
      case BIRTH_DATE, DATE -> dates(a, b);
      case IDENTIFIER -> isOfThings ? models(a, b) : edits(a, b);
      case CODE -> codes(a, b);
      case EMAIL, PHONE -> contacts(x, y);
      case COMPANY, ADDRESS, LABEL -> phrases(x, y);
      case NUMBER -> numbers(Double.parseDouble(a), Double.parseDouble(b));
      case TEXT -> AgreementLevel.fine(texts(x, y));
      case SEX, IGNORE -> DIFFERENT;
    };
  }

  private double cosine(int x, int y) {
    return requireNonNull(grams).cosine(x, y);
  }

  /** Two models of one range, or two parts of one book, differ in little but a number. */
  private double texts(int x, int y) {
    double cosine = Math.min(1, cosine(x, y));
    return cosine > 0.5
            && unmatched(values[x], values[y]) == NUMBER
            && unmatched(values[y], values[x]) == NUMBER
        ? setApart(cosine)
        : cosine;
  }

  /** Lowers the likeness of two texts that differ just where it matters. */
  private static double setApart(double cosine) {
    return Math.min(cosine, 0.5 + (cosine - 0.5) / 5);
  }

  private AgreementLevel givenNames(int x, int y) {
    if (isKnown[x] && isKnown[y]) {
      // Marina is no misspelling of Karina.
      return Collections.disjoint(meanings.get(x), meanings.get(y))
          ? DIFFERENT
          : AgreementLevel.VARIANT;
    }
    AgreementLevel level = names(x, y);
    return level.compareTo(PART) > 0 && !Collections.disjoint(meanings.get(x), meanings.get(y))
        ? AgreementLevel.TWO_EDITS
        : level;
  }

  private AgreementLevel names(int x, int y) {
    String a = values[x].length() <= values[y].length() ? values[x] : values[y];
    String b = values[x].length() <= values[y].length() ? values[y] : values[x];
    if (a.length() <= 2) {
      // Елена is also Yelena.
      return b.startsWith(a) || (a.equals("i") && b.startsWith("e")) ? PART : DIFFERENT;
    }
    AgreementLevel edits = edits(a, b);
    if (edits != DIFFERENT) {
      return edits;
    }
    return b.startsWith(a) || (b.endsWith(a) && b.charAt(b.length() - a.length() - 1) == ' ')
        ? PART
        : AgreementLevel.coarse(cosine(x, y));
  }

  private static AgreementLevel dates(String a, String b) {
    if (a.length() == 8 && b.length() == 8) {
      boolean sameYear = a.regionMatches(0, b, 0, 4);
      if (sameYear && a.regionMatches(4, b, 6, 2) && a.regionMatches(6, b, 4, 2)) {
        return AgreementLevel.VARIANT;
      }
      AgreementLevel edits = edits(a, b);
      return edits == DIFFERENT && sameYear ? AgreementLevel.ALIKE_50 : edits;
    }
    return a.startsWith(b) || b.startsWith(a) ? PART : edits(a, b);
  }

  /** Compares model numbers, where the next number is another product and not a typo. */
  private static AgreementLevel models(String a, String b) {
    return a.contains(b) || b.contains(a) ? PART : DIFFERENT;
  }

  private static AgreementLevel codes(String a, String b) {
    AgreementLevel edits = edits(a, b);
    int half = (Math.max(a.length(), b.length()) + 1) / 2;
    return edits == DIFFERENT && a.regionMatches(0, b, 0, half) ? AgreementLevel.ALIKE_50 : edits;
  }

  private static AgreementLevel numbers(double a, double b) {
    double gap = Math.abs(a - b) / Math.max(Math.abs(a), Math.abs(b));
    return gap < 0.02
        ? AgreementLevel.ALIKE_90
        : gap < 0.15 ? AgreementLevel.ALIKE_70 : gap < 0.4 ? AgreementLevel.ALIKE_50 : DIFFERENT;
  }

  private AgreementLevel contacts(int x, int y) {
    if (values[x].indexOf(' ') < 0 && values[y].indexOf(' ') < 0) {
      return contact(values[x], values[y]);
    }
    AgreementLevel best = DIFFERENT;
    for (String a : LatinText.split(values[x])) {
      for (String b : LatinText.split(values[y])) {
        AgreementLevel level = a.equals(b) ? AgreementLevel.EQUAL : contact(a, b);
        best = level.compareTo(best) < 0 ? level : best;
      }
    }
    return best;
  }

  private AgreementLevel contact(String a, String b) {
    int at = a.indexOf('@');
    if (kind == ValueKind.PHONE && (a.endsWith(b) || b.endsWith(a))) {
      return AgreementLevel.VARIANT;
    }
    AgreementLevel edits = edits(a, b);
    if (kind == ValueKind.EMAIL
        && edits != DIFFERENT
        && a.length() == b.length()
        && withoutDigits(a).equals(withoutDigits(b))) {
      // A number is just what tells the addresses of namesakes apart.
      return DIFFERENT;
    }
    return edits == DIFFERENT && at > 0 && a.regionMatches(0, b, 0, at + 1) ? PART : edits;
  }

  private static String withoutDigits(String text) {
    return DIGIT.matcher(text).replaceAll("");
  }

  private AgreementLevel phrases(int x, int y) {
    String a = values[x];
    String b = values[y];
    double cosine = cosine(x, y);
    AgreementLevel level = edits(a, b);
    if (level == DIFFERENT && cosine < 0.2) {
      return kind == ValueKind.COMPANY && (isAcronym(a, b) || isAcronym(b, a))
          ? AgreementLevel.ALIKE_50
          : level;
    }
    int onlyInA = unmatched(a, b);
    int onlyInB = unmatched(b, a);
    if (kind == ValueKind.COMPANY
        && level != AgreementLevel.ONE_EDIT
        && onlyInA == WORD
        && onlyInB == WORD) {
      boolean addsA = CompanyNameWords.hasOwn(a, b);
      boolean addsB = CompanyNameWords.hasOwn(b, a);
      if (addsA && addsB) {
        // Ashford Motors and Oakford Motors share most of their letters.
        return AgreementLevel.fine(setApart(cosine));
      }
      return (addsA || addsB) && level == DIFFERENT
          ? AgreementLevel.fine(cosine)
          : AgreementLevel.TWO_EDITS;
    }
    if (onlyInA == 0 || onlyInB == 0) {
      return onlyInA == onlyInB ? AgreementLevel.VARIANT : PART;
    }
    if (onlyInA == NUMBER && onlyInB == NUMBER && cosine >= 0.5) {
      return AgreementLevel.OTHER_NUMBER;
    }
    return level != DIFFERENT
        ? level
        : kind == ValueKind.COMPANY ? AgreementLevel.fine(cosine) : AgreementLevel.coarse(cosine);
  }

  /** Returns {@link #NUMBER} or {@link #WORD} if the other text lacks one, and otherwise 0. */
  private static int unmatched(String text, String other) {
    int worst = 0;
    for (int start = 0, end; start < text.length(); start = end + 1) {
      end = endOfWord(text, start);
      boolean isFound = false;
      for (int at = 0; at < other.length() && !isFound; at = endOfWord(other, at) + 1) {
        isFound =
            endOfWord(other, at) - at == end - start
                && text.regionMatches(start, other, at, end - start);
      }
      if (!isFound) {
        worst = Math.max(worst, hasDigit(text, start, end) ? NUMBER : WORD);
      }
    }
    return worst;
  }

  private static boolean hasDigit(String text, int start, int end) {
    for (int i = start; i < end; i++) {
      if (Character.isDigit(text.charAt(i))) {
        return true;
      }
    }
    return false;
  }

  private static int endOfWord(String text, int start) {
    int space = text.indexOf(' ', start);
    return space < 0 ? text.length() : space;
  }

  private static boolean isAcronym(String letters, String name) {
    int count = 0;
    for (int at = 0; at < name.length(); at = endOfWord(name, at) + 1) {
      if (count == letters.length() || letters.charAt(count++) != name.charAt(at)) {
        return false;
      }
    }
    return count == letters.length() && count > 2;
  }

  private static AgreementLevel edits(String a, String b) {
    if (isWithin(a, 0, b, 0, 1)) {
      return AgreementLevel.ONE_EDIT;
    }
    return Math.max(a.length(), b.length()) >= SHORTEST_FOR_TWO_EDITS && isWithin(a, 0, b, 0, 2)
        ? AgreementLevel.TWO_EDITS
        : DIFFERENT;
  }

  /** Returns whether so many insertions, deletions, replacements or swaps make the rests equal. */
  static boolean isWithin(String a, int fromA, String b, int fromB, int edits) {
    if (Math.abs((a.length() - fromA) - (b.length() - fromB)) > edits) {
      return false;
    }
    int i = fromA;
    int j = fromB;
    while (i < a.length() && j < b.length() && a.charAt(i) == b.charAt(j)) {
      i++;
      j++;
    }
    if (i == a.length() || j == b.length()) {
      return true;
    }
    return edits > 0
        && (isWithin(a, i + 1, b, j + 1, edits - 1)
            || isWithin(a, i + 1, b, j, edits - 1)
            || isWithin(a, i, b, j + 1, edits - 1)
            || (i + 1 < a.length()
                && j + 1 < b.length()
                && a.charAt(i) == b.charAt(j + 1)
                && a.charAt(i + 1) == b.charAt(j)
                && isWithin(a, i + 2, b, j + 2, edits - 1)));
  }
}
