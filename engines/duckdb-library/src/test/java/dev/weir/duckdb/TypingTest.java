package dev.weir.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.check.Dataset;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchReader;
import dev.weir.core.input.Records;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.lifecycle.AfterContainer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypingTest {
  private static EngineFixture shared;

  private static EngineFixture session() {
    if (shared == null) {
      shared = new EngineFixture();
    }
    return shared;
  }

  @AfterAll
  @AfterContainer
  static void close() {
    if (shared != null) {
      shared.close();
      shared = null;
    }
  }

  private static List<String> split(String values) {
    return values == null ? List.of() : List.of(values.split("~", -1));
  }

  private static List<String> typed(String type, String values) {
    return session().values(session().read("{type: '" + type + "'}", split(values)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          int           | 7~-7~+7~ 12 ~5.0~0~~ ~2147483647      | 7~-7~7~12~5~0~null~null~2147483647
          bigint        | 9007199254740993~-9223372036854775808 | 9007199254740993~-9223372036854775808
          decimal(8,2)  | 1.5~1.50~1.500~.5~-0.01~999999.99~7.  | 1.50~1.50~1.50~0.50~-0.01~999999.99~7.00
          decimal(38,0) | 99999999999999999999999999999999999999 | 99999999999999999999999999999999999999
          double        | 0.1~1e3~-.5~0e5                       | 0.1~1000.0~-0.5~0.0
          boolean       | true~FALSE~Yes~n~1~0                  | true~false~true~false~true~false
          date          | 2024-02-29~2026-01-31 00:00:00~9999-12-31 | 2024-02-29~2026-01-31~9999-12-31
          timestamp     | 2026-01-31~2026-01-31T10:00~2026-01-31 23:59:59.123456000 | 2026-01-31T00:00:00~2026-01-31T10:00:00~2026-01-31T23:59:59.123456
          timestamptz   | 2026-01-31T10:00:00+03:00~2026-01-31 10:00:00Z | 2026-01-31T07:00:00Z~2026-01-31T10:00:00Z
          text          | 007~ a ~1.10~NULL~NA                  | 007~ a ~1.10~NULL~NA
          decimal(12,2) | 1 234,50~7,5~3                        | 1234.50~7.50~3.00
          decimal(12,2) | 1,234.50~7.5~1,000                    | 1234.50~7.50~1000.00
          decimal(12,2) | 1.234,50~1.000~7,5                    | 1234.50~1000.00~7.50
          bigint        | 1,234,567~1,000~12                    | 1234567~1000~12
          date          | 31.01.2026~1.2.2026                   | 2026-01-31~2026-02-01
          date          | 01/31/2026~02/01/2026                 | 2026-01-31~2026-02-01
          date          | 31/01/2026~02/01/2026                 | 2026-01-31~2026-01-02
          date          | 01/01/2026~02/02/2026                 | 2026-01-01~2026-02-02
          date          | 31-Jan-2026~01-MAY-2026               | 2026-01-31~2026-05-01
          date          | May 5, 2026~January 31, 2026          | 2026-05-05~2026-01-31
          date          | 20260131                              | 2026-01-31
          timestamp     | 1/31/2026 1:05 PM~2/1/2026 12:00:01 AM~2/2/2026 | 2026-01-31T13:05:00~2026-02-01T00:00:01~2026-02-02T00:00:00
          timestamp     | 31.01.2026 9:05:07.25                 | 2026-01-31T09:05:07.25
          """)
  void readsWhatTheTypeHoldsExactly(String type, String values, String expected) {
    assertThat(typed(type, values)).isEqualTo(split(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int          | 1    | 2.5~007~1_000~0x1F~1e-3~2147483648~5.000~one~NULL~1 2
          decimal(8,2) | 1.25 | 1.005~0.001~1e9~1_0.5~1000000.00~.~-~NaN
          double       | 1.5  | nan~inf~1e400~1e-400~0x10~1.5f
          boolean      | true | maybe~2~tr
          date         | 2026-01-31 | 24-01-15~epoch~infinity~0000-01-01~2026-02-30~2026-01-15 junk~2026-01-15 10:00:00~12026-01-01
          timestamp    | 2026-01-31 10:00:00 | 2026-01-31 10:00:00+03~2026-01-31 24:00:00~2026-01-31 10:00:00.1234567~infinity~2026-01-31 10:00:60
          timestamptz  | 2026-01-31 10:00:00Z | 2026-01-31 10:00:00~2026-01-31~epoch
          date         | 31.01.2026 | 30.02.2026~31.01.26~2026-01-31
          decimal(8,3) | 1.250 | 2,5
          """)
  void rejectsWhatWouldChange(String type, String good, String bad) {
    Batch batch =
        session()
            .read("{type: '" + type + "'}", Sql.concat(Collections.nCopies(20, good), split(bad)));

    assertThat(batch.findings()).extracting(CheckResult::name).containsExactly("records");
    assertThat(batch.findings().get(0).samples())
        .extracting(sample -> sample.values().get("v"))
        .isEqualTo(split(bad));
    assertThat(session().values(batch)).hasSize(20).containsOnly(typed(type, good).get(0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          date          | 01/02/2026~03/04/2026            | dd/MM/yyyy | 2026-02-01~2026-04-03
          date          | 01/02/2026~13/02/2026~02/14/2026 | MM/dd/yyyy | 2026-01-02~2026-02-14
          decimal(12,3) | 1,234~5                          | 1 234,56   | 1.234~5.000
          bigint        | 1,234                            | 1,234.56   | 1234
          """)
  void anAmbiguousColumnFailsUntilParseSettlesIt(
      String type, String values, String parse, String expected) {
    CheckResult doubt = session().read("{type: '" + type + "'}", split(values)).findings().get(0);

    assertThat(doubt.status()).isEqualTo(Status.FAILED);
    assertThat(doubt.finding()).startsWith("v can be read as").contains("parse: '" + parse + "'");
    assertThat(
            session()
                .values(
                    session()
                        .read("{type: '" + type + "', parse: '" + parse + "'}", split(values))))
        .isEqualTo(split(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1~-2~                         | bigint
          1~007                         | text
          +79991234567                  | text
          1~2.50                        | decimal(18,2)
          99999999999999999999          | decimal(38,0)
          1e3~0.5                       | double
          1e3~12345678901234567891      | text
          true~False                    | boolean
          yes~no                        | text
          2026-01-31                    | date
          2026-01-31~2026-02-30         | text
          2026-01-31~2026-01-31 10:00   | timestamp
          2026-01-31T10:00:00Z          | timestamptz
          31.01.2026                    | date
          1 234,5~7,25                  | decimal(18,2)
          01/02/2026                    | text
          192.168.100.200               | text
          7 999 123                     | text
          NA~1                          | text
          """)
  void infersWithoutLoss(String values, String type) {
    Batch batch = session().read("", split(values));

    assertThat(batch.data().schema().find("v").orElseThrow().type()).hasToString(type);
    assertThat(batch.invalid()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                                  | 5          | 5.4        | 5.0        | 5.4
                                  | 5          | 05         | 5          | 05
                                  | ''         | 7.50       | null       | 7.50
                                  | 01/02/2026 | 13/02/2026 | 2026-02-01 | 2026-02-13
          {type: date}            | 01/02/2026 | 01/13/2026 | 2026-01-02 | 2026-01-13
          {type: date}            | ''         | 31.01.2026 | null       | 2026-01-31
          {type: "decimal(8,2)"}  | 5          | 5,25       | 5.00       | 5.25
          {type: "decimal(9,3)"}  | 1.250      | 1.250,5    | 1250.000   | 1250.500
          """)
  void aLateValueHasItsSay(
      String declaration, String early, String late, String first, String last) {
    List<String> values =
        session()
            .values(
                session()
                    .read(
                        declaration == null ? "" : declaration,
                        Sql.concat(Collections.nCopies(5_000, early), List.of(late))));

    assertThat(values).hasSize(5_001).startsWith(first).endsWith(last);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          decimal(8,2) | [0.1, 1.005, 'nan', 1e9]::DOUBLE[]                  | 0.10
          int          | [2, 2.5]::DOUBLE[]                                  | 2
          int          | [7, 3000000000]                                     | 7
          double       | [5, 9007199254740993]                               | 5.0
          double       | [0.1]::FLOAT[]                                      | 0.1
          date         | ['2026-01-31', '2026-01-31 10:00']::TIMESTAMP[]     | 2026-01-31
          timestamp    | ['2026-01-31 10:00:00.000001', '2026-01-31 10:00:00.000000001']::TIMESTAMP_NS[] | 2026-01-31T10:00:00.000001
          bigint       | ['12', '007', '1.5']                                | 12
          text         | [7]                                                 | 7
          list<int>    | [[1, 2], [1.5]]::DOUBLE[][]                         | [1,2]
          struct<a int>| [{a: 1, b: NULL}, {a: 1, b: 2}]                     | {"a":1}
          """)
  void parquetValuesConvertWithoutLossOrNotAtAll(String type, String values, String expected) {
    assertThat(
            session()
                .values(
                    session()
                        .read(
                            "{type: '" + type + "'}",
                            session().parquet("SELECT unnest(" + values + ") AS v"))))
        .containsExactly(expected);
  }

  @Test
  void rawTextIsFoundFarIntoADirtyFile() {
    List<String> lines =
        IntStream.range(0, 60_000)
            .mapToObj(
                i ->
                    i % 977 == 0
                        ? i + ",\"stray"
                        : i % 501 == 0
                            ? "\"a\r\n b\",x" + i
                            : i % 313 == 0 ? "я,bad" + i : i + ",5")
            .toList();
    Batch batch =
        session()
            .read(
                "{type: int}", session().save("data.csv", "id,v\r\n" + String.join("\r\n", lines)));
    Relation raw = batch.records().rawText().of(batch.rejects().columns(List.of(Position.COLUMN)));

    assertThat(session().work.engine().rows(Select.from(raw).orderBy(List.of(Position.VALUE))))
        .extracting(row -> row.get(Records.RAW))
        .isEqualTo(
            lines.stream().filter(line -> line.contains(",x") || line.contains("bad")).toList());
  }

  @Test
  void aProductsSumBeyondItsTypeIsInvalidAndNeverNull() {
    String greatest = "9".repeat(38);
    Relation sums =
        new Relation.UserQuery(
            "SELECT unnest(['-7', NULL, '"
                + greatest
                + "', '1"
                + "0".repeat(38)
                + "']::HUGEINT[]) AS v");
    Dataset product = new Dataset(sums, session().work.engine().describe(sums), Set.of());
    Batch batch = new BatchReader(session().work, Contract.of("sums", List.of())).build(product);

    assertThat(batch.data().schema()).isEqualTo(product.schema());
    assertThat(session().values(batch)).containsExactly("-7", "null", greatest);
    assertThat(batch.invalid()).isEqualTo(1);
  }

  @Property(tries = 40, seed = "1")
  void aValueLoadsAsTheNumberThatItSpellsOrIsRejected(
      @ForAll @Size(min = 1, max = 40) List<@net.jqwik.api.From("numberLike") String> texts) {
    Batch batch = session().read("{type: 'decimal(6,2)', parse: '1234.56'}", texts);
    List<String> expected =
        texts.stream()
            .map(text -> text.replaceFirst("^([0-9.]*[0-9])-$", "-$1"))
            .filter(text -> text.matches("[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)(e[+-]?[0-9]{1,3})?"))
            .map(BigDecimal::new)
            .filter(
                number ->
                    number.stripTrailingZeros().scale() <= 2
                        && number.abs().compareTo(BigDecimal.valueOf(10_000)) < 0)
            .map(number -> number.setScale(2, RoundingMode.UNNECESSARY).toPlainString())
            .toList();

    assertThat(session().values(batch)).isEqualTo(expected);
    assertThat(batch.invalid()).isEqualTo(texts.size() - expected.size());
  }

  /** A space before a value keeps it from the cheap way that most values take. */
  @Property(tries = 30, seed = "1")
  void usualValuesReadAsAnyOthers(
      @ForAll("spelled") String declaration,
      @ForAll @Size(300) List<@net.jqwik.api.From("numberOrDate") String> random) {
    List<String> texts = Sql.concat(random, List.of("5", "31.01.2026"));
    List<String> padded = texts.stream().map(text -> " " + text).toList();

    assertThat(session().values(session().read(declaration, texts)))
        .isNotEmpty()
        .isEqualTo(session().values(session().read(declaration, padded)));
  }

  @Provide
  Arbitrary<String> spelled() {
    return Arbitraries.of(
        "{type: double, parse: '1,234.56'}",
        "{type: double, parse: '1.234,56'}",
        "{type: int, parse: '1,234.56'}",
        "{type: 'decimal(6,2)', parse: '1.234,56'}",
        "{type: date, parse: dd.MM.yyyy}",
        "{type: timestamp, parse: dd.MM.yyyy}");
  }

  @Provide
  Arbitrary<String> numberOrDate() {
    return Arbitraries.oneOf(
        Arbitraries.strings().withChars("0001159.,-").ofMinLength(1).ofMaxLength(7),
        Combinators.combine(
                Arbitraries.of("1", "07", "29", "31"),
                Arbitraries.of(".02.2024", ".2.2026", ".12.0000", ".000,5", ",000.50", ",000"),
                Arbitraries.of("", "", " 00:00:00", " 23:59:59"))
            .as((start, middle, end) -> start + middle + end));
  }

  @Test
  void aLateDateThatReadsBothWaysIsNotGuessed() {
    List<String> sorted =
        Sql.concat(Collections.nCopies(5_000, "01/01/2026"), List.of("01/02/2026"));

    assertThat(session().read("{type: date}", sorted).findings())
        .singleElement()
        .satisfies(doubt -> assertThat(doubt.finding()).startsWith("v can be read as"));
    assertThat(session().values(session().read("", sorted))).endsWith("01/02/2026");
  }

  @Provide
  Arbitrary<String> numberLike() {
    return Arbitraries.strings().withChars("00001159..-+e_x").ofMinLength(1).ofMaxLength(8);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          timestamptz | seconds | 1700000000~-0.5~1.7E9 | 2023-11-14T22:13:20Z~1969-12-31T23:59:59.5Z~2023-11-14T22:13:20Z | 1700000000000~0.0000001~2026-01-31~1e99
          timestamp   | millis  | 1700000000123~0       | 2023-11-14T22:13:20.123~1970-01-01T00:00:00 | -62135596800001
          timestamp   | micros  | 1                     | 1970-01-01T00:00:00.000001 | 9223372036854775807
          timestamp   | nanos   | 1000                  | 1970-01-01T00:00:00.000001 | 1001
          date        | days    | -1~20484              | 1969-12-31~2026-01-31      | 0.5
          """)
  void numbersAreTimesSince1970InTheUnitThatParseNames(
      String type, String unit, String good, String expected, String bad) {
    Batch batch =
        session().read("{type: " + type + ", parse: epoch_" + unit + "}", split(good + "~" + bad));

    assertThat(session().values(batch)).isEqualTo(split(expected));
    assertThat(batch.findings().get(0).samples())
        .extracting(sample -> sample.values().get("v"))
        .isEqualTo(split(bad));
  }
}
