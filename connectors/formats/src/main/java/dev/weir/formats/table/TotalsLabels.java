package dev.weir.formats.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Knows the usual labels of totals rows, for those that arithmetic cannot tell from data. */
public final class TotalsLabels {
  /** These are looked for in every row, so the list must stay short. */
  private static final String COMMON =
      "total,totals,grand total,subtotal,sub-total,sum,zwischensumme,gesamtergebnis,summe,"
          + "gesamt,totale,totaal,итого,итог,общий итог,всего,сумма,合计,总计,合計";

  private static final String OTHERS =
      "insgesamt,gesamtsumme,totaux,sous-total,totales,suma,soma,summa,totalt,i alt,yhteensä,"
          + "razem,celkem,összesen,toplam,ukupno,σύνολο,разом,всього,總計,小计,小計,합계,총계,المجموع";

  private static final Set<String> WORDS = Set.of((COMMON + "," + OTHERS).split(",", -1));
  private static final Set<String> MEANS =
      Set.of(
          "average,avg,mean,mittelwert,durchschnitt,moyenne,promedio,media,média,gemiddelde,среднее,平均"
              .split(",", -1));

  private static final boolean[] STARTS_WORD = new boolean[1 << 14];

  static {
    for (String word : COMMON.split(",", -1)) {
      String upper = word.toUpperCase(Locale.ROOT);
      for (String cased : List.of(word, upper, upper.charAt(0) + word.substring(1))) {
        STARTS_WORD[prefix(cased.getBytes(UTF_8), 0)] = true;
      }
    }
  }

  private TotalsLabels() {}

  /** Tells cheaply whether a common label may start here. Six bytes must be there to read. */
  public static boolean mayStartAt(byte[] text, int at) {
    return STARTS_WORD[prefix(text, at)];
  }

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

  /** Tells whether a text starts or ends in a label, as "Total (3 rows)" and "North Total" do. */
  public static boolean isIn(String text) {
    String value = plain(text);
    return WORDS.contains(value)
        || WORDS.contains(value.substring(0, Math.max(0, value.indexOf(' '))))
        || WORDS.contains(value.substring(value.lastIndexOf(' ') + 1));
  }

  static boolean namesMean(String text) {
    return MEANS.contains(plain(text));
  }

  static boolean isWhole(String text) {
    return WORDS.contains(plain(text));
  }

  private static String plain(String text) {
    return text.toLowerCase(Locale.ROOT).replace(':', ' ').strip();
  }
}
