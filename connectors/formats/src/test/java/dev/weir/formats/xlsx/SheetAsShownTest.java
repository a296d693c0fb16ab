package dev.weir.formats.xlsx;

import static dev.weir.formats.fixture.TestWorkbooks.book;
import static dev.weir.formats.fixture.TestWorkbooks.merged;
import static dev.weir.formats.fixture.TestWorkbooks.number;
import static dev.weir.formats.fixture.TestWorkbooks.row;
import static dev.weir.formats.fixture.TestWorkbooks.styled;
import static dev.weir.formats.fixture.TestWorkbooks.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Scratch;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.formats.fixture.LoadedFile;
import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A sheet is read as it looks. In these sheets a semicolon ends a row, d: marks a date, z: a number
 * formatted 00000, and # an error.
 */
class SheetAsShownTest {
  private static final EngineSession SESSION = EngineSettings.DEFAULT.open(Scratch::temporary);

  @AfterAll
  static void close() {
    SESSION.close();
  }

  private static LoadedFile load(String contract, String sheet, String ranges) throws IOException {
    StringBuilder xml = new StringBuilder();
    String[] rows = sheet.split(";", -1);
    for (int at = 0; at < rows.length; at++) {
      xml.append(
          row(
              at + 1,
              Stream.of(rows[at].split(",", -1))
                  .map(SheetAsShownTest::cell)
                  .toArray(String[]::new)));
    }
    xml.append(ranges == null ? "" : merged(ranges.split(" ", -1)));
    String yaml =
        contract == null
            ? ""
            : contract.replace(" & ", "\n").replace("from: {", "from: {files: x, ");
    return LoadedFile.of(SESSION, "t.xlsx", yaml, book(false, xml.toString()));
  }

  private static String cell(String value) {
    if (value.matches("[dz]:.*")) {
      return styled(value.startsWith("d") ? 1 : 5, value.substring(2));
    }
    return value.startsWith("#")
        ? "t='e'" + number(value)
        : value.matches("-?[0-9.]+") ? number(value) : text(value);
  }

