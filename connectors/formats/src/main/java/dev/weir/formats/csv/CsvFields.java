package dev.weir.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.input.BackslashEscape;
import dev.weir.formats.csv.CsvDialect.Padding;
import java.util.Arrays;

/** Splits one CSV record, and holds where its fields lie. It is reused from record to record. */
final class CsvFields {
  byte[] bytes = {};
  int count;

  /** The offset of the record's line end, or of the place where splitting gave up. */
  int end;

  /** The number of line ends inside quotes. */
  int breaks;

  /**
   * The first field whose quote is unclosed or followed by text, or that escapes its line end, or
   * -1.
   */
  int broken;

  private final byte[] separator;
  private final Padding padding;
  private final BackslashEscape escape;
  private int[] starts = new int[16];
  private int[] ends = new int[16];
  private boolean[] quoted = new boolean[16];
  private int limit;

  CsvFields(CsvDialect dialect) {
    separator = String.valueOf(dialect.separator()).getBytes(UTF_8);
    padding = dialect.padding();
    escape = dialect.escape();
  }

  /** Splits one line, and reads a broken quote as an ordinary character. */
  void splitLine(byte[] text, int from, int to) {
    split(text, from, to, /* acrossLines= */ false);
  }

  /** Follows quotes across lines, and stops at a broken one. */
  void splitRecord(byte[] text, int from, int to) {
    split(text, from, to, /* acrossLines= */ true);
  }

  private void split(byte[] text, int from, int to, boolean acrossLines) {
    bytes = text;
    limit = to;
    count = 0;
    breaks = 0;
    broken = -1;
    for (int at = from; ; at = end + separator.length) {
      int first = skipSpaces(at);
      boolean opens = first < to && text[first] == '"';
      if (opens ? !takeQuoted(first + 1, acrossLines) : !takeFormula(first)) {
        if (opens && broken < 0) {
          broken = count;
        }
        if (opens && acrossLines) {
          return;
        }
        takeBare(at, first, acrossLines);
      }
      if (end == to || CsvReadBuffer.isBreak(text[end])) {
        return;
      }
    }
  }

  private boolean takeQuoted(int from, boolean acrossLines) {
    byte[] text = bytes;
    int at = from;
    while (at < limit) {
      byte b = text[at];
      if (b == '"') {
        if (at + 1 == limit || text[at + 1] != '"' || escape != BackslashEscape.NONE) {
          end = skipSpaces(at + 1);
          return endsField(end) && addQuoted(from, at);
        }
        at += 2;
      } else if (b == '\\' && escape != BackslashEscape.NONE && escapesInLine(at)) {
        at += 2;
      } else if (!CsvReadBuffer.isBreak(b)) {
        at++;
      } else if (acrossLines) {
        breaks++;
        at = CsvReadBuffer.afterBreak(text, at, limit);
      } else {
        break;
      }
    }
    end = at;
    return false;
  }

  private boolean escapesInLine(int backslash) {
    return backslash + 1 < limit && !CsvReadBuffer.isBreak(bytes[backslash + 1]);
  }

  /** Takes {@code ="007"}, which is how exports keep a spreadsheet from making a number of it. */
  private boolean takeFormula(int from) {
    return from + 1 < limit
        && bytes[from] == '='
        && bytes[from + 1] == '"'
        && takeQuoted(from + 2, /* acrossLines= */ false);
  }

  /** Adds the text between quotes, or the text in it if it is such a formula. */
  private boolean addQuoted(int from, int to) {
    byte mark = (byte) (escape == BackslashEscape.NONE ? '"' : '\\');
    boolean isFormula =
        to - from >= 5
            && bytes[from] == '='
            && bytes[from + 1] == mark
            && bytes[from + 2] == '"'
            && bytes[to - 2] == mark
            && bytes[to - 1] == '"';
    for (int at = from + 3; isFormula && at < to - 2; at++) {
      isFormula = bytes[at] != '"';
    }
    return add(isFormula ? from + 3 : from, isFormula ? to - 2 : to, /* inQuotes= */ true);
  }

