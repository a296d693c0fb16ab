package dev.weir.pipeline.plan.path;

import dev.weir.core.Lists;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.PathLabels;
import dev.weir.core.input.Unpacker;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The words and numbers of a path, without its extensions and the "(2)" of a copy. People name a
 * copy or a correction of a file by adding to its path, as in {@code done/orders.csv} or {@code
 * orders_fixed.csv.gz}.
 *
 * @param revision the words that mark it as a later version, such as "v2" or "corrected"
 */
public record PathWords(List<String> words, List<String> revision) {
  private static final Pattern EXTENSIONS =
      Pattern.compile(
          "(?i)( ?\\(\\d+\\))*(\\.[a-z]\\w{1,6})?(\\.("
              + String.join("|", Unpacker.EXTENSIONS)
              + "))?$");
  private static final Pattern WORD =
      Pattern.compile("(?<revision>(?<!\\p{L})(?:" + PathLabels.REVISION + "))|\\p{L}+|\\d+");

  public static PathWords of(String path) {
    PathWords all = new PathWords(new ArrayList<>(), new ArrayList<>());
    Matcher word = WORD.matcher(EXTENSIONS.matcher(path).replaceFirst("").toLowerCase(Locale.ROOT));
    while (word.find()) {
      (word.group("revision") == null ? all.words : all.revision).add(word.group());
    }
    return all;
  }

  /** Tells whether one path has all words of the other, in their order. */
  public boolean resembles(PathWords other) {
    List<String> fewer = words.size() <= other.words.size() ? words : other.words;
    int found = 0;
    for (String word : words.size() <= other.words.size() ? other.words : words) {
      found += found < fewer.size() && fewer.get(found).equals(word) ? 1 : 0;
    }
    return found == fewer.size();
  }

  /** Tells whether the paths differ at most in their extensions and their marks of a revision. */
  public boolean namesSameFile(PathWords other) {
    return words.equals(other.words);
  }

  public boolean isRevised() {
    return !revision.isEmpty();
  }

  public boolean differsOnlyInNumbers(PathWords other) {
    return select(false).equals(other.select(false));
  }

  public boolean hasSameNumbers(PathWords other) {
    return select(true).equals(other.select(true));
  }

  private List<String> select(boolean numbers) {
    return Lists.filter(words, word -> Character.isDigit(word.charAt(0)) == numbers);
  }

  /** Returns the words of a file's name, without those of its folders. */
  public static PathWords ofName(String path) {
    return of(DataFile.baseName(path.replaceFirst("/$", "")));
  }
}
