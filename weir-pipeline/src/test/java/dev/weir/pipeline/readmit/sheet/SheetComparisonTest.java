package dev.weir.pipeline.readmit.sheet;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Lists;
import dev.weir.core.sql.Type;
import dev.weir.core.text.SpreadsheetText;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Year;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SheetComparisonTest {
  private static final Year NOW = Year.of(2026);
  private static final Type AMOUNT = Type.decimal(18, 2);
  private static final Map<String, Type> TYPES =
      Map.of(
          "text",
          Type.TEXT,
          "amount",
          AMOUNT,
          "id",
          Type.BIGINT,
          "date",
          Type.DATE,
          "time",
          Type.TIMESTAMP,
          "flag",
          Type.BOOLEAN,
          "double",
          Type.DOUBLE);

  /** What a program does to the cells of a CSV file that it opens and saves. */
  private enum Program {
    EDITOR(',', "", ""),
    EXCEL_US(',', "M/d/yyyy", "M/d/yyyy H:mm"),
    EXCEL_UK(',', "dd/MM/yyyy", "dd/MM/yyyy HH:mm"),
    EXCEL_DE(';', "dd.MM.yyyy", "dd.MM.yyyy HH:mm"),
    CALC_US(',', "yyyy-MM-dd", "yyyy-MM-dd HH:mm:ss"),
    CALC_DE(';', "dd.MM.yy", "dd.MM.yy HH:mm");

    private final char separator;
    private final String date;
    private final String time;

    Program(char separator, String date, String time) {
      this.separator = separator;
      this.date = date;
      this.time = time;
    }

    String save(String text) {
      if (this == EDITOR) {
        return text;
      }
      boolean isGerman = separator == ';';
      if (text.matches("-?[0-9]+(\\.[0-9]+)?")) {
        BigDecimal number = new BigDecimal(text).round(new MathContext(15)).stripTrailingZeros();
        String shown =
            number.precision() - number.scale() < 12
                ? number.toPlainString()
                : String.format(Locale.ROOT, name().startsWith("EXCEL") ? "%.5E" : "%.14E", number);
        return isGerman ? shown.replace('.', ',') : shown;
      }
      if (text.matches("[0-9]{4}-[0-9]{2}-[0-9]{2}")) {
        return DateTimeFormatter.ofPattern(date).format(LocalDate.parse(text));
      }
      if (text.matches("[0-9]{4}-.* .*")) {
        return DateTimeFormatter.ofPattern(time)
            .format(LocalDateTime.parse(text.replace(' ', 'T')));
      }
      if (text.matches("true|false")) {
        return isGerman ? (text.equals("true") ? "WAHR" : "FALSCH") : text.toUpperCase(Locale.ROOT);
      }
      return this == EXCEL_DE
          ? new String(text.getBytes(SavedSheet.WINDOWS), SavedSheet.WINDOWS)
          : text;
    }

    SheetComparison compare(List<SheetComparison.Pair> pairs) {
      SavedSheet sheet = new SavedSheet(List.of(), List.of(), separator, false);
      var ids = this == EDITOR ? SheetComparison.Ids.INTACT : SheetComparison.Ids.STRIPPED;
      return new SheetComparison(sheet, ids, pairs, NOW);
    }
  }

  private static String value(String kind, Random random) {
    LocalDateTime time = LocalDateTime.of(2024, 1, 1, 0, 0).plusMinutes(random.nextInt(1_500_000));
    return switch (kind) {
      case "amount" -> BigDecimal.valueOf(random.nextInt(2_000_000) - 1_000_000, 2).toPlainString();
      case "double" ->
          BigDecimal.valueOf(random.nextInt(1_000_000), random.nextInt(6)).toPlainString();
      case "id" -> Long.toString((random.nextLong() >>> 1) >> random.nextInt(60));
      case "date" -> time.toLocalDate().toString();
      case "time" -> SpreadsheetText.cell(time);
      case "flag" -> Boolean.toString(random.nextBoolean());
      default ->
          List.of(
                  "00" + random.nextInt(999),
                  "" + random.nextInt(99),
                  "1.50",
                  "=1+1",
                  "-x",
                  "'y",
                  "Łódź",
                  "Müller",
                  "true",
                  " a ",
                  "2026-03-04",
                  "a\nb",
                  "" + (random.nextLong() >>> 1))
              .get(random.nextInt(13));
    };
  }

  private static boolean isSameValue(String kind, String one, String other) {
    return switch (kind) {
      case "amount", "id", "double" -> new BigDecimal(one).compareTo(new BigDecimal(other)) == 0;
      case "time" -> one.replace('T', ' ').equals(other.replace('T', ' '));
      default -> one.equals(other);
    };
  }

  @Property(tries = 300, seed = "17")
  void noCellChangesUnaskedAndNoEditIsLost(@ForAll long seed, @ForAll Program program) {
    record Cell(String kind, ShownCell shown, String meant, String saved) {}
    Random random = new Random(seed);
    List<Cell> cells = new ArrayList<>();
    List<String> kinds = List.copyOf(new TreeSet<>(TYPES.keySet()));
    for (int i = random.nextInt(20); i >= 0; i--) {
      String kind = kinds.get(random.nextInt(kinds.size()));
      String text = value(kind, random);
      if (kind.equals("time") && random.nextBoolean()) {
        text = text.replaceFirst("00$", "37.123456");
      }
      boolean isFailing = random.nextInt(3) == 0;
      String meant = isFailing && random.nextBoolean() ? value(kind, random) : text;
      String field = kind.equals("text") ? SpreadsheetText.escape(meant) : meant;
      // A spreadsheet may take the guard for its own mark of text, and save the cell without it.
      String saved =
          program.save(program != Program.EDITOR && random.nextBoolean() ? meant : field);
      cells.add(
          new Cell(
              kind,
              new ShownCell(kind, text, TYPES.get(kind), true, isFailing, false),
              meant,
              saved));
    }

    SheetComparison comparison =
        program.compare(
            Lists.map(cells, cell -> new SheetComparison.Pair(cell.shown(), cell.saved())));

    for (Cell cell : cells) {
      CellVerdict verdict = comparison.judge(cell.shown(), cell.saved());
      String text = cell.shown().text();
      boolean isEdited = !isSameValue(cell.kind(), text, cell.meant());
      if (verdict instanceof CellVerdict.Edited edited) {
        // Nothing shows what a program has removed from a value that the record never had.
        boolean isLossless =
            !cell.kind().equals("text") || program.save(cell.meant()).equals(cell.meant());
        assertThat(isEdited).as("%s", cell).isTrue();
        assertThat(!isLossless || isSameValue(cell.kind(), edited.text(), cell.meant()))
            .as("%s %s", cell, edited)
            .isTrue();
      } else if (verdict instanceof CellVerdict.Kept) {
        assertThat(!isEdited || program.save(text).equals(program.save(cell.meant())))
            .as("%s", cell)
            .isTrue();
      } else {
        assertThat(program != Program.EDITOR && cell.shown().isFailing())
            .as("%s %s", cell, verdict)
            .isTrue();
      }
    }
  }

  /** The saved texts of the spreadsheets are those that LibreOffice and Excel write. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          EDITOR   | text   | failing  | 007                 | 7                     | 7
          EDITOR   | text   | sound    | 007                 | 7                     | 7
          EDITOR   | text   | sound    | 7                   | 007                   | 007
          CALC_US  | text   | sound    | 7                   | 007                   | 007
          CALC_US  | text   | sound    | 007                 | 7                     | kept
          CALC_US  | text   | failing  | 007                 | 7                     | leading zeros
          CALC_US  | text   | failing  | 007                 | '7                    | 7
          CALC_US  | text   | failing  | 0123                | 1234                  | leading zeros
          CALC_US  | text   | failing  | 123                 | '0123                 | 0123
          CALC_US  | id     | failing  | 123456789012345678  | 1.23456789012346E+017 | kept
          EXCEL_US | id     | sound    | 123456789012345678  | 123456789012345000    | kept
          EXCEL_US | id     | failing  | 5                   | 1.23457E+11           | first digits
          CALC_US  | text   | sound    | 1/2                 | 01/02/27              | kept
          CALC_US  | text   | sound    | 12:30               | 12:30:00 PM           | kept
          CALC_US  | text   | sound    | (5)                 | -5                    | kept
          CALC_DE  | text   | sound    | 5%                  | 5,00 %                | kept
          CALC_DE  | double | sound    | 1.234               | 1234                  | kept
          CALC_DE  | double | failing  | 1.234               | 1234                  | thousands
          CALC_DE  | double | failing  | 9.5                 | 1,234                 | 1.234
          EXCEL_DE | amount | failing  | 12.50               | Dez 50                | kept
          EXCEL_DE | text   | sound    | Łódź                | ?ód?                  | kept
          EXCEL_DE | text   | failing  | Łódź                | ?ód? 2                | encoding
          EXCEL_US | text   | sound    | Müller              | MÃ¼ller               | kept
          EXCEL_US | text   | sound    | 'tis                | tis                   | kept
          EXCEL_US | amount | failing  | -3.00               | (3.00)                | kept
          CALC_DE  | amount | failing  | -3.00               | 1 234,50              | 1234.5
          CALC_US  | text   | sound    | a                   | " a"                  | kept
          EXCEL_US | text   | sound    | NA                  | ""                    | kept
          EXCEL_US | text   | failing  | 2026-03-04          | 3/15/2026             | own dates
          EXCEL_US | text   | sound    | =A1                 | #NAME?                | kept
          EXCEL_US | text   | failing  | a                   | #N/A                  | error
          EXCEL_US | time   | sound    | 2026-03-04 10:11:12.345 | 11:12.3           | kept
          EXCEL_US | date   | sound    | 2026-03-04          | 46085                 | kept
          EXCEL_US | date   | failing  | 2026-03-04          | 4/3/2026              | day and month
          CALC_DE  | date   | failing  | 1900-01-01          | 04.03.66              | century
          CALC_US  | amount | unparsed | 12,50               | 12.5                  | 12.5
          EDITOR   | amount | unparsed | 1O                  | 1,234                 | thousands
          """)
  void judgesOneCell(
      Program program, String kind, String state, String text, String saved, String expected) {
    ShownCell shown =
        new ShownCell(
            "a", text, TYPES.get(kind), !state.equals("unparsed"), !state.equals("sound"), false);

    CellVerdict verdict =
        program.compare(List.of(new SheetComparison.Pair(shown, saved))).judge(shown, saved);

    if (verdict instanceof CellVerdict.Unclear unclear) {
      assertThat(expected).matches("[a-z ]{5,}");
      assertThat(unclear.phrase()).contains(expected);
    } else {
      assertThat(verdict instanceof CellVerdict.Edited edited ? edited.text() : "kept")
          .isEqualTo(expected);
    }
  }

  @Test
  void readsWhatSpreadsheetsSave() {
    String text = "delivery;line;a\r\n;;\r\n1;2;\"ü;\"\"\r\n\"\r\n\r\n";
    for (byte[] bytes :
        List.of(
            ("\uFEFF" + text).getBytes(UTF_8),
            text.getBytes(SavedSheet.WINDOWS),
            ("\uFEFF" + text).getBytes(UTF_16LE))) {
      SavedSheet sheet = SavedSheet.ofText(bytes, "bad.csv");
      assertThat(sheet.header()).containsExactly("delivery", "line", "a");
      assertThat(sheet.rows())
          .containsExactly(new SavedSheet.Line(3, List.of("1", "2", "ü;\"\r\n")));
    }
    assertThatThrownBy(() -> SavedSheet.ofText("delivery\n\"1".getBytes(UTF_8), "bad.csv"))
        .hasMessageContaining("quote that is not closed");
  }
}
