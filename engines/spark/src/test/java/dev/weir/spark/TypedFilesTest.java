package dev.weir.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Lists;
import dev.weir.core.Scratch;
import dev.weir.core.config.YamlParser;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.ContractReader;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchReader;
import dev.weir.core.input.DataFile;
import dev.weir.core.parquet.ParquetFooter;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Supplier;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.SchemaElement;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads on both engines the Parquet values that either would change by itself. */
@Tag("slow")
class TypedFilesTest {
  private static final String ANY = "max_invalid: 0";

  @TempDir Path folder;

  private static void assertBothRead(String yaml, List<Path> files, String... rows) {
    Contract contract = ContractReader.read("t", YamlParser.parse(yaml, "t.yml"), yaml);
    for (Supplier<EngineSession> engine :
        List.<Supplier<EngineSession>>of(
            LocalSpark::session, () -> EngineSettings.DEFAULT.open(Scratch::temporary))) {
      try (EngineSession session = engine.get()) {
        Batch batch =
            new BatchReader(session, contract)
                .read(Lists.map(files, file -> new DataFile(file, "t.parquet")));
        List<Expr> texts =
            Lists.map(Sql.columns(batch.data().schema().names()), column -> column.cast(Type.TEXT));
        assertThat(
                session
                    .engine()
                    .rows(batch.data().rows().select(Sql.asKeys(texts)).orderBy(Position.KEY)))
            .extracting(row -> Lists.join("|", row.values(), String::valueOf))
            .containsExactly(rows);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"INT96", "TIMESTAMP_MICROS"})
  void theLegacyCalendarIsReadAsSparkMeantIt(String timeType) {
    SparkSession writer = LocalSpark.SESSION.newSession();
    writer.conf().set("spark.sql.parquet.datetimeRebaseModeInWrite", "LEGACY");
    writer.conf().set("spark.sql.parquet.int96RebaseModeInWrite", "LEGACY");
    writer.conf().set("spark.sql.parquet.outputTimestampType", timeType);
    writer.conf().set("spark.sql.session.timeZone", "America/Los_Angeles");
    List<String> times =
        List.of(
            "0001-01-02 00:00:00",
            "1500-03-01 01:02:03.000004",
            "1850-06-01 12:00:00",
            "2026-01-01 00:00:00");
    String values =
        Lists.join(", ", times, time -> "(date '%.10s', timestamp '%<sZ')".formatted(time));
    Path out = folder.resolve("out");
    writer
        .sql("select * from values " + values + " t(d, t)")
        .coalesce(1)
        .write()
        .parquet(out.toString());

    String offset = timeType.equals("INT96") ? "" : "+00";
    assertBothRead(
        ANY,
        SparkParquetReader.parts(out),
        times.stream().map(time -> "%.10s|%<s%s".formatted(time, offset)).toArray(String[]::new));
  }

  private Path parquet(String name, String value) throws SQLException {
    Path file = folder.resolve(name + ".parquet");
    try (Connection other = DriverManager.getConnection("jdbc:duckdb:");
        Statement copy = other.createStatement()) {
      copy.execute("copy (select " + value + " as v) to '" + file + "'");
    }
    return file;
  }

  @Test
  void nanosecondsAreRoundedWhereTheContractAllowsIt() throws SQLException {
    assertBothRead(
        "columns: {v: {type: timestamp, round: true}}",
        List.of(parquet("nanos", "timestamp_ns '2026-01-01 00:00:00.123456789'")),
        "2026-01-01 00:00:00.123457");
  }

  private Path decimals(String name, String hex, int precision, int scale)
      throws IOException, SQLException {
    Path file = parquet(name, "unhex('" + hex + "')");
    ParquetFooter footer = ParquetFooter.read(file);
    SchemaElement leaf = footer.content().getSchema().get(1);
    leaf.setConverted_type(ConvertedType.DECIMAL).setPrecision(precision).setScale(scale);
    footer.write();
    return file;
  }

  @Test
  void decimalsOfAnyWidthKeepTheirValues() throws IOException, SQLException {
    assertBothRead(
        ANY,
        List.of(
            decimals("wide", "01DB", 47, 2),
            decimals("padded", "FF".repeat(20) + "FB1E", 9, 3),
            decimals("wide-again", "FF", 47, 2)),
        "4.750",
        "-1.250",
        "-0.010");
  }
}
