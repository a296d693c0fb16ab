package dev.weir.core.diff;

import static dev.weir.analysis.DataFolder.SESSION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.change.RowChanges;
import dev.weir.core.change.VersionComparer;
import dev.weir.core.check.Dataset;
import dev.weir.core.engine.Engine;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VersionDiffTest {
  private static final Engine ENGINE = SESSION.engine();

  private static Dataset data(String query, String... sensitive) {
    Relation rows = new Relation.UserQuery(query);
    return new Dataset(rows, ENGINE.describe(rows), Set.of(sensitive));
  }

  private static RowChanges product(String before, String after, String... key) {
    List<List<String>> keys = key.length == 0 ? List.of() : List.of(List.of(key));
    return VersionDiff.compare(
        ENGINE, new VersionComparer.Versions(data(before), data(after), 0, keys, true));
  }

  /** Added, removed and changed. */
  private static List<Long> counts(RowChanges changes) {
    return List.of(changes.added(), changes.removed(), changes.changed());
  }

  private static String text(RowChanges changes) {
    return String.join("\n", Lists.map(changes.lines(), RowChanges.Line::text));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "range AS n, range / 100 + 1 AS v | range AS n, range / 1000 + 2 AS v | n",
        "range / 100 + 1 AS v, range AS n | range / 1000 + 2 AS v, range AS n | n",
        "range % 2 AS a, range // 2 AS b, 1 AS v | range % 2 AS a, range // 2 AS b, 2 AS v | a, b",
        "'x' + range AS v, range AS n | 'X' + range AS v, range AS n | n",
        "range % 2 AS a, 1 AS v, range AS order_id | range % 2 AS a, 2 AS v, range AS order_id |"
            + " order_id"
      })
  void withoutAKeyRowsAreMatchedByColumnsThatTellThemApart(
      String before, String after, String key) {
    String from = " FROM range(6)";
    RowChanges changes =
        product(
            "SELECT " + before.replace("+ range", "|| range") + from,
            "SELECT " + after.replace("+ range", "|| range") + from);

    assertThat(counts(changes)).containsExactly(0L, 0L, 6L);
    assertThat(changes.details())
        .containsEntry("key_inferred", true)
        .containsEntry("changed_columns", Map.of("v", 6L));
    assertThat(text(changes)).contains("matched by " + key + ",");
  }

  @Test
  void aKeyIsFoundWhenRowsAreAddedToo() {
    RowChanges changes =
        product(
            "SELECT range AS day, 1.5 AS v FROM range(3)",
            "SELECT range AS day, 2.5 AS v FROM range(1, 5)");

    assertThat(counts(changes)).containsExactly(2L, 1L, 2L);
  }

  @Test
  void theOneRowOfATotalIsChanged() {
    assertThat(text(product("SELECT 10.5 AS total", "SELECT 1.5 AS total")))
        .contains("0 removed, 0 added, 1 changed", "total 10.5 -> 1.5");
  }

  @Test
  void rowsThatNothingTellsApartAreRemovedAndAdded() {
    String rows =
        "SELECT range %% 2 AS kind, (range + 1) / %s AS v, %s::DOUBLE AS sum FROM range(4)";
    RowChanges changes =
        product(rows.formatted(100, "0.3"), rows.formatted(1000, "0.30000000000000004"));

    assertThat(counts(changes)).containsExactly(4L, 4L, 0L);
    assertThat(text(changes)).contains("counts as removed and as added", "than before: v.");
  }

  @ParameterizedTest
  @CsvSource({"id, id", "id, ''", "id // 2, ''"})
  void onlyDoublesMayDifferInTheirLastDigits(String id, String key) {
    String rows = "SELECT " + id + " AS id, %s AS v FROM range(4) t(id)";
    String[] keys = key.isEmpty() ? new String[0] : new String[] {key};
    Function<String, RowChanges> against =
        value ->
            product(
                rows.formatted("{'sum': 0.3::DOUBLE, 'n': 1e17::BIGINT}"),
                rows.formatted(value),
                keys);
    RowChanges rounded = against.apply("{'sum': 0.1::DOUBLE + 0.2, 'n': 1e17::BIGINT}");

    assertThat(rounded.same()).isTrue();
    assertThat(rounded.details()).containsEntry("rounded", 4L);
    assertThat(text(rounded)).contains("In 4 rows, a double differs only in its last digits");
    assertThat(against.apply("{'sum': 0.3::DOUBLE, 'n': 1e17::BIGINT + 1}").same()).isFalse();
    assertThat(against.apply("{'sum': 0.3000000001::DOUBLE, 'n': 1e17::BIGINT}").same()).isFalse();
  }

  @Test
  void deliveredDoublesAreComparedExactly() {
    Dataset before = data("SELECT 1 AS id, 0.3::DOUBLE AS v");
    Dataset after = data("SELECT 1 AS id, 0.1::DOUBLE + 0.2 AS v");
    RowChanges changes =
        VersionDiff.compare(
            ENGINE, new VersionComparer.Versions(before, after, 7, List.of(), false));

    assertThat(counts(changes)).containsExactly(0L, 0L, 1L);
    assertThat(changes.details()).containsEntry("unchanged", 7L);
  }

  @Test
  void nullsNaNsAndNewTypesDoNotChangeEqualValues() {
    String rows =
        "SELECT k::%s AS k, v::DOUBLE AS v FROM (VALUES (1, 'nan'), (NULL, NULL), (NULL, 'inf'))"
            + " t(k, v)";
    RowChanges changes = product(rows.formatted("INT"), rows.formatted("TEXT"), "k");

    assertThat(counts(changes)).containsExactly(0L, 0L, 0L);
    assertThat(text(changes)).contains("~ k int -> k text");
  }

  @Test
  void aKeyThatOnlyTheNewVersionHasIsNotUsed() {
    RowChanges changes =
        product(
            "SELECT range AS n FROM range(3)", "SELECT range AS n, 1 AS id FROM range(4)", "id");

    assertThat(counts(changes)).containsExactly(1L, 0L, 0L);
    assertThat(text(changes))
        .contains("+ id int", "n=0, id=1", "the columns that both versions have");
  }

  @Test
  void aNewTableIsCountedAndOnlyItsExamplesAreRead() {
    Dataset none = new Dataset(new Relation.Empty(Schema.NONE), Schema.NONE);
    Dataset rows =
        data("SELECT range AS id, {'ann@x.org': 'secret'} AS who FROM range(1000)", "who");
    RowChanges changes =
        VersionDiff.compare(ENGINE, new VersionComparer.Versions(none, rows, 0, List.of(), false));

    assertThat(counts(changes)).containsExactly(1000L, 0L, 0L);
    assertThat(text(changes))
        .contains("Columns: id bigint, who struct", "who=(hidden)", "and 995 more");
    assertThat(Json.compact(changes)).doesNotContain("secret", "ann@");
  }

  /**
   * However rows are matched, the rows that are not the same are those that no equal row cancels.
   */
  @Property(tries = 25, seed = "17")
  void countsAgreeWithCancellingEqualRows(
      @ForAll @Size(min = 1, max = 5) List<@IntRange(max = 26) Integer> before,
      @ForAll @Size(min = 1, max = 5) List<@IntRange(max = 26) Integer> after,
      @ForAll boolean isKeyed) {
    Function<List<Integer>, String> query =
        rows ->
            "SELECT nullif(n // 9, 0) AS a, n // 3 % 3 AS b, (n % 3) / 2 AS v FROM unnest("
                + rows
                + ") t(n)";
    List<Integer> gone = new ArrayList<>(before);
    long fresh = after.stream().filter(row -> !gone.remove(row)).count();
    RowChanges changes =
        product(
            query.apply(before), query.apply(after), isKeyed ? new String[] {"a"} : new String[0]);

    assertThat(changes.removed() + changes.changed()).isEqualTo(gone.size());
    assertThat(changes.added() + changes.changed()).isEqualTo(fresh);
  }
}
