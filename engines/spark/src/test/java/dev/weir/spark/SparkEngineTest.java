package dev.weir.spark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.Suite;
import dev.weir.core.ExitCode;
import dev.weir.core.Scratch;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.engine.QueryReferences;
import dev.weir.core.engine.Row;
import dev.weir.core.engine.TableName;
import dev.weir.core.engine.TableWriteSpec;
import dev.weir.core.engine.WrittenFile;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchReader;
import dev.weir.core.gate.Gate;
import dev.weir.core.gate.ScreenedBatch;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.StagingWriter;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.lineage.ColumnTracer;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.StoredSchema;
import dev.weir.core.sql.TableScan;
import dev.weir.core.sql.Type;
import dev.weir.testkit.EngineUnderTest;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What ends up in tables, beside the verdicts that the kit compares, is the embedded engine's. */
class SparkEngineTest {
  private static final EngineSession DUCKDB = EngineSettings.DEFAULT.open(Scratch::temporary);
  private static final EngineSession SPARK = LocalSpark.session();

  @TempDir Path folder;

  @AfterAll
  static void close() {
    DUCKDB.close();
    SPARK.close();
  }

  private static List<List<Object>> rows(EngineSession session, Relation relation) {
    return session.engine().rows(relation).stream().map(Row::values).toList();
  }

  private static Path parquet(String select) {
    return DUCKDB.writer().writeWorkingFile(new Relation.UserQuery(select)).path();
  }

  @Test
  void aChangedByteFailsItsPagesChecksum() throws IOException {
    Path written = folder.resolve("written");
    LocalSpark.SESSION
        .sql("select 'paid' as status")
        .write()
        .option("compression", "none")
        .parquet(written.toString());
    byte[] bytes;
    try (var files = Files.list(written)) {
      bytes =
          Files.readAllBytes(
              files.filter(file -> file.toString().endsWith(".parquet")).findFirst().orElseThrow());
    }
    bytes[new String(bytes, ISO_8859_1).indexOf("paid")] = 'l';
    Path changed = Files.write(folder.resolve("changed.parquet"), bytes);

    Verdict verdict =
        EngineUnderTest.checkFiles(
            SPARK, changed, Suite.parse("t", "checks: [not_null: status]").contract(), Map.of());

    assertThat(verdict.exitCode()).isEqualTo(ExitCode.DATA_FAILED);
    assertThat(verdict.toString()).contains("changed.parquet cannot be read", "checksum");
  }

  private static void assertSame(Function<EngineSession, Relation> relation) {
    assertThat(rows(SPARK, relation.apply(SPARK)))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(rows(DUCKDB, relation.apply(DUCKDB)));
  }

  @Test
  void valuesAreSpelledAlikeAsTextAndAsJson() {
    Relation file =
        new Relation.ParquetFiles(
            List.of(
                parquet(
                    """
                    SELECT d::DOUBLE AS d, 0.1::FLOAT AS f, 5.00::DECIMAL(9,2) AS small, 1.50::DECIMAL(30,2) AS wide,
                      TIMESTAMP '1500-03-01 02:30:00.25' AS t, TIMESTAMPTZ '2026-03-29 02:30:00+02' AS z,
                      TIMESTAMP_NS '2026-01-01 00:00:00.000001' AS ns, DATE '1582-10-10' AS day,
                      [{'a b': 'it''s', 'n': 1}, {'a b': 'x', 'n': NULL}, {'a b': '', 'n': 2}, NULL] AS list
                    FROM unnest(['1', '-0.0', '1e15', '1e16', '1e21', '0.0001', '1.5e-5', '1e-7', '2e-3', '2e23', 'nan', '-inf']) AS v(d)\
                    """)),
            false);
    List<String> names = DUCKDB.engine().describe(file).names();
    // In JSON, DuckDB gives these two the same values with more digits.
    List<String> members =
        names.stream().filter(name -> !Set.of("f", "wide").contains(name)).toList();
    Expr json = Sql.call(Fn.TO_JSON, new Expr.Struct(members, Sql.columns(members)));

    assertSame(
        session ->
            file.select(
                Sql.asKeys(
                    Sql.concat(Sql.columns(names), List.of(json)).stream()
                        .map(value -> value.cast(Type.TEXT))
                        .toList())));
  }

