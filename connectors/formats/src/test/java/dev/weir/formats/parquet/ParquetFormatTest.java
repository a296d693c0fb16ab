package dev.weir.formats.parquet;

import static dev.weir.formats.fixture.TestArchives.cut;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.weir.core.engine.ColumnStatistics;
import dev.weir.core.parquet.FooterStatistics;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.formats.fixture.FormatFixture;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParquetFormatTest extends FormatFixture {
  private byte[] parquet(String query, String options) throws IOException, SQLException {
    Path file = temp.resolve("made.parquet");
    try (Connection other = DriverManager.getConnection("jdbc:duckdb:");
        Statement copy = other.createStatement()) {
      copy.execute("copy (" + query + ") to '" + file + "' " + options);
    }
    return Files.readAllBytes(file);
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
      throws Exception {
    byte[] file = parquet("select " + exact + " as v union all select " + lossy, "");
    Checked checked = load("t.parquet", file, "max_invalid: 1\ncolumns: {v: '" + type + "'}");
    assertThat(checked.verdict())
        .extracting(Verdict::delivered, Verdict::accepted, Verdict::rejected)
        .containsExactly(2L, 1L, 1L);
    assertThat(checked.samples())
        .singleElement()
        .satisfies(
            sample -> {
              assertThat(sample.line()).isEqualTo(2);
              assertThat(sample.values()).containsOnlyKeys("v");
            });
  }

  @Test
  void aWholeFileIsToldByItsContentAndACutOneIsRefused() throws Exception {
    byte[] whole = parquet("select 1 as id, 2 as amount", "");
    checkUnnamed(whole).passes();
    check("t.parquet", cut(whole, 9)).fails().says("not whole Parquet");
    check("cut", cut(whole, 9)).fails().says("not whole Parquet");
  }

  @Test
  void aNumberBeyondTheFootersBoundsIsJudged() throws Exception {
    byte[] bytes = parquet("select range as v from range(300)", "(compression uncompressed)");
    Arrays.fill(bytes, 1000, 1008, (byte) 0x7F);
    Checked checked = check("t.parquet", bytes, "columns: {v: {checks: [{between: {max: 299}}]}}");
    assertThat(checked.fails().verdict().reason()).isEqualTo("Failed: v_between.");
  }

  @Test
  void aDamagedPageIsTheFilesFault() throws Exception {
    byte[] bytes = parquet("select range as v from range(1000)", "");
    Arrays.fill(bytes, 4, 60, (byte) 0xFF);
    check("t.parquet", bytes, "columns: {v: {checks: [unique]}}")
        .fails()
        .says("cannot be read to its end");
  }

  /** Spark wrote the file, with a checksum for each page as it does by default. */
  @Test
  void aChangedByteInAPageFailsItsChecksum() throws IOException {
    byte[] bytes;
    try (InputStream in = getClass().getResourceAsStream("checksummed.parquet")) {
      bytes = in.readAllBytes();
    }
    String contract = "columns: {id: {checks: [not_null]}, status: text}\n";
    assertThat(load("1.parquet", bytes, contract).verdict().accepted()).isEqualTo(40);
    bytes[new String(bytes, ISO_8859_1).indexOf("paid")] = 'l';
    check("2.parquet", bytes, contract).fails().says("2.parquet is damaged", "column 'status'");
  }

  @Test
  void footersGiveExactBoundsOfIntegersDecimalsAndTimesOnly() throws Exception {
    parquet(
        """
        select range - 5 as n, (range / 4)::decimal(9,2) as d, date '1969-12-31' + range::int as day,
          timestamp_ms '2026-01-01 00:00:00.001' as ms, range::double as f, range::text as t,
          nullif(range % 2, 0) as odd, 4294967295::uinteger as u, [range] as list
        from range(5000)
        """,
        "(row_group_size 2048)");
    List<Path> files = List.of(temp.resolve("made.parquet"));
    List<Field> columns =
        session.engine().describe(new Relation.UserQuery("from '" + files.get(0) + "'")).fields();
    LocalDateTime first = LocalDateTime.parse("1969-12-31T00:00");
    LocalDateTime moment = LocalDateTime.parse("2026-01-01T00:00:00.001");
    ColumnStatistics unbounded = new ColumnStatistics(5000, 0, null, null);
    assertThat(FooterStatistics.read(files, columns))
        .containsOnly(
            entry("n", new ColumnStatistics(5000, 0, -5L, 4994L)),
            entry(
                "d",
                new ColumnStatistics(5000, 0, new BigDecimal("0.00"), new BigDecimal("1249.75"))),
            entry("day", new ColumnStatistics(5000, 0, first, first.plusDays(4999))),
            entry("ms", new ColumnStatistics(5000, 0, moment, moment)),
            entry("odd", new ColumnStatistics(5000, 2500, 1L, 1L)),
            entry("f", unbounded),
            entry("t", unbounded),
            entry("u", unbounded));
  }
}
