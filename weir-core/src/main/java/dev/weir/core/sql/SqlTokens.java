package dev.weir.core.sql;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits users' SQL into tokens, for any engine, and pairs its brackets. Comments and white space
 * are left out. An index before the first token or after the last gives an empty one.
 */
public final class SqlTokens {
  public enum Kind {
    WORD,
    /** A name in quotes, or a placeholder that stands for a name or a value. */
    NAME,
    STRING,
    NUMBER,
    SIGN
  }

  /** The {@code key} is a word in lower case, or any other token as it is written. */
  public record Token(Kind kind, String key, int start, int end) {}

  private static final Token NONE = new Token(Kind.SIGN, "", 0, 0);

  private static final Pattern UNQUOTED =
      Pattern.compile(
          "(?<word>[\\p{L}_][\\p{L}\\p{M}\\p{N}_$]*+)"
              + "|(?<number>[0-9][0-9_]*+(?:\\.[0-9_]*+)?(?:[eE][-+]?[0-9]++)?\\w*+)"
              + "|(?<name>\\$\\{env:[^}]*+}|\\{[A-Za-z_]\\w*+})"
              + "|(?<dollars>\\$(?:[A-Za-z_]\\w*+)?\\$)"
              + "|::|:=|=>|->>?|<=>|<>|[<>!=]=|\\|\\||//|\\*\\*|<<|>>|(?s:.)");

  private final String sql;
  private final List<Token> tokens = new ArrayList<>();
  private final List<Integer> partners = new ArrayList<>();
  private final List<Integer> parents = new ArrayList<>();
  private boolean isWellQuoted = true;

  /**
   * In Spark a backslash escapes a quote, and elsewhere it does not. Read in the wrong way, such
   * SQL has an open string or a backslash outside of one, which tells the two apart.
   */
  public static SqlTokens of(String sql) {
    SqlTokens standard = new SqlTokens(sql, false);
    if (standard.isWellQuoted) {
      return standard;
    }
    SqlTokens escaped = new SqlTokens(sql, true);
    return escaped.isWellQuoted ? escaped : standard;
  }

  private SqlTokens(String sql, boolean hasEscapes) {
    this.sql = sql;
    Matcher unquoted = UNQUOTED.matcher(sql);
    Deque<Integer> open = new ArrayDeque<>();
    for (int at = afterGap(0); at < sql.length(); at = afterGap(get(size() - 1).end())) {
      Token token = read(at, unquoted, hasEscapes);
      isWellQuoted &= !token.key().equals("\\");
      int partner = -1;
      if (List.of(")", "]", "}").contains(token.key()) && !open.isEmpty()) {
        partner = open.pop();
        partners.set(partner, size());
      }
      partners.add(partner);
      parents.add(open.isEmpty() ? -1 : open.peek());
      if (List.of("(", "[", "{").contains(token.key())) {
        open.push(size());
      }
      tokens.add(token);
    }
  }

  private int afterGap(int start) {
    int at = start;
    for (int depth = 0; at < sql.length(); ) {
      if (sql.startsWith("/*", at) || (depth > 0 && sql.startsWith("*/", at))) {
        depth += sql.charAt(at) == '/' ? 1 : -1;
        at += 2;
      } else if (depth == 0 && sql.startsWith("--", at)) {
        while (at < sql.length() && sql.charAt(at) != '\n' && sql.charAt(at) != '\r') {
          at++;
        }
      } else if (depth > 0
          || Character.isWhitespace(sql.charAt(at))
          || Character.isSpaceChar(sql.charAt(at))) {
        at++;
      } else {
        break;
      }
    }
    return at;
  }

  private Token read(int at, Matcher unquoted, boolean hasEscapes) {
    char first = sql.charAt(at);
    if (first == '\'' || first == '"' || first == '`') {
      return token(
          first == '\'' ? Kind.STRING : Kind.NAME, at, afterQuoted(at, hasEscapes && first != '`'));
    }
    if ("eErRxXbBnN".indexOf(first) >= 0 && sql.startsWith("'", at + 1)) {
      return token(Kind.STRING, at, afterQuoted(at + 1, first == 'e' || first == 'E'));
    }
    int end = unquoted.region(at, sql.length()).lookingAt() ? unquoted.end() : at + 1;
    String tag = unquoted.group("dollars");
    if (tag != null) {
      int close = sql.indexOf(tag, end);
      isWellQuoted &= close >= 0;
      return token(Kind.STRING, at, close < 0 ? sql.length() : close + tag.length());
    }
    if (unquoted.start("word") >= 0) {
      return new Token(Kind.WORD, unquoted.group().toLowerCase(Locale.ROOT), at, end);
    }
    return token(
        unquoted.start("number") >= 0
            ? Kind.NUMBER
            : unquoted.start("name") >= 0 ? Kind.NAME : Kind.SIGN,
        at,
        end);
  }

  private Token token(Kind kind, int start, int end) {
    return new Token(kind, sql.substring(start, end), start, end);
  }

  private int afterQuoted(int start, boolean hasEscapes) {
    char quote = sql.charAt(start);
    int at = start + 1;
    while (at < sql.length()) {
      boolean isQuote = sql.charAt(at) == quote;
      if (isQuote && (at + 1 == sql.length() || sql.charAt(at + 1) != quote)) {
        return at + 1;
      }
      at += isQuote || (hasEscapes && sql.charAt(at) == '\\') ? 2 : 1;
    }
    isWellQuoted = false;
    return sql.length();
  }

  public int size() {
    return tokens.size();
  }

  public Token get(int index) {
    return index < 0 || index >= size() ? NONE : tokens.get(index);
  }

  public String key(int index) {
    return get(index).key();
  }

  /** Returns the text from one token up to another, which is left out. */
  public String written(int first, int end) {
    return first < end ? sql.substring(get(first).start(), get(end - 1).end()) : "";
  }

  public boolean is(int index, Kind kind) {
    return get(index).kind() == kind;
  }

  public boolean is(int index, String... keys) {
    return List.of(keys).contains(key(index));
  }

  /** Returns a word or a quoted name in lower case and without quotes, and else an empty text. */
  public String name(int index) {
    String key = key(index);
    return is(index, Kind.NAME) && key.length() > 1
        ? key.substring(1, key.length() - 1).toLowerCase(Locale.ROOT)
        : is(index, Kind.WORD) ? key : "";
  }

  /** Returns the other bracket of a pair, or -1. */
  public int partner(int index) {
    return index < 0 || index >= size() ? -1 : partners.get(index);
  }

  /** Returns the opening bracket of the innermost pair around a token, or -1. */
  public int parent(int index) {
    return index < 0 || index >= size() ? -1 : parents.get(index);
  }

  /** Tells whether every string and quoted name is closed. */
  public boolean isWellQuoted() {
    return isWellQuoted;
  }

  /** Returns the number of tokens before the closing semicolons. */
  public int sizeWithoutEnding() {
    int size = size();
    while (is(size - 1, ";")) {
      size--;
    }
    return size;
  }
}