  private void takeBare(int from, int afterSpaces, boolean acrossLines) {
    int to = afterSpaces;
    while (!endsField(to)) {
      if (bytes[to] != '\\' || escape != BackslashEscape.EVERYWHERE) {
        to++;
      } else if (escapesInLine(to)) {
        to += 2;
      } else if (acrossLines && to + 1 < limit) {
        breaks++;
        to = CsvReadBuffer.afterBreak(bytes, to + 1, limit);
      } else {
        broken = broken < 0 ? count : broken;
        to++;
      }
    }
    end = to;
    int first = from;
    if (padding == Padding.ALIGNED) {
      first = afterSpaces;
      while (to > first && bytes[to - 1] == ' ') {
        to--;
      }
    } else if (padding == Padding.ONE_SPACE && count > 0 && afterSpaces > from) {
      first++;
    }
    add(first, to, /* inQuotes= */ false);
  }

  private boolean endsField(int at) {
    if (at == limit) {
      return true;
    }
    byte b = bytes[at];
    if (b != separator[0]) {
      return CsvReadBuffer.isBreak(b);
    }
    int to = Math.min(limit, at + separator.length);
    return separator.length == 1 || Arrays.equals(bytes, at, to, separator, 0, separator.length);
  }

  private int skipSpaces(int from) {
    int at = from;
    while (at < limit && bytes[at] == ' ' && separator[0] != ' ') {
      at++;
    }
    return at;
  }

  private boolean add(int from, int to, boolean inQuotes) {
    if (count == starts.length) {
      starts = Arrays.copyOf(starts, count * 2);
      ends = Arrays.copyOf(ends, count * 2);
      quoted = Arrays.copyOf(quoted, count * 2);
    }
    starts[count] = from;
    ends[count] = to;
    quoted[count++] = inQuotes;
    return true;
  }

  /** Returns the field's offset, after its opening quote if it has one. */
  int start(int field) {
    return starts[field];
  }

  int end(int field) {
    return ends[field];
  }

  boolean isQuoted(int field) {
    return quoted[field];
  }

  /** Whether the field is absent, empty, or nothing but white space outside quotes. */
  boolean isBlank(int field) {
    if (field >= count) {
      return true;
    }
    for (int at = starts[field]; at < ends[field]; at++) {
      if (quoted[field] || (bytes[at] != ' ' && bytes[at] != '\t')) {
        return false;
      }
    }
    return true;
  }

  /** Returns the number of fields up to the last that is not blank. */
  int reach() {
    int reach = count;
    while (reach > 0 && isBlank(reach - 1)) {
      reach--;
    }
    return reach;
  }

  boolean holds(int field, char ascii) {
    for (int at = starts[field]; at < ends[field]; at++) {
      if (bytes[at] == ascii) {
        return true;
      }
    }
    return false;
  }

  boolean hasEscapes(int field) {
    return escape != BackslashEscape.NONE
        && (quoted[field] || escape == BackslashEscape.EVERYWHERE)
        && holds(field, '\\');
  }

  /** Returns the value of a field that {@link #hasEscapes}. */
  byte[] unescaped(int field) {
    return Backslashes.unescape(bytes, starts[field], ends[field], escape, separator[0]);
  }

  /** Counts the spaces between the field and the separator before it. */
  int spacesBefore(int field) {
    int from = starts[field] - (quoted[field] ? 1 : 0);
    int spaces = quoted[field] ? 0 : skipSpaces(from) - from;
    for (int at = from - 1; at >= 0 && bytes[at] == ' ' && separator[0] != ' '; at--) {
      spaces++;
    }
    return spaces;
  }

  /** Whether the field has digits and no letters, as numbers, dates and times do. */
  boolean isNumeric(int field) {
    boolean digits = false;
    for (int at = starts[field]; at < ends[field]; at++) {
      byte b = bytes[at];
      if (b < 0 || (Character.isLetter(b) && !(digits && (b == 'T' || b == 'Z')))) {
        return false;
      }
      digits |= b >= '0' && b <= '9';
    }
    return digits;
  }

  /** Returns the value without white space, or a byte-order mark, around it. */
  String trimmed(int field) {
    String text =
        hasEscapes(field)
            ? new String(unescaped(field), UTF_8)
            : new String(bytes, starts[field], ends[field] - starts[field], UTF_8);
    int from = 0;
    int to = text.length();
    while (from < to && isPadding(text.charAt(from))) {
      from++;
    }
    while (to > from && isPadding(text.charAt(to - 1))) {
      to--;
    }
    text = text.substring(from, to);
    return quoted[field] && escape == BackslashEscape.NONE ? text.replace("\"\"", "\"") : text;
  }

  private static boolean isPadding(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF';
  }
}
