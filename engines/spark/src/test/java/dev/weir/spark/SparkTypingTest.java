package dev.weir.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.Suite;
import dev.weir.core.Scratch;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.engine.Row;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchReader;
import dev.weir.core.input.DataFile;
import dev.weir.core.result.CheckResult;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark gives the values and the reasons that the embedded engine does. */
@Tag("slow")
class SparkTypingTest {
  private static final EngineSession DUCKDB = EngineSettings.DEFAULT.open(Scratch::temporary);
  private static final EngineSession SPARK = LocalSpark.session();

  @TempDir Path folder;

  @AfterAll
  static void close() {
    DUCKDB.close();
    SPARK.close();
  }

  private static void assertTypedAlike(Path file, String columns, int invalid) {
    Contract contract =
        Suite.parse("t", "max_invalid: 99\ncolumns:\n" + columns.indent(2)).contract();
    List<List<List<Object>>> results = new ArrayList<>();
    for (EngineSession session : List.of(DUCKDB, SPARK)) {
      Batch batch =
          new BatchReader(session, contract).load(new DataFile(file, file.toString()), Schema.NONE);
      assertThat(batch.findings()).extracting(CheckResult::name).containsExactly("records");
      assertThat(batch.invalid()).isEqualTo(invalid);
      results.add(
          Stream.of(batch.data().rows(), batch.rejects())
              .flatMap(rows -> session.engine().rows(rows).stream())
              .map(Row::values)
              .toList());
    }
    assertThat(results.get(1)).containsExactlyInAnyOrderElementsOf(results.get(0));
  }

  @Test
  void textIsReadAlike() throws IOException {
    Path csv =
        Files.writeString(
            folder.resolve("a.csv"),
            """
            n;price;share;at;fine;grouped
            1.5E+3;(1.234,505 €);12.34%;1/23/20 17:00;31.12.1969 23:59:59.9999995;1.250
            (7);€ 5-;-0.1 %;1500-03-01 02:30:00;31.01.2026 10:00:00.5;980
            12,34,567;0,5;5%;2026-04-05 01:45:00+11:00;31.01.2026 10:00:00.123456789;12.000
            1.23457E+11;$5;5;2026-04-05 01:45:00;31.12.9999 23:59:59.9999999;1
            −1;1;1%;10/4/26 2:15;;2
            """);
    assertTypedAlike(
        csv,
        """
        n: {type: bigint, parse: '1,234.56'}
        price: {type: 'decimal(8,2)', parse: '1.234,56 €', round: true}
        share: {type: double, parse: '12.34%'}
        at: {type: timestamptz, parse: [M/d/yy HH:mm, iso], zone: Australia/Lord_Howe}
        fine: {type: timestamp, round: true}
        grouped: {type: int, parse: ['1.234,56']}
        """,
        2);
  }

  @Test
  void typedValuesAreConvertedAlike() {
    String select =
        """
        SELECT n::DOUBLE AS d, n::FLOAT AS f, try_cast(n AS DECIMAL(38,18)) AS wide, n::DOUBLE AS whole,
          try_cast(n AS DECIMAL(18,4)) AS cents, t::TIMESTAMP AS seen, t::TIMESTAMP::DATE AS day,
          [{'x': n::DOUBLE, 't': t::TIMESTAMP}, NULL] AS items
        FROM (VALUES ('460826.46', '2026-07-15 10:00:00'), ('-2.5', '1500-03-01 00:00:00.25'),
          ('1.005', NULL), ('1e-7', '1893-04-01 12:00:00'), ('nan', '2026-10-25 02:30:00')) AS v(n, t)
        """;
    assertTypedAlike(
        DUCKDB.writer().writeWorkingFile(new Relation.UserQuery(select)).path(),
        """
        d: decimal(38,18)
        f: decimal(20,10)
        wide: double
        whole: {type: int, round: true}
        cents: {type: 'decimal(9,2)', round: true}
        seen: {type: timestamptz, zone: Europe/Berlin}
        day: {type: timestamptz, zone: Pacific/Apia}
        items: {type: 'list<struct<t timestamptz, x decimal(9,2)>>', zone: Europe/Berlin, round: true}
        """,
        1);
  }
}
