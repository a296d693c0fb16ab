package dev.weir.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.Suite;
import dev.weir.core.ExitCode;
import dev.weir.core.Scratch;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Relation;
import dev.weir.testkit.EngineUnderTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Finds the columns that DuckDB checks and Spark cannot, and holds the manual to that list. */
class SparkLimitsTest {
  private static final Path PAGE = Path.of("../../docs/engines.md");
  private static final Pattern TABLE =
      Pattern.compile("(?s)(SparkLimitsTest.*?-->\n).*?(?=<!-- Up to here)");
  private static final List<List<String>> COLUMNS =
      List.of(
          List.of("a UUID", "uuid()"),
          List.of("a time of day", "TIME '01:02:03'"),
          List.of("an interval", "INTERVAL 1 DAY"),
          List.of(
              "a timestamp with digits beyond the microsecond",
              "TIMESTAMP_NS '2026-01-01 00:00:00.000000001'"),
          List.of(
              "a nanosecond timestamp inside a list or a struct",
              "[TIMESTAMP_NS '2026-01-01 00:00:00']"),
          List.of("an unsigned 64-bit integer", "18446744073709551615::UBIGINT"),
          List.of("bytes", "'a'::BLOB"));

  @Test
  void manualListsWhatSparkCannotRead() throws IOException {
    Contract contract = Suite.parse("t", "checks: [not_null: v]").contract();
    StringBuilder table =
        new StringBuilder("\n| Spark cannot read | And so cannot check |\n|---|---|\n");
    try (EngineSession duckDb = EngineSettings.DEFAULT.open(Scratch::temporary);
        EngineSession spark = LocalSpark.session()) {
      for (List<String> column : COLUMNS) {
        Path file =
            duckDb
                .writer()
                .writeWorkingFile(new Relation.UserQuery("SELECT " + column.get(1) + " AS v"))
                .path();
        assertThat(EngineUnderTest.checkFiles(duckDb, file, contract, Map.of()).exitCode())
            .isEqualTo(ExitCode.PASSED);
        Verdict verdict = EngineUnderTest.checkFiles(spark, file, contract, Map.of());
        assertThat(verdict.exitCode())
            .as("%s", verdict)
            .isIn(ExitCode.PASSED, ExitCode.COULD_NOT_RUN);
        if (verdict.blocked()) {
          table.append(
              "| "
                  + column.get(0)
                  + " | "
                  + (verdict.isCounted() ? "that column" : "the file")
                  + " |\n");
        }
      }
    }
    String page = TABLE.matcher(Files.readString(PAGE)).replaceFirst("$1" + table + "\n");
    if (System.getProperty("weir.regenerate") != null) {
      Files.writeString(PAGE, page);
    }
    assertThat(PAGE).usingCharset(UTF_8).hasContent(page);
  }
}
