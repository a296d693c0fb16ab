package dev.weir.core;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Compares, suggests and lists names for messages. */
public final class Names {
  private static final int MOST_LISTED = 20;
  private static final int LONGEST_COMPARED = 200;

  private Names() {}

  /** Drops case, spacing and punctuation, so that {@code Paid On} equals {@code paid_on}. */
  public static String loose(String name) {
    StringBuilder letters = new StringBuilder();
    name.toLowerCase(Locale.ROOT)
        .codePoints()
        .filter(Character::isLetterOrDigit)
        .forEach(letters::appendCodePoint);
    return letters.isEmpty() ? name.strip() : letters.toString();
  }

  /** Returns the name itself if it is known, and otherwise the known names with its loose form. */
  public static List<String> matching(String name, List<String> known) {
    return known.contains(name)
        ? List.of(name)
        : Lists.filter(known, other -> loose(other).equals(loose(name)));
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
    String wanted = loose(name);
    if (wanted.length() > LONGEST_COMPARED) {
      return Optional.empty();
    }
    return known.stream()
        .filter(candidate -> isClose(wanted, loose(candidate)))
        .min(Comparator.comparingInt(candidate -> edits(wanted, loose(candidate))));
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
