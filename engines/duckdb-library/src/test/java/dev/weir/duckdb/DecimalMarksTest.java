package dev.weir.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchReader;
import dev.weir.core.input.DataFile;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.SpellingMemory;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a file's other columns tell about one that has only values such as 1.250. */
class DecimalMarksTest {
  private static EngineFixture session;

  @BeforeAll
  static void open() {
    session = new EngineFixture();
  }

  @AfterAll
  static void close() {
    session.close();
  }

  private static Batch load(String declared, String rows, SpellingMemory memory) {
    Path file = session.save("a.csv", "v;a;b\n" + rows.replace('~', '\n'));
    Contract contract = CsvCheckFixture.read("extra_columns: keep\ncolumns:\n  v: " + declared);
    return new BatchReader(session.work, contract, null, memory)
        .load(new DataFile(file, "a.csv"), Schema.NONE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {type: 'decimal(12,2)'} | 1.250;0,75;x~980;2;x    | 1250.00~980.00
          {type: int}             | 12.000;0,75;x~(1.250);2;x | 12000~-1250
          {type: int}             | 1,250;0.75;x            | 1250
          {type: double}          | 1,250;0,75;x            | 1.25
          {type: 'decimal(12,2)'} | 1.250;0,75;x~12,5;1;x   | 1250.00~12.50
          {type: double}          | 1.250;0,75;x~1.000,5;1;x | 1250.0~1000.5
          {type: double}          | 1.250;0,75;x~0.125;1;x  | 1.25~0.125
          {type: double}          | 1.250;1;x               | 1.25
          {}                      | 1,250;0,75;x            | 1.250
          {type: 'list<int>'}     | ["1.250"];0,75;x        | [1250]
          """)
  void theFilesMarkSettlesTheColumn(String declared, String rows, String expected) {
    Batch batch = load(declared, rows, SpellingMemory.NONE);
    assertThat(batch.findings()).isEmpty();
    assertThat(session.values(batch)).containsExactly(expected.split("~", -1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {type: double}           | 52.520;0,75;x
          {type: double}           | 1.250;1;x~2,5;1;x~3,5;1;x
          {type: 'decimal(12,2)'}  | 1.250;0,75;0.5
          {type: 'decimal(12,2)'}  | 1,250;0,75;0.5
          {type: int, round: true} | 1.250;0,75;x
          {type: double}           | 1,250;0.75;x
          {type: 'decimal(12,2)'}  | 1.250;1;x~980;1;x
          """)
  void whatStaysInDoubtIsBlocked(String declared, String rows) {
    assertThat(load(declared, rows, SpellingMemory.NONE).findings())
        .first()
        .asString()
        .contains("Say which in its contract");
  }

  @Test
  void anUndeclaredColumnInDoubtStaysText() {
    assertThat(load("{}", "1.250;0,75;x", SpellingMemory.NONE).data().schema().find("v"))
        .contains(new Field("v", Type.TEXT));
  }

  @Test
  void evidenceCountsWhereverItStands() {
    String filler = "5;1;x~".repeat(2_100);
    for (String type : List.of("int", "'decimal(9,0)'")) {
      for (String rows :
          List.of("1.250;1;x~" + filler + "5;0,5;x", "5;0,5;x~" + filler + "1.250;1;x")) {
        Batch batch = load("{type: " + type + "}", rows, SpellingMemory.NONE);
        assertThat(batch.findings()).isEmpty();
        assertThat(session.values(batch)).containsOnly("5", "1250");
      }
    }
  }

  @Test
  void theTablesOwnHistoryComesFirst() {
    String amount = "{type: 'decimal(12,2)'}";
    SpellingMemory points = load(amount, "2.25;1;x", SpellingMemory.NONE).spellings();
    assertThat(session.values(load(amount, "1.250;0,75;x", points))).containsExactly("1.25");
    SpellingMemory commas = load(amount, "1.250;0,75;x", SpellingMemory.NONE).spellings();
    assertThat(session.values(load(amount, "3.400;1;x", commas))).containsExactly("3400.00");
    SpellingMemory assumed = load(amount, "1.250;1;x", SpellingMemory.NONE).spellings();
    assertThat(load(amount, "1.250;0,75;x", assumed).findings()).hasSize(1);
  }

  @Test
  void aColumnThatIsNotReadAsNumbersIsEvidenceToo() {
    String amount = "{type: 'decimal(12,2)'}\n  a: text";

    assertThat(load(amount, "1.250;0,75;x", SpellingMemory.NONE).findings())
        .singleElement()
        .asString()
        .contains("also has decimal commas");
    assertThat(load("double\n  a: text", "1.250;0,75;x", SpellingMemory.NONE).findings())
        .hasSize(1);
    assertThat(load(amount, "1.250;1,2;x", SpellingMemory.NONE).findings()).isEmpty();
  }
}
