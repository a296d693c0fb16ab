package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.LakeDamage.Harm;
import dev.weir.cli.LakeDamage.Harmed;
import dev.weir.cli.LakeDamage.Kind;
import dev.weir.core.Scratch;
import dev.weir.core.parquet.ParquetFooter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LakeDamageTest extends ProjectTest {
  private static final String DAMAGED = "The table orders is damaged";

  @BeforeEach
  void publishTwice() {
    project.orders(1, "1,10");
    project.run(0);
    project.orders(2, "2,20");
    project.run(0);
  }

  @Test
  void everyReaderRefusesAChangedDataFile() throws IOException {
    project.orders(3, "1,30");
    project.run(1);
    for (Path file : LakeDamage.files(project, "tables.orders", Kind.DATA)) {
      LakeDamage.flip(file, 20);
    }
    project.weir("profile", "orders").exits(3).says(DAMAGED);
    project.weir("diff", "orders@1", "orders").exits(3).says(DAMAGED);
    project.weir("rows", "orders", "id_unique").exits(3).says(DAMAGED);
    project.weir("rollback", "1").exits(3).says(DAMAGED);
    project.weir("docs").exits(3).says(DAMAGED);
    assertThat(project.docs()).contains(DAMAGED);
    String suite =
        project.write("s.yml", "columns: {o: {checks: [{references: orders.id}]}}").toString();
    project
        .weir("check", project.write("o.csv", "o\n1\n").toString(), "--suite", suite)
        .exits(3)
        .says(DAMAGED);
  }

  @Test
  void rollbackLeavesDamageBehind() throws IOException {
    LakeDamage.harm(project, "tables.orders", Kind.MANIFEST_LIST, Harm.LAST_BYTE_CUT);
    project.orders(3, "3,30");
    project.run(3).says(DAMAGED);
    project.weir("rollback", "2").exits(3).says(DAMAGED);
    project.weir("rollback", "1").exits(0);
    assertThat(project.ids()).containsExactly("1");
    assertThat(project.weir("status").out()).doesNotContain("Restore what is damaged");
  }

  @Test
  void rollbackStartsFromTheMetadataBeforeADamagedOne() throws IOException {
    LakeDamage.harm(project, "tables.orders", Kind.METADATA, Harm.CUT);
    project.weir("rollback", "2").exits(3).says(DAMAGED);
    project.weir("rollback", "1").exits(0);
    assertThat(project.ids()).containsExactly("1");
    project.weir("sql", "from orders", "--release", "2").exits(3).says("was lost to damage");
    project.weir("clean").exits(0);
    project.weir("replay", "orders").exits(0);
    assertThat(project.ids()).containsExactly("1", "2");
  }

  @Test
  void rollbackGoesOnAroundADamagedTableThatItDoesNotChange() throws IOException {
    project.contract("one", "from: {sql: 'select 1 as n'}");
    project.run(0);
    project.orders(3, "3,30");
    project.run(0);
    LakeDamage.harm(project, "tables.one", Kind.METADATA, Harm.CUT);
    project.weir("rollback", "3").exits(0);
    assertThat(project.ids()).containsExactly("1", "2");
    assertThat(project.rows("from one")).containsExactly("1");

    LakeDamage.flip(LakeDamage.files(project, "tables.one", Kind.DATA).get(0), 20);
    project.weir("rollback", "4").exits(0).says("The table one is damaged");
    assertThat(project.ids()).containsExactly("1", "2", "3");
    project.weir("status", "one", "--ready").exits(3);
  }

  @Test
  void replayKeepsTheReleasesThatEarlierMetadataHas() throws IOException {
    LakeDamage.harm(project, "tables.orders", Kind.METADATA, Harm.CUT);
    project.weir("replay", "orders", "--dry-run").exits(0);
    project.weir("status").exits(3).says(DAMAGED);
    project.weir("replay", "orders").exits(0);
    assertThat(project.rows("select id from orders", 1)).containsExactly("1");
    project.weir("sql", "from orders", "--release", "2").exits(3).says("was lost to damage");
    project.weir("rollback", "2").exits(3).says("was lost to damage");
    project.weir("clean").exits(0);
    assertThat(project.ids()).containsExactly("1", "2");
  }

  @Test
  void replayNeedsOnlyTheRawCopies() {
    Scratch.deleteTree(project.root().resolve("lake/tables"));
    Scratch.deleteTree(project.root().resolve("lake/quarantine"));
    project.weir("status").exits(3).says(DAMAGED);
    project.weir("replay", "orders").exits(0);
    project.orders(3, "3,30");
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "2", "3");
    project.weir("sql", "from orders", "--release", "1").exits(3).says("was lost to damage");
  }

  @Test
  void aTableThatAnotherEngineDroppedIsNotAnEmptyOne() {
    project.alterCatalog("DELETE FROM iceberg_tables WHERE table_namespace = 'tables'");
    project.weir("sql", "from orders").exits(3).says("no longer in the catalog");
    project.weir("clean").exits(3);
    project.orders(3, "1,30");
    project.run(3).says("no longer in the catalog");
    project.weir("skip", "3").exits(0);
    project.weir("replay", "orders").exits(0);
    assertThat(project.ids()).containsExactly("1", "2");
  }

  @Test
  void settledDamageInAnEarlierReleaseStopsNeitherCleanNorRelocate() throws IOException {
    Harmed list = LakeDamage.harm(project, "tables.orders", Kind.MANIFEST_LIST, Harm.BIT_FLIPPED);
    Path home = project.root();
    TempProject moved = new TempProject(Files.move(home, temp.resolve("moved")));
    moved.weir("relocate").exits(3).says(DAMAGED, "Nothing was changed");
    Files.move(moved.root(), home);
    project.weir("replay", "orders").exits(0);
    project.weir("clean").exits(0);
    list.restore();
    assertThat(project.rows("from orders", 2)).hasSize(2);

    Files.delete(list.file());
    Files.move(home, moved.root());
    moved.weir("relocate").exits(0);
    assertThat(moved.ids()).containsExactly("1", "2");
    assertThat(moved.rows("from orders", 1)).hasSize(1);
    moved.weir("sql", "from orders", "--release", "2").exits(3).says("was lost to damage");
  }

  /** Format 1 wrote no checksums. */
  @Test
  void filesWithoutChecksumsAreComparedWithTheirCountsAndThenGetOne() throws IOException {
    for (Kind kind : Kind.values()) {
      Path file = LakeDamage.files(project, "tables.orders", kind).get(0);
      project.alterCatalog("DELETE FROM weir_checksums");
      Harmed harmed = LakeDamage.harm(file, Harm.LAST_BYTE_CUT, new Random(1));
      project.weir("sql", "from orders").exits(3).says(DAMAGED, file.toString());
      project.weir("status").exits(3).says(DAMAGED);
      project.weir("clean", "--keep", "1").exits(3).says(DAMAGED);
      harmed.restore();
      project.run(0);
      assertThat(project.ids()).containsExactly("1", "2");
      harmed = LakeDamage.harm(file, Harm.BIT_FLIPPED, new Random(1));
      project.weir("sql", "from orders").exits(3).says("has changed since Weir wrote it");
      harmed.restore();
    }
  }

  @Test
  void aChangedRawCopyIsNeverLoaded() throws IOException {
    project.orders(3, "3,-10");
    project.run(1);
    String raw = project.rows("select raw from quality.deliveries where delivery = 3").get(0);
    project.write("lake/" + raw, "id,amount\n3,110\n");
    project.run(3).says("missing or was changed");
    assertThat(project.ids()).containsExactly("1", "2");
  }

  @Test
  void aDamagedSatelliteGetsItsHistoryBackFromItsInput() throws IOException {
    project.contract(
        "people",
        "{from: {files: 'inbox/*/people.csv'}, load: merge, key: [id], columns: {id: int, town:"
            + " text}}");

    project.contract(
        "sat_person",
        "from: {vault: {satellite: person, of: people, key: [id], attributes: [town]}}");
    for (int night = 1; night <= 2; night++) {
      project.deliver(night, "people", "id,town", "1,t" + night);
      project.run(0);
    }
    List<String> history = project.rows("from sat_person order by all");
    assertThat(history).hasSize(2);
    project.weir("replay", "sat_person").exits(2).says("is a product");
    LakeDamage.harm(project, "tables.sat_person", Kind.DATA, Harm.DELETED);
    project.weir("replay", "sat_person").exits(0).says("people is replayed too");
    assertThat(project.rows("from sat_person order by all")).isEqualTo(history);
  }

  @Test
  void ofALargeTableTheColumnsThatAreReadAreVerified() throws IOException {
    project.contract(
        "big",
        "from: {sql: 'select range as id, {n: range} as s, sha256(range::text) as pad from"
            + " range(300000)'}");
    project.weir("run", "--no-docs").exits(0);
    Path file = LakeDamage.files(project, "tables.big", Kind.DATA).get(0);
    List<ColumnChunk> chunks =
        ParquetFooter.read(file).content().getRow_groups().get(1).getColumns();
    assertThat(Files.size(file)).isGreaterThan(16 << 20);
    ColumnMetaData pad = chunks.get(2).getMeta_data();
    LakeDamage.flip(file, ParquetFooter.firstPageOf(pad) + pad.getTotal_compressed_size() / 2);
    assertThat(project.rows("select max(id), max(s.n) from big")).containsExactly("299999|299999");
    for (String query :
        List.of(
            "select max(pad || '') from big",
            "select count(*) from big where pad like 'ab%'",
            "select id from big where pad > 'ffff'",
            "from big order by hash(id) limit 1",
            "select count(*) from big a join big b using (pad)",
            "from (summarize big)")) {
      project.weir("sql", query).exits(3).says("The table big is damaged");
    }
    project.contract("longest", "from: {sql: 'select max(length(pad)) as n from big'}");
    project.weir("run", "--no-docs").exits(3).says("replay big");
    project.weir("status", "big").exits(3);

    ColumnMetaData nested = chunks.get(1).getMeta_data();
    LakeDamage.flip(
        file, ParquetFooter.firstPageOf(nested) + nested.getTotal_compressed_size() / 2);
    project.weir("sql", "select sum(s.n) from big").exits(3).says("is damaged");
    LakeDamage.flip(file, Files.size(file) - 100);
    project.weir("sql", "select count(*) from big").exits(3).says("is damaged");
  }

  @Test
  void otherToolsTablesAreLeftAlone() throws IOException {
    List<String> names =
        List.of("tables.theirs", "history.orders", "violations.orders__theirs", "own.orders");
    try (JdbcCatalog catalog = StockIcebergTest.open(project)) {
      Table orders = catalog.loadTable(TableIdentifier.of("tables", "orders"));
      for (String name : names) {
        Table table = catalog.createTable(TableIdentifier.parse(name), orders.schema());
        table.newAppend().commit();
      }
    }
    project.alterCatalog(
        "INSERT INTO iceberg_tables VALUES ('weir', 'tables', 'far', 'hdfs://x/1.json', NULL,"
            + " 'TABLE')");
    Path data = LakeDamage.files(project, "tables.orders", Kind.DATA).get(0);
    project.write("lake/tables/orders_copy/data/" + data.getFileName(), Files.readAllBytes(data));
    project.write("lake/tables/orders/data/00000-0-theirs.parquet", "theirs");
    Map<Path, Integer> theirs = theirs(project);

    project.orders(3, "3,30");
    project.run(0);
    project.weir("rollback", "2").exits(0);
    project.weir("clean", "--keep", "1").exits(0);
    project.contract("theirs", "from: {sql: 'select 1 as one'}");
    project.weir("skip", "3").exits(0);
    project.run(2).says("another tool's table named tables.theirs");
    TempProject moved = new TempProject(Files.move(project.root(), temp.resolve("moved")));
    moved.weir("relocate").exits(0);
    moved.weir("clean").exits(0);
    assertThat(theirs(moved)).hasSize(14).isEqualTo(theirs);
  }

  private static Map<Path, Integer> theirs(TempProject project) throws IOException {
    Map<Path, Integer> found = new TreeMap<>();
    project.files("lake").forEach((file, hash) -> found.put(project.root().relativize(file), hash));
    found
        .keySet()
        .removeIf(
            file ->
                file.startsWith("lake/docs")
                    || !file.toString().matches(".*(theirs|_copy|/history/|/own/).*"));
    return found;
  }
}
