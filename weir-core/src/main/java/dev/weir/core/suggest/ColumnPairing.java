package dev.weir.core.suggest;

import dev.weir.core.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells which columns were renamed between two layouts, by their names, their places and their
 * values.
 */
public final class ColumnPairing {
  /** Says why two columns are taken for one, from the best reason to the worst. */
  public enum Evidence {
    /** One name shortens or respells the other. */
    NAME,
    /** One name has the words of the other, and more. */
    WORDS,
    /** They stand between the same columns. */
    PLACE,
    /** The names are alike, but for a word or sign that changes the meaning, such as a unit. */
    OTHER_MEANING
  }

  public record Pair(String present, String delivered, Evidence evidence) {}

  /** These words set a column apart from one whose name is otherwise the same. */
  private static final Pattern QUALIFIER =
      Pattern.compile(
          "[\\p{Sc}%‰°+<>]|\\d+|[mk]?g|lbs?|oz|t|[kcm]?m|m[23]|mi|miles|ft|inch|m?l|gal|[mnu]?s|secs?|seconds|mins?|minutes|h|hrs?|hours|days"
              + "|[cfk]|celsius|fahrenheit|[km]?wh?|[kmgt]b|bytes|kph|kmh|mph|pct|percent|bps|per|cents?|pence|thousands?|millions?"
              + "|usd|eur|gbp|jpy|chf|cny|inr|rub|cad|aud|sek|nok|dkk|pln|czk|brl|mxn|dollars?|euros?|utc|local"
              + "|max|avg|net|gross|incl|excl|start|end|first|last|from|to|in|out|old|new|prev|next|open|close|high|low"
              + "|billing|shipping|created|updated|deleted|planned|actual|daily|total|not|non");

  private static final Pattern WORD =
      Pattern.compile("\\p{Lu}?\\p{Ll}+|\\p{Lu}+(?!\\p{Ll})|\\p{L}+|\\d+|[\\p{Sc}%‰°+<>]");

  private static final int SHORTEST_STEM = 3;

  /** Each possible pair costs some queries, and more of them are no longer a few renames. */
  private static final int MOST_CANDIDATES = 2_500;

  private final List<String> before;
  private final List<String> after;

  /** The two layouts list their columns in order. One that both have has the same name in both. */
  public ColumnPairing(List<String> before, List<String> after) {
    this.before = before;
    this.after = after;
  }

  /**
   * Pairs columns that are gone with new ones. Each is in at most one pair, and in none if two fit
   * it equally.
   *
   * @param fits tells whether the values allow a pair
   */
  public List<Pair> pair(List<String> gone, List<String> added, Predicate<Pair> fits) {
    List<Pair> pairs = new ArrayList<>();
    if ((long) gone.size() * added.size() > MOST_CANDIDATES) {
      return pairs;
    }
    for (Evidence evidence : Evidence.values()) {
      List<Pair> possible = new ArrayList<>();
      for (String present : gone) {
        for (String delivered : added) {
          Pair pair = new Pair(present, delivered, evidence);
          if (pairs.stream().noneMatch(taken -> overlap(taken, pair))
              && evidence(pair, pairs) == evidence
              && fits.test(pair)) {
            possible.add(pair);
          }
        }
      }
      List<Pair> earlier = List.copyOf(pairs);
      for (Pair pair : possible) {
        List<Pair> rivals =
            Lists.filter(possible, other -> !other.equals(pair) && overlap(other, pair));
        if (rivals.isEmpty()
            || (sharePlace(pair, earlier)
                && rivals.stream().noneMatch(rival -> sharePlace(rival, earlier)))) {
          pairs.add(pair);
        }
      }
    }
    return pairs;
  }

  private static boolean overlap(Pair one, Pair other) {
    return one.present().equals(other.present()) || one.delivered().equals(other.delivered());
  }

  private @Nullable Evidence evidence(Pair pair, List<Pair> known) {
    List<String> one = words(pair.present(), false);
    List<String> other = words(pair.delivered(), false);
    Set<String> ownMarks = Set.copyOf(words(pair.present(), true));
    Set<String> otherMarks = Set.copyOf(words(pair.delivered(), true));
    boolean isAlike =
        !one.isEmpty()
            && !other.isEmpty()
            && (String.join("", one).equals(String.join("", other))
                || (covers(one, other) && covers(other, one)));
    boolean isWithin =
        !one.isEmpty() && !other.isEmpty() && (covers(one, other) || covers(other, one));
    if (!ownMarks.equals(otherMarks)) {
      return isAlike || isWithin || sharePlace(pair, known) ? Evidence.OTHER_MEANING : null;
    }
    return isAlike
        ? Evidence.NAME
        : isWithin ? Evidence.WORDS : sharePlace(pair, known) ? Evidence.PLACE : null;
  }

  private static List<String> words(String name, boolean qualifiers) {
    return WORD.matcher(name)
        .results()
        .map(word -> word.group().toLowerCase(Locale.ROOT))
        .filter(word -> QUALIFIER.matcher(word).matches() == qualifiers)
        .toList();
  }

  private static boolean covers(List<String> words, List<String> others) {
    return others.stream()
        .allMatch(other -> words.stream().anyMatch(word -> areAlike(word, other)));
  }

  /** Matches lat and latitude, qty and quantity, incident and incidence, and adress and address. */
  private static boolean areAlike(String one, String other) {
    String brief = one.length() <= other.length() ? one : other;
    String full = one.length() <= other.length() ? other : one;
    if (brief.length() < SHORTEST_STEM || brief.charAt(0) != full.charAt(0)) {
      return one.equals(other);
    }
    int shared = Arrays.mismatch(brief.toCharArray(), full.toCharArray());
    return full.startsWith(brief)
        || (shared > 5 && shared >= brief.length() - 2)
        || (hasInOrder(full, brief)
            && (brief.substring(1).matches("[^aeiou]+") || full.length() == brief.length() + 1));
  }

  private static boolean hasInOrder(String word, String letters) {
    int found = 0;
    for (int at = 0; at < word.length() && found < letters.length(); at++) {
      found += word.charAt(at) == letters.charAt(found) ? 1 : 0;
    }
    return found == letters.length();
  }

  /** Tells whether the two are at the same place in gaps of one size, between the same columns. */
  private boolean sharePlace(Pair pair, List<Pair> known) {
    List<String> renamed =
        Lists.map(
            after,
            name ->
                Lists.find(known, each -> each.delivered().equals(name))
                    .map(Pair::present)
                    .orElse(name));
    int own = before.indexOf(pair.present());
    int other = after.indexOf(pair.delivered());
    return own >= 0
        && other >= 0
        && neighbour(before, own, -1, renamed).equals(neighbour(renamed, other, -1, before))
        && neighbour(before, own, 1, renamed).equals(neighbour(renamed, other, 1, before));
  }

  /** Returns the nearest column on one side that both layouts have, with how far away it is. */
  private static Map.Entry<String, Integer> neighbour(
      List<String> layout, int from, int step, List<String> other) {
    int at = from + step;
    while (at >= 0 && at < layout.size() && !other.contains(layout.get(at))) {
      at += step;
    }
    return Map.entry(at < 0 || at == layout.size() ? "" : layout.get(at), at - from);
  }
}
