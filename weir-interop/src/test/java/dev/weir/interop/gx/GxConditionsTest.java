package dev.weir.interop.gx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Json;
import dev.weir.interop.SuiteFolder.Report;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GxConditionsTest extends GxFixture {

  /** Fails for each row that the condition keeps, and so lists their ids. */
  static String keeping(String conditionJson, String parser) {
    return "{\"type\": \"expect_column_values_to_be_null\", \"kwargs\": {\"column\": \"id\","
        + (" \"row_condition\": " + conditionJson)
        + (parser.isEmpty() ? "" : ", \"condition_parser\": \"" + parser + "\"")
        + "}}";
  }

  private void assertKeeps(String conditionJson, String parser, String ids) {
    Report result = check(PEOPLE, suite(keeping(conditionJson, parser)));
    assertThat(first(result.exits(ids.equals("[]") ? 0 : 1), "/result/partial_unexpected_list"))
        .as(result.text())
        .isEqualTo(ids);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '§',
      textBlock =
          """
          age > 10 and kind == "b" => [2]
          age == 10 | age > 20 & kind == 'ab' => [1,3]
          10 < age <= 30 => [2,3]
          age > 10.5 => [2,3]
          age == 10.5 => []
          age != 10 => [2,3,4]
          age != age => [4]
          not age > 10 => [1,4]
          ~(age > 10) & age.notna() => [1]
          kind in ["a", "b"] => [1,2]
          kind == ["a", "b"] => [1,2]
          kind not in ("a",) => [2,3,4]
          kind.isin(["a", None]) => [1,4]
          score >= age => [3]
          score + 0.2 == 0.3 => [1]
          score * age == 4 => [2]
          -age / 4 < -5 => [3]
          abs(age - 25) == 5 => [2,3]
          age.between(10, 30, inclusive="neither") => [2]
          age.isnull() or not ok => [2,4]
          ok == True => [1,3]
          born >= "2002-01-01" => [2,3]
          born.str.startswith("2001-") => [1]
          `full name`.str.contains("^a", case=False) => [1,3]
          `full name`.str.contains(".", regex=False) => [3]
          `full name`.str.contains(r"\\s", na=True) => [1,4]
          kind.str.endswith(("b", "x")) => [2,3]
          kind.str.len() == 2 => [3]
          `full name`.str.lower() == "bob" => [2]
          kind == "a' or 1=1 --" => []
          город == "Омск" => [1,3]
          col("age")>10 & col("age")<30 => [2]
          col("age")!=10 => [2,3]
          col("город")=="Тверь" => [2]
          col("kind").notNull() => [1,2,3]
          col("born")>date("2002-01-01") => [3]
          """)
  void queryKeepsItsRows(String condition, String ids) {
    assertKeeps(Json.compact(condition), "", ids);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '§',
      textBlock =
          """
          {'type': 'comparison', 'column': {'name': 'age'}, 'operator': '!=', 'parameter': 10} => [2,3]
          {'type': 'comparison', 'column': {'name': 'full name'}, 'operator': 'NOT_IN', 'parameter': ['Bob']} => [1,3]
          {'type': 'comparison', 'column': {'name': 'ok'}, 'operator': '==', 'parameter': false} => [2]
          {'type': 'comparison', 'column': {'name': 'age'}, 'operator': '>', 'parameter': {'$PARAMETER': '5 * 4'}} => [3]
          {'type': 'or', 'conditions': [{'type': 'nullity', 'column': {'name': 'age'}, 'is_null': true}, \
          {'type': 'and', 'conditions': [{'type': 'nullity', 'column': {'name': 'kind'}, 'is_null': false}, \
          {'type': 'comparison', 'column': {'name': 'id'}, 'operator': 'IN', 'parameter': [1, 4]}]}]} => [1,4]
          {'type': 'pass_through', 'pass_through_filter': 'age % 20 = 10'} => [1,3]
          {'type': 'pass_through', 'pass_through_filter': 'age > 10 & age < 30'} => [2]
          """)
  void objectKeepsItsRows(String condition, String ids) {
    assertKeeps(condition.replace('\'', '"'), "", ids);
  }

  @Test
  void sparkConditionIsSql() {
    assertKeeps(Json.compact("age <> 10 AND kind LIKE 'a%'"), "spark", "[3]");
    assertKeeps(Json.compact("kind != \"a\""), "spark", "[2,3]");
  }

  @Test
  void nanIsMissing() {
    var data = parquet("from (values (1, 'nan'::double), (2, 9::double)) t(id, x)");
    String listed = "/result/partial_unexpected_list";
    assertThat(first(check(data, suite(keeping("\"x > 1\"", ""))), listed)).isEqualTo("[2]");
    assertThat(first(check(data, suite(keeping("\"x.isna()\"", ""))), listed)).isEqualTo("[1]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '§',
      textBlock =
          """
          age = 5 => 2 => To compare, write ==
          age > => 2 => expected a name or a value at the end
          kind == "a => 2 => never closed
          age > @limit => 2 => at character 7, found @
          age.isnul() => 2 => Did you mean 'isnull'?
          age == None => 2 => Use .isnull()
          age + 1 => 2 => a value stands where a condition must
          born.dt.year == 2001 => 2 => is not a call of a method
          kind.str.contains("(") => 2 => is not a regular expression
          kind.str.contains("a", cas=False) => 2 => Did you mean 'case'?
          born > date("soon") => 2 => 'soon' is not a date
          agee > 5 => 1 => Did you mean 'age'?
          age => 1 => needs true or false
          born == 5 => 1 => cannot be compared with born
          """)
  void faultIsNamed(String condition, int exit, String message) {
    check(PEOPLE, suite(keeping(Json.compact(condition), "pandas"))).exits(exit).says(message);
  }

  @ParameterizedTest
  @CsvSource({"'(', ''", "'not ', ''", "'-', ''", "'', '+1'", "'', '.abs()'", "'[', ''"})
  void nestingIsBounded(String before, String after) {
    String condition = before.repeat(50_000) + "age" + after.repeat(50_000) + " > 1";
    check(PEOPLE, suite(keeping(Json.compact(condition), "")))
        .exits(2)
        .says("suite.json:2", "deeper than 64 levels");
  }
}
