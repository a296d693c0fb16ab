package dev.weir.formats.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;

/** Reads numbers in any usual spelling, well enough to add them up. No value is loaded so. */
public final class Amounts {
  private Amounts() {}

  public static boolean isAmount(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return !Double.isNaN(parse(bytes, 0, bytes.length));
  }

  /** Returns the number, or NaN. A comma before just three digits is taken to group them. */
  static double parse(byte[] text, int from, int to) {
    double digits = 0;
    int after = -1;
    byte mark = 0;
    boolean groups = false;
    boolean negative = false;
    boolean isOdd = false;
    for (int at = from; at < to; at++) {
      byte next = text[at];
      if (next >= '0' && next <= '9') {
        digits = 10 * digits + (next - '0');
        after = Math.max(0, after) + 1;
      } else if (next == '.' || next == ',') {
        groups = next == mark || (next == ',' && mark == 0);
        mark = next;
        after = 0;
      } else if (next >= ':' || next == '/' || (next == '-' && after >= 0 && at + 1 < to)) {
        return Double.NaN;
      } else {
        boolean isMinus = next == (byte) 0x88 && at + 1 < to && text[at + 1] == (byte) 0x92;
        negative |= next == '-' || next == '(' || isMinus;
        isOdd |= next != '-' && next != ' ';
      }
    }
    if (after < 0
        || (isOdd
            && !Spelling.PATTERN.matcher(new String(text, from, to - from, UTF_8)).matches())) {
      return Double.NaN;
    }
    double value = mark == 0 || (groups && after == 3) ? digits : digits / Math.pow(10, after);
    return negative ? -value : value;
  }

  static boolean hasExponent(byte[] text, int from, int to) {
    for (int at = from; at < to; at++) {
      if (text[at] == 'e' || text[at] == 'E') {
        return true;
      }
    }
    return false;
  }

  /** The pattern is in a class of its own, so it is compiled only for a file that needs it. */
  private static final class Spelling {
    static final Pattern PATTERN =
        Pattern.compile("[-+\u2212(\\p{Sc}\\h]*+[.,]?\\d[\\d.,'’\\h]*+[-)%\\p{Sc}\\h]*+");
  }
}
