package dev.weir.duckdb;

import static dev.weir.core.result.Status.FAILED;
import static dev.weir.core.result.Status.INVALID;
import static dev.weir.core.result.Status.PASSED;
import static dev.weir.duckdb.CheckFixture.assertValue;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReconciliationTest {
  private static final CheckFixture TRIALS = new CheckFixture();

  @AfterAll
  static void close() {
    TRIALS.close();
  }

  @Test
  void countsMayDifferByAMargin() {
    assertValue(TRIALS.check("same_count: other", "a;1;2;3", "a;1;2;3;4"), FAILED, "3 vs 4");
    assertValue(
        TRIALS.check("same_count: {as: other, within: 25%}", "a;1;2;3", "a;1;2;3;4"),
        PASSED,
        "3 vs 4");
    assertValue(
        TRIALS.check("same_count: {as: other, within: 24%}", "a;1;2;3", "a;1;2;3;4"),
        FAILED,
        "3 vs 4");
    assertValue(TRIALS.check("same_count: other", "a", "a"), PASSED, "0 vs 0");
    assertValue(
        TRIALS.check("{same_count: other, where: a > 1}", "a;1;2", "a;1"), PASSED, "1 vs 1");
  }

  @Test
  void sumsAreExact() {
    String check = "same_sum: {column: a, as: other.b}";
    assertValue(TRIALS.check(check, "a;0.1;0.2", "b;0.30"), PASSED, "0.3 vs 0.30");
    assertValue(
        TRIALS.check(check, "a;9007199254740993", "b;9007199254740992"),
        FAILED,
        "9007199254740993 vs 9007199254740992");
    assertValue(
        TRIALS.check(check, "select unnest([1, 'nan'::double, null]) a", "b;1"),
        PASSED,
        "1.0 vs 1");
    assertThat(TRIALS.check(check, "a", "b;1").status()).isEqualTo(FAILED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"same_sum: {column: a, as: other.b}", "drift: {column: a, from: other.b}"})
  void aValueThatDoesNotParseFailsOnEitherSide(String check) {
    CheckResult theirs = TRIALS.check(check, "a;5", "b;5;seven");
    assertThat(theirs.status()).isEqualTo(FAILED);
    assertThat(theirs.finding())
        .isEqualTo("the other table's b has 1 value that cannot be read as a number");
    assertThat(TRIALS.check(check, "a;5;seven", "b;5").finding())
        .isEqualTo("a has 1 value that cannot be read as a number");
  }

  @Test
  void rowsAreComparedWithTheirCopiesAndNulls() {
    String check =
        "same_rows: {query: 'select a, b from data', as: 'select x, y from other', share: %s}";
    CheckResult result = TRIALS.check(check.formatted(1), "a,b;1,;1,;2,x;3,y", "x,y;1,;2,x;4,z");
    assertValue(result, FAILED, "4 vs 3");
    assertThat(result.finding())
        .isEqualTo("2 rows in both, 2 only in the first and 1 only in the second");
    assertValue(
        TRIALS.check(check.formatted(0.5), "a,b;1,;1,;2,x;3,y", "x,y;1,;2,x;4,z"),
        PASSED,
        "4 vs 3");
    assertValue(TRIALS.check(check.formatted(1), "a,b", "x,y"), PASSED, "0 vs 0");
  }

  @Test
  void columnsOfOneNameAreRefused() {
    assertValue(
        TRIALS.check(
            "same_rows: {query: 'select a as n, b as n from data', as: 'select x, x from other'}",
            "a,b;1,2",
            "x;1"),
        INVALID,
        "null");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          query: 'select sum(a) from data', max: 3 | PASSED | 3
          query: 'select sum(a) from data', max: 3, strict_max: true | FAILED | 3
          query: 'select sum(a) from data', min: 3, max: 3, outside: true | FAILED | 3
          query: 'select sum(a) from data', min: 4, max: 5, outside: true | PASSED | 3
          query: 'select max({column}) from {batch}', column: a, min: 2 | PASSED | 2
          query: 'select max(a) > 5 from data', min: 1 | FAILED | 0
          query: 'select a from data', min: 0 | FAILED | null
          query: 'select sum(a) from data where a > 9', max: 0, outside: true | FAILED | null
          query: select 'nan'::double, max: 0, outside: true | FAILED | null
          query: select 'one', max: 0 | INVALID | null
          """)
  void aQueryGivesOneValue(String args, Status status, String observed) {
    assertValue(TRIALS.check("sql_value: {" + args + "}", "a;1;2"), status, observed);
  }

  @Test
  void correlationLeavesOutIncompletePairs() {
    // The products of the deviations add up to 8, and the squares to 10 on either side.
    String check = "correlation: {column: x, with: y, min: 0.9}";
    CheckResult result =
        TRIALS.check(
            check,
            "select unnest([1, 2, 3, 4, 5, 'nan'::double, 7]) x, unnest([2, 1, 4, 3, 5, 9, null])"
                + " y");
    assertThat(result.status()).isEqualTo(FAILED);
    assertThat((Double) result.observed()).isCloseTo(0.8, within(1e-12));
    assertValue(TRIALS.check(check, "x,y;1,5;2,5"), FAILED, "null");
  }

  @ParameterizedTest
  @CsvSource({"1", "2", "3"})
  void driftIsTheDistanceThatItsDefinitionGives(long seed) {
    Random random = new Random(seed);
    int[] ours = random.ints(40, 0, 12).toArray();
    int[] theirs = random.ints(70, 2, 15).toArray();
    double widest = 0;
    double moved = 0;
    double running = 0;
    for (int value = 0; value < 15; value++) {
      double difference = share(ours, value) - share(theirs, value);
      running += difference;
      widest = Math.max(widest, Math.abs(running));
      moved += Math.max(0, difference);
    }
    String check = "drift: {column: v, from: other.v}";
    assertThat((Double) TRIALS.check(check, column("", ours), column("", theirs)).observed())
        .isCloseTo(widest, within(1e-11));
    assertThat(
            (Double) TRIALS.check(check, column("kind", ours), column("kind", theirs)).observed())
        .isCloseTo(moved, within(1e-11));
  }

  private static double share(int[] values, int value) {
    return (double) Arrays.stream(values).filter(one -> one == value).count() / values.length;
  }

  private static String column(String prefix, int[] values) {
    return Arrays.stream(values)
        .mapToObj(value -> prefix + value)
        .collect(Collectors.joining(";", "v;", ""));
  }

  @Test
  void driftPassesAtItsLimitAndNeverOnNothing() {
    String check = "drift: {column: v, from: other.v, max: 0.25}";
    assertValue(
        TRIALS.check(check, "select unnest([1, 2, 3, 5, null, 'nan'::double]) v", "v;1;2;3;4"),
        PASSED,
        "0.25");
    assertValue(TRIALS.check(check, "v", "v;1"), FAILED, "null");
    assertValue(TRIALS.check(check, "v;1", "v"), FAILED, "null");
  }
}
