package dev.weir.duckdb;

import static dev.weir.core.result.Status.FAILED;
import static dev.weir.core.result.Status.PASSED;
import static dev.weir.duckdb.CheckFixture.assertRows;
import static dev.weir.duckdb.CheckFixture.groups;
import static dev.weir.duckdb.CheckFixture.only;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.check.Tables;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Verdict;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupsTest {
  private static final CheckFixture TRIALS = new CheckFixture();

  @AfterAll
  static void close() {
    TRIALS.close();
  }

  private static final String DATA = "g,id,x;a,1,1;a,1,20;b,1,3;b,2,;,3,50;,3,6;c,4,99";

  private static Map<String, String> by(String check, String... other) {
    return groups(TRIALS.check("{" + check + ", by: g, where: x is null or x < 99}", DATA, other));
  }

  @Test
  void eachGroupOfRowsHasItsOwnTolerance() {
    assertThat(by("between: {column: x, max: 10}"))
        .isEqualTo(Map.of("a", "bad 1/2", "b", "ok 0/1", "null", "bad 1/2"));
    CheckResult tolerant =
        TRIALS.check("{between: {column: x, max: 10}, by: g, max_failures: 1}", DATA);
    assertRows(tolerant, 7, 1, 3, 6, 8);
    assertThat(tolerant.status()).isEqualTo(PASSED);
  }

  @Test
  void keysAreUniqueWithinTheirGroup() {
    assertThat(by("unique: id"))
        .isEqualTo(Map.of("a", "bad 2/2", "b", "ok 0/2", "null", "bad 2/2"));
    assertRows(TRIALS.check("{unique: id, by: g}", DATA), 7, 0, 2, 3, 6, 7);
  }

  @Test
  void relatedRowsAreThoseOfTheGroup() {
    assertThat(by("depends_on: {column: x, on: id}"))
        .isEqualTo(Map.of("a", "bad 2/2", "b", "ok 0/1", "null", "bad 2/2"));
    assertThat(by("no_gaps: {column: x, step: 19}"))
        .isEqualTo(Map.of("a", "ok 0/2", "b", "ok 0/1", "null", "bad 1/2"));
    assertThat(by("references: {columns: id, to: other.id}", "id;1;2"))
        .isEqualTo(Map.of("a", "ok 0/2", "b", "ok 0/2", "null", "bad 2/2"));
    assertThat(by("z_score: {column: x, below: 0.7}"))
        .isEqualTo(Map.of("a", "bad 2/2", "b", "ok 0/1", "null", "bad 2/2"));
  }

  @Test
  void eachGroupIsMeasured() {
    assertThat(by("sum: {column: x, max: 21}"))
        .isEqualTo(Map.of("a", "ok 21", "b", "ok 3", "null", "bad 56"));
    assertThat(by("drift: {column: x, from: other.x}", "g,x;a,1;a,20;,6;z,1"))
        .isEqualTo(Map.of("a", "ok 0.0", "b", "bad null", "null", "bad 0.5"));
  }

  @Test
  void aGroupThatOneSideLacksDoesNotReconcile() {
    String other = "g,x;a,21;,50;,6;z,1";
    assertThat(by("same_count: other", other))
        .isEqualTo(
            Map.of("a", "bad 2 vs 1", "b", "bad 2 vs 0", "null", "ok 2 vs 2", "z", "bad 0 vs 1"));
    assertThat(by("same_sum: {column: x, as: other.x}", other))
        .isEqualTo(
            Map.of(
                "a", "ok 21 vs 21", "b", "bad 3 vs 0", "null", "ok 56 vs 56", "z", "bad 0 vs 1"));
  }

  @Test
  void labelsFromASensitiveColumnOfTheOtherTableAreHidden() {
    Tables others =
        Tables.of(Map.of("other", TRIALS.table("columns: {g: {sensitive: true}}", "g;secret")));
    Verdict verdict =
        TRIALS.run(CsvCheckFixture.read("checks: [{same_count: other, by: g}]"), "g;a", others);
    assertThat(only(verdict).groups()).hasSize(2);
    assertThat(verdict.toString()).doesNotContain("secret");
  }

  @Test
  void theRowsOfAQueryAreGroupedAndFiltered() {
    assertThat(by("sql: 'select * from data where x > 2', max_failures: 1"))
        .isEqualTo(Map.of("a", "ok 1", "b", "ok 1", "null", "bad 2"));
  }

  @Test
  void notANumberIsAGroupOfItsOwn() {
    String data =
        "select unnest([1, 'nan'::double, 'nan'::double, null]) g, unnest([1, 2, 2, 'nan'::double])"
            + " x";
    assertThat(groups(TRIALS.check("{sum: {column: x, max: 3}, by: g}", data)))
        .isEqualTo(Map.of("1.0", "ok 1.0", "NaN", "bad 4.0", "null", "bad null"));
    assertThat(groups(TRIALS.check("{unique: x, by: g}", data)))
        .isEqualTo(Map.of("1.0", "ok 0/1", "NaN", "bad 2/2", "null", "bad 1/1"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "not_null: x",
        "unique: x",
        "no_gaps: x",
        "no_outliers: x",
        "no_overlaps: {from: x, to: x}",
        "row_count: {max: 1}",
        "same_count: other",
        "sql: select * from data"
      })
  void anEmptyTableHasNoGroupToFail(String check) {
    CheckResult result = TRIALS.check("{" + check + ", by: g}", "g,x", "g,x");
    assertThat(result.status()).as(result.finding()).isEqualTo(PASSED);
    assertThat(result.groups()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "row_count: {min: 1}",
        "sum: {column: x, min: 0}",
        "median: {column: x, min: 0}",
        "stdev: {column: x, min: 0}",
        "present_share: {column: x, min: 0.5}",
        "distinct_count: {column: x, max: 1}",
        "distinct_values: {column: x, values: [a], must: contain}",
        "distinct_share: {column: x, min: 0.5}",
        "correlation: {column: x, with: g, min: 0.9}",
        "quantiles: {column: x, ranges: [{at: 0.75, max: 30}]}",
        "kl_divergence: {column: x, expected: {values: [l, r], weights: [0.5, 0.5]}, max: 0.1}",
        "drift: {column: x, from: other.x}",
        "same_sum: {column: x, as: other.x}",
        "most_common: {column: x, values: [a]}",
        "freshness: {column: x, max_age: 1d}"
      })
  void groupsDoNotChangeTheVerdictOnNoRows(String check) {
    assertThat(TRIALS.check("{" + check + ", by: g}", "g,x", "g,x").status())
        .isIn(PASSED, FAILED)
        .isEqualTo(TRIALS.check("{" + check + "}", "g,x", "g,x").status());
  }
}
