package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class XlsxTest extends DeliveryTest {
  private static final String HEADER = row(1, text("id"), text("amount"));
  static final String TABLE = HEADER + row(2, number("1"), number("10"));

  static String text(String value) {
    return "t='inlineStr'><is><t>" + value + "</t></is>";
  }

  static String number(String value) {
    return "><v>" + value + "</v>";
  }

  /** The styles are 1 for a date, 2 for a date and time, 3 for a time and 4 for "0.0 days". */
  private static String styled(int style, String value) {
    return "s='" + style + "'" + number(value);
  }

  static String row(int number, String... cells) {
    return IntStream.range(0, cells.length)
        .mapToObj(at -> "<c r='" + (char) ('A' + at) + number + "' " + cells[at] + "</c>")
        .collect(Collectors.joining("", "<row r='" + number + "'>", "</row>"));
  }

  static byte[] book(boolean from1904, String... sheets) throws IOException {
    List<Object> parts = new ArrayList<>();
    StringBuilder names = new StringBuilder();
    StringBuilder links = new StringBuilder();
    for (int n = 1; n <= sheets.length; n++) {
      names.append("<sheet name='S#' sheetId='#' r:id='r#'/>".replace("#", "" + n));
      links.append("<Relationship Id='r#' Target='s#.xml'/>".replace("#", "" + n));
      parts.add("xl/s" + n + ".xml");
      parts.add("<worksheet><sheetData>" + sheets[n - 1] + "</sheetData></worksheet>");
    }
    Collections.addAll(
        parts,
        "[Content_Types].xml",
        "<Types><Override PartName='/xl/styles.xml' ContentType="
            + "'application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml'/></Types>",
        "xl/styles.xml",
        """
        <styleSheet><numFmts><numFmt numFmtId='164' formatCode='[Red]0.0 "days"'/></numFmts>
        <cellXfs><xf numFmtId='0'/><xf numFmtId='14'/><xf numFmtId='22'/><xf numFmtId='21'/>
        <xf numFmtId='164'/></cellXfs></styleSheet>
        """,
        "xl/_rels/workbook.xml.rels",
        "<Relationships>" + links + "</Relationships>",
        "xl/workbook.xml",
        "<workbook xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'>"
            + ("<workbookPr date1904='"
                + from1904
                + "'/><sheets>"
                + names
                + "</sheets></workbook>"));
    return zip(parts.toArray());
  }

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
    load("o.xlsx", book(false, sheet), contract).exits(0);
    assertThat(project.rows("select id, amount, our_note from orders order by id"))
        .containsExactly("1|10|two\r\nlines", "5|20|null");
    assertThat(quarantine())
        .containsExactly("6|2,x,\"a\n\"\"b\"\"\"", "7|3,#DIV/0!,", "8|4,=B4*2,", "10|Total,30,");
    assertThat(project.rows("select errors[1].reason from quarantine.orders where line in (7, 8)"))
        .containsExactly("has an error in cell B7", "has a formula with no saved value in cell B8");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void cellsAreWhatTheyShow(boolean from1904) throws IOException {
    String day = from1904 ? "44591" : "46053";
    String sheet =
        row(
                1,
                Stream.of("a", "b", "c", "due", "e", "f", "g", "h")
                    .map(XlsxTest::text)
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
            "columns: {a: {}, b: {}, c: {}, due: {type: date}, e: {}, f: {}, g: {}, h: {}}")
        .exits(0);
    assertThat(project.rows("select concat_ws('|', a, b, c, due, e, f, g, h) from orders"))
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
      checkAt(project.write("a.xlsx", book(false, table, other)).toString(), columns)
          .exits(1)
          .says("'S1', 'S2'");
    }
    String summary = row(1, text("qty"), text("amount")) + row(2, number("5"), number("10"));
    checkAt(project.write("a.xlsx", book(false, table, summary)).toString(), columns).exits(0);
  }

  @Test
  void sheetIsFoundByItsColumnsOrByItsName() throws IOException {
    pipe(book(false, row(1, text("Notes")), "", TABLE)).exits(0).says("sheet 'S3'");
    String twice = project.write("two.xlsx", book(false, TABLE, TABLE)).toString();
    checkAt(twice, COLUMNS).exits(1).says("'S1'", "'S2'", "`sheet`");
    checkAt(twice, "from: {files: x, sheet: s2}\n" + COLUMNS).exits(0).says("sheet 'S2'");
    checkAt(twice, "from: {files: x, sheet: S9}\n" + COLUMNS).exits(1).says("no sheet 'S9'");
  }

  @Test
  void workbookInAZipIsNoNestedArchive() throws IOException {
    check("o.zip", zip("o.xlsx", book(false, TABLE))).exits(0);
  }

  @Test
  void cutOrOldWorkbookBlocks() throws IOException {
    check("o.xlsx", cut(book(false, TABLE), 30)).exits(1).says("not whole xlsx");
    check("o.xlsx", book(false, TABLE + "<row>")).exits(1).says("not whole xlsx");
    check("o.xls", HexFormat.of().parseHex("d0cf11e0a1b11ae100")).exits(1).says("old .xls");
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
    load("o.xlsx", book(false, sheet), "checks: [not_null: a]").exits(0);
    assertThat(project.rows("select concat_ws('|', a, b, c, d) from orders"))
        .containsExactly("2026-01-31|2026-01-31 23:59:59|12:00:00|rich");
  }

  @Test
  void anEndlessCellIsRefused() throws IOException {
    check("o.xlsx", book(false, TABLE + row(3, text("x".repeat(17 << 20)))))
        .exits(1)
        .says("longer than the limit");
  }
}
