package dev.weir.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.ExitCode;
import dev.weir.core.Json;
import dev.weir.core.Scratch;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.engine.Row;
import dev.weir.core.engine.TableName;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DuckDbEngineTest {
  private final EngineSession session = EngineSettings.DEFAULT.open(Scratch::temporary);
  private final Engine engine = session.engine();

  @AfterEach
  void close() {
    session.close();
  }

  private Path parquet(String query) {
    return session.writer().writeWorkingFile(new Relation.UserQuery(query)).path();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          select * from a join main.B using (id) where x in (from quarantine.c)   | a, b, quarantine.c
          with a as (select * from a), b as (from a) from b                       | a
          with recursive r as (select 1 union all select 1 from r, a) from r      | a
          select (with a as (select 1) from a) from a                             | a
          from 'secret.csv'                                                       | secret.csv
          """)
  void findsTheTablesThatAQueryReads(String query, String tables) {
    assertThat(engine.inspect(query).tables())
        .extracting(TableName::toString)
        .containsExactlyInAnyOrder(tables.split(", "));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "drop table a",
        "select 1; select 2",
        "copy (select 1) to 'x.csv'",
        "set threads = 1",
        "with d as (delete from a returning 1) select 1",
        ""
      })
  void refusesAllButOneSelect(String statement) {
    assertThatThrownBy(() -> engine.inspect(statement))
        .isInstanceOfSatisfying(
            EngineException.class, e -> assertThat(e.exitCode()).isEqualTo(ExitCode.INVALID));
  }

  @Test
  void dropsOnlyAClosingSemicolon() {
    assertThat(engine.inspect("select ';' ; -- done;\n").statement()).isEqualTo("select ';' ");
    assertThat(engine.inspect("select '; -- x'").statement()).isEqualTo("select '; -- x'");
    assertThat(engine.inspect("from read_csv('x'), range(3)").externalFunctions())
        .containsExactly("read_csv");
  }

  @Test
  void anErrorLateInAResultIsNotTakenForItsEnd() {
    Relation rows =
        new Relation.UserQuery(
            "SELECT if(i < 900000, i::TEXT, 'x')::BIGINT AS v FROM range(1000000) t(i)");

    assertThatThrownBy(() -> engine.query(rows, row -> {}))
        .isInstanceOfSatisfying(
            EngineException.class,
            e -> assertThat(e.fault()).isEqualTo(EngineException.Fault.DATA));
    assertThatThrownBy(
            () ->
                engine
                    .columnScanner()
                    .orElseThrow()
                    .streamLongs(rows, Sql.column("v"), (values, count) -> {}))
        .isInstanceOf(EngineException.class);
  }

  @Test
  void streamsEveryRowOfAConstantOrDictionaryColumn() {
    AtomicLong streamed = new AtomicLong();
    engine
        .columnScanner()
        .orElseThrow()
        .streamLongs(
            new Relation.ParquetFiles(
                List.of(parquet("SELECT 7::BIGINT AS v FROM range(9000)")), false),
            Sql.column("v"),
            (values, count) -> streamed.addAndGet(Arrays.stream(values, 0, count).sum()));

    assertThat(streamed).hasValue(63_000);
  }

  @Test
  void withinSeveralKeysNullEqualsNull() {
    Relation rows =
        new Relation.UserQuery("FROM (VALUES (1, NULL), (1, 2), (NULL, NULL), (2, NULL)) t(a, b)");
    Relation keys =
        new Relation.UserQuery("FROM (VALUES (1.0, NULL::INT), (NULL, NULL), (2, 2)) t(a, b)");
    List<Expr> both = Sql.columns(List.of("a", "b"));

    assertThat(engine.rows(rows.select(Sql.foundIn(both, keys, both).as("found"))))
        .extracting(row -> row.get("found"))
        .containsExactly(true, false, true, false);
  }

  @Test
  void readsTimesOfEveryPrecisionInsideLists() {
    Row row =
        engine
            .rows(
                new Relation.UserQuery(
                    "SELECT ['2026-03-29 02:30:00.000000001'::TIMESTAMP_NS] AS a, ['2026-03-29"
                        + " 02:30:00'::TIMESTAMP_S, NULL] AS b, [{t: '1500-01-01'::TIMESTAMP}] AS"
                        + " c"))
            .get(0);

    assertThat(Json.compact(row.values()))
        .isEqualTo(
            "[[\"2026-03-29T02:30:00.000000001\"],[\"2026-03-29T02:30:00\",null],[{\"t\":\"1500-01-01T00:00:00\"}]]");
  }

  @Test
  void namesAndTextsStayWhatTheyAre() {
    String odd = "O'Neil \"x\" \\ $1 ? ; -- \n{}";
    Relation row = new Relation.UserQuery("SELECT 1").select(Sql.literal(odd + "\0").as(odd));

    assertThat(engine.rows(row).get(0).get(odd)).isEqualTo(odd + "\0");
  }

  @Test
  void aPathIsNeitherAPatternNorAPartition() throws IOException {
    Path folder = Files.createDirectories(session.scratch().newFile("data").resolve("id=9"));
    Files.move(parquet("SELECT 1 AS id"), folder.resolve("g1.parquet"));
    Path wanted = Files.move(parquet("SELECT 2 AS id"), folder.resolve("g[1].parquet"));

    assertThat(engine.rows(new Relation.ParquetFiles(List.of(wanted), false)))
        .extracting(row -> row.get("id"))
        .containsExactly(2L);
  }

  @Test
  void aColumnNamedLikeTheRowNumberDoesNotChangeLines() {
    Path file = parquet("SELECT 99 AS file_row_number, 'x' AS file_index");

    assertThat(engine.rows(new Relation.ParquetFiles(List.of(file, file), true)))
        .extracting(row -> row.get(Position.COLUMN))
        .containsExactly(Position.of(0, 1), Position.of(1, 1));
  }

  @Test
  void describesNestedTypesWithOddNames() {
    Schema schema =
        engine.describe(
            new Relation.UserQuery(
                "SELECT [{'a, \"b\")': 1.5, c: [DATE '2026-01-01']}] AS v, MAP {1: 2} AS m"));

    assertThat(schema.fields().get(0).type())
        .isEqualTo(
            Type.list(
                Type.struct(
                    List.of(
                        new Field("a, \"b\")", Type.decimal(2, 1)),
                        new Field("c", Type.list(Type.DATE))))));
    assertThat(schema.fields().get(1).type().stored()).isEmpty();
  }
}
