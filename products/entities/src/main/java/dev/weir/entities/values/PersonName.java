package dev.weir.entities.values;

import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Splits a person's name into parts, each spelled by sound and empty if it is not known. */
record PersonName(String given, String middle, String family) {
  private static final Pattern JOINED_INITIALS =
      Pattern.compile("(?<=\\p{Ll} )(\\p{Lu})(\\p{Lu})$");
  private static final Set<String> LONG_INITIALS = Set.of("iu", "ia", "zh", "sh", "kh");
  private static final List<String> OF_A_SON =
      List.of("ovikh", "evikh", "ilikh", "mikh", "itikh", "ogli");
  private static final List<String> OF_A_DAUGHTER = List.of("ovna", "evna", "ikhna", "kizi");
  private static final List<String> OF_A_MAN = List.of("ov", "ev", "in", "ski");
  private static final List<String> OF_A_WOMAN = List.of("ova", "eva", "ina", "skaia");

  /** Normalises a whole name. "Smith, John" becomes "John Smith". */
  static String words(String text) {
    String spaced = JOINED_INITIALS.matcher(text).replaceFirst("$1 $2");
    int comma = spaced.indexOf(',');
    boolean isInverted = comma > 0 && spaced.lastIndexOf(' ', comma) < 0;
    return PhraseDictionary.TITLES.apply(
        LatinText.sounds(
            isInverted ? spaced.substring(comma + 1) + " " + spaced.substring(0, comma) : spaced));
  }

  /** Puts together what a record has in columns for the parts and for the whole. */
  static PersonName of(String given, String middle, String family, String whole) {
    if (given.isEmpty() && family.isEmpty()) {
      PersonName parsed = parse(LatinText.split(whole));
      return middle.isEmpty() ? parsed : new PersonName(parsed.given, middle, parsed.family);
    }
    List<String> givens = LatinText.split(given);
    List<String> parts = Sql.concat(givens, LatinText.split(middle), LatinText.split(family));
    boolean isInOneColumn =
        whole.isEmpty()
            && middle.isEmpty()
            && (given.isEmpty() || family.isEmpty())
            && parts.size() > 1
            && !parts.stream().allMatch(GivenNames::isKnown)
            && parts.stream().anyMatch(GivenNames::isKnown);
    boolean isShifted =
        parts.size() == 3
            && !isPatronymic(middle)
            && !isInitial(middle)
            && !middle.isEmpty()
            && (isPatronymic(given) || isPatronymic(family));
    if (isInOneColumn || isShifted) {
      return parse(parts);
    }
    List<String> rest = new ArrayList<>(LatinText.split(whole));
    parts.forEach(rest::remove);
    String first = !givens.isEmpty() ? givens.get(0) : rest.isEmpty() ? "" : rest.remove(0);
    String last = !family.isEmpty() || rest.isEmpty() ? family : rest.remove(rest.size() - 1);
    String between = String.join(" ", givens.size() > 1 ? givens.subList(1, givens.size()) : rest);
    return new PersonName(first, middle.isEmpty() ? between : middle, last);
  }

  private static PersonName parse(List<String> name) {
    List<String> words = new ArrayList<>(name);
    if (words.size() < 2) {
      String only = String.join("", words);
      return GivenNames.isKnown(only) ? new PersonName(only, "", "") : new PersonName("", "", only);
    }
    for (int i = 1; i < words.size() && words.size() > 2; i++) {
      // In either order of a Russian name, the patronymic follows the given name.
      boolean nextIsBetter =
          i + 1 < words.size()
              && isPatronymic(words.get(i + 1))
              && GivenNames.isKnown(words.get(i));
      if (isPatronymic(words.get(i)) && !nextIsBetter) {
        String patronymic = words.remove(i);
        boolean followsFamily =
            !GivenNames.isKnown(words.get(i - 1)) && GivenNames.isKnown(words.get(0));
        String given = words.remove(followsFamily ? 0 : i - 1);
        return new PersonName(given, patronymic, String.join(" ", words));
      }
    }
    String family = words.remove(startsWithFamily(words) ? 0 : words.size() - 1);
    return new PersonName(words.get(0), String.join(" ", words.subList(1, words.size())), family);
  }

  private static boolean startsWithFamily(List<String> words) {
    String first = words.get(0);
    String last = words.get(words.size() - 1);
    if (isInitial(first)) {
      return false;
    }
    if (isInitial(last)) {
      return !GivenNames.isKnown(first) || words.size() > 2;
    }
    return !GivenNames.isKnown(first)
        && (GivenNames.isKnown(last) || (isSlavic(first) && !isSlavic(last)));
  }

  private static boolean isInitial(String word) {
    return word.length() == 1 || LONG_INITIALS.contains(word);
  }

  static boolean isPatronymic(String word) {
    return endsWith(word, OF_A_SON) || endsWith(word, OF_A_DAUGHTER);
  }

  static boolean isSlavic(String family) {
    return endsWith(family, OF_A_MAN) || endsWith(family, OF_A_WOMAN);
  }

  private static boolean endsWith(String word, List<String> endings) {
    for (String ending : endings) {
      if (word.endsWith(ending)) {
        return true;
      }
    }
    return false;
  }

  PersonName swapped() {
    return new PersonName(family, middle, given);
  }

  /** Returns what a Russian name tells of its bearer's sex: m, f or empty text. */
  String sex() {
    if (isPatronymic(middle)) {
      return endsWith(middle, OF_A_SON) ? "m" : "f";
    }
    return endsWith(family, OF_A_WOMAN) ? "f" : endsWith(family, OF_A_MAN) ? "m" : "";
  }

  /** Returns the form of a family name that a husband and a wife share. */
  static String masculine(String family) {
    if (endsWith(family, OF_A_WOMAN)) {
      return family.endsWith("skaia")
          ? family.substring(0, family.length() - 3) + "i"
          : family.substring(0, family.length() - 1);
    }
    return family.endsWith("of") || family.endsWith("ef")
        ? family.substring(0, family.length() - 1) + "v"
        : family;
  }
}
