package dev.weir.entities.match;

import static java.util.Objects.requireNonNull;

import dev.weir.entities.values.Attribute;
import dev.weir.entities.values.GivenNames;
import dev.weir.entities.values.Kind;
import dev.weir.entities.values.Latin;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the {@link Level} of two values of one attribute. Several threads may call it at once. */
final class Comparison {
  private static final int SHORTEST_FOR_TWO_EDITS = 5;
  private static final Pattern DIGIT = Pattern.compile("[0-9]");
  private static final int WORD = 1;
  private static final int NUMBER = 2;

  private final Kind kind;
  private final boolean isOfThings;
  private final String[] values;
  private final @Nullable Grams grams;

  /** For each given name, the {@link GivenNames#meanings} of it or of a name one slip from it. */
  private final List<Set<Integer>> meanings = new ArrayList<>();

  private final boolean[] isKnown;

  Comparison(Attribute attribute, boolean isOfThings) {
    this.isOfThings = isOfThings;
    kind = attribute.kind();
    values = attribute.column().values();
    boolean isWords =
        kind.isPersonName() || kind == Kind.LABEL || (kind.hasWords() && !kind.isContact());
    grams = isWords ? new Grams(values, kind == Kind.TEXT ? 4 : 3) : null;
    isKnown = new boolean[kind == Kind.GIVEN_NAME ? values.length : 0];
    for (int code = 0; code < isKnown.length; code++) {
      String name = values[code];
      isKnown[code] = GivenNames.isKnown(name);
      meanings.add(
          GivenNames.meanings(
              name,
              known -> name.length() >= SHORTEST_FOR_TWO_EDITS && isWithin(name, 0, known, 0, 1)));
    }
  }

  /** The ordinal of the level and, for text, the fraction of the way to the next lower one. */
  double grade(int x, int y) {
    return kind == Kind.TEXT && x != y ? Level.grade(texts(x, y)) : level(x, y).grade();
  }

