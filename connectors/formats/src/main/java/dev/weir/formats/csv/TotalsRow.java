package dev.weir.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Recognises the labels and amounts of the totals rows that reports put under a table. */
final class TotalsRow {
  static final String REASON = "is a totals row (if it is data, set `totals: data` in `from`)";

  private static final Set<String> WORDS =
      Set.of(
          ("total,totals,grand total,subtotal,sub-total,sum,zwischensumme,gesamtergebnis,summe,"
                  + "gesamt,totale,totaal,итого,итог,общий итог,всего,сумма,合计,总计,合計")
              .split(",", -1));

  private static final boolean[] STARTS_WORD = new boolean[1 << 14];

  static {
    for (String word : WORDS) {
      String upper = word.toUpperCase(Locale.ROOT);
      for (String cased : List.of(word, upper, upper.charAt(0) + word.substring(1))) {
        STARTS_WORD[prefix(cased.getBytes(UTF_8), 0)] = true;
      }
    }
  }

  private TotalsRow() {}

  /** Hashes three bytes. Beyond ASCII it takes every second, since the others vary little. */
  private static int prefix(byte[] text, int at) {
    int step = text[at] < 0 ? 2 : 1;
    int first = at + step - 1;
    int bytes =
        (text[first] & 0xFF) << 16
            | (text[first + step] & 0xFF) << 8
            | (text[first + 2 * step] & 0xFF);
    return (bytes * 0x9E3779B1) >>> 18;
  }

  /** Looks for a totals label only if the first fields suggest one, and is cheap otherwise. */
  static boolean hasLabel(CsvRecordSplitter record, char separator, int firstFields) {
    byte[] text = record.buffer.bytes;
    int from = record.buffer.start;
    int fields = 0;
    byte before = ' ';
    for (int at = from; at < record.end && fields < firstFields; before = text[at++]) {
      if ((before == ' ' || before == '"' || before == separator)
          && STARTS_WORD[prefix(text, at)]) {
        return hasLabel(record.fields());
      }
      // Empty fields do not count.
      fields += text[at] == separator && at > from && before != separator ? 1 : 0;
    }
    return false;
  }

  /** Whether a field starts or ends in a totals word, as "Total (3 rows)" and "North Total" do. */
  static boolean hasLabel(CsvFields record) {
    for (int field = 0; field < record.count; field++) {
      if (!record.isNumeric(field) && isLabel(record.trimmed(field))) {
        return true;
      }
    }
    return false;
  }

  /** Returns a field's number, or NaN. A comma before just three digits is taken to group them. */
  static double amount(CsvFields record, int field) {
    if (field >= record.count) {
      return Double.NaN;
    }
    double digits = 0;
    int after = -1;
    byte mark = 0;
    boolean groups = false;
    boolean negative = false;
    boolean isOdd = false;
    for (int at = record.start(field); at < record.end(field); at++) {
      byte next = record.bytes[at];
      if (next >= '0' && next <= '9') {
        digits = 10 * digits + (next - '0');
        after = Math.max(0, after) + 1;
      } else if (next == '.' || next == ',') {
        groups = next == mark || (next == ',' && mark == 0);
        mark = next;
        after = 0;
      } else if (next >= ':'
          || next == '/'
          || (next == '-' && after >= 0 && at + 1 < record.end(field))) {
        return Double.NaN;
      } else {
        negative |= next == '-' || next == '(';
        isOdd |= next != '-' && next != ' ';
      }
    }
    if (after < 0 || (isOdd && !Amount.PATTERN.matcher(record.trimmed(field)).matches())) {
      return Double.NaN;
    }
    double value = mark == 0 || (groups && after == 3) ? digits : digits / Math.pow(10, after);
    return negative ? -value : value;
  }

  /** Whether the record has a totals word, and then only numbers. */
  static boolean matches(CsvFields record) {
    int field = 0;
    while (field < record.count && record.isBlank(field)) {
      field++;
    }
    if (field == record.count || !isTotalsWord(record.trimmed(field))) {
      return false;
    }
    while (++field < record.count) {
      String value = record.trimmed(field);
      if (!value.isEmpty() && !Amount.PATTERN.matcher(value).matches()) {
        return false;
      }
    }
    return true;
  }

  /** Whether the record has an empty first field, and then only numbers. */
  static boolean isBareSums(CsvFields record) {
    return record.isBlank(0)
        && record.reach() > 1
        && IntStream.range(1, record.count)
            .allMatch(field -> record.isBlank(field) || !Double.isNaN(amount(record, field)));
  }

  private static boolean isTotalsWord(String value) {
    String word = value.endsWith(":") ? value.substring(0, value.length() - 1).strip() : value;
    return WORDS.contains(word.toLowerCase(Locale.ROOT));
  }

  /** The pattern is in a class of its own, so it is compiled only for a file with totals. */
  private static final class Amount {
    static final Pattern PATTERN =
        Pattern.compile(
            "[-+\u2212(\\p{Sc}\\h]*+[.,]?\\d[\\d.,'\\h]*+([eE][-+]?\\d++)?[-)%\\p{Sc}\\h]*+");
  }

  static boolean isLabel(String text) {
    String value = text.toLowerCase(Locale.ROOT).replace(':', ' ').strip();
    return WORDS.contains(value)
        || WORDS.contains(value.substring(0, Math.max(0, value.indexOf(' '))))
        || WORDS.contains(value.substring(value.lastIndexOf(' ') + 1));
  }
}
