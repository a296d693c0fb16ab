package dev.weir.core.diff;

import static dev.weir.analysis.DataFolder.SESSION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.check.Dataset;
import dev.weir.core.engine.Engine;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiffTest {
  private static final DiffOptions EXACT = DiffOptions.DEFAULT;

  private static final Engine ENGINE = SESSION.engine();

  private static Dataset data(String query, String... sensitive) {
    Relation rows = new Relation.UserQuery(query);
    return new Dataset(rows, ENGINE.describe(rows), Set.of(sensitive));
  }

  private static Difference diff(String first, String second, DiffOptions options) {
    return Diff.of(ENGINE, DiffSide.of("a", data(first)), DiffSide.of("b", data(second)), options);
  }

  /** Removed, added and changed. */
  private static List<Long> counts(Difference difference) {
    return List.of(difference.removed(), difference.added(), difference.changed());
  }

  private static String rows(String values) {
    return "FROM (VALUES " + values + ") t(k, v)";
  }

  @Test
  void copiesAreCountedAndOrderIsIgnored() {
    String first = rows("(1, 'a'), (1, 'a'), (1, 'a'), (2, NULL), (NULL, 'b')");

    assertThat(diff(first, "SELECT v, k " + first + " ORDER BY k DESC", EXACT).same()).isTrue();
    Difference fewer = diff(first, rows("(1, 'a'), (2, NULL), (2, NULL), (NULL, 'b')"), EXACT);
    assertThat(counts(fewer)).containsExactly(2L, 1L, 0L);
    assertThat(fewer.unchanged()).isEqualTo(3);
    assertThat(fewer.examples().get(0).copies()).isEqualTo(2);
    assertThat(diff(first, first + " ORDER BY k DESC", EXACT.inOrder()).changed()).isEqualTo(2);
  }

  /** Each pair has one hash in the engine, or one text if its parts are run together. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "(-1)::HUGEINT | 0::HUGEINT",
        "[]::INT[] | NULL::INT[]",
        "[[1], [2]] | [[1, 2]]",
        "['a, b'] | ['a', 'b']",
        "['NULL'] | [NULL::TEXT]",
        "{'a': NULL::INT} | NULL::STRUCT(a INT)",
        "{'a': 'x', 'b': 'yz'} | {'a': 'xy', 'b': 'z'}",
        "{'a': NULL::TEXT, 'b': ''} | {'a': '', 'b': NULL::TEXT}",
        "'nan'::DOUBLE | NULL::DOUBLE",
        "9007199254740993 | 9007199254740992::DOUBLE",
        "'007' | 7",
        "'x' | NULL::INT",
        "1e37::DECIMAL(38,0) | NULL::DECIMAL(38,10)",
        "'2026-01-01 00:00:00.000000001'::TIMESTAMP_NS | '2026-01-01'::TIMESTAMPTZ",
        "'2026-01-01 10:00'::TIMESTAMP | '2026-01-01'::DATE",
        "MAP {'a': 1} | MAP {'a': 2}"
      })
  void differentValuesAreNeverEqual(String first, String second) {
    assertThat(counts(diff("SELECT " + first + " AS v", "SELECT " + second + " AS v", EXACT)))
        .containsExactly(1L, 1L, 0L);
    assertThat(
            counts(
                diff(
                    "SELECT 1 k, " + second + " AS v",
                    "SELECT 1 k, " + first + " AS v",
                    EXACT.byKey("k"))))
        .containsExactly(0L, 0L, 1L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "'nan'::DOUBLE | -'nan'::DOUBLE",
        "[0.0::DOUBLE] | [-(0.0::DOUBLE)]",
        "0.1::FLOAT | 0.1::DOUBLE",
        "0.1::FLOAT | 0.1::FLOAT::DOUBLE",
        "76.44 | 76.44::DOUBLE",
        "1.50 | 1.5::DECIMAL(30,9)",
        "7 | '7'",
        "'NaN' | 'nan'::DOUBLE",
        "1 | true",
        "'2026-01-01'::DATE | '2026-01-01'::TIMESTAMP",
        "'2026-01-01 10:00:00.123456789' | '2026-01-01 10:00:00.123456789'::TIMESTAMP_NS",
        "[{'a': 1, 'b': [2.5]}] | [{'b': [2.5::DOUBLE], 'c': NULL::TEXT, 'a': 1::BIGINT}]"
      })
  void equalValuesOfOtherTypesAreEqualRows(String first, String second) {
    assertThat(counts(diff("SELECT " + first + " AS v", "SELECT " + second + " AS v", EXACT)))
        .containsExactly(0L, 0L, 0L);
    assertThat(
            counts(
                diff(
                    "SELECT " + second + " AS k, 1 v",
                    "SELECT " + first + " AS k, 2 v",
                    EXACT.byKey("k"))))
        .containsExactly(0L, 0L, 1L);
  }

  @Test
  void textsWithOneHashInTheEngineDiffer() {
    String texts =
        "SELECT 'abcdefg' || chr(48 + i::INT) || 'abcdefg' || chr(48 + j::INT) AS v FROM range(70)"
            + " a(i), range(70) b(j)";
    List<?> twins =
        (List<?>)
            ENGINE
                .rows(
                    new Relation.UserQuery(
                        "SELECT list(v) AS l FROM ("
                            + texts
                            + ") GROUP BY hash(v) ORDER BY count(*) DESC LIMIT 1"))
                .get(0)
                .get("l");
    Function<Object, DiffSide> side =
        text -> DiffSide.of("", data("SELECT " + ENGINE.print(Sql.literal(text)) + " AS v"));

    assertThat(Diff.of(ENGINE, side.apply(twins.get(0)), side.apply(twins.get(1)), EXACT).same())
        .isFalse();
  }

  @Test
  void aKeyShowsWhatChanged() {
    Difference difference =
        diff(
            "FROM (VALUES (1, 'a', 1), (2, 'b', 2), (NULL, 'n', 0), (4, 'x', 1), (4, 'y', 2), (4,"
                + " 'z', 3)) t(k, v, w)",
            "FROM (VALUES (1, 'A', 1), (3, 'c', 3), (NULL, 'n', 9), (4, 'y', 7), (4, 'z', 3)) t(k,"
                + " v, w)",
            EXACT.byKey("K"));

    assertThat(counts(difference)).containsExactly(2L, 1L, 3L);
    assertThat(difference.changedColumns()).isEqualTo(Map.of("v", 1L, "w", 2L));
    assertThat(difference.repeatedKeys()).isEqualTo(1);
    assertThat(difference.examples())
        .contains(
            new Difference.Example(
                Difference.Kind.CHANGED, 1, Map.of("k", 4L), Map.of("w", 2L), Map.of("w", 7L)));
  }

  @Test
  void aToleranceIsExactAtItsLimitAndSparesTheKey() {
    String one = "SELECT 1000 k, 1.0::DOUBLE v, [{'x': 5.0}] w";

    assertThat(
            diff(one, "SELECT 1000 k, 1.01::DOUBLE v, [{'x': 5.0}] w", EXACT.within(0, 0.01))
                .same())
        .isTrue();
    assertThat(
            diff(one, "SELECT 1000 k, 1.0100001::DOUBLE v, [{'x': 5.0}] w", EXACT.within(0, 0.01))
                .same())
        .isFalse();
    assertThat(
            diff(
                    one,
                    "SELECT 1000 k, 1.0::DOUBLE v, [{'x': 5.1}] w",
                    EXACT.within(0.02, 0).byKey("k"))
                .same())
        .isTrue();
    assertThat(counts(diff(one, one.replace("1000", "1001"), EXACT.within(0.02, 0).byKey("k"))))
        .containsExactly(1L, 1L, 0L);
    assertThat(diff("SELECT 'inf'::DOUBLE v", "SELECT 1e308 v", EXACT.within(0.9, 0)).same())
        .isFalse();
  }

  @Test
  void manyDifferencesAreAllCounted() {
    String first = "SELECT i AS k, i AS v FROM range(100000) t(i)";
    String second = "SELECT i AS k, i + (i % 5 > 0)::INT AS v FROM range(1, 100003) t(i)";

    assertThat(counts(diff(first, second, EXACT))).containsExactly(80_001L, 80_003L, 0L);
    assertThat(counts(diff(first, second, EXACT.byKey("k")))).containsExactly(1L, 3L, 80_000L);
  }

  @Provide
  Arbitrary<List<List<Integer>>> points() {
    return Arbitraries.integers().between(-3, 4).list().ofSize(2).list().ofMinSize(1).ofMaxSize(9);
  }

  @Property(tries = 120, seed = "7")
  void aToleranceLeavesNoMoreRowsThanItMust(
      @ForAll("points") List<List<Integer>> first,
      @ForAll("points") List<List<Integer>> second,
      @ForAll boolean relative) {
    Function<List<List<Integer>>, String> query =
        points ->
            rows(
                points.stream()
                    .map(point -> "(" + point.get(0) + ", " + point.get(1) + ")")
                    .collect(Collectors.joining(", ")));
    BiPredicate<Integer, Integer> close =
        (a, b) -> Math.abs(a - b) <= 1 + (relative ? 0.5 * Math.max(Math.abs(a), Math.abs(b)) : 0);
    long pairs = mostPairs(first, second, close, 0, 0);

    assertThat(
            counts(
                diff(query.apply(first), query.apply(second), EXACT.within(relative ? 0.5 : 0, 1))))
        .containsExactly(first.size() - pairs, second.size() - pairs, 0L);
  }

  private static int mostPairs(
      List<List<Integer>> first,
      List<List<Integer>> second,
      BiPredicate<Integer, Integer> close,
      int row,
      int taken) {
    if (row == first.size()) {
      return 0;
    }
    int most = mostPairs(first, second, close, row + 1, taken);
    for (int other = 0; other < second.size() && most < first.size() - row; other++) {
      if ((taken >> other & 1) == 0
          && close.test(first.get(row).get(0), second.get(other).get(0))
          && close.test(first.get(row).get(1), second.get(other).get(1))) {
        most = Math.max(most, 1 + mostPairs(first, second, close, row + 1, taken | 1 << other));
      }
    }
    return most;
  }

  @Test
  void assertionsSayWhatDiffersAndHideWhatIsSensitive() {
    Dataset expected = data("SELECT 1 AS id, 'ann@example.com' AS email, 2 AS n", "email");
    Dataset actual = data("SELECT 'bob@example.com' AS email, 1 AS id, 3::BIGINT AS n");

    DataAssertions.assertSameData(ENGINE, expected, actual, EXACT.ignoring("email", "n"));
    assertThatThrownBy(
            () -> DataAssertions.assertSameData(ENGINE, expected, actual, EXACT.byKey("id")))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll(
            "~ n int -> n bigint", "~ id=1: email (hidden) -> (hidden), n 2 -> 3")
        .hasMessageNotContaining("example.com");
    Schema turned = data("SELECT 2 AS n, 1 AS id, '' AS email").schema();
    DataAssertions.assertSameColumns(expected.schema(), turned);
    assertThatThrownBy(() -> DataAssertions.assertSameSchema(expected.schema(), turned))
        .hasMessageContaining("another order");
    assertThatThrownBy(
            () -> DataAssertions.assertSameSchema(turned, data("SELECT 1 AS id").schema()))
        .hasMessageContainingAll("- n int", "- email text");
  }
}
