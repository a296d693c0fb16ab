package dev.weir.postgres;

import dev.weir.core.sql.UserRegex;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Translates a {@link UserRegex} to PostgreSQL's syntax. Character classes there depend on the
 * locale, so each is spelled out as the code points that match it in Java.
 */
record PostgresRegex(boolean isForAscii) {
  private static final int MOST_REPEATS = 255;
  private static final int LAST_ASCII = 127;
  private static final Pattern ONE_CHARACTER =
      Pattern.compile("(?s)\\[.+]|\\\\[pPx]\\{.*|\\\\[^0-9A-Za-z]|\\\\[wWdDsStnrfva]|[^\\\\]");
  private static final Map<String, String> CLASSES = new ConcurrentHashMap<>();

  /** Prints a search for the regex. Large classes are slow, so ASCII text gets its own pattern. */
  static TypedSql search(TypedSql text, String regex) {
    String ascii = text + " ~ " + PostgresSyntax.literal(new PostgresRegex(true).translate(regex));
    String any = text + " ~ " + PostgresSyntax.literal(new PostgresRegex(false).translate(regex));
    return TypedSql.condition(
        ascii.equals(any)
            ? any
            : "CASE WHEN octet_length(%s) = length(%<s) THEN %s ELSE %s END"
                .formatted(text, ascii, any));
  }

  /** The translation finds a match in the same texts, though not always the same match. */
  private String translate(String regex) {
    List<String> tokens = UserRegex.tokens(regex);
    String flags =
        !tokens.isEmpty() && tokens.get(0).matches("\\(\\?[is]+\\)") ? tokens.get(0) : "";
    StringBuilder pattern = new StringBuilder();
    boolean followsRepeat = false;
    for (int i = flags.isEmpty() ? 0 : 1; i < tokens.size(); i++) {
      String token = tokens.get(i);
      boolean isRepeat = token.matches("[*+?]|\\{.+");
      if (isRepeat && followsRepeat) {
        // A lazy repeat matches where a greedy one does; a possessive one does not.
        require(token.equals("?"));
      } else if (isRepeat) {
        require(
            Stream.of(token.split("\\D+"))
                .allMatch(
                    count ->
                        count.isEmpty()
                            || (count.length() < 4 && Integer.parseInt(count) <= MOST_REPEATS)));
        pattern.append(token.replace("{,", "{0,"));
      } else if (token.equals("(?")) {
        String kind =
            String.join("", tokens.subList(i + 1, Math.min(i + 3, tokens.size())))
                .replaceFirst("(?s)^([=!]).*", "$1");
        require(kind.matches("<?[=!]"));
        pattern.append(token).append(kind);
        i += kind.length();
      } else {
        pattern.append(token.equals("$") && i == tokens.size() - 1 ? "\\n?$" : token(token, flags));
      }
      followsRepeat = isRepeat;
    }
    return pattern.toString();
  }

  private String token(String token, String flags) {
    return switch (token) {
      case "|", ")" -> token;
      case "(", "(?:" -> "(?:";
      case "^", "\\A" -> "^";
      case "$" -> "(?=\\n?$)";
      case "\\Z", "\\z" -> "$";
      default -> token.startsWith("(?P<") ? "(?:" : character(token, flags);
    };
  }

  private String character(String token, String flags) {
    require(ONE_CHARACTER.matcher(token).matches());
    boolean isLiteral =
        !token.equals(".")
            && (token.codePointCount(0, token.length()) == 1 || token.matches("\\\\\\p{Punct}"));
    return isLiteral && !flags.contains("i")
        ? escaped(token.codePointBefore(token.length()))
        : isForAscii
            ? spelledOut(flags + token, Alphabet.ALL.substring(0, LAST_ASCII))
            : CLASSES.computeIfAbsent(flags + token, key -> spelledOut(key, Alphabet.ALL));
  }

  private static String spelledOut(String oneCharacter, String alphabet) {
    StringBuilder ranges = new StringBuilder();
    for (Matcher run = UserRegex.compile(oneCharacter + "+").matcher(alphabet); run.find(); ) {
      ranges
          .append(escaped(alphabet.codePointAt(run.start())))
          .append('-')
          .append(escaped(alphabet.codePointBefore(run.end())));
    }
    // No text holds a NUL.
    return "[" + (ranges.isEmpty() ? escaped(0) : ranges) + "]";
  }

  private static String escaped(int codePoint) {
    return codePoint <= LAST_ASCII && Character.isLetterOrDigit(codePoint)
        ? Character.toString(codePoint)
        : "\\U" + HexFormat.of().toHexDigits(codePoint);
  }

  private static void require(boolean isTranslatable) {
    if (!isTranslatable) {
      throw new PostgresLimitException("run this regular expression");
    }
  }

  /** Holds every character that a text can hold, in order. */
  private static final class Alphabet {
    static final String ALL =
        IntStream.rangeClosed(1, Character.MAX_CODE_POINT)
            .filter(c -> c < Character.MIN_SURROGATE || c > Character.MAX_SURROGATE)
            .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
            .toString();
  }
}
