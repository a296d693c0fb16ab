package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParquetTest extends ProjectTest {
  private static final String FROM = "from: {files: 'inbox/*/t.parquet'}\n";

  private byte[] deliver(int night, String query) throws IOException {
    Path file = temp.resolve("t.parquet");
    TempProject.execute("jdbc:duckdb:", "copy (" + query + ") to '" + file + "'");
    byte[] bytes = Files.readAllBytes(file);
    project.write("inbox/" + night + "/t.parquet", bytes);
    return bytes;
  }

  private void assertLoadedUnchanged(String query) throws IOException {
    project.contract("t", FROM);
    deliver(1, query);
    project.run(0);
    assertThat(project.rows("select count(*) from t")).containsExactly("1");
    assertThat(project.rows("from t except (" + query + ")")).isEmpty();
  }

  @Test
  void everyScalarTypeArrivesUnchanged() throws IOException {
    assertLoadedUnchanged(
        """
        select true a, -128::smallint b, 7::tinyint c, 2147483647 d, 9223372036854775807 e,
          255::utinyint f, 4294967295::uinteger g, 18446744073709551615::ubigint h, 0.5::float i,
          'nan'::double j, 1.25::decimal(4,2) k, 1234567890123456789012345678.0123456789 l,
          '007' m, '' n, date '0001-01-01' o, timestamp '2026-01-01 01:02:03.456789' p,
          timestamptz '2026-01-01 00:00:00+05' q, timestamp_ns '2026-01-01 00:00:00.000001' r,
          null::int s
        """);
  }

  @Test
  void nestedTypesArriveUnchanged() throws IOException {
    assertLoadedUnchanged(
        "select [1, null] a, {'x': 1, 'y z': ['p']} b, [{'k': 1.5, 'l': [[1]]}] c, []::text[] d");
  }

  @Test
  void typeThatNoTableStoresIsNamedAndCanBeText() throws IOException {
    project.contract("t", FROM);
    deliver(1, "select time '01:02:03' as clock");
    project.run(2).says("clock", "declare it as text");
    project.contract("t", FROM + "columns: {clock: text}");
    project.run(0);
    assertThat(project.rows("from t")).containsExactly("01:02:03");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          int          | 2.5::double                                  | 2::double
          int          | 5000000000                                   | 5::bigint
          decimal(8,2) | 1.005                                        | 1.010
          double       | 9007199254740993                             | 9::bigint
          date         | timestamp '2026-01-01 01:00:00'              | timestamp '2026-01-01'
          timestamp    | timestamp_ns '2026-01-01 00:00:00.000000001' | timestamp_ns '2026-01-01'
          """)
  void valueThatWouldLoseSomethingIsQuarantined(String type, String lossy, String exact)
      throws IOException {
    project.contract("t", FROM + "max_invalid: 1\ncolumns: {v: '" + type + "'}");
    deliver(1, "select " + exact + " as v union all select " + lossy);
    project.run(0).says("2 delivered = 1 loaded + 1 quarantined");
    assertThat(project.rows("select line, errors[1].column from quarantine.t"))
        .containsExactly("2|v");
  }

  @Test
  void lossInsideANestedValueIsNotSilent() throws IOException {
    project.contract("t", FROM + "columns: {v: 'list<int>'}");
    deliver(1, "select [1.0, 2.5] as v");
    assertThat(project.weir("run").exit()).isIn(1, 2);
    assertThat(project.releases()).isEmpty();
  }

  @Test
  void truncatedFileBlocks() throws IOException {
    project.contract("t", FROM);
    byte[] whole = deliver(1, "select 1 as v");
    project.write("inbox/1/t.parquet", Arrays.copyOf(whole, whole.length - 9));
    project.run(1).says("not whole Parquet");
  }

  @Test
  void aNumberBeyondTheFootersBoundsIsJudged() throws IOException {
    Path file = project.write("t.parquet", "");
    TempProject.execute(
        "jdbc:duckdb:",
        "copy (select range as v from range(300)) to '" + file + "' (compression uncompressed)");
    try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
      bytes.seek(1000);
      bytes.writeLong(0x7F7F7F7F7F7F7F7FL);
    }
    String suite =
        project.write("s.yml", "columns: {v: {checks: [{between: {max: 299}}]}}").toString();
    TempProject.command("check", file.toString(), "--suite", suite)
        .exits(1)
        .says("FAILED v_between");
  }

  @Test
  void damagedPageBlocks() throws IOException {
    project.contract("t", FROM);
    byte[] bytes = deliver(1, "select range as v from range(1000)");
    Arrays.fill(bytes, 4, 60, (byte) 0xFF);
    project.write("inbox/1/t.parquet", bytes);
    project.run(1).says("BLOCKED t").says("inbox/1/t.parquet cannot be read to its end");
    String suite = project.write("s.yml", "columns: {v: {checks: [unique]}}").toString();
    TempProject.command(
            "check", project.root().resolve("inbox/1/t.parquet").toString(), "--suite", suite)
        .exits(1)
        .says("cannot be read to its end");
    assertThat(project.releases()).isEmpty();
  }
}
