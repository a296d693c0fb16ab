package dev.weir.core;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Compares, suggests and lists names for messages. */
public final class Names {
  private static final int MOST_LISTED = 20;
  private static final int LONGEST_COMPARED = 200;

  private static final String SEPARATORS = ".,:;/\\|'\"`?¿*&@·、。・";

  private Names() {}

  /**
   * Returns the form in which two names are equal if they mean the same. Case, Unicode's normal
   * form and what separates words do not count, so {@code Paid On} equals {@code paid_on}. Signs
   * count, as in {@code price ($)} and {@code A-}, and so does a gap between digits, as in {@code
   * 1.5}.
   */
  public static String loose(String name) {
    int[] all = folded(name, Normalizer.Form.NFKC).replace('\u2212', '-').codePoints().toArray();
    StringBuilder kept = new StringBuilder();
    int last = -1;
    for (int i = 0; i < all.length; i++) {
      if (!separates(all[i]) || isSign(all, i)) {
        if (last >= 0
            && last < i - 1
            && Character.isDigit(all[last])
            && Character.isDigit(all[i])) {
          kept.append('_');
        }
        kept.appendCodePoint(isDash(all[i]) ? '-' : all[i]);
        last = i;
      }
    }
    return kept.isEmpty() ? name.strip() : kept.toString();
  }

  /**
   * Keeps only letters and digits, without case or accents. Names that are equal in this form may
   * mean different things, but are alike enough to suggest, or to hide if one is sensitive.
   */
  public static String letters(String name) {
    String letters = lettersIn(folded(lettersIn(name), Normalizer.Form.NFKD));
    return letters.isEmpty() ? name.strip() : letters;
  }

  private static String lettersIn(String text) {
    StringBuilder letters = new StringBuilder();
    text.codePoints().filter(Character::isLetterOrDigit).forEach(letters::appendCodePoint);
    return letters.toString();
  }

  /** Goes by way of capitals, which makes ß equal to ss, and both Turkish forms of i equal to i. */
  private static String folded(String name, Normalizer.Form form) {
    // Most names need none of Unicode's tables, which take time to load.
    if (US_ASCII.newEncoder().canEncode(name)) {
      return name.toLowerCase(Locale.ROOT);
    }
    String lower =
        Normalizer.normalize(name, form).toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    return Normalizer.normalize(
        lower.replace("i\u0307", "i").replace('ς', 'σ').replace("ß", "ss"), form);
  }

  private static boolean separates(int c) {
    return switch (Character.getType(c)) {
      case Character.LOWERCASE_LETTER, Character.DECIMAL_DIGIT_NUMBER -> false;
      case Character.SPACE_SEPARATOR,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR,
          Character.CONTROL,
          Character.FORMAT,
          Character.CONNECTOR_PUNCTUATION,
          Character.DASH_PUNCTUATION,
          Character.START_PUNCTUATION,
          Character.END_PUNCTUATION,
          Character.INITIAL_QUOTE_PUNCTUATION,
          Character.FINAL_QUOTE_PUNCTUATION ->
          true;
      default -> SEPARATORS.indexOf(c) >= 0;
    };
  }

  /**
   * Tells whether a separator has a meaning here: {@code A-}, {@code -5}, {@code .5}, {@code (")}.
   */
  private static boolean isSign(int[] all, int at) {
    int before = at == 0 ? ' ' : all[at - 1];
    int after = at + 1 == all.length ? ' ' : all[at + 1];
    if (isDash(all[at])) {
      return Character.isLetterOrDigit(before)
          ? !Character.isLetterOrDigit(after) && !isDash(after)
          : Character.isDigit(after) && !isDash(before) && separates(before);
    }
    return all[at] == '.'
        ? Character.isDigit(after) && !Character.isLetterOrDigit(before)
        : (all[at] == '"' || all[at] == '\'')
            && (before == '(' || before == '[')
            && (after == ')' || after == ']');
  }

  private static boolean isDash(int c) {
    return Character.getType(c) == Character.DASH_PUNCTUATION;
  }

