package dev.weir.duckdb;

import static dev.weir.core.result.Status.FAILED;
import static dev.weir.core.result.Status.PASSED;
import static dev.weir.core.result.Status.QUARANTINED;
import static dev.weir.duckdb.CheckFixture.assertRows;
import static dev.weir.duckdb.CheckFixture.assertValue;
import static dev.weir.duckdb.CheckFixture.groups;
import static dev.weir.duckdb.CheckFixture.named;
import static dev.weir.duckdb.CheckFixture.only;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Sample;
import dev.weir.core.result.Verdict;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class NestedColumnsTest {
  private static final CheckFixture TRIALS = new CheckFixture();

  @AfterAll
  static void close() {
    TRIALS.close();
  }

  private static final String DATA =
      """
      select * from (values
        (1, {city: 'Oslo', geo: {lat: 59}}, [{sku: 'a', n: 1}, {sku: 'b', n: -1}, {sku: 'c', n: -2}], [[1], [2, 30]]),
        (2, {city: null, geo: {lat: 95}}, [{sku: 'a', n: 2}, null], [[]]),
        (3, null, [], null),
        (4, {city: 'Oslo', geo: null}, null, [[40]])) t(id, address, items, grid)\
      """;

  @Test
  void aFieldIsNullWhereItsStructIs() {
    assertRows(TRIALS.check("not_null: address.city", DATA), 4, 0, 2, 3);
    assertRows(TRIALS.check("between: {column: address.geo.lat, max: 90}", DATA), 4, 2, 2);
  }

  @Test
  void eachElementIsARowOnItsRecordsLine() {
    CheckResult result = TRIALS.check("between: {column: 'items[].n', min: 0}", DATA);
    assertRows(result, 5, 1, 1, 1);
    assertThat(result.samples())
        .extracting(sample -> sample.values().get("items[].n").toString())
        .containsExactly("-1", "-2");
    assertRows(TRIALS.check("between: {column: 'grid[][]', max: 9}", DATA), 4, 0, 1, 4);
    assertRows(TRIALS.check("length: {column: items, min: 1}", DATA), 4, 1, 3);
    assertValue(TRIALS.check("max: {column: 'items[].n', max: 1}", DATA), FAILED, "2");
    assertRows(TRIALS.check("{between: {column: 'items[].n', min: 0}, where: id = 2}", DATA), 2, 1);
  }

  @Test
  void keysMayBeNested() {
    assertRows(TRIALS.check("unique: address.city", DATA), 4, 2, 1, 4);
    assertRows(TRIALS.check("unique: 'items[].sku'", DATA), 5, 1, 1, 2);
    assertRows(TRIALS.check("unique: [id, 'items[].sku']", DATA), 5, 0);
    assertRows(
        TRIALS.check("references: {columns: 'items[].sku', to: other.sku}", DATA, "sku;b;c"),
        5,
        1,
        1,
        2);
    assertRows(
        TRIALS.check("references: {columns: sku, to: 'other.items[].sku'}", "sku;c;d", DATA),
        2,
        0,
        3);
    assertRows(
        only(
            TRIALS.after(
                DATA,
                "checks: [unique: 'items[].sku']",
                "select 9 id, [{sku: 'c', n: 1}, {sku: 'z', n: 1}] items")),
        2,
        0,
        1);
  }

  @Test
  void aPathMayGroup() {
    assertThat(groups(TRIALS.check("{sum: {column: 'items[].n', min: 0}, by: address.city}", DATA)))
        .isEqualTo(Map.of("Oslo", "bad -2", "null", "ok 2"));
  }

  @Test
  void aRecordIsSetAsideOnceForAllItsElements() {
    Verdict verdict =
        TRIALS.run(
            """
            checks:
              - {between: {column: 'items[].n', min: 0}, on_fail: quarantine, max_failures: 2}
              - {between: {column: 'grid[][]', max: 35}, on_fail: quarantine, max_failures: 2}
              - {unique: 'items[].sku', on_fail: quarantine}
              - {sum: {column: id, min: 0}}
            """,
            DATA);
    assertThat(verdict.checks())
        .extracting(CheckResult::status)
        .containsExactly(QUARANTINED, QUARANTINED, PASSED, PASSED);
    assertThat(verdict.rejected()).isEqualTo(2);
    assertValue(named(verdict, "id_sum"), PASSED, "5");
  }

  @Test
  void whatLiesInASensitiveColumnIsHidden() {
    Verdict verdict =
        TRIALS.run(
            """
            extra_columns: keep
            columns: {address: {sensitive: true}}
            checks:
              - unique: address.city
              - max: {column: address.city, max: A}
              - {row_count: {max: 0}, by: address.city}
              - no_gaps: address.geo.lat
              - no_duplicate_rows: {except: [id, items, grid]}
              - holds: address.city <> address.city
              - sql: select address.city from data
              - sql_value: {query: 'select max({column}) from {batch}', column: address.geo.lat, max: 0}
            """,
            DATA);
    assertThat(verdict.checks())
        .extracting(CheckResult::status)
        .containsExactly(FAILED, FAILED, FAILED, FAILED, PASSED, FAILED, FAILED, FAILED);
    assertThat(verdict.map(check -> check.under(null)).toString())
        .contains(Sample.HIDDEN)
        .doesNotContain("Oslo", "95", "59");
  }

  @Test
  void aWrongPathNamesItsCause() {
    assertThat(TRIALS.check("not_null: address.cty", DATA).finding())
        .isEqualTo("address has no field 'cty'. Did you mean 'city'?");
    assertThat(TRIALS.check("not_null: 'id[]'", DATA).finding())
        .isEqualTo("the check needs a list, but id is int");
  }

  @Test
  void aColumnWithTheWholeNameWins() {
    assertRows(TRIALS.check("not_null: a.b", "select {b: 1} a, null::int as \"a.b\""), 1, 0, 1);
  }
}
