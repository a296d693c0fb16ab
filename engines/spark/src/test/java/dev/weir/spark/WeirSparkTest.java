package dev.weir.spark;

import static dev.weir.api.Expect.between;
import static dev.weir.api.Expect.holds;
import static dev.weir.api.Expect.matches;
import static dev.weir.api.Expect.notNull;
import static dev.weir.api.Expect.oneOf;
import static dev.weir.api.Expect.references;
import static dev.weir.api.Expect.that;
import static dev.weir.api.Expect.unique;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.Suite;
import dev.weir.api.Validation;
import dev.weir.api.ValidationException;
import dev.weir.core.diff.DiffOptions;
import dev.weir.core.result.RowCounts;
import dev.weir.core.result.Status;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class WeirSparkTest {
  private static final SparkSession SPARK = LocalSpark.SESSION;

  private static List<String> shown(Dataset<Row> frame) {
    return frame.toJSON().collectAsList().stream().sorted().toList();
  }

  private static List<Object> state() {
    return List.of(
        SPARK.conf().getAll().toString(),
        SPARK.sql("SHOW VIEWS").count(),
        SPARK.sql("SHOW USER FUNCTIONS").count(),
        SPARK.sharedState().cacheManager().isEmpty());
  }

  @Test
  void sessionDecidesNoVerdictAndIsLeftAsItWas() {
    // In the session's zone, not in Weir's, and with the null of its cast that ANSI mode would
    // refuse.
    Dataset<Row> frame =
        SPARK.sql(
            "SELECT id, timestamp'2026-01-01 05:45:00' AS at, int('x') AS n, concat('$', '{x}') AS"
                + " t FROM range(3) ORDER BY id");
    SPARK.udf().register("twice", (Long id) -> 2 * id, DataTypes.LongType);
    List<Object> before = state();

    Validation result =
        WeirSpark.check(
            frame,
            Suite.named("events")
                .column("at", oneOf("2026-01-01T00:00:00Z"))
                .column("n", that("is_null"))
                .column("t", oneOf("${x}"))
                .column("id", references("parents.id"))
                .check(
                    holds("twice(\"ID\") < 4").named("small"),
                    holds("id * 9223372036854775807 >= 0").named("overflows"))
                .check(
                    that(
                        "sql",
                        Map.of(
                            "query", "select * from events join parents using (id) where id > 1")))
                .build(),
            Map.of("parents", SPARK.range(1, 9)));

    assertThat(result.checks().stream().map(check -> check.status() + " " + check.failedRows()))
        .containsExactly(
            "passed 0", "passed 0", "passed 0", "failed 1", "failed 1", "error 0", "failed 1");
    assertThat(result.check("small").samples().get(0).values()).isEqualTo(Map.of("id", 2L));
    assertThat(state()).isEqualTo(before);
  }

  @Test
  void splitKeepsTheFramesOwnTypesAndGivesReasons() {
    Dataset<Row> frame =
        SPARK.sql(
            "VALUES (1S, '5.00', map('k', 1)), (2S, '-1', null), (3S, 'x', null), (4S, '7', null),"
                + " (4S, '8', null) AS t(id, amount, tags)");
    Suite suite =
        Suite.named("orders")
            .set("max_invalid", 1)
            .column("id", unique().quarantine().maxFailures(2))
            .column("amount", "decimal(9,2)", between(0, null).quarantine().maxFailures(1))
            .build();

    try (Split split = WeirSpark.split(frame, suite)) {
      assertThat(split.valid().dtypes()).isEqualTo(frame.dtypes());
      assertThat(shown(split.valid()))
          .containsExactly("{\"id\":1,\"amount\":\"5.00\",\"tags\":{\"k\":1}}");
      assertThat(
              shown(
                  split
                      .quarantined()
                      .selectExpr(
                          "id",
                          "weir_errors[0].value AS v",
                          "left(weir_errors[0].reason, 9) AS r")))
          .containsExactly(
              "{\"id\":2,\"v\":\"-1.00\",\"r\":\"amount_be\"}",
              "{\"id\":3,\"v\":\"x\",\"r\":\"not a dec\"}",
              "{\"id\":4,\"v\":\"4\",\"r\":\"id_unique\"}",
              "{\"id\":4,\"v\":\"4\",\"r\":\"id_unique\"}");
      assertThat(split.validation().rejected()).isEqualTo(4);
    }
    assertThatThrownBy(() -> WeirSpark.gate(frame, suite))
        .hasMessageContaining("would lose the rejected rows");
  }

  @Test
  void gatedWriteHasExactlyTheRowsThatWereChecked(@TempDir Path folder) {
    // Unlike rand(), this has no seed, and Spark is not even told that it varies.
    Dataset<Row> random =
        SPARK
            .range(0, 500, 1, 2)
            .select(
                udf(
                        (UDF0<Long>) () -> ThreadLocalRandom.current().nextLong(1_000_000),
                        DataTypes.LongType)
                    .apply()
                    .as("n"));
    Suite suite =
        Suite.named("random")
            .column(
                "n", between(500_000, null).quarantine().mostly(0), that("sum", Map.of("min", 0)))
            .build();

    Split split = WeirSpark.split(random, suite);
    split.valid().write().parquet(folder.resolve("out").toString());
    split.close();

    Row written =
        SPARK
            .read()
            .parquet(folder.resolve("out").toString())
            .selectExpr("min(n)", "sum(n)", "count(*)")
            .first();
    assertThat(written.getLong(0)).isGreaterThanOrEqualTo(500_000);
    assertThat(String.valueOf(written.get(1)))
        .isEqualTo(String.valueOf(split.validation().check("n_sum").observed()));
    assertThat(written.getLong(2)).isEqualTo(split.validation().accepted());
    assertThatThrownBy(() -> split.valid().count())
        .as("rows that are gone are not computed anew")
        .hasMessageContaining("Checkpoint block");
  }

  @Test
  void streamStopsBeforeItsSinkSeesABadBatch(@TempDir Path folder) throws Exception {
    Path inbox = Files.createDirectory(folder.resolve("inbox"));
    Files.setLastModifiedTime(
        Files.writeString(inbox.resolve("1.txt"), "a\nb\n"),
        FileTime.from(Instant.now().minusSeconds(60)));
    Files.writeString(inbox.resolve("2.txt"), "c\nc\n");
    List<String> seen = new ArrayList<>();
    Suite suite = Suite.named("letters").column("value", unique()).build();
    Dataset<Row> stream = SPARK.readStream().option("maxFilesPerTrigger", 1).text(inbox.toString());

    StreamingQuery query =
        stream
            .writeStream()
            .option("checkpointLocation", folder.resolve("offsets").toString())
            .trigger(Trigger.AvailableNow())
            .foreachBatch(
                WeirSpark.foreachBatch(
                    suite, (batch, id) -> seen.add(id + " " + batch.valid().count())))
            .start();

    assertThatThrownBy(query::awaitTermination).hasRootCauseInstanceOf(ValidationException.class);
    assertThat(seen).containsExactly("0 2");
    assertThatThrownBy(() -> WeirSpark.check(stream, suite))
        .hasMessageContaining("Use WeirSpark.foreachBatch");
  }

  /** The number of jobs that a check of a large frame takes, with failures at many rates. */
  private static int jobs(int rowChecks) {
    Suite.Builder suite = Suite.named("numbers");
    for (int i = 0; i < rowChecks; i++) {
      suite.column("t", matches("^(?!" + i + "$)")).column("id", between(i * i * i * 20, null));
    }
    int before = SPARK.sparkContext().dagScheduler().numTotalJobs();
    Validation result =
        WeirSpark.check(
            SPARK.range(0, 200_000, 1, 2).selectExpr("id", "string(id) AS t"), suite.build());
    assertThat(result.failures())
        .hasSize(2 * rowChecks - 1)
        .allMatch(check -> check.samples().size() == Math.min(20, check.failedRows()));
    return SPARK.sparkContext().dagScheduler().numTotalJobs() - before;
  }

  @Test
  void jobsDoNotGrowWithRowChecks() {
    assertThat(jobs(15)).isEqualTo(jobs(2));
  }

  @Test
  void largeFramesGetExactCountsAndQuantiles() {
    Dataset<Row> frame =
        SPARK
            .range(0, 200_001, 1, 3)
            .selectExpr(
                "greatest(id, 2) AS id",
                "9007199254740993 + id AS big",
                "string(id % 1000) AS t",
                "id % 2 AS g");
    Validation result =
        WeirSpark.check(
            frame,
            Suite.named("large")
                .column("id", unique(), that("distinct_count", Map.of("min", 0)))
                .column(
                    "big",
                    that("median", Map.of("min", 0)),
                    that("median", Map.of("min", 0)).by("g").named("by_g"))
                .column(
                    "t",
                    matches("^.?.$"),
                    that("distinct_values", Map.of("values", List.of("0"))),
                    notNull())
                .check(unique("t", "id").named("pair"))
                .build());

    assertThat(result.check("id_unique").samples())
        .extracting(sample -> sample.values().get("id"))
        .containsExactly(2L, 2L, 2L);
    assertThat(result.check("id_distinct_count").observed()).isEqualTo(199_999L);
    assertThat(result.check("big_median").observed()).hasToString("9007199254840993");
    assertThat(result.check("by_g").groups())
        .extracting(group -> String.valueOf(group.observed()))
        .containsOnly("9007199254840993");
    assertThat(result.check("t_matches").rows()).isEqualTo(new RowCounts(200_001, 0, 180_000));
    assertThat((List<?>) result.check("t_distinct_values").observed()).first().isEqualTo("0");
    assertThat(result.check("pair").status()).isEqualTo(Status.PASSED);
  }

  @Test
  void columnsThatSqlCannotTellApartAreRefused() {
    assertThatThrownBy(
            () ->
                WeirSpark.check(
                    SPARK.sql("SELECT 1 AS a, 2 AS A"),
                    Suite.named("t").column("a", notNull()).build()))
        .hasMessageContaining("'A' has the name of another");
  }

  @Test
  void framesAreCompared() {
    Dataset<Row> expected =
        SPARK.sql("VALUES (1, 'a', 1.0D), (2, null, 2.0D) AS t(id, name, price)");
    Dataset<Row> actual =
        SPARK.sql("VALUES (2, null, 2.001D), (1, 'a', 1.0D) AS t(id, name, price)");

    SparkAssertions.assertSameData(expected, actual, DiffOptions.DEFAULT.within(0.01, 0));
    assertThat(WeirSpark.diff(expected, actual, DiffOptions.DEFAULT.byKey("id")).changedColumns())
        .isEqualTo(Map.of("price", 1L));
    assertThatThrownBy(() -> SparkAssertions.assertSameData(expected, actual))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("2.001");
    assertThatThrownBy(() -> SparkAssertions.assertSameSchema(expected, actual.drop("name")))
        .hasMessageContaining("name");
  }
}
