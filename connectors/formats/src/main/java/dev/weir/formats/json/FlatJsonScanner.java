package dev.weir.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.input.ColumnShape;
import dev.weir.formats.keyed.KeyedRow;

/**
 * Reads the usual line of JSON Lines, an object of scalars with no escapes, by copying its bytes.
 * It declines any other line, valid or not, which is then the JSON parser's to judge.
 */
final class FlatJsonScanner {
  private static final int DECLINED = -1;
  private static final byte[] NULL = "null".getBytes(UTF_8);
  private static final byte[] TRUE = "true".getBytes(UTF_8);
  private static final byte[] FALSE = "false".getBytes(UTF_8);

  private byte[] text = {};
  // This is the offset of the closing brace, which stops every scan but that of a string.
  private int last;

  /** The line has no spaces at either end. If it is declined, the row must be cleared. */
  boolean read(byte[] bytes, int from, int to, KeyedRow row) {
    text = bytes;
    last = to - 1;
    if (text[from] != '{' || text[last] != '}') {
      return false;
    }
    int at = from;
    do {
      at = member(skipSpaces(at + 1), row);
    } while (at != DECLINED && text[at] == ',');
    return at == last;
  }

  /** Reads a key and its value, and returns the offset of what follows them. */
  private int member(int key, KeyedRow row) {
    int keyEnd = text[key] == '"' ? closingQuote(key) : DECLINED;
    int colon = keyEnd == DECLINED ? DECLINED : skipSpaces(keyEnd + 1);
    if (colon == DECLINED || text[colon] != ':') {
      return DECLINED;
    }
    String name = row.key(text, key + 1, keyEnd);
    int from = skipSpaces(colon + 1);
    int to =
        switch (text[from]) {
          case '"' -> closingQuote(from);
          case 'n' -> afterWord(from, NULL);
          case 't' -> afterWord(from, TRUE);
          case 'f' -> afterWord(from, FALSE);
          default -> afterNumber(from);
        };
    if (to == DECLINED) {
      return DECLINED;
    }
    switch (text[from]) {
      case '"' -> row.putUnquoted(name, stringKind(from + 1, to), text, from + 1, to++);
      case 'n' -> row.putNull(name);
      case 't', 'f' -> row.putUnquoted(name, ColumnShape.Kind.BOOLEAN, text, from, to);
      default -> row.putUnquoted(name, ColumnShape.Kind.NUMBER, text, from, to);
    }
    return skipSpaces(to);
  }

  private int closingQuote(int opening) {
    for (int at = opening + 1; at < last; at++) {
      int b = text[at] & 0xFF;
      if (b == '"') {
        return at;
      }
      if (b == '\\' || b < ' ') {
        break;
      }
    }
    return DECLINED;
  }

  private ColumnShape.Kind stringKind(int from, int to) {
    boolean isPadded =
        from == to
            || text[from] == ' '
            || text[to - 1] == ' '
            || isNoBreakSpace(from)
            || isNoBreakSpace(to - 2);
    return isPadded ? ColumnShape.Kind.PADDED_STRING : ColumnShape.Kind.STRING;
  }

  private boolean isNoBreakSpace(int at) {
    return text[at] == (byte) 0xC2 && text[at + 1] == (byte) 0xA0;
  }

  private int afterWord(int from, byte[] word) {
    for (int i = 0; i < word.length; i++) {
      if (text[from + i] != word[i]) {
        return DECLINED;
      }
    }
    return from + word.length;
  }

  /** This stops at an exponent, so that the caller then declines the line. */
  private int afterNumber(int from) {
    int first = text[from] == '-' ? from + 1 : from;
    int at = text[first] == '0' ? first + 1 : afterDigits(first);
    return at != DECLINED && text[at] == '.' ? afterDigits(at + 1) : at;
  }

  private int afterDigits(int from) {
    int at = from;
    while (text[at] >= '0' && text[at] <= '9') {
      at++;
    }
    return at == from ? DECLINED : at;
  }

  private int skipSpaces(int from) {
    int at = from;
    while (text[at] == ' ') {
      at++;
    }
    return at;
  }
}
