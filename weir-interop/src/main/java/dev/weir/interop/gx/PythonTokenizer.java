package dev.weir.interop.gx;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a Python expression into tokens, one at a time. */
final class PythonTokenizer {

  enum Kind {
    WORD,
    /** This is a name in backticks. */
    QUOTED_NAME,
    NUMBER,
    TEXT,
    SIGN,
    END
  }

  private static final Pattern NUMBER =
      Pattern.compile("(?:[0-9][0-9_]*+(?:\\.[0-9]*+)?|\\.[0-9]++)(?:[eE][-+]?[0-9]++)?");
  private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\p{M}\\p{N}_$]*+");
  private static final Pattern SIGN = Pattern.compile("[=!<>]=|\\*\\*|//|.", Pattern.DOTALL);
  private static final Pattern CODE = Pattern.compile("x\\p{XDigit}{2}|u\\p{XDigit}{4}");
  private static final int MOST_QUOTED = 200;

  private final Node place;
  private final String source;
  private int start;
  private int end;
  private Kind kind = Kind.END;
  private String text = "";

  PythonTokenizer(String source, Node place) {
    this.source = source;
    this.place = place;
    advance();
  }

  Kind kind() {
    return kind;
  }

  boolean isAt(String spelled) {
    return (kind == Kind.WORD || kind == Kind.SIGN) && text.equals(spelled);
  }

  boolean skip(String spelled) {
    boolean found = isAt(spelled);
    if (found) {
      advance();
    }
    return found;
  }

  void require(String spelled) {
    if (!skip(spelled)) {
      throw expected("'" + spelled + "'");
    }
  }

  String take() {
    String taken = text;
    advance();
    return taken;
  }

  WeirException expected(String what) {
    return error(
        "expected "
            + what
            + (kind == Kind.END
                ? " at the end."
                : " at character " + (start + 1) + ", found " + source.substring(start, end) + ".")
            + (isAt("=") ? " To compare, write ==." : ""));
  }

  WeirException error(String message) {
    return error(source, place, message);
  }

  static WeirException error(String source, Node place, String message) {
    String quoted = Names.cut(source, MOST_QUOTED);
    return place.error("in '" + quoted + "': " + message);
  }

  private void advance() {
    start = end;
    while (start < source.length() && Character.isWhitespace(source.charAt(start))) {
      start++;
    }
    if (start == source.length()) {
      kind = Kind.END;
    } else if (isQuote(start)) {
      quoted(start, Kind.TEXT);
    } else if (source.charAt(start) == 'r' && isQuote(start + 1)) {
      quoted(start + 1, Kind.TEXT);
    } else if (source.charAt(start) == '`') {
      quoted(start, Kind.QUOTED_NAME);
    } else if (!matches(NUMBER, Kind.NUMBER) && !matches(WORD, Kind.WORD)) {
      var unused = matches(SIGN, Kind.SIGN);
    }
  }

  private boolean isQuote(int at) {
    return source.startsWith("'", at) || source.startsWith("\"", at);
  }

  private boolean matches(Pattern pattern, Kind found) {
    Matcher token = pattern.matcher(source).region(start, source.length());
    if (!token.lookingAt()) {
      return false;
    }
    kind = found;
    text = token.group();
    end = token.end();
    return true;
  }

  private void quoted(int opening, Kind found) {
    StringBuilder value = new StringBuilder();
    end = opening + 1;
    while (end < source.length() && source.charAt(end) != source.charAt(opening)) {
      char next = source.charAt(end++);
      if (next != '\\' || found == Kind.QUOTED_NAME || end == source.length()) {
        value.append(next);
      } else if (opening > start) {
        value.append(next).append(source.charAt(end++));
      } else {
        value.append(escaped());
      }
    }
    if (end++ == source.length()) {
      throw error("the quote at character " + (opening + 1) + " is never closed.");
    }
    kind = found;
    text = value.toString();
  }

  /** As in Python, an unknown escape keeps its backslash. */
  private String escaped() {
    Matcher code = CODE.matcher(source).region(end, source.length());
    if (code.lookingAt()) {
      end = code.end();
      return Character.toString(Integer.parseInt(code.group().substring(1), 16));
    }
    char letter = source.charAt(end++);
    int known = "\\'\"ntrbf".indexOf(letter);
    return known < 0 ? "\\" + letter : String.valueOf("\\'\"\n\t\r\b\f".charAt(known));
  }
}
