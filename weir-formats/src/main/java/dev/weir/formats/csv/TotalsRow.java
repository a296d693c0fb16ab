package dev.weir.formats.csv;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Recognises the sums that reports put under a table. */
final class TotalsRow {
  static final String REASON = "is a totals row, not data";

  private static final Set<String> WORDS =
      Set.of(
          "total",
          "totals",
          "grand total",
          "subtotal",
          "sum",
          "summe",
          "gesamt",
          "totale",
          "totaal",
          "итого",
          "итог",
          "общий итог",
          "всего",
          "сумма",
          "合计",
          "总计",
          "合計");

  private TotalsRow() {}

  static boolean matches(Fields record) {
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

  private static boolean isTotalsWord(String value) {
    String word = value.endsWith(":") ? value.substring(0, value.length() - 1).strip() : value;
    return WORDS.contains(word.toLowerCase(Locale.ROOT));
  }

  /** Compiled only for a file that ends in a totals word. */
  private static final class Amount {
    static final Pattern PATTERN =
        Pattern.compile(
            "[-+\u2212(\\p{Sc}\\h]*+[.,]?\\d[\\d.,'\\h]*+([eE][-+]?\\d++)?[-)%\\p{Sc}\\h]*+");
  }
}
