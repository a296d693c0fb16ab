package dev.weir.core.input;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Handles the names in braces of a file pattern, such as {@code {day}}. One name is a placeholder,
 * which matches like {@code *}. Several names with commas between them are alternatives.
 */
public final class Placeholders {
  // A command that reads no files leaves variables such as ${env:INBOX} as they are written.
  private static final String NAME = "(?<!\\\\)\\{(?!env:)([^{},*?\\[\\]/\\\\]+)}";
  private static final Pattern ONE = Pattern.compile(NAME);
  private static final Pattern RUN = Pattern.compile("(?:\\*|" + NAME + ")+");
  private static final Pattern ALTERNATIVES = Pattern.compile("\\{(?:[^{}]|\\{[^{}]*})*}");

  private final String path;
  private final Set<Map<String, String>> found = new LinkedHashSet<>();

  private Placeholders(String path) {
    this.path = path;
  }

  /** Returns the names of a pattern's placeholders, from left to right. */
  public static List<String> in(String pattern) {
    return ONE.matcher(pattern).results().map(name -> name.group(1)).distinct().toList();
  }

  /** Returns the pattern with wildcards for its placeholders. Two in a row make no {@code **}. */
  public static String asWildcards(String pattern) {
    return pattern.indexOf('{') < 0
        ? pattern
        : RUN.matcher(pattern).replaceAll(run -> run.group().contains("**") ? "**" : "*");
  }

  /** Returns each way in which a whole path fills a pattern's placeholders. */
  static Set<Map<String, String>> splits(String pattern, String path) {
    Placeholders search = new Placeholders(path);
    search.match(pattern, 0, 0, Map.of());
    return search.found;
  }

  /** A regular expression would give only one of the ways, so this tries them all. */
  private void match(String glob, int from, int at, Map<String, String> values) {
    while (from < glob.length() && "*{".indexOf(glob.charAt(from)) < 0) {
      int end = endOfSingle(glob, from);
      if (at == path.length() || !fits(glob.substring(from, end), at)) {
        return;
      }
      at = path.offsetByCodePoints(at, 1);
      from = end;
    }
    if (from == glob.length()) {
      if (at == path.length()) {
        found.add(values);
      }
    } else if (glob.charAt(from) == '{') {
      matchBraces(glob, from, at, values);
    } else {
      boolean isDeep = glob.startsWith("**", from);
      if (glob.startsWith("**/", from)) {
        match(glob, from + 3, at, values);
      }
      for (int end = at; end <= (isDeep ? path.length() : endOfStep(at)); end++) {
        match(glob, from + (isDeep ? 2 : 1), end, values);
      }
    }
  }

  private void matchBraces(String glob, int from, int at, Map<String, String> values) {
    Matcher one = ONE.matcher(glob).region(from, glob.length());
    Matcher several = ALTERNATIVES.matcher(glob).region(from, glob.length());
    if (one.lookingAt()) {
      for (int end = at; end <= endOfStep(at); end++) {
        Map<String, String> more = new LinkedHashMap<>(values);
        String text = path.substring(at, end);
        if (more.computeIfAbsent(one.group(1), unused -> text).equals(text)) {
          match(glob, one.end(), end, more);
        }
      }
    } else if (several.lookingAt()) {
      for (String choice : glob.substring(from + 1, several.end() - 1).split(",", -1)) {
        match(choice + glob.substring(several.end()), 0, at, values);
      }
    }
  }

  private int endOfStep(int at) {
    int slash = path.indexOf('/', at);
    return slash < 0 ? path.length() : slash;
  }

  /** Returns the end of the piece of a pattern that matches one character. */
  private static int endOfSingle(String glob, int from) {
    return switch (glob.charAt(from)) {
      case '[' -> Math.max(from, glob.indexOf(']', from)) + 1;
      case '\\' -> Math.min(glob.length(), from + 2);
      default -> glob.offsetByCodePoints(from, 1);
    };
  }

  private boolean fits(String piece, int at) {
    if (piece.equals("?")) {
      return path.charAt(at) != '/';
    }
    if (piece.startsWith("[")) {
      String letter = Character.toString(path.codePointAt(at));
      return !letter.equals("/") && new FilePattern("x" + piece).matches("x" + letter);
    }
    int start = piece.startsWith("\\") ? 1 : 0;
    return path.regionMatches(true, at, piece, start, piece.length() - start);
  }
}
