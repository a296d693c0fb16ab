package dev.weir.duckdb;

import dev.weir.core.sql.UserRegex;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Holds a user's regex in the syntax of RE2, which DuckDB runs several times faster than Java.
 *
 * @param asciiOnly whether it means the same only on ASCII text. RE2's Unicode classes take
 *     milliseconds to compile, and a repeat of one exceeds its size limit.
 */
record Re2Pattern(String pattern, boolean asciiOnly) {
  private static final int MAX_REPEAT = 1000;
  private static final String SAME_ESCAPES = "\\\\[\\p{Punct} tnrfv]|\\\\x";

  /** Returns nothing if RE2 lacks something that the regex uses. */
  static Optional<Re2Pattern> translate(String regex) {
    List<String> tokens = UserRegex.tokens(regex);
    StringBuilder pattern = new StringBuilder();
    for (int i = 0; i < tokens.size(); i++) {
      String translated = token(tokens, i);
      if (translated == null) {
        return Optional.empty();
      }
      pattern.append(translated);
    }
    boolean asciiOnly = Pattern.compile("\\\\[wWdDsSbB]|\\(\\?[a-z]*i").matcher(regex).find();
    // Without the group, DuckDB rewrites a simple pattern as LIKE and misplaces its anchors.
    return repeats(tokens) > MAX_REPEAT
        ? Optional.empty()
        : Optional.of(new Re2Pattern("(" + pattern + ")", asciiOnly));
  }

  private static @Nullable String token(List<String> tokens, int index) {
    String token = tokens.get(index);
    if (token.length() > 1 && token.startsWith("[")) {
      return characterClass(token);
    }
    if (token.startsWith("\\")) {
      return switch (token) {
        case "\\w", "\\W", "\\d", "\\D", "\\b", "\\A", "\\z" -> token;
        case "\\s", "\\S" -> (token.equals("\\s") ? "[" : "[^") + member("\\s") + "]";
        case "\\Z" -> "\\z";
        default -> token.matches(SAME_ESCAPES) ? token : null;
      };
    }
    if (token.startsWith("(?")) {
      return token.matches("\\(\\?[is]*[:)]") ? token : token.startsWith("(?P<") ? "(?:" : null;
    }

    if (token.equals("$")) {
      return endsThePattern(tokens, index) ? "\\n?\\z" : null;
    }
    // A repeat of a repeat is possessive, or an error.
    boolean isRepeat = token.matches("[*+]|\\{.+");
    if (isRepeat && (index == 0 || tokens.get(index - 1).matches("[*+?]|\\{.+"))) {
      return null;
    }
    return token.equals("{") ? "\\{" : token.replace("{,", "{0,");
  }

  private static @Nullable String characterClass(String token) {
    StringBuilder members = new StringBuilder("[");
    for (String member : UserRegex.classTokens(token.substring(1, token.length() - 1))) {
      String translated = member(member);
      if (translated == null) {
        return null;
      }
      members.append(translated);
    }
    return members.append(']').toString();
  }

  private static @Nullable String member(String member) {
    if (member.equals("\\s")) {
      return "\\s\\v\\x1C-\\x1F";
    }
    return member.equals("[")
        ? "\\["
        : !member.startsWith("\\") || member.matches(SAME_ESCAPES + "|\\\\[wWdD]") ? member : null;
  }

  /** Tells whether nothing can match after this token, so that it may take a final line feed. */
  private static boolean endsThePattern(List<String> tokens, int index) {
    int skippedDepth = -1;
    for (String token : tokens.subList(index + 1, tokens.size())) {
      if (skippedDepth >= 0) {
        boolean opens = token.startsWith("(") && (token.length() == 1 || !token.endsWith(")"));
        skippedDepth += opens ? 1 : token.equals(")") ? -1 : 0;
      } else if (token.equals("|")) {
        skippedDepth = 0;
      } else if (!token.equals(")")) {
        return false;
      }
    }
    return true;
  }

  /** Returns an upper bound on the product of nested counted repeats. */
  private static double repeats(List<String> tokens) {
    double ofGroups = 1;
    double ofAtoms = 1;
    for (int i = 1; i < tokens.size(); i++) {
      if (tokens.get(i).matches("\\{.+")) {
        double most =
            Math.max(1, Double.parseDouble(tokens.get(i).replaceAll(".*?([0-9]+),?}", "$1")));
        if (tokens.get(i - 1).equals(")")) {
          ofGroups *= most;
        } else {
          ofAtoms = Math.max(ofAtoms, most);
        }
      }
    }
    return ofGroups * ofAtoms;
  }
}
