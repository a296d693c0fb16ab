package dev.weir.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Json;
import dev.weir.core.check.Tables;
import dev.weir.core.engine.PlannerSettings;
import dev.weir.core.gate.FileCheck;
import dev.weir.core.result.Verdict;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AfterProperty;

/** Every shortcut must give the plain plan's answer. */
class PlannerTest {
  private static final String CHECKS =
      """
      checks:
      - not_null: small
      - not_null: price
      - is_null: nothing
      - between: {column: small, min: LOW, max: HIGH}
      - between: {column: wide, min: LOW, strict_min: true}
      - between: {column: money, max: HIGH.005}
      - between: {column: price, min: LOW}
      - between: {column: day, min: 2026-01-01, max: 2026-01-HIGH}
      - between: {column: moment, max: '2026-01-HIGH 12:00:00', strict_max: true}
      - in: {column: word, values: [w1, w2, w3]}
      - {matches: {column: word, regex: '^w\\d$'}, where: small > LOW}
      - length: {column: word, max: 2}
      - unique: wide
      - unique: code
      - unique: price
      - unique: [word, wide]
      - {unique: code, by: word}
      - {unique: {columns: wide, skip_if: never}}
      - no_duplicate_rows
      - distinct_count: {column: wide, min: 1}
      - distinct_count: {column: word, min: 1}
      - distinct_share: {column: small, min: 0.5}
      - distinct_values: {column: word, values: [w1]}
      - median: {column: price, min: 0}
      - median: {column: money, min: 0}
      - quantiles: {column: small, ranges: [{at: 0, min: 0}, {at: 0.1, min: 0}, {at: 0.7, min: 0}, {at: 1, min: 0}]}
      - median: {column: nothing, min: 0}
      - sum: {column: small, min: 0}
      - sum: {column: price, min: 0}
      - sum: {column: money, min: 0}
      - mean: {column: price, min: 0}
      - stdev: {column: price, min: 0}
      - stdev: {column: small, min: 0}
      - min: {column: word, min: a}
      - max: {column: price, min: 0}
      """;

  private final EngineFixture session = new EngineFixture();
  private final List<String> steps = new ArrayList<>();

  @AfterProperty
  void close() {
    session.close();
  }

  private String data(int seed, int rows, int values, int nullPercent) {
    return """
    SELECT if(r(1, 100) >= NULLS, r(2, VALUES) - 3, NULL)::INT AS small,
      if(r(3, 100) >= NULLS, r(4, 8 * ROWS) - 5, NULL)::BIGINT AS wide,
      if(r(5, 100) >= NULLS, 'w' || r(6, VALUES), NULL) AS word,
      if(r(7, 100) >= NULLS, md5(r(8, 8 * ROWS)::TEXT), NULL) AS code,
      CASE WHEN r(9, 100) < NULLS THEN [NULL, 'nan'::DOUBLE][1 + r(10, 2)] ELSE r(11, VALUES) / 4 END AS price,
      if(r(12, 100) >= NULLS, r(13, VALUES) / 100, NULL)::DECIMAL(12, 2) AS money,
      DATE '2026-01-01' + r(14, VALUES)::INT AS day,
      if(r(15, 100) >= NULLS, TIMESTAMP '2026-01-01' + to_hours(r(16, VALUES)), NULL) AS moment,
      NULL::INT AS nothing
    FROM range(ROWS) t(i)\
    """
        .replaceAll("r\\((\\d+), ([^)]+)\\)", "(hash(i, $1, " + seed + ") % ($2))::BIGINT")
        .replace("ROWS", "" + rows)
        .replace("VALUES", "" + values)
        .replace("NULLS", "" + nullPercent);
  }

  /** All that a user sees of each result; sums of doubles may differ in their last digits. */
  private List<String> results(PlannerSettings planning, String data, String contract) {
    Verdict verdict =
        FileCheck.run(
            session.work.with(planning.explainedTo(steps::add)),
            data,
            CsvCheckFixture.read(contract),
            Tables.NONE);
    assertThat(verdict.checks()).noneMatch(check -> check.status().couldNotRun());
    return verdict.checks().stream()
        .map(
            check ->
                Json.compact(
                    Arrays.asList(
                        check.name(),
                        check.status(),
                        check.rows(),
                        check.observed() instanceof Double inexact
                            ? (Object) inexact.floatValue()
                            : check.observed(),
                        check.groups(),
                        check.samples().size())))
        .toList();
  }

  private void assertSameAsPlain(String data, int low, int high, long keyBytes) {
    String contract = CHECKS.replace("LOW", "" + low).replace("HIGH", "" + high);
    List<String> plain = results(PlannerSettings.PLAIN, data, contract);
    assertThat(steps).allMatch(step -> step.startsWith("scan") || step.startsWith("fetch"));
    steps.clear();

    assertThat(results(new PlannerSettings(0, keyBytes, step -> {}), data, contract))
        .isEqualTo(plain);
  }