  private Level level(int x, int y) {
    if (x == y) {
      return Level.EQUAL;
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
      case TEXT -> Level.fine(texts(x, y));
      case SEX, IGNORE -> Level.DIFFERENT;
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

  /** The likeness of two texts that differ just where it matters. */
  private static double setApart(double cosine) {
    return Math.min(cosine, 0.5 + (cosine - 0.5) / 5);
  }

  private Level givenNames(int x, int y) {
    if (isKnown[x] && isKnown[y]) {
      // Marina is no misspelling of Karina.
      return Collections.disjoint(meanings.get(x), meanings.get(y))
          ? Level.DIFFERENT
          : Level.VARIANT;
    }
    Level level = names(x, y);
    return level.compareTo(Level.PART) > 0
            && !Collections.disjoint(meanings.get(x), meanings.get(y))
        ? Level.TWO_EDITS
        : level;
  }

  private Level names(int x, int y) {
    String a = values[x].length() <= values[y].length() ? values[x] : values[y];
    String b = values[x].length() <= values[y].length() ? values[y] : values[x];
    if (a.length() <= 2) {
      // Елена is also Yelena.
      return b.startsWith(a) || (a.equals("i") && b.startsWith("e")) ? Level.PART : Level.DIFFERENT;
    }
    Level edits = edits(a, b);
    if (edits != Level.DIFFERENT) {
      return edits;
    }
    return b.startsWith(a) || (b.endsWith(a) && b.charAt(b.length() - a.length() - 1) == ' ')
        ? Level.PART
        : Level.coarse(cosine(x, y));
  }

  private static Level dates(String a, String b) {
    if (a.length() == 8 && b.length() == 8) {
      boolean sameYear = a.regionMatches(0, b, 0, 4);
      if (sameYear && a.regionMatches(4, b, 6, 2) && a.regionMatches(6, b, 4, 2)) {
        return Level.VARIANT;
      }
      Level edits = edits(a, b);
      return edits == Level.DIFFERENT && sameYear ? Level.ALIKE_50 : edits;
    }
    return a.startsWith(b) || b.startsWith(a) ? Level.PART : edits(a, b);
  }

  /** The next number is that of the next product, and no slip. */
  private static Level models(String a, String b) {
    return a.contains(b) || b.contains(a) ? Level.PART : Level.DIFFERENT;
  }

  private static Level codes(String a, String b) {
    Level edits = edits(a, b);
    int half = (Math.max(a.length(), b.length()) + 1) / 2;
    return edits == Level.DIFFERENT && a.regionMatches(0, b, 0, half) ? Level.ALIKE_50 : edits;
  }

  private static Level numbers(double a, double b) {
    double gap = Math.abs(a - b) / Math.max(Math.abs(a), Math.abs(b));
    return gap < 0.02
        ? Level.ALIKE_90
        : gap < 0.15 ? Level.ALIKE_70 : gap < 0.4 ? Level.ALIKE_50 : Level.DIFFERENT;
  }

  private Level contacts(int x, int y) {
    Level best = Level.DIFFERENT;
    if (values[x].indexOf(' ') < 0 && values[y].indexOf(' ') < 0) {
      best = contact(values[x], values[y]);
    } else {
      for (String a : Latin.split(values[x])) {
        for (String b : Latin.split(values[y])) {
          Level level = a.equals(b) ? Level.EQUAL : contact(a, b);
          best = level.compareTo(best) < 0 ? level : best;
        }
      }
    }
    return best;
  }

  private Level contact(String a, String b) {
    int at = a.indexOf('@');
    if (kind == Kind.PHONE && (a.endsWith(b) || b.endsWith(a))) {
      return Level.VARIANT;
    }
    Level edits = edits(a, b);
    if (kind == Kind.EMAIL
        && edits != Level.DIFFERENT
        && a.length() == b.length()
        && withoutDigits(a).equals(withoutDigits(b))) {
      // A number is just what tells the addresses of namesakes apart.
      return Level.DIFFERENT;
    }
    return edits == Level.DIFFERENT && at > 0 && a.regionMatches(0, b, 0, at + 1)
        ? Level.PART
        : edits;
  }

  private static String withoutDigits(String text) {
    return DIGIT.matcher(text).replaceAll("");
  }

  private Level phrases(int x, int y) {
    String a = values[x];
    String b = values[y];
    double cosine = cosine(x, y);
    Level level = edits(a, b);
    if (level == Level.DIFFERENT && cosine < 0.2) {
      return kind == Kind.COMPANY && (isAcronym(a, b) || isAcronym(b, a)) ? Level.ALIKE_50 : level;
    }
    int onlyInA = unmatched(a, b);
    int onlyInB = unmatched(b, a);
    if (kind == Kind.COMPANY && level != Level.ONE_EDIT && onlyInA == WORD && onlyInB == WORD) {
      boolean addsA = Words.hasOwn(a, b);
      boolean addsB = Words.hasOwn(b, a);
      if (addsA && addsB) {
        // Ashford Motors and Oakford Motors share most of their letters.
        return Level.fine(setApart(cosine));
      }
      return (addsA || addsB) && level == Level.DIFFERENT ? Level.fine(cosine) : Level.TWO_EDITS;
    }
    if (onlyInA == 0 || onlyInB == 0) {
      return onlyInA == onlyInB ? Level.VARIANT : Level.PART;
    }
    if (onlyInA == NUMBER && onlyInB == NUMBER && cosine >= 0.5) {
      return Level.OTHER_NUMBER;
    }
    return level != Level.DIFFERENT
        ? level
        : kind == Kind.COMPANY ? Level.fine(cosine) : Level.coarse(cosine);
  }

  /** {@link #NUMBER} if the other text lacks a number of this one, else {@link #WORD} or 0. */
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

  private static Level edits(String a, String b) {
    if (isWithin(a, 0, b, 0, 1)) {
      return Level.ONE_EDIT;
    }
    return Math.max(a.length(), b.length()) >= SHORTEST_FOR_TWO_EDITS && isWithin(a, 0, b, 0, 2)
        ? Level.TWO_EDITS
        : Level.DIFFERENT;
  }

  /** Whether so many insertions, deletions, replacements or swaps make the rests equal. */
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
