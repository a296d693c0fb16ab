package dev.weir.formats.xlsx;

import static dev.weir.formats.fixture.TestArchives.cut;
import static dev.weir.formats.fixture.TestArchives.zip;
import static dev.weir.formats.fixture.TestWorkbooks.TABLE;
import static dev.weir.formats.fixture.TestWorkbooks.book;
import static dev.weir.formats.fixture.TestWorkbooks.number;
import static dev.weir.formats.fixture.TestWorkbooks.row;
import static dev.weir.formats.fixture.TestWorkbooks.styled;
import static dev.weir.formats.fixture.TestWorkbooks.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.formats.fixture.FormatFixture;
import dev.weir.formats.fixture.TestWorkbooks;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class XlsxFormatTest extends FormatFixture {

  @Test
  void reportHasTheRulesOfCsvAndTheRowNumbersOfTheSheet() throws IOException {
    String sheet =
        row(1, text("Orders, January"))
            + row(3, text("ID"), text("Amount"), text("Our\nnote"))
            + row(4, number("1"), number("10"), text("two_x000D_\nlines"))
            + row(6, number("2"), text("x"), text("a\n\"b\""))
            + row(7, number("3"), "t='e'><f>1/0</f><v>#DIV/0!</v>")
            + row(8, number("4"), "><f>B4*2</f><v/>")
            + row(9, number("5"), "><f>B4*2</f><v>20</v>", "t='str'><f>T(1)</f><v></v>")
            + row(10, text("Total"), number("30"));
    String contract =
        "max_invalid: 4\ncolumns: {id: {type: int}, amount: {type: int}, our_note: {type: text}}";
    load("o.xlsx", book(false, sheet), contract);
    assertThat(rows("select id, amount, our_note from orders order by id"))
        .containsExactly("1|10|two\r\nlines", "5|20|null");
    assertThat(invalidRecords())
        .containsExactly("6|2,x,\"a\n\"\"b\"\"\"", "7|3,#DIV/0!,", "8|4,=B4*2,", "10|Total,30,");
    assertThat(malformedReasons())
        .contains("7|has an error in cell B7", "8|has a formula with no saved value in cell B8");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void cellsAreWhatTheyShow(boolean from1904) throws IOException {
    String day = from1904 ? "44591" : "46053";
    String sheet =
        row(
                1,
                Stream.of("a", "b", "c", "due", "e", "f", "g", "h")
                    .map(TestWorkbooks::text)
                    .toArray(String[]::new))
            + row(
                2,
                styled(1, day),
                styled(2, day + ".999988425923"),
                styled(3, "0.5"),
                number(day),
                number("0.30000000000000004"),
                text("007"),
                styled(4, "1.5"),
                number("1234567890123456789"));
    load(
        "o.xlsx",
        book(from1904, sheet),
        "columns: {a: {}, b: {}, c: {}, due: {type: date}, e: {}, f: {}, g: {}, h: {}}");
    assertThat(rows("select concat_ws('|', a, b, c, due, e, f, g, h) from orders"))
        .containsExactly(
            "2026-01-31|2026-01-31 23:59:59|12:00:00|2026-01-31|0.3|007|1.5|1234567890123456789");
  }

  @Test
  void recordsOnAnotherSheetAreNeverPassedOver() throws IOException {
    String columns = "columns: {id: int, qty: int, amount: int}";
    String record = row(2, number("1"), number("5"), number("10"));
    String table = row(1, text("id"), text("qty"), text("amount")) + record;
    String misspelt = row(1, text("id"), text("qty"), text("amont")) + record;
    for (String other : List.of(misspelt, record)) {
      check("a.xlsx", book(false, table, other), columns).fails().says("'S1', 'S2'");
    }
    String summary = row(1, text("qty"), text("amount")) + row(2, number("5"), number("10"));
    check("a.xlsx", book(false, table, summary), columns).passes();
  }

  @Test
  void sheetIsFoundByItsColumnsOrByItsName() throws IOException {
    checkUnnamed(book(false, row(1, text("Notes")), "", TABLE)).passes().says("sheet 'S3'");
    byte[] twice = book(false, TABLE, TABLE);
    check("two.xlsx", twice, COLUMNS).fails().says("'S1'", "'S2'", "`sheet`");
    check("two.xlsx", twice, "from: {files: x, sheet: s2}\n" + COLUMNS).passes().says("sheet 'S2'");
    check("two.xlsx", twice, "from: {files: x, sheet: S9}\n" + COLUMNS)
        .fails()
        .says("no sheet 'S9'");
  }

  @Test
  void workbookInAZipIsNoNestedArchive() throws IOException {
    check("o.zip", zip("o.xlsx", book(false, TABLE))).passes();
  }

  @Test
  void cutOrOldWorkbookBlocks() throws IOException {
    check("o.xlsx", cut(book(false, TABLE), 30)).fails().says("not whole xlsx");
    check("o.xlsx", book(false, TABLE + "<row>")).fails().says("not whole xlsx");
    check("o.xls", HexFormat.of().parseHex("d0cf11e0a1b11ae100")).fails().says("old .xls");
  }

  @Test
  void strictWorkbookHasItsDatesAsText() throws IOException {
    String sheet =
        row(1, text("a"), text("b"), text("c"), text("d"))
            + row(
                2,
                "t='d' " + styled(1, "2026-01-31T00:00:00"),
                "t='d' " + styled(2, "2026-01-31T23:59:58.999999790452425"),
                "t='d' " + styled(3, "12:00:00.000"),
                "t='inlineStr'><is><r><rPr><b/></rPr><t>ri</t></r><r><t>ch</t></r><rPh><t>x</t></rPh></is>");
    load("o.xlsx", book(false, sheet), "checks: [not_null: a]");
    assertThat(rows("select concat_ws('|', a, b, c, d) from orders"))
        .containsExactly("2026-01-31|2026-01-31 23:59:59|12:00:00|rich");
  }

  @Test
  void anEndlessCellIsRefused() throws IOException {
    check("o.xlsx", book(false, TABLE + row(3, text("x".repeat(17 << 20)))))
        .fails()
        .says("longer than the limit");
  }
}