  @Property(tries = 14, seed = "3")
  void shortcutsGiveThePlainAnswer(
      @ForAll int seed,
      @ForAll @IntRange(min = 1, max = 6_000) int rows,
      @ForAll("values") int values,
      @ForAll("nulls") int nullPercent,
      @ForAll @IntRange(min = -6, max = 3) int low,
      @ForAll @IntRange(min = 10, max = 31) int high,
      @ForAll boolean footers,
      @ForAll boolean spills) {
    steps.clear();
    Path file = session.parquet(data(seed, rows, values, nullPercent));
    assertSameAsPlain(
        (footers ? rewritten(file) : file).toString(), low, high, spills ? 512 : 1 << 20);
    if (!footers) {
      assertThat(steps).noneMatch(step -> step.contains("footers"));
    }
  }

  @Property(tries = 4, seed = "5", shrinking = ShrinkingMode.OFF)
  void falseStatisticsChangeNoResult(@ForAll int seed) throws IOException {
    Random random = new Random(seed);
    Path file = session.parquet(data(seed, 5_000, 40, 5));
    // Those of a few other rows, which have narrow bounds and either no nulls or only nulls.
    Path other = session.parquet(data(seed, 2, 1, random.nextInt(4) == 0 ? 100 : 0));
    Path lying =
        FalseFooters.withStatisticsOf(other, file, session.work.scratch().newFile("lying.parquet"));
    String contract =
        CHECKS.replace("LOW", "0").replace("HIGH", "20")
            + "- sql: select * from data where small > 30 or word is null\n"
            + "- max: {column: wide, max: 5}\n";
    List<String> truth = results(PlannerSettings.PLAIN, file.toString(), contract);
    assertThat(results(PlannerSettings.PLAIN, lying.toString(), contract)).isEqualTo(truth);
    assertThat(results(new PlannerSettings(0, 1 << 20, step -> {}), lying.toString(), contract))
        .isEqualTo(truth);
  }

  @Example
  void falseRowCountRefusesTheFile() throws IOException {
    Path lying =
        FalseFooters.withOneRowLess(
            session.parquet(data(1, 10, 5, 0)), session.work.scratch().newFile("short.parquet"));
    Verdict verdict =
        FileCheck.run(
            session.work,
            lying.toString(),
            CsvCheckFixture.read("checks: [{not_null: small}]"),
            Tables.NONE);
    assertThat(verdict.checks())
        .singleElement()
        .asString()
        .contains("disagree on the number of rows");
  }

  @Example
  void eachShortcutIsTakenWhereItPays() {
    assertSameAsPlain(
        rewritten(session.parquet(data(1, 5_000, 10, 5))).toString(), -6, 31, 1 << 20);

    assertThat(String.join("\n", steps))
        .containsPattern("read from the footers: .*small.*wide.*day")
        .containsPattern("count each value once: .* of word")
        .containsPattern("count each value once: .* of price")
        .contains(
            "count the distinct values of wide as bits",
            "stream wide through",
            "stream hashes of code through")
        .doesNotContain("no shortcuts");
  }

  @Example
  void filesThatLackAColumnOrHaveAWiderTypeAreNotTakenAtTheirFooters() throws IOException {
    Path folder = Files.createDirectory(session.work.scratch().newFile("parts"));
    Files.move(session.parquet(data(1, 3_000, 10, 0)), folder.resolve("a.parquet"));
    Files.move(
        session.parquet(
            "SELECT * EXCLUDE (wide) REPLACE (small + 0.5 AS small, day + INTERVAL 1 HOUR AS day)"
                + " FROM ("
                + data(2, 100, 40, 0)
                + ")"),
        folder.resolve("b.parquet"));

    assertSameAsPlain(folder.toString(), -3, 10, 1 << 20);
  }

  @Provide
  Arbitrary<Integer> values() {
    return Arbitraries.of(1, 2, 12, 40, 5_000);
  }

  @Provide
  Arbitrary<Integer> nulls() {
    return Arbitraries.of(0, 0, 5, 60, 100);
  }

  /** Weir joins many small files into one of its own, whose footer it believes. */
  private Path rewritten(Path file) {
    try {
      Path folder = Files.createDirectory(session.work.scratch().newFile("parts"));
      Path empty = session.parquet("FROM '" + file + "' LIMIT 0");
      for (int part = 0; part < 16; part++) {
        Files.copy(part == 0 ? file : empty, folder.resolve(part + ".parquet"));
      }
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
