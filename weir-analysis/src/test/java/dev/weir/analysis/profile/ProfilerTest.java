package dev.weir.analysis.profile;

import static dev.weir.analysis.DataFolder.SESSION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Json;
import dev.weir.core.check.Dataset;
import dev.weir.core.profile.ColumnProfile;
import dev.weir.core.profile.DatasetProfiler;
import dev.weir.core.profile.Profile;
import dev.weir.core.sql.Relation;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProfilerTest {

  private static Dataset data(String query, String... sensitive) {
    Relation rows = new Relation.UserQuery(query);
    return new Dataset(rows, SESSION.engine().describe(rows), Set.of(sensitive));
  }

  private static ColumnProfile column(String query) {
    return Profiler.of(SESSION.engine(), data(query)).columns().get(0);
  }

  @Test
  void numbersAreCountedAndBinned() {
    ColumnProfile amount =
        column("SELECT unnest([1.5, 1.5, 2, 40, NULL, 'nan'::DOUBLE, 'inf'::DOUBLE]) AS amount");

    assertThat(amount.nulls()).isEqualTo(2);
    assertThat(amount.distinct()).isEqualTo(4);
    assertThat(amount.min()).isEqualTo(1.5);
    assertThat(amount.max()).isEqualTo(Double.POSITIVE_INFINITY);
    assertThat(amount.mean()).isEqualTo(11.25);
    assertThat(amount.common().get(0)).isEqualTo(new ColumnProfile.Common(1.5, 2));
    assertThat(amount.histogram())
        .filteredOn(bin -> bin.count() > 0)
        .containsExactly(
            new ColumnProfile.Bin(0.0, 2.0, 2),
            new ColumnProfile.Bin(2.0, 4.0, 1),
            new ColumnProfile.Bin(40.0, 42.0, 1));
  }

  @Test
  void aRareValueAmongFewIsListed() {
    ColumnProfile status = column("SELECT if(i = 7, 'lost', 'paid') FROM range(5000) t(i)");

    assertThat(status.common())
        .containsExactly(
            new ColumnProfile.Common("paid", 4999), new ColumnProfile.Common("lost", 1));
    assertThat(column("SELECT i FROM range(50) t(i)").common()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[7, 7]",
        "[0.0, 0.0]::DOUBLE[]",
        "[-1.7e308, 1.7e308]",
        "[1e-320, 2e-320]",
        "[0.1, 0.1 + 2e-17]::DOUBLE[]",
        "[0.1, 0.7]::FLOAT[]",
        "[-9223372036854775807, 9223372036854775807]",
        "[repeat('9', 38), '-' || repeat('9', 38)]::DECIMAL(38,0)[]",
        "['-0.' || repeat('9', 38), '0.' || repeat('9', 38)]::DECIMAL(38,38)[]",
        "['0001-01-01', '8999-12-31']::DATE[]",
        "['2026-01-01', '2026-01-01']::TIMESTAMP_NS[]",
        "['2026-03-29 01:30:00+02', '2026-11-01 00:00:00Z']::TIMESTAMPTZ[]"
      })
  void everyValueIsInOneBin(String values) {
    List<ColumnProfile.Bin> bins = column("SELECT unnest(" + values + ")").histogram();

    assertThat(bins).hasSizeBetween(1, 24);
    assertThat(bins.stream().mapToLong(ColumnProfile.Bin::count).sum()).isEqualTo(2);
  }

  @Test
  void aSensitiveColumnShowsOnlyCounts() {
    Profile profile =
        Profiler.of(
            SESSION.engine(),
            data(
                "SELECT 987654 + i AS pay, {'ann': 'Ann'} AS who FROM range(3) t(i)",
                "pay",
                "who"));

    assertThat(profile.columns().get(0))
        .isEqualTo(
            new ColumnProfile(
                "pay", "bigint", true, 0, 3L, null, null, null, null, null, List.of(), List.of()));
    assertThat(Json.compact(profile)).doesNotContain("9876", "Ann");
  }

  @Test
  void nestedAndForeignColumnsSurviveJson() {
    Profile profile =
        Profiler.of(
            SESSION.engine(),
            data(
                "SELECT {'city': 'Oslo'} AS home, [1, 2] AS tags, uuid() AS id, true AS ok,"
                    + " 'infinity'::DATE AS never, NULL::INT AS nothing, '\\xFF'::BLOB AS bytes"));

    assertThat(profile.columns())
        .map(ColumnProfile::name)
        .containsExactly("home", "home.city", "tags", "id", "ok", "never", "nothing", "bytes");
    assertThat(profile.columns().get(2).maxLength()).isEqualTo(2);
    assertThat(Json.compact(Json.read(Json.compact(profile), Profile.class)))
        .isEqualTo(Json.compact(profile));
  }

  @Test
  void theQuickProfileSaysHowMuchItRead() {
    Profile profile =
        DatasetProfiler.find().quick(SESSION, data("SELECT i FROM range(50000) t(i)"), 50_000);

    assertThat(profile.rows()).isEqualTo(50_000);
    assertThat(profile.examined()).isEqualTo(DatasetProfiler.QUICK_ROWS);
    assertThat(
            DatasetProfiler.find()
                .quick(SESSION, data("SELECT 1 AS a WHERE false"), 0)
                .columns()
                .get(0)
                .distinct())
        .isZero();
  }
}