  /** Lists the valid rows by their values, and then the row numbers of the others. */
  private static String outcome(LoadedFile loaded) {
    Stream<String> valid =
        loaded.rows().stream().map(row -> row.replaceFirst("^[0-9]+[|]", "").replace('|', ','));
    Stream<String> invalid =
        Stream.concat(loaded.rejected().stream(), loaded.malformed().stream())
            .map(row -> "!" + row.split("[|]", 2)[0])
            .sorted();
    return Stream.concat(valid, invalid).collect(Collectors.joining(";"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
              columns: {a: text, b: int}  | a,b;z:501,z:7;z:1.5,8          | 00501,7;1.5,8
                                          | a,b;z:501,1                    | 00501,1
              missing: ['0'] & columns: {a: text, b: date} | a,b;z:0,d:0;x,0 | null,null;x,null
              columns: {a: int, b: {type: date, parse: ddMMyyyy}} | a,b;1,z:31012026 | 1,2026-01-31
              columns: {a: int, b: date}  | a,b;1,1998;2,d:46053;3,12345;4,46054 | 2,2026-01-31;4,2026-02-01;!2;!4
              columns: {a: int, b: date}  | a,b;1,46053;2,12345;3,2004;4,7 | 1,2026-01-31;2,1933-10-18;!4;!5
              columns: {a: int, b: date}  | a,b;1,d:1998;2,d:46053         | 2,2026-01-31;!2
              columns: {a: int, b: date}  | a,b;1,d:1998;2,d:4000          | 1,1905-06-20;2,1910-12-13
              columns: {a: int, b: int}   | a,b;1,d:46053;2,5              | 2,5;!2
              columns: {a: int, b: {type: date, aliases: [Day]}} | a,DAY;1,46053 | 1,2026-01-31
          columns: {a: int, b: text}  | a,b;1,#N/A;2,x                 | 2,x;!2
              missing: ['#N/A'] & columns: {a: int, b: text} | a,b;1,#N/A;2,#REF! | 1,null;!3
              extra_columns: ignore & columns: {a: int, b: int} | a,b,c;1,2,#REF!;3,4,5;,,#N/A | 1,2;3,4
              from: {header: false} & columns: {a: text, b: date} | ,z:7,46053;,z:8,46054 | 00007,2026-01-31;00008,2026-02-01
              from: {skip_rows: 1} & columns: {a: int, b: date} | Title;a,b;#N/A,1;1,46053 | 1,2026-01-31
          """)
  void cellsFollowTheirColumn(String contract, String sheet, String expected) throws IOException {
    assertThat(outcome(load(contract, sheet, null))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
                      | a,b,n;x,p,1;,q,2;y,r,4;,s,8                 | A2:A3             | x,p,1;x,q,2;y,r,4;null,s,8
                      | a,b,n;x,,1;y,z,2                            | A2:B2             | x,x,1;y,z,2
                      | a,b,n;x,p,1;;y,q,2                          | A2:A3 B2:B3 C2:C3 | x,p,1;y,q,2
                      | a,,n;x,,1;y,,2                              | A1:B1 A2:B2 A3:B3 | x,1;y,2
                      | a,b,n;x,p,1;y,q,2                           | A2:A3             | x,p,1;!3
                      | a,b,n;x,p,1;x,q,2                           | A2:A3             | x,p,1;x,q,2
                      | a,b,n;x,p,50;y,q,                           | C2:C3             | x,p,50;!3
                      | a,b,n;x,50,;y,1,2                           | B2:C2             | y,1,2;!2
                      | a,order id,n;7,9,1;,,2                      | A2:A3 B2:B3       | 7,9,1;7,9,2
                      columns: {a: text, b: date}    | a,b;x,46053;y,   | B2:B3         | x,2026-01-31;y,2026-01-31
                      | Report;a,b,n;x,p,1;y,q,2;Source: us         | A1:C1 A5:C5       | x,p,1;y,q,2
                      | a,b,n;North;x,p,1;y,q,2                     | A2:C2             | x,p,1;y,q,2;!2
                      | a,b,n;x,p,1;y,q,2;Total,,3                  | A4:B4             | x,p,1;y,q,2;!4
                      | a,b,n;x,p,1;y,q,2;Kaikki,,3                 | A4:B4             | x,p,1;y,q,2;!4
                  | name,,city;Ann,Lee,;Bo,Li,Rome              | A1:B1             | Ann,Lee,null;Bo,Li,Rome
                  from: {merged_numbers: once}   | a,b,n;x,p,50;,q, | A2:A3 C2:C3   | x,p,50;x,q,null
              from: {merged_numbers: repeat} | a,b,n;x,p,50;,q, | A2:A3 C2:C3   | x,p,50;x,q,50
              | a,b,c,n;x,p,u,1;y,q,v,2;z,,w,3               | A4:B4             | x,p,u,1;y,q,v,2;z,z,w,3
          | a,month,n;x,9,1;,,2                         | A2:A3 B2:B3       | x,9,1;x,9,2
          | a,rent per year,n;x,9,1;,,2                 | A2:A3 B2:B3       | x,9,1;!3
          | a,b,n;,kg,pcs;x,p,1                         | A1:A2             | x,p,1;!2
          """)
  void mergedCellFillsItsRecordsButNeverMultipliesAnAmount(
      String contract, String sheet, String ranges, String expected) throws IOException {
    assertThat(outcome(load(contract, sheet, ranges))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
              | r,In,,Out;,a,b,a,b;x,1,2,3,4                | A1:A2 B1:C1 D1:E1       | r,In a,In b,Out a,Out b
              | T;,In,,Out;r,a,b,a,b;x,1,2,3,4              | A1:E1 B2:C2 D2:E2       | r,In a,In b,Out a,Out b
              | r,In;,a,b;x,1,2                             | A1:A2 B1:C1             | r,a,b
              | r,In,,Out;,2024,2025,2024,2025;x,1,2,3,4    | A1:A2 B1:C1 D1:E1       | r,In 2024,In 2025,Out 2024,Out 2025
              | r,Y;,In,,Out;,a,b,a,b;x,1,2,3,4             | A1:A3 B1:E1 B2:C2 D2:E2 | r,Y In a,Y In b,Y Out a,Y Out b
              | ,In,,Out;,a,b,a,b;r;x,1,2,3,4               | B1:C1 D1:E1             | r,In a,In b,Out a,Out b
          | Title;r,a,b;x,1,2                           | A1:B1                   | r,a,b
              columns: {r: text, in_a: int, b: int} | r,In;,a,b;x,1,2 | A1:A2 B1:C1   | r,In a,b
              columns: {r: text, a: int, b: int}    | r,In,Out;,a,b;x,1,2 | A1:A2     | r,a,b
          """)
  void titlesOverGroupsOfColumnsJoinTheHeader(
      String contract, String sheet, String ranges, String names) throws IOException {
    LoadedFile loaded = load(contract, sheet, ranges);
    assertThat(String.join(",", loaded.batch().records().schema().names())).isEqualTo(names);
    assertThat(outcome(loaded)).matches("x,1,2(,3,4)?");
  }

  @Test
  void columnOfCodesIsTextBeforeAnyHasAZero() throws IOException {
    assertThat(load(null, "zip,n;z:48215,1", null).types()).isEqualTo("zip text, n bigint");
  }

  @Test
  void sheetWithNoHeaderMustHaveEveryColumn() {
    assertThatThrownBy(
            () -> load("from: {header: false} & columns: {a: int, b: int, c: int}", "1,2", null))
        .hasMessageContaining("only 2 of 3 columns");
  }

  @Test
  void aNumberAndATextThatLookAlikeKeepTheirOwnValues() throws IOException {
    String sheet =
        row(1, text("v"))
            + row(2, number("1.234"))
            + row(3, text("1.234"))
            + row(4, text("2.000,5"));

    assertThat(
            outcome(
                LoadedFile.of(
                    SESSION, "t.xlsx", "columns: {v: 'decimal(9,3)'}", book(false, sheet))))
        .isEqualTo("1.234;1234.000;2000.500");
  }
}
