package dev.weir.duckdb;

import static dev.weir.core.result.Status.FAILED;
import static dev.weir.core.result.Status.PASSED;
import static dev.weir.duckdb.CheckFixture.assertRows;
import static dev.weir.duckdb.CheckFixture.assertValue;
import static dev.weir.duckdb.CheckFixture.only;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.result.CheckResult;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowRulesTest {
  private static final CheckFixture TRIALS = new CheckFixture();

  @AfterAll
  static void close() {
    TRIALS.close();
  }

  @Test
  void aCompositeKeyMustBeFoundAsAWhole() {
    CheckResult result =
        TRIALS.check(
            "references: {columns: [a, b], to: [other.a, other.b]}",
            "a,b;1,x;1,y;2,y;,x;3,;2,x",
            "a,b;1,x;2,y;2,;1,x");
    assertRows(result, 6, 2, 3, 7);
    assertThat(result.samples().get(0).values()).isEqualTo(Map.of("a", 1L, "b", "y"));
  }

  @Test
  void aKeyThatDoesNotParseMatchesNoNullOfTheParent() {
    assertRows(
        TRIALS.check(
            "references: {columns: [a, b], to: [other.a, other.b]}", "a,b;1,x;one,x", "a,b;1,x;,x"),
        2,
        0,
        3);
  }

  @Test
  void theFutureStartsAfterTheGrace() {
    String data = "id,at;1,%s;2,%s;3,;4,%s".formatted(inHours(-1), inHours(2), inHours(30));
    assertRows(TRIALS.check("not_in_future: at", data), 4, 1, 3, 5);
    assertRows(TRIALS.check("not_in_future: {column: at, grace: 14h}", data), 4, 1, 5);
  }

  @Test
  void aFarFutureValueDoesNotMakeATableFresh() {
    Instant latest = inHours(-5);
    String data = "at;%s;%s;%s".formatted(inHours(-9), latest, inHours(100));
    CheckResult stale = TRIALS.check("freshness: {column: at, max_age: 4h}", data);
    assertThat(stale.status()).isEqualTo(FAILED);
    assertThat(stale.observed().toString())
        .startsWith(latest.toString().substring(0, 10))
        .contains(latest.toString().substring(11, 16));
    assertThat(TRIALS.check("freshness: {column: at, max_age: 6h}", data).status())
        .isEqualTo(PASSED);
    assertValue(TRIALS.check("freshness: {column: at, max_age: 6h}", "at"), FAILED, "null");
  }

  @Test
  void aDateIsFreshUntilItsEnd() {
    String day = LocalDate.now(ZoneOffset.UTC).minusDays(2).toString();
    assertValue(TRIALS.check("freshness: {column: day, max_age: 49h}", "day;" + day), PASSED, day);
    assertValue(TRIALS.check("freshness: {column: day, max_age: 23h}", "day;" + day), FAILED, day);
  }

  private static Instant inHours(int hours) {
    return Instant.now().truncatedTo(ChronoUnit.SECONDS).plus(Duration.ofHours(hours));
  }

  @Test
  void blanksAndPlaceholdersAreFound() {
    String data = "id,v;1,Oslo;2,;3,\" \t\";4,\u00A0\u200B;5, N/a ;6,NA;7,Нет данных;8,later;9,0";
    assertRows(TRIALS.check("not_blank: v", data), 9, 0, 3, 4, 5);
    assertRows(TRIALS.check("not_placeholder: v", data), 9, 1, 6, 8);
    assertRows(TRIALS.check("not_placeholder: {column: v, also: LATER}", data), 9, 1, 6, 8, 9);
    assertRows(TRIALS.check("not_placeholder: d", "d;2026-01-01;9999-12-31"), 2, 0, 3);
  }

  @Test
  void everyCopyOfARowFails() {
    String data = "a,b,at;1,,1;1,,1;1,x,2;1,x,3;2,x,3";
    assertRows(TRIALS.check("no_duplicate_rows", data), 5, 0, 2, 3);
    assertRows(TRIALS.check("no_duplicate_rows: {except: at}", data), 5, 0, 2, 3, 4, 5);
    assertRows(
        only(TRIALS.after("a,b,at;1,,1;1,x,3", "checks: [no_duplicate_rows]", "a,b,at;1,,1;1,x,4")),
        2,
        0,
        2);
  }

  @Test
  void aDependencyFailsAllRowsOfAKeyThatVaries() {
    String data = "zip,land,city;1,a,Oslo;1,a,Bodø;1,b,Rome;2,a,Pisa;2,a,;,a,Bern;,a,Linz";
    assertRows(TRIALS.check("depends_on: {column: city, on: zip}", data), 7, 3, 2, 3, 4);
    assertRows(TRIALS.check("depends_on: {column: city, on: [zip, land]}", data), 7, 3, 2, 3);
    assertRows(
        only(
            TRIALS.after(
                "zip,city;1,Oslo",
                "checks: [depends_on: {column: city, on: zip}]",
                "zip,city;2,Pisa;1,Bodø")),
        2,
        0,
        3);
  }

  @Test
  void aGapShowsTheValueBeforeIt() {
    CheckResult result =
        TRIALS.check("no_gaps: day", "day;2026-03-02;2026-02-27;2026-02-28;2026-03-02");
    assertRows(result, 4, 0, 2);
    assertThat(result.samples().get(0).values())
        .isEqualTo(Map.of("day", "2026-03-02", "previous day", "2026-02-28"));
    assertRows(
        TRIALS.check(
            "no_gaps: {column: at, step: 1h}",
            "at;2026-01-01 00:00:00;2026-01-01 01:00:00;2026-01-01 02:00:01"),
        3,
        0,
        4);
    assertRows(TRIALS.check("no_gaps: n", "n;-9223372036854775808;9223372036854775807"), 2, 0, 3);
  }

  @ParameterizedTest
  @CsvSource({"double", "float"})
  void roundingMakesNoGap(String type) {
    assertRows(
        TRIALS.check(
            "no_gaps: {column: x, step: 0.1}",
            "select unnest(['0.6', '0.7', '0.8', '0.9', '1.1', 'nan', 'inf'])::" + type + " x"),
        7,
        0,
        5,
        6,
        7);
  }

  @Test
  void whatIsNoRangeFailsAlone() {
    String check = "no_overlaps: {from: a, to: b}";
    assertRows(TRIALS.check(check, "a,b;0,9;5,1;9,12"), 3, 0, 3);
    assertRows(TRIALS.check(check, "a,b;0,soon;3,4;5,6"), 3, 0, 2);
    assertRows(
        TRIALS.check(
            check,
            "select unnest([0, 3, 'nan'::double]) a, unnest(['nan'::double, 4, 'nan'::double]) b"),
        3,
        0,
        1,
        3);
  }

  @Test
  void aZScoreUsesTheSampleDeviationOfTheFiniteValues() {
    // The mean is 5 and the deviation sqrt(32 / 7), so 9 scores 1.871 and 2 scores -1.403.
    String data = "select unnest([2, 4, 4, 4, 5, 5, 7, 9, null, 'nan'::double]) x";
    assertRows(TRIALS.check("z_score: {column: x, below: 1.88}", data), 10, 1, 10);
    assertRows(TRIALS.check("z_score: {column: x, below: 1.87}", data), 10, 1, 8, 10);
    assertRows(TRIALS.check("z_score: {column: x, below: 1.4}", data), 10, 1, 1, 8, 10);
    assertRows(
        TRIALS.check("z_score: {column: x, below: 1.4, two_sided: false}", data), 10, 1, 8, 10);
    assertRows(TRIALS.check("no_outliers: {column: x, method: std}", data), 10, 1, 8, 10);
    assertRows(TRIALS.check("z_score: {column: x, below: 1}", "x;3;3;3"), 3, 0);
  }

  @Test
  void outliersLieBeyondTheFences() {
    // The quartiles are 10 and 14, so the fences are 4 and 20.
    assertRows(
        TRIALS.check("no_outliers: x", "x;3;4;9;10;11;12;12;13;13;14;20;20;21"), 13, 0, 2, 14);
  }
}
