package dev.weir.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Lists;
import dev.weir.core.gate.Batch;
import dev.weir.core.result.CheckResult;
import dev.weir.core.sql.Sql;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterContainer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Numbers as people and systems write them. */
class WrittenNumbersTest {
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
    return values == null ? List.of() : List.of(values.split("~"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'decimal(12,2)' | 2,500.00~(1,234.50)~15.00-~−3~12,34,567.80 | 2500.00~-1234.50~-15.00~-3.00~1234567.80 | (-5)~-5-~5+~(5~1,23,45.00
          'decimal(12,2)' | 1.234,50-~( 7,5 )~2,5E3 | -1234.50~-7.50~2500.00 | 5,-
          'decimal(12,2)' | 1.5E+3~0E-8~125e-2~0E+99 | 1500.00~0.00~1.25~0.00 | 1e-3~1e10~1e999999999999~1e-999999999
          int | 1e3~(2147483648)~1.000E3~7- | 1000~-2147483648~1000~-7 | 1.5e0~(007)~(5.000)~3e9
          bigint | 1.23456789012E+11~1.5E9 | 123456789012~1500000000 | 1.23457E+11~9.88E+09~1.2345678901234568e+17
          bigint, parse: '1.23E+11' | 1.23457E+11 | 123457000000 | 1.5E+0
          double | (0.1)~1.23457E+11 | -0.1~1.23457E11 | (1e3)~1e-400
          'decimal(8,2)', parse: '$1,234.56' | $1,234.50~-$5~$-5~($ 5.00)~$(5)~5 $~7 | 1234.50~-5.00~-5.00~-5.00~-5.00~5.00~7.00 | €5~R$5~$5$~1$5~$~5%~$-
          'decimal(8,2)', parse: '1.234,56 EUR' | 1.500 EUR~EUR 2,5-~1e2 EUR | 1500.00~-2.50~100.00 | 5 USD~5,- EUR
          'decimal(6,4)', parse: '12.34%' | 5%~12.34 %~(0.5%)~-100% | 0.0500~0.1234~-0.0050~-1.0000 | 5~0.001%~5%%
          double, parse: ['12,34 %', iso] | 1,1%~0.5 | 0.011~0.5 | $5
          'decimal(4,2)', round: true | 1.005~-1.005~1.0049~(2.675)~1e-9~99.994 | 1.01~-1.01~1.00~-2.68~0.00~99.99 | 99.995
          int, round: true | 2.5~-2.5~0.49~5.000 | 3~-3~0~5 | 2147483647.5~007.5
          """)
  void aNumberIsWhatItSpellsOrInvalid(String type, String good, String expected, String bad) {
    Batch batch = session().read("{type: " + type + "}", Sql.concat(split(good), split(bad)));
    assertThat(batch.findings()).extracting(CheckResult::name).containsExactly("records");
    assertThat(session().values(batch)).isEqualTo(split(expected));
  }

  @Test
  void anIdThatASpreadsheetShortenedNamesTheCause() {
    assertThat(session().read("{type: bigint}", List.of("1.23457E+11")).findings())
        .singleElement()
        .asString()
        .contains("spreadsheet", "parse: '1.23E+11'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2,500.00~(1,234.50)   | 2500.00~-1234.50
          1.5~2.25-~−3          | 1.50~-2.25~-3.00
          1,23,456.5            | 123456.5
          1~(2)~3-              | 1~(2)~3-
          12E3~4567~1e5         | 12E3~4567~1e5
          1e+05~12              | 100000.0~12.0
          1.5e3~9007199254740993 | 1.5e3~9007199254740993
          $5.00                 | $5.00
          """)
  void inferenceTakesOnlyWhatCannotBeACode(String values, String expected) {
    assertThat(session().values(session().read("", split(values)))).isEqualTo(split(expected));
  }

  @Property(tries = 12, seed = "1", shrinking = ShrinkingMode.OFF)
  void anyStyleOfANumberReadsAsThatNumber(@ForAll long seed) {
    Random random = new Random(seed);
    boolean comma = random.nextBoolean();
    boolean rounds = random.nextBoolean();
    String unit = List.of("", "€", "US$", "kr.", "%").get(random.nextInt(5));
    DecimalFormat format =
        new DecimalFormat(
            "#,##0.######", DecimalFormatSymbols.getInstance(comma ? Locale.GERMANY : Locale.US));
    List<String> texts = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      BigDecimal size = BigDecimal.valueOf(random.nextInt(20_000_000), random.nextInt(6));
      String sign = List.of("%s", "+%s", "-%s", "(%s)", "%s-").get(i % 5);
      String placed = random.nextBoolean() ? unit + "@" : "@ " + unit;
      texts.add(
          random.nextBoolean()
              ? sign.formatted(placed.replace("@", format.format(size)).strip())
              : placed.replace("@", sign.formatted(format.format(size))));
      BigDecimal number =
          (i % 5 < 2 ? size : size.negate()).movePointLeft(unit.equals("%") ? 2 : 0);
      BigDecimal held = number.setScale(3, RoundingMode.HALF_UP);
      if (held.precision() <= 9 && (rounds || held.compareTo(number) == 0)) {
        expected.add(held.toPlainString());
      }
    }
    String parse = (comma ? "1.234,56" : "1,234.56") + unit;
    Batch batch =
        session()
            .read("{type: 'decimal(9,3)', round: " + rounds + ", parse: '" + parse + "'}", texts);
    assertThat(session().values(batch)).isEqualTo(expected);
  }

  @Test
  void numbersAmongTextTakeNoUnitOrSpelling() {
    Path file =
        session().save("a.jsonl", "{\"v\":0.05}\n{\"v\":\"7,5%\"}\n{\"v\":1.234}\n{\"v\":1E-3}\n");
    assertThat(
            session()
                .values(session().read("{type: 'decimal(6,3)', parse: ['1,23%', '1,23 €']}", file)))
        .containsExactly("0.050", "0.075", "1.234", "0.001");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'decimal(38,18)'              | [19.99, 460826.46, 1e-7, 1e19, 1e-19, 1e20]::DOUBLE[] | 19.990000000000000000~460826.460000000000000000~0.000000100000000000~10000000000000000000.000000000000000000
          'decimal(20,10)'              | ['0.1', '1234.5677', 'inf']::FLOAT[]  | 0.1000000000~1234.5677000000
          'decimal(4,2)', round: true   | ['1.005', '-2.675', '99.995', 'nan']::DOUBLE[] | 1.01~-2.68
          'decimal(4,2)', round: true   | [1.005, -2.675, 99.995]           | 1.01~-2.68
          int, round: true              | [2.5, -0.5, 7, 2147483647.5]::DOUBLE[] | 3~-1~7
          int, round: true              | [2.5, -0.5, 2147483647.5]         | 3~-1
          double                        | ['0.07', '1.1', '4.35']::DECIMAL(38,18)[] | 0.07~1.1~4.35
          'list<struct<a decimal(20,18)>>' | [[{a: 1.1::DOUBLE}, NULL], [{a: 1e-19}]] | [{"a":1.100000000000000000},null]
          'list<int>', round: true      | [[1.5, NULL], [3e9]]::DOUBLE[][]  | [2,null]
          """)
  void typedNumbersKeepTheirValue(String type, String values, String expected) {
    Batch batch =
        session()
            .read("{type: " + type + "}", session().parquet("SELECT unnest(" + values + ") AS v"));
    assertThat(session().values(batch)).isEqualTo(split(expected));
  }

  @Property(tries = 12, seed = "2", shrinking = ShrinkingMode.OFF)
  void aDecimalBecomesTheNearestDoubleAndADoubleItsShortestDigits(@ForAll long seed) {
    Random random = new Random(seed);
    int precision = 12 + random.nextInt(27);
    int scale = random.nextInt(precision);
    String type = "decimal(" + precision + "," + scale + ")";
    List<BigDecimal> numbers = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      numbers.add(new BigDecimal(new BigInteger(1 + random.nextInt(3 * precision), random), scale));
    }
    assertThat(converted(numbers, type, "double"))
        .map(Double::valueOf)
        .isEqualTo(Lists.map(numbers, number -> Double.valueOf(number.toString())));
    // Up to 15 digits, a number is the shortest spelling of its double.
    List<BigDecimal> few =
        Lists.map(numbers, number -> number.round(new MathContext(15, RoundingMode.DOWN)));
    assertThat(converted(few, "double", type))
        .isEqualTo(
            Lists.map(
                few, number -> number.setScale(scale, RoundingMode.UNNECESSARY).toPlainString()));
  }

  private static List<String> converted(List<BigDecimal> numbers, String from, String to) {
    String texts = Lists.join(", ", numbers, number -> "'" + number.toPlainString() + "'");
    Path file = session().parquet("SELECT unnest([" + texts + "])::" + from + " AS v");
    return session().values(session().read("{type: '" + to + "'}", file));
  }

  @Test
  void textWithoutItsPercentSignIsNotTakenForOneOfTheNumbers() {
    Path file = session().save("a.jsonl", "{\"v\":0.05}\n{\"v\":\"12\"}\n");
    assertThat(session().read("{type: double, parse: '12.34%'}", file).findings())
        .singleElement()
        .asString()
        .contains("lacks its percent sign");
    Path nested = session().save("b.jsonl", "{\"v\":[0.05,\"1%\"]}\n{\"v\":[0.05,\"12\"]}\n");
    assertThat(session().read("{type: 'list<double>', parse: '12.34%'}", nested).findings())
        .singleElement()
        .asString()
        .contains("lacks its percent sign");
  }
}
