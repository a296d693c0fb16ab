package dev.weir.core.sql;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Parses a regular expression that a user wrote. It means what it does in Python: classes such as
 * {@code \w} know Unicode, and {@code $} also matches before a final line feed.
 */
public final class UserRegex {
  private static final String WORD = "\\p{L}\\p{N}_";
  // It is spelled out, because Java looks characters up in a table but tests ranges one by one.
  private static final String ASCII_WORD =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  private static final String SPACE = "\\t\\n\\x0B\\f\\r\\x1C-\\x1F\\x{85}\\p{Z}";

  private UserRegex() {}

  /** Returns the members of the class that a backslash and this letter stand for, or null. */
  public static @Nullable String classMembers(char letter) {
    return switch (Character.toLowerCase(letter)) {
      case 'w' -> WORD;
      case 'd' -> "\\p{Nd}";
      case 's' -> SPACE;
      default -> null;
    };
  }

  /**
   * Splits a regex into escapes, whole classes, group openings, counted repeats and single
   * characters, so that a dialect can translate it.
   */
  public static List<String> tokens(String regex) {
    return Syntax.TOKEN.matcher(regex).results().map(MatchResult::group).toList();
  }

  /** Splits the inside of a class into escapes and single characters. */
  public static List<String> classTokens(String members) {
    return Syntax.MEMBER.matcher(members).results().map(MatchResult::group).toList();
  }

  /** Compiles for Java, or throws {@link PatternSyntaxException}. */
  public static Pattern compile(String regex) {
    StringBuilder java = new StringBuilder();
    for (String token : tokens(regex)) {
      java.append(
          token.startsWith("[") && token.length() > 1 ? javaClass(token) : javaToken(token));
    }
    return Pattern.compile(
        java.toString(),
        Pattern.UNIX_LINES | Pattern.UNICODE_CASE | Pattern.UNICODE_CHARACTER_CLASS);
  }

  /** Compiles a pattern that means the same on ASCII text, where it is several times faster. */
  static Pattern compileForAscii(String regex) {
    StringBuilder plain = new StringBuilder();
    for (String token : tokens(regex)) {
      if (token.equals("\\w")) {
        plain.append('[').append(ASCII_WORD).append(']');
      } else if (token.startsWith("[") && !token.matches("(?s).*(-\\\\w|\\\\w-[^\\]]).*")) {
        // The class is expanded, unless a hyphen beside it would make a range.
        classTokens(token)
            .forEach(member -> plain.append(member.equals("\\w") ? ASCII_WORD : member));
      } else {
        plain.append(token);
      }
    }
    return compile(plain.toString());
  }

  private static String javaClass(String token) {
    StringBuilder members = new StringBuilder("[");
    for (String member : classTokens(token.substring(1, token.length() - 1))) {
      // In Java these nest and intersect classes; in Python they are plain characters.
      members.append(
          member.equals("[") || member.equals("&")
              ? "\\" + member
              : member.equals("\\b") ? "\\x08" : javaEscape(member));
    }
    return members.append(']').toString();
  }

  private static String javaToken(String token) {
    if (token.startsWith("(?P<")) {
      return "(?<" + groupName(token) + ">";
    }
    if (token.startsWith("(?P=")) {
      return "\\k<" + groupName(token) + ">";
    }
    if (token.startsWith("{")) {
      return token.length() == 1 ? "\\{" : token.replace("{,", "{0,");
    }
    return javaEscape(token);
  }

  /** Java allows no underscore in the name of a group. */
  private static String groupName(String token) {
    return "g" + token.substring(4, token.length() - 1).replace("_", "U");
  }

  private static String javaEscape(String token) {
    if (token.length() != 2 || token.charAt(0) != '\\') {
      return token;
    }
    char letter = token.charAt(1);
    String members = classMembers(letter);
    if (members != null) {
      return (Character.isUpperCase(letter) ? "[^" : "[") + members + "]";
    }
    return letter == 'Z' ? "\\z" : letter == 'v' ? "\\x0B" : token;
  }

  private static final class Syntax {
    static final String ESCAPE = "\\\\[pPx]\\{[^}]*}|\\\\.";
    static final Pattern MEMBER = Pattern.compile(ESCAPE + "|.", Pattern.DOTALL);
    static final Pattern TOKEN =
        Pattern.compile(
            ESCAPE
                + "|\\[\\^?+]?+(?:\\\\.|[^]\\\\])*+]|\\(\\?P<\\w+>|\\(\\?P=\\w+\\)|\\(\\?[a-zA-Z-]*[:)]|\\(\\?|\\{(?:\\d+,?\\d*|,\\d+)}|.",
            Pattern.DOTALL);
  }
}