  @Test
  void stagedTextIsReadAsItWasWritten() {
    for (String more : List.of("", "\r\n\n\r")) {
      assertSame(
          session -> {
            try (StagingWriter out = new StagingWriter(session.scratch(), List.of("a", "b"))) {
              long position = 0;
              for (String text :
                  List.of(
                      "",
                      " ",
                      "\"",
                      "\"\"",
                      "\\",
                      "\\\"",
                      "a\0\"b\0",
                      "\0\0",
                      "#",
                      "\uFEFF,",
                      "null")) {
                out.add(position++, List.of(text + more, text));
              }
              return out.relation();
            }
          });
    }
  }

  @Test
  void dirtyFilesAreTypedAndQuarantinedAlike() throws IOException {
    Path csv = folder.resolve("_a [1]:*.csv.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(csv))) {
      out.write(
          """
          id;price;at;short;zoned;flag;tags
          +1;1 234,50;31.01.2026 1:05 pm;1/Feb/69;2026-01-01 00:00:00+0545;Yes;"[{""n"": 100}]"
          2.0;7;29.02.2024 1:05 AM;1/feb/68;2026-01-01T00:00:00.5Z;n;[]
          99999999999;0,125;30.02.2026 1:05 AM;;2026-01-01 00:00:00-03;?;"[{""m"": 1}]"
          4;-3,5;01.12.2026 12:00 am;31/DEC/99;2026-06-01 23:59:59+02:00;0;
          too;few
          """
              .getBytes(UTF_8));
    }
    Contract contract =
        Suite.parse(
                "t",
                """
                max_invalid: 9
                columns:
                  id: int
                  price: {type: 'decimal(9,2)', checks: [{between: {min: 0}, on_fail: quarantine, max_failures: 9}]}
                  at: {type: timestamp, parse: 'dd.MM.yyyy h:mm a'}
                  short: {type: date, parse: d/MMM/yy}
                  zoned: timestamptz
                  flag: boolean
                  tags: list<struct<n int>>
                """)
            .contract();
    IdentityHashMap<EngineSession, ScreenedBatch> sifted = new IdentityHashMap<>();
    for (EngineSession session : List.of(DUCKDB, SPARK)) {
      Batch batch =
          new BatchReader(session, contract).load(new DataFile(csv, "a.csv.gz"), Schema.NONE);
      sifted.put(session, new Gate(session, contract).screen(batch, null, Tables.NONE));
    }

    assertSame(session -> sifted.get(session).accepted().rows());
    assertSame(session -> sifted.get(session).quarantine());
  }

  @Test
  void filesOfOtherTypesAreOneTableWithTheirPositions() throws IOException {
    List<Path> files =
        List.of(
            Files.move(
                parquet("SELECT 1::INT AS a, 'x' AS _metadata"), folder.resolve("_{a}*:.parquet")),
            parquet("SELECT 1.5::DECIMAL(9,1) AS a, true AS b FROM range(3)"));
    Relation all = new Relation.ParquetFiles(files, true);

    assertSame(session -> all.columns(List.of(Position.COLUMN, "a", "b", "_metadata")));
  }

  @Test
  void storedFilesAreReadByIdAfterARenameAndAWidening() {
    Type items = Type.list(Type.struct(List.of(new Field("n", Type.INT))));
    Map<List<String>, Integer> nested =
        Map.of(
            List.of("items"),
            2,
            List.of("items", "element"),
            3,
            List.of("items", "element", "n"),
            4);
    Map<List<String>, Integer> ids = new HashMap<>(nested);
    ids.putAll(Map.of(List.of("old"), 1, List.of("renamed"), 1, List.of("added"), 5));
    StoredSchema before =
        new StoredSchema(
            new Schema(List.of(new Field("old", Type.INT), new Field("items", items))), ids);
    StoredSchema after =
        new StoredSchema(
            new Schema(
                List.of(
                    new Field("renamed", Type.BIGINT),
                    new Field("items", items),
                    new Field("added", Type.TEXT))),
            ids);
    Relation rows =
        new Relation.UserQuery(
            "SELECT int(id) AS old, array(named_struct('n', 7)) AS items, id % 2 AS "
                + TableWriteSpec.PARTITION
                + " FROM range(5)");

    List<WrittenFile> written =
        SPARK
            .writer()
            .writeTable(rows, new TableWriteSpec(SPARK.scratch().newFile("part"), before, true, 5));
    List<String> paths = written.stream().map(file -> file.path().toString()).toList();

    assertThat(written).extracting(WrittenFile::rows).containsExactly(3L, 2L);
    assertSame(session -> TableScan.of(after, paths, true, TableScan.Storage.LOCAL));
    assertThat(
            rows(
                    DUCKDB,
                    new Relation.UserQuery(
                        "SELECT list(field_id) FROM parquet_schema('"
                            + paths.get(0)
                            + "') WHERE field_id > 0"))
                .get(0))
        .containsExactly(List.of(1L, 2L, 3L, 4L));
  }

