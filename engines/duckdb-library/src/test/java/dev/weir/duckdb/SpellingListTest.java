package dev.weir.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.gate.Batch;
import dev.weir.core.typing.SpellingMemory;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpellingListTest {
  private static final String REPORTS = "[M/d/yy HH:mm, M/d/yyyy HH:mm, iso]";
  private static EngineFixture session;

  @BeforeAll
  static void open() {
    session = new EngineFixture();
  }

  @AfterAll
  static void close() {
    session.close();
  }

  private static Batch read(String type, String parse, String... values) {
    return session.read("{type: '" + type + "', parse: " + parse + "}", List.of(values));
  }

  @Test
  void eachValueIsReadByTheSpellingThatItFits() {
    Batch batch =
        read(
            "timestamp",
            REPORTS,
            "1/22/2020 17:00",
            "1/23/20 17:00",
            "4/2/20 8:53",
            "2020-02-01T19:43:03",
            "2021-01-15 17:22",
            "1/22/020 17:00");
    assertThat(session.values(batch))
        .containsExactly(
            "2020-01-22T17:00:00",
            "2020-01-23T17:00:00",
            "2020-04-02T08:53:00",
            "2020-02-01T19:43:03",
            "2021-01-15T17:22:00");
    assertThat(batch.invalid()).isEqualTo(1);
    assertThat(session.values(read("boolean", "[on/off, ja/nein, iso]", "ON", "nein", "1", "x")))
        .containsExactly("true", "false", "true");
  }

  @Test
  void aYearHasAsManyDigitsAsItsPattern() {
    assertThat(read("timestamp", "M/d/yy HH:mm", "1/22/2020 17:00").invalid()).isEqualTo(1);
    assertThat(read("timestamp", "M/d/yyyy HH:mm", "1/22/20 17:00").invalid()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          date         | dd/MM/yyyy | MM/dd/yyyy    | 01/02/2026 | 02/02/2026 | 2026-02-02
          date         | yyyyMMdd   | epoch_seconds | 20260131   | 86400      | 1970-01-02
          decimal(8,2) | '1,234.56' | '1.234,56'    | 1.234      | 1,5        | 1.50
          int          | iso        | '1.234,56'    | 1.500      | 1.500,00   | 1500
          boolean      | iso        | 0/1           | 1          | yes        | true
          """)
  void aValueThatTwoSpellingsReadDifferentlyIsInvalidInEitherOrder(
      String type, String one, String other, String disputed, String clear, String expected) {
    for (List<String> parse : List.of(List.of(one, other), List.of(other, one))) {
      Batch batch = read(type, parse.toString(), disputed, clear);
      assertThat(session.values(batch)).containsExactly(expected);
      assertThat(batch.findings()).singleElement().asString().contains("read it differently");
    }
  }

  @Test
  void leavesTakeTheSpellingsOfTheirKind() {
    Batch batch =
        read(
            "list<struct<d date, n double>>",
            "[dd.MM.yy, iso, '1.234,56']",
            "[{\"d\":\"31.01.26\",\"n\":\"1,5\"},{\"d\":\"2026-02-01\",\"n\":\"2.25\"}]");
    assertThat(session.values(batch))
        .containsExactly("[{\"d\":\"2026-01-31\",\"n\":1.5},{\"d\":\"2026-02-01\",\"n\":2.25}]");
  }

  @Test
  void theTableRemembersWhatTheListAgreesOn() {
    assertThat(read("timestamp", REPORTS, "1/2/20 8:53").spellings().columns())
        .containsEntry("v", new SpellingMemory.Entry("MM/dd/yyyy", true));
    assertThat(read("double", "['1,234.56', '1.234,56']", "1,5").spellings().columns())
        .containsEntry("v", new SpellingMemory.Entry("1.234,56", false));
  }
}
