package dev.weir.pipeline.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.parquet.ParquetFooter;
import dev.weir.pipeline.fixture.CallResult;
import dev.weir.pipeline.fixture.LakeDamage;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.ReleaseAnswers;
import dev.weir.pipeline.fixture.StockIceberg;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.parquet.format.SchemaElement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Widens, retypes, drops and repartitions the columns of a merged table and of its product, with
 * rollbacks and cleaning in between. Every kept release must keep its rows. More: -Dweir.steps=100
 * -Dweir.seed=2.
 *
 * <p>With -Dweir.lakes=DIR the lakes stay there, each with the answers that Spark must give.
 */
class TypeChangeModelTest {
  private static final List<String> NUMBERS =
      List.of("text", "int", "bigint", "decimal(9,0)", "decimal(18,0)", "decimal(25,0)");

  /** The empty type stands for a column that the contract has dropped. */
  private static final List<String> DAYS = List.of("text", "date", "timestamp", "");

  private static final Map<String, String> WIDER =
      Map.of("int", "bigint", "decimal(9,0)", "decimal(18,0)", "decimal(18,0)", "decimal(25,0)");

  private record Columns(String number, String day, List<String> partitions) {}

  /** The rows are each key's number. A key's day follows from that. */
  private record State(Columns columns, Map<Integer, Integer> rows) {}

  private final Random random = new Random(Long.getLong("weir.seed", 1));
  private final TreeMap<Long, State> releases = new TreeMap<>();
  private ReleaseAnswers answers;
  private Map<Integer, Integer> rows = new TreeMap<>();
  private Columns columns;
  private PipelineProject project;
  private int night;
  @TempDir Path temp;

  private void start(String name) {
    answers = new ReleaseAnswers(temp, name);
    project = answers.project();
  }

  @Test
  void everyReleaseKeepsItsRows() {
    start("evolved");
    deliver(new Columns("text", "date", List.of("v", "month(d)")));
    replay(new Columns("int", "text", List.of("v")));
    deliver(new Columns("bigint", "text", List.of("v")));
    rollback(1);
    deliver(columns);
    for (int step = 0; step < Integer.getInteger("weir.steps", 6); step++) {
      switch (random.nextInt(6)) {
        case 0, 1 ->
            deliver(
                partitioned(WIDER.getOrDefault(columns.number(), columns.number()), columns.day()));
        case 2, 3 -> replay(partitioned(any(NUMBERS), any(DAYS)));
        case 4 -> rollback(any(List.copyOf(releases.keySet())));
        default -> clean(8);
      }
    }
    replay(new Columns("decimal(18,0)", "date", List.of("v")));
    deliver(new Columns("decimal(25,0)", "date", List.of("v")));
    clean(releases.size());
    releases.forEach(this::assertHolds);
    answers.save();
  }

