package dev.weir.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Lists;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Tables;
import dev.weir.core.config.YamlParser;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.ContractReader;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchReader;
import dev.weir.core.gate.Gate;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.gate.Precedence;
import dev.weir.core.gate.ScreenedBatch;
import dev.weir.core.input.DataFile;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the SQL of a merge's deletes, and the unwrapping of change events, on Spark. */
@Tag("slow")
class SparkDeletesTest {
  private static final String MERGE = "load: merge\nkey: id\n";
  private static final EngineSession SPARK = LocalSpark.session();

  @TempDir Path folder;

  @AfterAll
  static void close() {
    SPARK.close();
  }

  private static Relation sql(String query) {
    return new Relation.UserQuery(query);
  }

  private static ScreenedBatch screen(String yaml, Path file, Dataset earlier, Relation deletes) {
    Contract contract = ContractReader.read("t", YamlParser.parse(MERGE + yaml, "t.yml"), yaml);
    Batch batch =
        new BatchReader(SPARK, contract).load(new DataFile(file, file.toString()), Schema.NONE);
    return new Gate(SPARK, contract)
        .screen(
            batch, earlier, Sql.literal(3), Precedence.AS_LOADED.remembering(deletes), Tables.NONE);
  }

  private static List<String> added(ScreenedBatch screened, String column) {
    return Lists.map(
        SPARK.engine().rows(screened.placement().added()),
        row -> row.get("id") + "|" + row.get(column));
  }

  @Test
  void deletesObeyWatermarks() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("a.csv"),
            "op,id,mark,n\nD,1,6,x\nD,2,4,\nI,3,5,1\nI,4,7,1\nI,5,9,1\nD,5,,\n");
    Relation rows =
        sql("select id, 5 mark, 1L _weir_rank, id + 0L _weir_position from values 1, 2 as t(id)");
    ScreenedBatch screened =
        screen(
            """
            watermark: mark
            delete_when: op = 'D'
            extra_columns: ignore
            columns: {id: int, mark: int, n: int}
            """,
            file,
            new Dataset(rows, SPARK.engine().describe(rows)),
            sql("select id, 6 mark, 2L _weir_rank from values 3, 4 as t(id)"));

    assertThat(added(screened, "mark")).containsExactly("4|7");
    assertThat(
            List.of(
                screened.deleted(),
                screened.superseded(),
                SPARK.engine().count(screened.placement().displaced()),
                SPARK.engine().count(screened.earlierVersions())))
        .containsExactly(2L, 3L, 1L, 1L);
  }

  /** A table as an aligned product reads it at the watermark 5. */
  private record AtFive(Relation present, Relation history, Precedence precedence)
      implements LoadStrategy.RowVersions {
    @Override
    public Optional<Relation> snapshot() {
      return Optional.empty();
    }

    @Override
    public Relation superseded(Expr condition) {
      return history.where(condition);
    }

    @Override
    public Expr isWritten() {
      return Sql.not(Sql.column("mark").gt(Sql.literal(5)).isTrue());
    }

    @Override
    public Expr isDelivered(Expr rank) {
      return Sql.TRUE;
    }

    @Override
    public Schema schema() {
      return SPARK.engine().describe(present);
    }
  }

  private static Relation versions(String values) {
    return sql("select * from values " + values + " as t(id, mark, _weir_rank)");
  }

  @Test
  void anAlignedReadSeesTheDeletesUpToItsWatermark() {
    String yaml = MERGE + "watermark: mark\ncolumns: {id: int, mark: int}";
    Contract contract = ContractReader.read("t", YamlParser.parse(yaml, "t.yml"), yaml);
    AtFive table =
        new AtFive(
            versions("(1, 8, 2L), (3, 1, 1L)"),
            versions("(1, 1, 1L), (2, 1, 1L), (4, 1, 1L)"),
            Precedence.AS_LOADED.remembering(versions("(1, 2, 2L), (2, 6, 2L), (4, null, 2L)")));

    assertThat(SPARK.engine().rows(LoadStrategy.of(contract).asOf(table)))
        .map(row -> row.get("id") + "|" + row.get("mark"))
        .containsExactlyInAnyOrder("2|1", "3|1");
  }

  @Test
  void eventsAreUnwrappedFromJsonAndParquet() throws IOException {
    var events =
        LocalSpark.SESSION
            .sql(
                "select op, if(op = 'd', r, null) before, if(op = 'c', r, null) after from (select"
                    + " op, named_struct('id', id, 'price', 12.50) r from values ('c', 1), ('c',"
                    + " 2), ('d', 1) as t(op, id))")
            .coalesce(1);
    for (String format : List.of("json", "parquet")) {
      events.write().format(format).save(folder.resolve(format).toString());
      try (Stream<Path> files = Files.list(folder.resolve(format))) {
        Path file =
            files.filter(each -> each.toString().endsWith(format)).findFirst().orElseThrow();
        ScreenedBatch screened =
            screen("columns: {id: int, price: 'decimal(9,2)'}", file, null, Position.NONE);

        assertThat(added(screened, "price")).containsExactly("2|12.50");
      }
    }
  }

  @Test
  void aDeleteWithFaultsElsewhereHasItsComputedKeyAndWatermark() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("a.csv"), "op,nr,mark,n\nI,1,5,1\nI,2,5,1\nd,1,6,x\nd,2,4,0\nI,3,5,x\n");
    ScreenedBatch screened =
        screen(
            """
            watermark: mark
            delete_when: op = 'D'
            max_invalid: 1
            columns:
              op: {type: text, compute: upper(op)}
              id: {type: int, aliases: [nr], compute: id + 10}
              mark: {type: int, compute: mark * 2}
              n: {type: int, compute: 7 % n}
            """,
            file, null, Position.NONE);
    assertThat(added(screened, "mark")).containsExactly("12|10");
  }
}