  /** Returns the name itself if it is known, and otherwise the known names with its loose form. */
  public static List<String> matching(String name, List<String> known) {
    if (known.contains(name)) {
      return List.of(name);
    }
    String wanted = loose(name);
    return Lists.filter(known, other -> loose(other).equals(wanted));
  }

  /** Names a column that has no name by its place, which counts from 0. */
  public static String byPlace(int index) {
    return "column " + (index + 1);
  }

  /** Returns the first of {@code stem}, {@code stem_2}, {@code stem_3}... that can be claimed. */
  public static String firstFree(String stem, Predicate<String> claim) {
    String name = stem;
    for (int copy = 2; !claim.test(name); copy++) {
      name = stem + "_" + copy;
    }
    return name;
  }

  /** Returns the name of an enum constant as users write it. */
  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  /** Reverses {@link #of}. */
  public static <E extends Enum<E>> E constant(Class<E> choices, String name) {
    return Enum.valueOf(choices, name.toUpperCase(Locale.ROOT));
  }

  public static List<String> all(Class<? extends Enum<?>> choices) {
    return Arrays.stream(choices.getEnumConstants()).map(Names::of).toList();
  }

  /** Returns the known name that is most likely meant, if any is close. */
  public static Optional<String> nearest(String name, Collection<String> known) {
    String wanted = letters(name);
    if (wanted.length() > LONGEST_COMPARED) {
      return Optional.empty();
    }
    return known.stream()
        .filter(candidate -> isClose(wanted, letters(candidate)))
        .min(Comparator.comparingInt(candidate -> edits(wanted, letters(candidate))));
  }

  /**
   * Tells whether one name looks like a new spelling of the other: with other signs, with a slip,
   * cut short, or with a word before it. Names with different numbers are those of different
   * columns.
   */
  public static boolean mayBeRenamed(String one, String other) {
    String a = letters(one);
    String b = letters(other);
    if (a.length() > b.length()) {
      return mayBeRenamed(other, one);
    }
    if (a.equals(b)) {
      return true;
    }
    if (a.length() < 3
        || b.length() > LONGEST_COMPARED
        || !a.replaceAll("\\D", "").equals(b.replaceAll("\\D", ""))) {
      return false;
    }
    List<String> words =
        Lists.map(
            List.of(other.split("[^\\p{L}\\p{N}]+|(?<=\\p{Ll})(?=\\p{Lu})", -1)), Names::letters);
    return b.startsWith(a)
        || IntStream.range(1, words.size())
            .anyMatch(from -> String.join("", words.subList(from, words.size())).equals(a))
        || edits(a, b) <= b.length() / 5;
  }

  /** Returns a sentence that offers the nearest known name, or else lists them all. */
  public static String suggest(String name, Collection<String> known) {
    return nearest(name, known)
        .map(near -> "Did you mean '" + near + "'?")
        .orElseGet(() -> known.isEmpty() ? "There are none." : "Known: " + list(known) + ".");
  }

  /** Joins the first few items, and counts the rest. */
  public static String list(Collection<?> items) {
    String first =
        items.stream().limit(MOST_LISTED).map(String::valueOf).collect(Collectors.joining(", "));
    return items.size() > MOST_LISTED
        ? first + " and " + (items.size() - MOST_LISTED) + " more"
        : first;
  }

  public static <T> String list(Collection<T> items, Function<T, ?> name) {
    return list(Lists.map(items, name));
  }

  /** Cuts a long text short, and ends it with an ellipsis. */
  public static String cut(String text, int most) {
    return text.codePointCount(0, text.length()) > most
        ? text.substring(0, text.offsetByCodePoints(0, most)) + "…"
        : text;
  }

  private static boolean isClose(String a, String b) {
    boolean oneHoldsTheOther =
        Math.min(a.length(), b.length()) > 2 && (a.contains(b) || b.contains(a));
    return oneHoldsTheOther || edits(a, b) <= Math.max(1, Math.max(a.length(), b.length()) * 2 / 5);
  }

  /** Counts insertions, deletions, replacements and swaps of neighbours. */
  private static int edits(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
