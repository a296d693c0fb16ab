package dev.weir.formats.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashSet;
import java.util.Set;

/**
 * Describes one value by its looks.
 *
 * @param words how many words it has
 * @param key is equal for values that differ only in the case of ASCII letters and in punctuation
 * @param amount NaN unless it is a number
 */
record ValueOutline(Form form, int words, long key, double amount) {
  static final ValueOutline BLANK = new ValueOutline(Form.BLANK, 0, 0, Double.NaN);

  private static final int SENTENCE_WORDS = 4;
  private static final int LABEL_WORDS = 3;
  private static final Set<Long> MISSING =
      keys("na null none nil nan nat inf infinity unknown missing tbd nd");
  private static final Set<Long> TYPES =
      keys(
          "string str text char varchar nvarchar character object int integer bigint smallint long"
              + " int32 int64 float float64 double real decimal numeric number bool boolean date"
              + " datetime timestamp");

  enum Form {
    BLANK,
    /** A usual way to write that there is no value, which says nothing about its line. */
    MISSING,
    NUMBER,
    /** Digits without letters that are no number, as in a date, a time or a phone number. */
    DATE,
    /** Letters with digits. */
    CODE,
    /** An email address or a URL. */
    ADDRESS,
    TEXT,
    /** A sentence, or text that starts like "Source: ...", "* ...", "# ..." or "(...". */
    REMARK,
    /** The name of a type, such as "string" or "varchar(20)". */
    TYPE
  }

  static ValueOutline of(byte[] text, int start, int end) {
    int from = start;
    int to = end;
    while (from < to && isSpace(text[from])) {
      from++;
    }
    while (to > from && isSpace(text[to - 1])) {
      to--;
    }
    if (from == to) {
      return BLANK;
    }
    int words = 1;
    int letters = 0;
    int digits = 0;
    long key = 0;
    long stem = 0;
    boolean isLabelled = false;
    boolean isAddress = false;
    for (int at = from; at < to; at++) {
      byte b = text[at];
      boolean isDigit = b >= '0' && b <= '9';
      if (isDigit || b < 0 || Character.isLetter(b)) {
        key = key * 131 + (b < 0 ? b : b | 0x20);
        digits += isDigit ? 1 : 0;
        // These stand between digits in times and exponents.
        boolean joins = digits > 0 && (b == 'T' || b == 'Z' || b == 'e' || b == 'E');
        letters += isDigit || joins ? 0 : 1;
      } else if (b == ':') {
        isLabelled |= letters > 0 && words <= LABEL_WORDS && (at + 1 == to || text[at + 1] == ' ');
        isAddress |= at + 1 < to && text[at + 1] == '/';
      } else {
        words += isSpace(b) && !isSpace(text[at - 1]) ? 1 : 0;
        isAddress |= b == '@';
        stem = b == '(' && stem == 0 ? key : stem;
      }
    }
    double amount = digits == 0 ? Double.NaN : Amounts.parse(text, from, to);
    Form form;
    if (!Double.isNaN(amount)) {
      form = Form.NUMBER;
    } else if (digits > 0 && letters == 0) {
      form = Amounts.hasExponent(text, from, to) ? Form.NUMBER : Form.DATE;
    } else if (isMissing(text, from, to, key)) {
      form = Form.MISSING;
    } else if (isLabelled || startsRemark(text, from, to) || endsSentence(text[to - 1], words)) {
      form = Form.REMARK;
    } else if (TYPES.contains(stem == 0 ? key : stem)) {
      form = Form.TYPE;
    } else {
      form = isAddress && words == 1 ? Form.ADDRESS : digits > 0 ? Form.CODE : Form.TEXT;
    }
    return new ValueOutline(form, words, key, amount);
  }

  static ValueOutline of(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return of(bytes, 0, bytes.length);
  }

  private static Set<Long> keys(String words) {
    Set<Long> keys = new HashSet<>();
    for (String word : words.split(" ", -1)) {
      long key = 0;
      for (int at = 0; at < word.length(); at++) {
        key = key * 131 + word.charAt(at);
      }
      keys.add(key);
    }
    return keys;
  }

  private static boolean isSpace(byte b) {
    return b >= 0 && b <= ' ';
  }

  private static boolean isMissing(byte[] text, int from, int to, long key) {
    byte first = text[from];
    return MISSING.contains(key)
        || (to - from == 2 && first == '\\')
        || (first == '#' && text[to - 1] == '!')
        || (key == 0 && to - from <= (first == '.' ? 3 : 2) && "-.?*:".indexOf(first) >= 0);
  }

  private static boolean startsRemark(byte[] text, int from, int to) {
    if (text[from] < 0) {
      String start = new String(text, from, Math.min(3, to - from), UTF_8);
      return to - from > 3 && "©†‡※¹²³".indexOf(start.charAt(0)) >= 0;
    }
    return to - from > 1
        && ("#*([{".indexOf(text[from]) >= 0
            || (text[from] == text[from + 1] && "-=/_".indexOf(text[from]) >= 0));
  }

  private static boolean endsSentence(byte last, int words) {
    return last == '?' || (last == '.' && words >= SENTENCE_WORDS);
  }

  boolean isBlank() {
    return form == Form.BLANK;
  }

  boolean hasValue() {
    return form != Form.BLANK && form != Form.MISSING;
  }

  boolean isFigure() {
    return form == Form.NUMBER || form == Form.DATE;
  }

  /** A year may name a column. */
  boolean isYear() {
    return amount >= 1900 && amount < 2100 && amount == Math.rint(amount);
  }
}
