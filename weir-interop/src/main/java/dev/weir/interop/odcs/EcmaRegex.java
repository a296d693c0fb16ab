package dev.weir.interop.odcs;

import dev.weir.core.config.Node;
import dev.weir.core.sql.UserRegex;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Translates ODCS patterns, which follow ECMA-262. Its classes know only ASCII where Weir's know
 * Unicode, and its {@code $} does not match before a final line feed.
 */
public final class EcmaRegex {
  private static final String WORD = "[A-Za-z0-9_]";

  /** The complements are spelled out, so that they can stand inside a class. */
  private static final Map<String, String> MEMBERS =
      Map.of(
          "\\d", "0-9",
          "\\w", "A-Za-z0-9_",
          "\\D", "\\x00-/:-\\x{10FFFF}",
          "\\W", "\\x00-/:-@\\[-\\^`{-\\x{10FFFF}");

  private static final String BOUNDARY = "(?<=W)(?!W)|(?<!W)(?=W)".replace("W", WORD);

  private EcmaRegex() {}

  /** Returns whether a pattern of Weir's finds the same characters when read as ECMA-262. */
  public static boolean hasSameClasses(String regex) {
    return UserRegex.tokens(regex).stream().allMatch(token -> token(token).equals(token));
  }

  private static String translate(String regex) {
    boolean isMultiline = regex.matches("(?s).*\\(\\?[a-z]*m.*");
    return UserRegex.tokens(regex).stream()
        .map(token -> token.equals("$") && !isMultiline ? "\\Z" : token(token))
        .collect(Collectors.joining());
  }

  static Node translate(Node regex) {
    return Node.scalar(regex.location(), Node.Kind.TEXT, translate(regex.text()));
  }

  private static String token(String token) {
    if (token.startsWith("[")) {
      return UserRegex.classTokens(token.replaceAll("(?<!\\\\)(\\\\[dDwW])-", "$1\\\\-")).stream()
          .map(member -> MEMBERS.getOrDefault(member, member))
          .collect(Collectors.joining());
    }
    return switch (token) {
      case "\\d", "\\w", "\\D", "\\W" -> "[" + MEMBERS.get(token) + "]";
      case "\\b" -> "(?:" + BOUNDARY + ")";
      case "\\B" -> "(?!" + BOUNDARY + ")";
      default -> token;
    };
  }
}
