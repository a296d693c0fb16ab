package dev.weir.interop.gx;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.interop.SuiteFolder.Report;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GxSuiteTest extends GxFixture {
  private static final String AGE_PRESENT =
      expect("column_values_to_not_be_null", "'column': 'age'");
  private static final String COUNT_IS_ROWS =
      expect("table_row_count_to_equal", "'value': {'$PARAMETER': 'rows'}");

  private static String with(String object, String members) {
    return "{" + members.replace('\'', '"') + ", " + object.substring(1);
  }

  @ParameterizedTest
  @CsvSource({"critical, 1", "warning, 0", "INFO, 0"})
  void onlyCriticalBlocks(String severity, int exit) {
    Report result = check(PEOPLE, suite(with(AGE_PRESENT, "'severity': '" + severity + "'")));
    assertThat(result.exits(exit).tree().get("success").asBoolean()).isFalse();
    assertThat(first(result, "/expectation_config/severity")).isEqualTo("'" + severity + "'");
  }

  @Test
  void readsVersion018() {
    String suite =
        """
        {"expectation_suite_name": "old", "data_asset_type": null, "ge_cloud_id": null,
         "evaluation_parameters": {"most": 0.5}, "meta": {"great_expectations_version": "0.18.22"},
         "expectations": [
          {"expectation_type": "expect_column_pair_values_A_to_be_greater_than_B", "meta": {},
           "kwargs": {"column_A": "age", "column_B": "score", "mostly": {"$PARAMETER": "most"},
             "parse_strings_as_datetimes": false, "allow_cross_type_comparisons": null,
             "batch_id": "x", "result_format": "BASIC", "include_config": true, "auto": false,
             "catch_exceptions": false, "row_condition": null, "condition_parser": null}},
          {"expectation_type": "expect_table_row_count_to_equal",
           "kwargs": {"value": {"$PARAMETER": "n", "$PARAMETER.n": 4}}}]}
        """;
    Report result = check(PEOPLE, "\uFEFF" + suite).exits(0);
    assertThat(result.tree().get("suite_name").asText()).isEqualTo("old");
    assertThat(first(result, "/result/partial_unexpected_list")).isEqualTo("[[30,30.0]]");
  }

  @Test
  void readsYaml() {
    check(PEOPLE, "expectations:\n- {type: expect_table_row_count_to_equal, kwargs: {value: 5}}")
        .exits(1)
        .says("found 4");
  }

  @Test
  void givenParameterWinsOverTheSuitesOwn() {
    String suite = with(suite(COUNT_IS_ROWS), "'suite_parameters': {'rows': 9}");
    check(PEOPLE, suite).exits(1);
    Report result = check(PEOPLE, suite, Map.of("rows", "4")).exits(0);
    assertThat(first(result, "/expectation_config/kwargs")).isEqualTo("{'value':4}");
    assertThat(result.tree().get("suite_parameters")).hasToString("{\"rows\":4}");
  }

  @Test
  void parameterIsJsonOrElseTextAndMayStandAnywhere() {
    String kwargs =
        "'column': {'$PARAMETER': 'the-column'}, 'value_set': {'$PARAMETER': 'kinds'},"
            + " 'row_condition': {'$PARAMETER': 'only'}";
    check(
            PEOPLE,
            suite(expect("column_values_to_be_in_set", kwargs)),
            Map.of("the-column", "kind", "kinds", "[\"a\", \"b\"]", "only", "id <= 2"))
        .exits(0);
  }

  private Report computing(String formula) {
    String kwargs = "'column': 'kind', 'value_set': [{'$PARAMETER': '" + formula + "'}]";
    return check(
        PEOPLE,
        suite(expect("column_values_to_not_be_in_set", kwargs)),
        Map.of("top", "31", "day", "2026-03-01", "word", "x"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          (top - 10) * 2 + 1 => 43
          top / 2 => 15.5
          0.1 + 0.2 => 0.3
          2 ^ 3 ^ 2 => 512
          4 ^ 0.5 => 2
          round(2.5) + trunc(-1.9) + abs(-3) + sgn(-top) => 3
          round(PI, 2) + round(sin(0) + cos(0) + tan(0) + exp(1) - E, 6) => 4.14
          datetime(2003, 1, 2, hour=3) => 2003-01-02T03:00:00
          day - timedelta(weeks=1, hours=12) * 2 => 2026-02-14T00:00:00
          (now() + timedelta(1.5) - now()) / timedelta(hours=1) => 36
          """)
  void parameterIsComputed(String formula, String value) {
    assertThat(first(computing(formula).exits(0), "/expectation_config/kwargs/value_set/0"))
        .isIn(value, "'" + value + "'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          rows * 2 => --param rows=VALUE
          tops => There is one named 'top'
          top / 0 => cannot be computed
          9 ^ 9 ^ 9 => cannot be computed
          (10 ^ 200) ^ 200 => over 300 digits
          word + 1 => neither a number nor
          datetime(2026, 2, 30) => cannot be computed
          day * 2 => does not apply to
          timedelta(1) => length of time
          rond(1) => Did you mean 'round'?
          top > 1 => holds names, numbers
          """)
  void faultInParameterIsNamed(String formula, String message) {
    computing(formula).exits(2).says("suite.json:2", message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          column_values_to_be_uniqe | 'column': 'id' | Did you mean 'expect_column_values_to_be_unique'?
          column_values_to_be_unique | 'column': 'id', 'mosty': 0.5 | Did you mean 'mostly'?
          column_values_to_be_unique | 'column': 'id', 'mostly': 95 | a share from 0 to 1
          column_values_to_be_unique | 'column': 'id', 'severity': 'fatal' | unknown severity
          column_values_to_be_unique | 'column': 'id', 'auto': true | 'auto'
          column_mean_to_be_between | 'column': 'id', 'mostly': 0.5 | 'mostly'
          column_values_to_be_in_set | 'column': 'id' | needs 'value_set'
          column_values_to_be_between | 'column': 'id' | give min, max or both
          column_values_to_be_between | 'column': 'id', 'min_value': 2, 'max_value': 1 | greater than max
          compound_columns_to_be_unique | 'column_list': ['id'], 'ignore_row_if': 'nevr' | Did you mean 'never'?
          multicolumn_values_to_be_unique | 'column_list': ['id', 'age'] | cannot run it
          """)
  void faultInExpectationIsNamedWithItsLine(String type, String kwargs, String message) {
    check(PEOPLE, suite(AGE_PRESENT, expect(type, kwargs))).exits(2).says("suite.json:3", message);
  }

  @Test
  void emptySuiteIsAnError() {
    check(PEOPLE, suite()).exits(2).says("suite.json:1", "no expectations");
  }

  @Test
  void missingColumnFailsOnlyItsOwnChecks() {
    Report result =
        check(
                PEOPLE,
                suite(
                    expect("column_mean_to_be_between", "'column': 'Age', 'min_value': 0"),
                    expect("column_to_exist", "'column': 'Age'"),
                    expect("column_to_exist", "'column': 'age'")))
            .exits(1);
    assertThat(first(result, "/exception_info/exception_message")).contains("Did you mean 'age'?");
    assertThat(first(result, "/result")).isEqualTo("{}");
    JsonNode json = result.tree();
    assertThat(json.findValuesAsText("raised_exception")).containsExactly("true", "false", "false");
    assertThat(json.at("/statistics/successful_expectations").asInt()).isEqualTo(1);
  }

  @Test
  void resultHasTheFieldsOfItsKind() {
    Path data = parquet("from (values (5, 1), (9, 2), (5, 1), (null, 3), (9, 4), (9, 5)) t(a, b)");
    String unique = expect("column_values_to_be_unique", "'column': 'a'");
    Report result = check(data, suite(with(unique, "'id': 'x1', 'meta': {'k': [1]}")));
    assertThat(first(result, "/expectation_config"))
        .isEqualTo(
            "{'type':'expect_column_values_to_be_unique','kwargs':{'column':'a'},"
                + "'meta':{'k':[1]},'id':'x1'}");
    assertThat(first(result, "/result"))
        .contains(
            "'element_count':6,'unexpected_count':5,'unexpected_percent':100.0",
            "'partial_unexpected_list':[5,9,5,9,9],'missing_count':1",
            "'partial_unexpected_counts':[{'value':9,'count':3},{'value':5,'count':2}]",
            "'partial_unexpected_index_list':[0,1,2,4,5]");
    String both = expect("compound_columns_to_be_unique", "'column_list': ['a', 'b']");
    assertThat(first(check(data, suite(both)), "/result"))
        .contains("_list':[{'a':5,'b':1},{'a':5,'b':1}]", "[{'value':[5,1],'count':2}]");
    String queries =
        "'base_query': 'select b from {batch} where b > 1', 'comparison_query': 'select 5'";
    Report compared = check(data, suite(expect("query_results_to_match_comparison", queries)));
    assertThat(first(compared, "/result"))
        .contains("'unexpected_count':3,'unexpected_percent':75.0");
    assertThat(first(check(PEOPLE, suite(AGE_PRESENT)), "/result"))
        .contains("'unexpected_percent':25.0")
        .doesNotContain("missing_count", "index_list");
  }

  @Test
  void contractsSuiteTakesParameters() {
    folder.write("rows.json", suite(COUNT_IS_ROWS));
    check(PEOPLE, "suite: rows.json", Map.of("rows", "4")).exits(0);
    check(PEOPLE, "suite: rows.json", Map.of("rows", "5")).exits(1);
  }

  @Test
  void textFilesAreReadAsTheSuitesAuthorSawThem() {
    String csv = ",age,country\n0,29,NA\n1,NA,DE\n2,0.5,FR\n3,NULL,DE\n";
    check(
            csv,
            suite(
                expect("column_values_to_be_unique", "'column': 'Unnamed: 0'"),
                expect(
                    "table_columns_to_match_ordered_list",
                    "'column_list': ['Unnamed: 0', 'age', 'country']"),
                expect("column_values_to_be_of_type", "'column': 'age', 'type_': 'float64'"),
                expect("column_mean_to_be_between", "'column': 'age', 'min_value': 14.75"),
                expect("column_values_to_not_be_null", "'column': 'country'")))
        .exits(0)
        .says("as missing values in age");
    assertThat(first(check(csv, suite(AGE_PRESENT)).exits(1), "/result/unexpected_count"))
        .isEqualTo("2");
  }

  @Test
  void knowsTheTypeNamesThatProfilersWrite() {
    String others =
        "'float_', 'Float64Dtype', 'StringDtype', 'FixedString', 'BooleanDtype', '<M8[ns]',"
            + " 'timedelta[ns]', 'IMAGE', 'DecimalType()', 'CategoricalDtype'";
    for (String name : List.of("'int_'", "'UInt8Dtype'", "'LongType()'", others)) {
      check(
              PEOPLE,
              suite(
                  expect(
                      "column_values_to_be_in_type_list",
                      "'column': 'id', 'type_list': [" + name + "]")))
          .exits(name.equals(others) ? 1 : 0);
    }
    String wrapped = suite(expect("column_values_to_be_of_type", "'column': 'kind', 'type_': '?'"));
    check(PEOPLE, wrapped.replace("?", "dtype('O')")).exits(0);
  }

  @Test
  void paddedDigitsAreNumbersOnlyWhereTheSuiteListsNumbers() {
    String csv = "hour,zip\n00,01234\n07,00501\n10,10001\n";
    String hours =
        expect("column_values_to_be_in_set", "'column': 'hour', 'value_set': [0, 7, 10]");
    String zips = expect("column_value_lengths_to_equal", "'column': 'zip', 'value': 5");
    check(csv, suite(hours, zips)).exits(0);
    check(csv.replace("07", "08"), suite(hours)).exits(1);
  }

  @Test
  void findingsShowStraySpacesAndSpellSmallSharesOut() {
    String codes = "'column': 'code', 'value_set': ['I']";
    String share = "'column': 'code', 'min_value': 0.5";
    check(
            "code\n I\n" + "I\n".repeat(3999),
            suite(
                expect("column_distinct_values_to_be_in_set", codes),
                expect("column_proportion_of_unique_values_to_be_between", share)))
        .says("found ' I', I")
        .says("found 0.0005");
  }
}
