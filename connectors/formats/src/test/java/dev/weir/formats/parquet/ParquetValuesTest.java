package dev.weir.formats.parquet;

import static dev.weir.formats.fixture.TestParquetFiles.edit;
import static dev.weir.formats.fixture.TestParquetFiles.values;
import static dev.weir.formats.fixture.TestParquetFiles.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Lists;
import dev.weir.formats.fixture.FormatFixture;
import dev.weir.formats.fixture.LoadedFile;
import dev.weir.formats.fixture.TestParquetFiles;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.KeyValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The files among the resources were written by pyarrow 23 and pandas 3. */
class ParquetValuesTest extends FormatFixture {
  private LoadedFile read(String resource, String columns) throws IOException {
    Path file = session.scratch().newFile(resource + ".parquet");
    try (InputStream in = getClass().getResourceAsStream(resource + ".parquet")) {
      Files.copy(in, file);
    }
    return TestParquetFiles.read(session, columns, file);
  }

  @Test
  void undeclaredWideDecimalsAreDecimalsIfTheyFitAndElseTheirDigits() throws IOException {
    LoadedFile file = read("wide-decimals", "");

    assertThat(file.types())
        .isEqualTo(
            "small decimal(38,2), big text, fine text, list list<text>, struct struct<n int, x"
                + " decimal(38,3)>, map list<struct<key text, value decimal(38,0)>>");
    assertThat(values(file, "small")).containsExactly("4.75", "-12.50", "null");
    assertThat(values(file, "fine").get(0)).isEqualTo("0." + "0".repeat(44) + "100000");
    assertThat(values(file, "struct"))
        .containsExactly("{'n': 1, 'x': -1.500}", "null", "{'n': 2, 'x': NULL}");
    assertThat(values(file, "map")).containsExactly("[{'key': k, 'value': 7}]", "[]", "null");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          small | decimal(18,2)      | 4.75; -12.50; null
          small | decimal(18,1)      | -12.5; null
          small | double             | 4.75; -12.5; null
          small | text               | 4.75; -12.50; null
          big   | decimal(18,2)      | 4.75; null
          fine  | int                | -2; null
          fine  | double             | 1e-45; -2.0; null
          list  | list<decimal(4,1)> | [1.5, NULL]; null
          """)
  void aDeclaredTypeTakesTheWideDecimalsThatItHolds(String column, String type, String kept)
      throws IOException {
    LoadedFile file = read("wide-decimals", column + ": '" + type + "'");

    assertThat(values(file, column)).containsExactly(kept.split("; ", -1));
  }

  private Path decimals(List<BigDecimal> numbers, int precision, int scale) throws IOException {
    String rows =
        Lists.join(
            ", ",
            numbers,
            each ->
                "(unhex('"
                    + HexFormat.of().formatHex(each.setScale(scale).unscaledValue().toByteArray())
                    + "'))");
    return edit(
        write(session, "from (values " + rows + ") t(v)"),
        footer ->
            footer
                .getSchema()
                .get(1)
                .setConverted_type(ConvertedType.DECIMAL)
                .setPrecision(precision)
                .setScale(scale));
  }

  @ParameterizedTest
  @CsvSource({
    "76, 38, 9, 9",
    "76, 38, 20, 18",
    "76, 38, 0, 38",
    "76, 38, 38, 0",
    "90, 50, 0, 18",
    "39, 0, 38, 0",
    "200, 3, 150, 3"
  })
  void randomDecimalsKeepEveryDigit(int precision, int scale, int whole, int fraction)
      throws IOException {
    Random random = new Random(precision + whole);
    List<BigDecimal> numbers = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      BigInteger limit =
          BigInteger.TEN.pow(
              whole + fraction - random.nextInt(2) * random.nextInt(whole + fraction));
      BigInteger digits =
          i == 0 ? limit.subtract(BigInteger.ONE) : new BigInteger(600, random).mod(limit);
      numbers.add(new BigDecimal(random.nextBoolean() ? digits.negate() : digits, fraction));
    }
    Path file = decimals(numbers, precision, scale);

    assertThat(values(TestParquetFiles.read(session, "v: text", file), "v"))
        .isEqualTo(Lists.map(numbers, each -> each.setScale(scale).toPlainString()));
    assertThat(values(TestParquetFiles.read(session, "", file), "v"))
        .map(BigDecimal::new)
        .usingElementComparator(BigDecimal::compareTo)
        .containsExactlyElementsOf(numbers);
  }

  @ParameterizedTest
  @ValueSource(strings = {"nanos", "int96"})
  void nanosecondsAreNeverCutOff(String resource) throws IOException {
    assertThat(values(read(resource, ""), "fine"))
        .containsExactly(
            "2023-11-14 22:13:20.123456789",
            "1969-12-31 23:59:59.999999999",
            "1970-01-01 00:00:00.000001");
    assertThat(values(read(resource, "fine: timestamptz"), "fine"))
        .containsExactly("1970-01-01 00:00:00.000001+00");
    assertThat(values(read(resource, "whole: timestamp"), "whole"))
        .containsExactly("1970-01-01 00:00:00.000001", "1969-12-31 23:59:59.999999", "null");
  }

  @Test
  void aZoneDoesNotShiftInstantsWithNanoseconds() throws IOException {
    assertThat(values(read("nanos", "fine: {type: timestamptz, zone: Asia/Tokyo}"), "fine"))
        .containsExactly("1970-01-01 00:00:00.000001+00");
  }

  @Test
  void theNullTypeSuitsAnyDeclaredType() throws IOException {
    assertThat(read("null-type", "").batch().records().shape("v").isAllNull()).isTrue();
    assertThat(read("null-type", "v: date, list: 'list<struct<a int>>'").rows())
        .containsExactly("1|1|null|[]", "2|2|null|[NULL]");
  }

  @Test
  void bytesDeclaredAsTextAreTextWhereTheyAreUtf8() {
    Path file =
        write(
            session,
            "from (values (encode('O''Brien')), (encode('Zoë \\')), (unhex('FF00')),"
                + " (encode('\\xFF'))) t(v)");

    assertThat(values(TestParquetFiles.read(session, "v: text", file), "v"))
        .containsExactly("O'Brien", "Zoë \\", "\\xFF\\x00", "\\x5CxFF");
  }

  @Test
  void aNamedIndexOfPandasIsAColumnAndItsRowNumbersAreNot() throws IOException {
    assertThat(values(read("pandas-range-index", "id: int"), "id"))
        .containsExactly("10", "12", "14");
    LoadedFile filtered = read("pandas-row-numbers", "");
    assertThat(filtered.types()).isEqualTo("v bigint");
    assertThat(filtered.batch().notes()).singleElement().asString().contains("row numbers");
    assertThat(values(read("pandas-row-numbers", "__index_level_0__: int"), "__index_level_0__"))
        .containsExactly("0", "1", "3");
  }

  @Test
  void julianDatesOfHiveAreReadAsTheyWereMeant() throws IOException {
    Path file =
        edit(
            write(
                session, "select [date '0001-01-01' - 2, date '1582-10-14', date '2026-01-01'] v"),
            footer ->
                footer.addToKey_value_metadata(
                    new KeyValue("writer.date.proleptic").setValue("false")));

    assertThat(values(TestParquetFiles.read(session, "", file), "v"))
        .containsExactly("[0001-01-01, 1582-10-04, 2026-01-01]");
  }

  @Test
  void columnsThatDifferOnlyInCaseAreRefused() throws IOException {
    Path file =
        edit(write(session, "select 1 a, 2 b"), footer -> footer.getSchema().get(2).setName("A"));

    assertThatThrownBy(() -> TestParquetFiles.read(session, "", file))
        .hasMessageContaining("has the column 'A' twice");
  }
}