  @Test
  void refusalOnAnExecutorKeepsItsWords() throws IOException {
    Verdict verdict =
        EngineUnderTest.checkFiles(
            SPARK,
            Files.writeString(folder.resolve("a.csv"), "a,a\n1,2\n"),
            Suite.parse("t", "checks: [not_null: a]").contract(),
            Map.of());

    assertThat(verdict.exitCode()).isEqualTo(ExitCode.DATA_FAILED);
    assertThat(verdict.checks().get(0).finding()).contains("have the same name");
  }

  @Test
  void columnsAreFollowedThroughAQuery() {
    Engine engine = SPARK.engine();
    Map<String, List<ColumnName>> tables = new HashMap<>();
    Map.of("people", List.of("city", "email", "id"), "orders", List.of("contact", "id"))
        .forEach(
            (table, columns) -> {
              engine.bind(
                  TableName.of(table),
                  new Relation.Empty(
                      new Schema(
                          columns.stream().map(name -> new Field(name, Type.TEXT)).toList())));
              tables.put(table, columns.stream().map(name -> new ColumnName(table, name)).toList());
            });
    // An x for each column that may hold people.email.
    String cases =
        """
        .x. select * from people
        x... select email, count(*), count(distinct email), max(city) from people group by 1 having count(*) > 1 order by 1 limit 3
        ..x. select * from people join orders using (id)
        ..x. select * from people natural left join orders
        x. select contact, o.id from orders o join people p on lower(contact) = p.email
        x. select * from orders where contact in (select email from people)
        x. select * from orders where exists (select 1 from people where email = contact)
        x. select * from orders left semi join people on contact = email
        x. with t(a, b) as (select email, city from people) select distinct * from t
        .x select * from orders union all select city, email from people
        x. select b, c from people as t(a, b, c)
        xx. select to_json(struct(*)), hash(p.*), case when id = '1' then city end from people p
        x. select transform(array(id), v -> concat(v, email)), transform(array(id), v -> v) from people
        .x select row_number() over (order by email), lag(id, 1, email) over (order by id) from people
        x. select s.e, c from (select named_struct('e', email) s, city c from people)
        .x. select id, explode(array(email)), current_date from people
        x. select (select max(email) from people), (select count(email) from people)
        xx select id, e from people lateral view explode(array(email)) t as e
        """;
    for (String line : cases.lines().toList()) {
      String query = line.split(" ", 2)[1];
      String hidden =
          ColumnTracer.sources(
                  engine.inspect(query).tree(),
                  tables,
                  engine.describe(new Relation.UserQuery(query)).names())
              .stream()
              .map(
                  sources ->
                      sources.contains(new ColumnName("people", "email"))
                              || sources.contains(ColumnName.anyOf("people"))
                          ? "x"
                          : ".")
              .collect(Collectors.joining());
      assertThat(hidden + " " + query).isEqualTo(line);
    }
  }

  @Test
  void queriesTellWhatTheyRead() {
    Engine engine = SPARK.engine();
    QueryReferences reads =
        engine.inspect(
            "with orders as (select \"Id\", ';' from Orders) select o.*, (select max(x) from"
                + " lake.b) from orders o; -- end");

    assertThat(reads.tables())
        .containsExactlyInAnyOrder(TableName.of("orders"), new TableName("lake", "b"));
    assertThat(reads.columns()).containsExactlyInAnyOrder("id", "x");
    assertThat(reads.statement()).endsWith("from orders o");

    assertThat(
            engine.inspect("select reflect('java.lang.System', 'getenv', 'X')").externalFunctions())
        .containsExactly("reflect");
    assertThatThrownBy(() -> engine.inspect("drop table a"))
        .isInstanceOfSatisfying(
            EngineException.class,
            e -> assertThat(e.fault()).isEqualTo(EngineException.Fault.QUERY));
  }
}
