package dev.weir.core.contract;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.regex.Pattern;

/**
 * Finds the words of an SQL expression without an engine, so that a contract alone says which
 * columns are delivered and which are hidden. All words are in lower case.
 *
 * @param values the words that stand where a column can
 * @param texts those among them that a function for text takes first, or that are matched with text
 * @param functions the words that stand before a bracket
 * @param readsBeyondNames whether it has a query, or reads columns without naming them
 */
record SqlNames(
    Set<String> values, Set<String> texts, Set<String> functions, boolean readsBeyondNames) {
  private static final Pattern TOKEN =
      Pattern.compile(
          "--[^\\r"
              + "\\n"
              + "]*+|(?s:/\\*.*?\\*/)|[eE]'(?:[^'\\\\]++|\\\\.)*+'|(?:'[^']*+')++|(?s:(\\$\\w*+\\$).*?\\1)"
              + "|(?:\"[^\"]*+\")++|(?:`[^`]*+`)++|[0-9][\\w.]*+|[\\p{L}_][\\p{L}\\p{M}\\p{N}_$]*+|::|:=|=>|\\S");

  /** The first word inside their brackets may be a unit, such as day. */
  private static final Set<String> TAKE_UNITS =
      Set.of("dateadd", "date_add", "datediff", "date_diff", "timestampadd", "timestampdiff");

  private static final Pattern TAKES_TEXT =
      Pattern.compile(
          "replace|translate|regexp_\\w+|[lrb]?trim|lower|upper|substr\\w*|split\\w*|left|right|[lr]pad|length");

  /** A time is written in quotes too, and is no text. */
  private static final Pattern MATCHES_TEXT =
      Pattern.compile("(==?|<>|!=|(not)?(in\\(|i?like)|when)'(?![0-9]{4}-)");

  private static final Pattern UNIT =
      Pattern.compile("(year|quarter|month|week|day|hour|minute|(milli|micro)?second)s?");

  static SqlNames in(String sql) {
    List<String> tokens =
        TOKEN
            .matcher(sql)
            .results()
            .map(found -> found.group().toLowerCase(Locale.ROOT))
            .filter(token -> !token.startsWith("--") && !token.startsWith("/*"))
            .toList();
    Set<String> values = new HashSet<>();
    Set<String> texts = new HashSet<>();

    Set<String> functions = new TreeSet<>();
    boolean readsBeyond = false;
    for (int i = 0; i < tokens.size(); i++) {
      int here = i;
      IntFunction<String> near =
          offset ->
              here + offset >= 0 && here + offset < tokens.size() ? tokens.get(here + offset) : "";
      String token = tokens.get(i);
      boolean opens = Set.of("", "(", ",").contains(near.apply(-1));
      readsBeyond |= token.equals("select") || (opens && Set.of("*", "#", "from").contains(token));
      // A column of that name needs quotes there.
      String word = token.equals("end") && tokens.contains("case") ? "" : wordOf(token);
      if (!word.isEmpty() && near.apply(1).equals("(")) {
        functions.add(word);
      } else if (!word.isEmpty() && !isSyntax(near)) {
        values.add(word);
        if (TAKES_TEXT.matcher(near.apply(-2)).matches()
            && near.apply(-1).equals("(")
            && Set.of(",", ")").contains(near.apply(1))) {
          texts.add(word);
        }
        if (MATCHES_TEXT
            .matcher(near.apply(1) + near.apply(2) + near.apply(3) + near.apply(4))
            .lookingAt()) {
          texts.add(word);
        }
      }
    }
    return new SqlNames(values, texts, functions, readsBeyond || functions.contains("columns"));
  }

  /** Returns a name without its quotes, or an empty text for any other token. */
  private static String wordOf(String token) {
    String mark = token.substring(0, 1);
    if ((mark.equals("\"") || mark.equals("`")) && token.length() > 1) {
      return token.substring(1, token.length() - 1).replace(mark + mark, mark);
    }
    return (mark.equals("_") || Character.isLetter(token.codePointAt(0))) && !token.endsWith("'")
        ? token
        : "";
  }

  /** Tells whether a word is a type, a unit, a field or a label, given the tokens around it. */
  private static boolean isSyntax(IntFunction<String> near) {
    String word = near.apply(0);
    String before = near.apply(-1);
    String after = near.apply(1);
    boolean followsAmount = before.matches("[0-9'].*|[)]") || near.apply(-2).equals("interval");
    return Set.of("as", "::", ".").contains(before)
        || Set.of(":=", "=>").contains(after)
        || (after.equals(":") && Set.of("{", ",").contains(before))
        || after.startsWith("'")
        || (word.equals("time") && after.equals("zone"))
        || (word.equals("zone") && before.equals("time"))
        || (before.equals("(") && near.apply(-2).equals("extract"))
        || (UNIT.matcher(word).matches() && (followsAmount || isFirstOfThree(near)));
  }

  /**
   * In {@code date_add(day, 1)} the word is a column, and in {@code date_add(day, 1, at)} a unit.
   */
  private static boolean isFirstOfThree(IntFunction<String> near) {
    if (!near.apply(-1).equals("(") || !TAKE_UNITS.contains(near.apply(-2))) {
      return false;
    }
    int commas = 0;
    for (int depth = 1, offset = 1; depth > 0 && !near.apply(offset).isEmpty(); offset++) {
      String token = near.apply(offset);
      depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
      commas += depth == 1 && token.equals(",") ? 1 : 0;
    }
    return commas == 2;
  }

  boolean mentions(String column) {
    return values.contains(column.toLowerCase(Locale.ROOT));
  }
}