  @Test
  void filesHaveTheTypesOfIcebergsSpec() throws IOException {
    start("types");
    String columns =
        "range::int as i, range as l, ((range - 70000) * 100000000000000.25)::decimal(22,2) as"
            + " many, if(range % 5 = 0, null, range % 3 - 1)::decimal(30,0) as few, 'k' || range %"
            + " 4 as t, [{p: (-range)::decimal(19,0)}, null] as nested, 1::decimal(38,0) as widest";
    String query = "select " + columns + " from range(140000)";
    project.contract("kinds", "from: {sql: \"" + query + "\"}");
    project.run().exits(0);

    Path file = LakeDamage.files(project, "tables.kinds", LakeDamage.Kind.DATA).get(0);
    assertThat(ParquetFooter.read(file).content().getSchema())
        .filteredOn(SchemaElement::isSetType)
        .extracting(
            field ->
                field.getName() + " " + field.getConverted_type() + " " + field.getType_length())
        .containsExactly(
            "i null 0",
            "l null 0",
            "many DECIMAL 10",
            "few DECIMAL 13",
            "t UTF8 0",
            "p DECIMAL 9",
            "widest DECIMAL 16",
            "_weir_rank null 0");
    assertThat(project.rows("select count(*) from (from kinds intersect all " + query + ")"))
        .containsExactly("140000");
    answers.expect(1, "select count(*) from kinds {} where few = -1 and t = 'k1'", List.of("9333"));
    answers.expect(
        1,
        "select i, cast(many as string) from kinds {} where many < -6999900000000017500",
        List.of("0|-7000000000000017500.00"));
    answers.save();
    try (JdbcCatalog catalog = StockIceberg.open(project)) {
      org.apache.iceberg.Table table = catalog.loadTable(TableIdentifier.of("tables", "kinds"));
      assertThat(
              List.of(
                  table.location(),
                  table.currentSnapshot().manifestListLocation(),
                  table.currentSnapshot().allManifests(table.io()).get(0).path(),
                  table.newScan().planFiles().iterator().next().file().location()))
          .allMatch(uri -> uri.startsWith("file:/"));
    }
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private Columns partitioned(String number, String day) {
    List<String> partitions = new ArrayList<>(random.nextBoolean() ? List.of("v") : List.of());
    if (!day.isEmpty() && random.nextBoolean()) {
      partitions.add(day.equals("text") ? "d" : any(List.of("day(d)", "month(d)", "year(d)")));
    }
    return new Columns(number, day, partitions);
  }

  private void declare(Columns next) {
    columns = next;
    String partitions =
        next.partitions().isEmpty() ? "" : "partition_by: " + next.partitions() + "\n";
    project.contract(
        "t",
        "from: {files: 'inbox/*/t.csv'}\nload: merge\nkey: [id]\nextra_columns: ignore\n"
            + partitions
            + "columns: {id: int, v: '"
            + next.number()
            + (next.day().isEmpty() ? "'}" : "', d: " + next.day() + "}"));
    project.contract("copy", partitions + "from: {sql: 'select * from t'}");
  }

  private void deliver(Columns next) {
    declare(next);
    List<String> lines = new ArrayList<>(List.of("id,v,d"));
    night++;
    for (int id : List.of(night + 2, 1 + random.nextInt(night + 1))) {
      rows.put(id, 1 + random.nextInt(3));
      lines.add(id + "," + rows.get(id) + "," + day(rows.get(id)));
    }
    project.deliver(night, "t", lines.toArray(String[]::new));
    publish(project.run());
  }

  private static String day(int number) {
    return "2026-0" + number + "-01";
  }

  private void replay(Columns next) {
    declare(next);
    publish(project.replay("t"));
  }

  private void rollback(long release) {
    declare(releases.get(release).columns());
    rows = new TreeMap<>(releases.get(release).rows());
    publish(project.rollback(release));
    for (String undone :
        project.rows("select delivery from quality.deliveries where state = 'blocked'")) {
      project.skip(undone).exits(0);
    }
  }

  private void clean(int keep) {
    project.clean(keep).exits(0);
    releases.headMap(releases.lastKey() - keep, true).clear();
  }

  private void publish(CallResult<?> result) {
    result.exits(0);
    releases.put(
        releases.isEmpty() ? 1 : releases.lastKey() + 1, new State(columns, new TreeMap<>(rows)));
  }

  private void assertHolds(long release, State state) {
    boolean hasDay = !state.columns().day().isEmpty();
    String values =
        "id, cast(v as int) as n" + (hasDay ? ", substr(cast(d as string), 1, 10) as s" : "");
    Function<Map.Entry<Integer, Integer>, String> text =
        row -> row.getKey() + "|" + row.getValue() + (hasDay ? "|" + day(row.getValue()) : "");
    for (String table : List.of("t", "copy")) {
      answers.expect(
          release,
          "select " + values + " from " + table + " {} order by id",
          state.rows().entrySet().stream().map(text).toList());
      assertThat(StockIceberg.records(project, "tables." + table, release))
          .isEqualTo(state.rows().size());
    }
    // Other engines skip files by their partitions and bounds.
    answers.expectOfOtherEngines(
        release,
        "select "
            + values
            + " from t {} where v = "
            + (state.columns().number().equals("text") ? "'2'" : "2")
            + " order by id",
        state.rows().entrySet().stream().filter(row -> row.getValue() == 2).map(text).toList());
  }
}
