package dev.weir.interop.gx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.interop.SuiteFolder.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class GxExpectationsTest extends GxFixture {

  @ParameterizedTest(name = "{0} {1}")
  @CsvFileSource(resources = "expectations.txt", delimiter = '|', quoteCharacter = '~')
  void passesAndFails(String type, String kwargs, String passing, String failing) {
    String suite = suite(expect(type, kwargs));
    folder.write("people.csv", PEOPLE);
    check(passing.replace(';', '\n') + "\n", suite).exits(0);
    Report failed = check(failing.replace(';', '\n') + "\n", suite).exits(1);
    assertThat(failed.tree().get("results")).hasSize(1);
    assertThat(first(failed, "/exception_info/raised_exception")).isEqualTo("false");
  }

  @Test
  void everyDocumentedExpectationHasACase() throws IOException {
    String cases =
        Files.readString(Path.of("src/test/resources/dev/weir/interop/gx/expectations.txt"));
    assertThat(
            Pattern.compile("(?m)^\\| `(?:expect_)?(\\w+)` \\| `\\w+` \\|$")
                .matcher(Files.readString(Path.of("../docs/gx.md")))
                .results()
                .map(row -> row.group(1)))
        .isNotEmpty()
        .allSatisfy(name -> assertThat(cases).contains("\n" + name + " |"));
  }

  @Test
  void setOrListThatIsNullOnlyMeasures() {
    Report result =
        check(
                PEOPLE,
                suite(
                    expect("column_distinct_values_to_be_in_set", "'column': 'age'"),
                    expect("column_values_to_be_in_set", "'column': 'age', 'value_set': null"),
                    expect(
                        "column_values_to_be_in_type_list", "'column': 'age', 'type_list': null"),
                    expect("table_columns_to_match_ordered_list", "")))
            .exits(0);
    assertThat(first(result, "/result/observed_value")).isEqualTo("[10,20,30]");
  }

  @Test
  void oddValuesAreJudgedWithoutAnError() {
    String id = "28d61b68-ad30-4869-9457-77f577b98cd8";
    Path data =
        parquet(
            "select '"
                + id
                + "'::uuid u, * from (values (1::double, '9'), (2, '10'), ('inf'::double, '8'))"
                + " t(x, n)");
    Report stdev =
        check(data, suite(expect("column_stdev_to_be_between", "'column': 'x'"))).exits(1);
    assertThat(first(stdev, "/result")).isEqualTo("{'observed_value':null}");
    String ranges = "{'quantiles': [0, 1], 'value_ranges': [[null, null], [10, 10]]}";
    check(
            data,
            suite(
                expect(
                    "column_values_to_be_in_set", "'column': 'u', 'value_set': ['', '" + id + "']"),
                expect("column_values_to_not_be_in_set", "'column': 'u', 'value_set': ['none']"),
                expect(
                    "column_quantile_values_to_be_between",
                    "'column': 'n', 'quantile_ranges': " + ranges)))
        .exits(0);
  }

  @Test
  void textIsOrderedAsTimesIfTheSuiteAsks() {
    Path data =
        parquet(
            "from (values ('2026-01-01 10:00:00', '2026-01-01'),"
                + " ('2026-01-01T09:00:00', '2026-01-01 09:30:00')) t(a, b)");
    String parse = ", 'parse_strings_as_datetimes': ";
    for (String[] each :
        new String[][] {
          {"column_values_to_be_decreasing", "'column': 'a'"},
          {"column_min_to_be_between", "'column': 'a', 'max_value': '2026-01-01 09:00:00'"},
          {"column_values_to_be_between", "'column': 'a', 'max_value': '2026-01-01 10:00:00'"},
        }) {
      check(data, suite(expect(each[0], each[1] + parse + "true"))).exits(0);
      check(data, suite(expect(each[0], each[1] + parse + "false"))).exits(1);
    }
    String pair = "'column_A': 'a', 'column_B': 'b'" + parse + "true";
    Report result = check(data, suite(expect("column_pair_values_a_to_be_greater_than_b", pair)));
    assertThat(first(result.exits(1), "/result/partial_unexpected_index_list")).isEqualTo("[1]");
  }

  @Test
  void anObservedTimeKeepsSixDecimals() {
    Path data =
        parquet(
            "select t::timestamp t, (t || 'Z')::timestamptz z, t as written from (values"
                + " ('2026-01-01T10:00:33.31123'), ('2026-01-01T10:00:00')) v(t)");
    String none = ", 'value_set': []";
    for (String[] each :
        new String[][] {
          {"column_max_to_be_between", "'column': 't'", "observed_value", "33.311230"},
          {"column_min_to_be_between", "'column': 't'", "observed_value", "00"},
          {"column_min_to_be_between", "'column': 'z'", "observed_value", "00+00:00"},
          {
            "column_distinct_values_to_be_in_set",
            "'column': 't'" + none,
            "observed_value/1",
            "33.311230"
          },
          {
            "column_values_to_be_in_set",
            "'column': 't'" + none,
            "partial_unexpected_list/0",
            "33.311230"
          },
          {
            "column_values_to_be_in_set",
            "'column': 'written'" + none,
            "partial_unexpected_list/0",
            "33.31123"
          }
        }) {
      assertThat(first(check(data, suite(expect(each[0], each[1]))), "/result/" + each[2]))
          .isEqualTo("'2026-01-01T10:00:" + each[3] + "'");
    }
  }
}
