package dev.weir.formats.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.weir.core.input.ReadOptions;
import dev.weir.formats.table.Surroundings;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvFaultsTest {
  private static final String HEADER = "id,name,note\n";

  @Test
  void aWrongFieldCountCostsTheWholeRecord() {
    CsvReading reading = CsvReading.of(HEADER + "1,\"a\r\nb\",c,d\n2,x\n3,x,y\n");
    assertThat(reading.reasons())
        .containsExactly(
            entry(2L, "has 4 fields, the header has 3"),
            entry(4L, "has 2 fields, the header has 3"));
    assertThat(reading.raw()).containsEntry(2L, "1,\"a\r\nb\",c,d");
    assertThat(reading.rows()).containsOnlyKeys(5L);
  }

  @Test
  void aQuoteInsideAnUnquotedFieldIsText() {
    assertThat(CsvReading.of(HEADER + "1,5\" disk,a \"b\"\n").table())
        .endsWith(" 1/5\" disk/a \"b\"");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1,\"a,x\n2,b,y\n3,c,z",
        "1,\"a\"b,x\n2,b,y\n3,c,z",
        "1,\"a,x\n2,b,y\n3,\"c\",z",
        "1,\"a,x\n2,\"\",y\n3,\",c\",z",
        "1,\"a,x\n2,b,y\n3,5\",z",
        "1,\"a,x\n2,5\",y\n3,c,z",
        "1,a,\"x\n2,b,y\n3,c,5\"",
        "\"1,a,x\n2,b,y\n3,c,5\"",
        "1,\"a\n2,b,y\n3,c,5\"",
        "1,\"a,x\n2,b,y\n3,c,\"two\nlines\""
      })
  void aStrayQuoteCostsItsLineAlone(String lines) {
    CsvReading reading = CsvReading.of(HEADER + lines);
    assertThat(reading.reasons()).containsExactly(entry(2L, CsvRecordSplitter.BROKEN_QUOTE));
    assertThat(reading.rows()).containsOnlyKeys(3L, 4L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1,\"pasted:\n2,b,y\n3,c,z\",x",
        "1,a,\"pasted:\n2,b,y\n3,c,z\nthanks\"",
        "1,a,\"pasted:\n2,b,y\n3,c,z\n\"",
        "1,a,\"Main St\nSpringfield, IL, US\"",
        "\"1\",\"a\",\"pasted:\n2,b,y\n3,c,z\"",
        "\"two\nlines\",a,x"
      })
  void textThatResemblesRowsStaysOneRecord(String record) {
    assertThat(CsvReading.of(HEADER + record + "\n9,a,b\n").raw().values())
        .containsExactly(record, "9,a,b");
  }

  @Test
  void rowLikeTextIsBelievedWhereItIsUsual() {
    CsvReading reading = CsvReading.of(HEADER + "1,a,\"x\n2,b,y\n3,c,z\"\n".repeat(5));
    assertThat(reading.rows()).hasSize(5);
    assertThat(reading.reasons()).isEmpty();
  }

  @Test
  void aQuoteThatNeverClosesIsNoLongRecord() {
    CsvReading reading =
        CsvReading.of(HEADER + "1,\"a,x\n" + ("2,b," + "y".repeat(99) + "\n").repeat(30_000));
    assertThat(reading.reasons()).containsOnlyKeys(2L);
    assertThat(reading.rows()).hasSize(30_000);
  }

  @Test
  void linesThatEachCloseAndReopenAQuoteAreEachMalformed() {
    assertThat(CsvReading.of(HEADER + "a\",b,\"c\n".repeat(50_000)).reasons()).hasSize(50_000);
  }

  @Test
  void limitsTheSizeOfARecord() {
    String longest = "1,a,b" + "\"".repeat(CsvRecordSplitter.MAX_RECORD_BYTES - 5);
    assertThat(CsvReading.of(HEADER + longest).rows()).hasSize(1);
    assertThat(CsvReading.refusal(() -> CsvReading.of(HEADER + longest + "x\n")))
        .contains("line 2", "2 MiB");
    String text = "1,a,\"" + "some words\n".repeat(300_000) + "\"\n";
    assertThat(CsvReading.refusal(() -> CsvReading.of(HEADER + text))).contains("line 2", "2 MiB");
  }

  @Test
  void aRareNulCostsItsRecord() {
    assertThat(CsvReading.of(HEADER + "1,a\0,x\n2,b,y\n").reasons())
        .containsExactly(entry(2L, CsvRecordSplitter.HOLDS_NUL));
  }

  @ParameterizedTest
  @ValueSource(strings = {"id,name,note", "ID,Name,Note,", "\uFEFF\"id\",\"name\",\"note\""})
  void aRepeatedHeaderIsMalformed(String again) {
    assertThat(CsvReading.of(HEADER + "1,a,x\n" + again + "\n2,b,y\n").reasons())
        .containsExactly(entry(3L, RepeatedHeader.REASON));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Total,,3", ",ИТОГО:,\"1 234,50\"", "Grand total,-1.5e3,$4"})
  void aLastTotalsRowIsMalformed(String totals) {
    CsvReading reading = CsvReading.of(HEADER + "1,a,3\n" + totals + "\n,,".repeat(100_000));
    assertThat(reading.reasons()).containsExactly(entry(3L, Surroundings.Kind.TOTAL.reason()));
    assertThat(reading.rows()).containsOnlyKeys(2L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Total,oil,3", "Total SA,1,3", "Total,2024-01-01,3", "Total,1,3\n2,b,y"})
  void otherRowsThatSayTotalAreData(String rows) {
    assertThat(CsvReading.of(HEADER + "1,a,3\n" + rows).reasons()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a,1,5~b,2,6~c,2,1~,,12 | 5
          1,a,10~2,b,20~,,30 | 4
          1,1,5~2,2,6~3,15.02.2026, | ''
          1,a,5~2,b,6~3,Total Care,1 | ''
          a,1,5~b,2,6~,11,Total                              | ''
          a,5,x~b,6,y~,11,Total                              | 4
          a,1,5~b,2,6~Subtotal,,11~c,3,1~Total (3 rows),,12  | 4 6
          a,1,5~a Total,,5~b,2,6~b,3,1~b Total,,7~Total,,12  | 3 6 7
          a,1,5~b,2,6~Total,,99                | 4
          a,x,"1 000,50"~b,y,"2,25"~Итого по отделу:,z,"1 002,75"~c,x,1 | 4
          Total,x,11~a,y,5~b,z,6                             | 2
          a,1,5~b,2,6~c,2,1~,,13 | ''
          a,1,5~b,2,6~c,3,11                                 | ''
          a,1,5~b,2,6~Total Oil,9,7~c,1,1                    | ''
          """)
  void totalsAreToldFromDataByTheirSums(String rows, String lines) {
    CsvReading reading = CsvReading.of(HEADER + rows.replace('~', '\n'));
    assertThat(
            reading.reasons().keySet().stream()
                .map(String::valueOf)
                .collect(Collectors.joining(" ")))
        .isEqualTo(lines);
    assertThat(reading.reasons().values()).allMatch(Surroundings.Kind.TOTAL.reason()::equals);
  }

  @Test
  void totalsCanBeData() {
    ReadOptions options = CsvReading.with(ReadOptions.NONE, "totals", "data");
    assertThat(CsvReading.of(options, HEADER + "a,1,5\nb,2,6\nTotal,3,11").rows()).hasSize(3);
  }
}
