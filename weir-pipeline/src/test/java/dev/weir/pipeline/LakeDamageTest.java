package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Scratch;
import dev.weir.core.journal.TableStatistics;
import dev.weir.core.parquet.ParquetFooter;
import dev.weir.pipeline.fixture.LakeDamage;
import dev.weir.pipeline.fixture.LakeDamage.Harm;
import dev.weir.pipeline.fixture.LakeDamage.Harmed;
import dev.weir.pipeline.fixture.LakeDamage.Kind;
import dev.weir.pipeline.fixture.OrdersFixture;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.StockIceberg;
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

/** Tests that a damaged file of the lake is an error with a repair, and never a smaller table. */
class LakeDamageTest extends OrdersFixture {
  private static final String DAMAGED = "The table orders is damaged";

  @BeforeEach
  void publishTwice() {
    project.orders(1, "1,10");
    project.run(0);
    project.orders(2, "2,20");
    project.run(0);
  }

  @Test
  void rollbackLeavesDamageBehind() throws IOException {
    LakeDamage.harm(project, "tables.orders", Kind.MANIFEST_LIST, Harm.LAST_BYTE_CUT);
    project.orders(3, "3,30");
    project.run(3).says(DAMAGED);
    project.rollback(2).exits(3).says(DAMAGED);
    project.rollback(1).exits(0);
    assertThat(project.ids()).containsExactly("1");
    assertThat(project.status().out()).doesNotContain("To repair what is damaged");
  }

  @Test
  void rollbackStartsFromTheMetadataBeforeADamagedOne() throws IOException {
    LakeDamage.harm(project, "tables.orders", Kind.METADATA, Harm.CUT);
    project.rollback(2).exits(3).says(DAMAGED);
    project.rollback(1).exits(0);
    assertThat(project.ids()).containsExactly("1");
    project.sql("from orders", 2L).exits(3).says("was lost to damage");
    project.clean().exits(0);
    project.replay("orders").exits(0);
    assertThat(project.ids()).containsExactly("1", "2");
  }

  @Test
  void rollbackGoesOnAroundADamagedTableThatItDoesNotChange() throws IOException {
    project.contract("one", "from: {sql: 'select 1 as n'}");
    project.run(0);
    project.orders(3, "3,30");
    project.run(0);
    LakeDamage.harm(project, "tables.one", Kind.METADATA, Harm.CUT);
    project.rollback(3).exits(0);
    assertThat(project.ids()).containsExactly("1", "2");
    assertThat(project.rows("from one")).containsExactly("1");

    LakeDamage.flip(LakeDamage.files(project, "tables.one", Kind.DATA).get(0), 20);
    project.rollback(4).exits(0);
    project.writeDocs(TableStatistics.Effort.QUICK).says("The table one is damaged");
    assertThat(project.ids()).containsExactly("1", "2", "3");
    project.readiness("one").exits(3);
  }

  @Test
  void replayKeepsTheReleasesThatEarlierMetadataHas() throws IOException {
    LakeDamage.harm(project, "tables.orders", Kind.METADATA, Harm.CUT);
    project.replayDryRun("orders").exits(0);
    project.status().exits(3).says(DAMAGED);
    project.replay("orders").exits(0);
    assertThat(project.rows("select id from orders", 1)).containsExactly("1");
    project.sql("from orders", 2L).exits(3).says("was lost to damage");
    project.rollback(2).exits(3).says("was lost to damage");
    project.clean().exits(0);
    assertThat(project.ids()).containsExactly("1", "2");
  }

  @Test
  void replayNeedsOnlyTheRawCopies() {
    Scratch.deleteTree(project.root().resolve("lake/tables"));
    Scratch.deleteTree(project.root().resolve("lake/quarantine"));
    project.status().exits(3).says(DAMAGED);
    project.replay("orders").exits(0);
    project.orders(3, "3,30");
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "2", "3");
    project.sql("from orders", 1L).exits(3).says("was lost to damage");
  }

  @Test
  void aTableThatAnotherEngineDroppedIsNotAnEmptyOne() {
    project.alterCatalog("DELETE FROM iceberg_tables WHERE table_namespace = 'tables'");
    project.sql("from orders").exits(3).says("no longer in the catalog");
    project.clean().exits(3);
    project.orders(3, "1,30");
    project.run(3).says("no longer in the catalog");
    project.skip("3").exits(0);
    project.replay("orders").exits(0);
    assertThat(project.ids()).containsExactly("1", "2");
  }

  @Test
  void settledDamageInAnEarlierReleaseStopsNeitherCleanNorRelocate() throws IOException {
    Harmed list = LakeDamage.harm(project, "tables.orders", Kind.MANIFEST_LIST, Harm.BIT_FLIPPED);
    Path home = project.root();
    PipelineProject moved = new PipelineProject(Files.move(home, temp.resolve("moved")));
    moved.relocate().exits(3).says(DAMAGED, "Nothing was changed");
    Files.move(moved.root(), home);
    project.replay("orders").exits(0);
    project.clean().exits(0);
    list.restore();
    assertThat(project.rows("from orders", 2)).hasSize(2);

    Files.delete(list.file());
    Files.move(home, moved.root());
    moved.relocate().exits(0);
    assertThat(moved.ids()).containsExactly("1", "2");
    assertThat(moved.rows("from orders", 1)).hasSize(1);
    moved.sql("from orders", 2L).exits(3).says("was lost to damage");
  }

  /** Lakes of stored format 1 have no checksums. */
  @Test
  void filesWithoutChecksumsAreComparedWithTheirCountsAndThenGetOne() throws IOException {
    for (Kind kind : Kind.values()) {
      Path file = LakeDamage.files(project, "tables.orders", kind).get(0);
      project.alterCatalog("DELETE FROM weir_checksums");
      Harmed harmed = LakeDamage.harm(file, Harm.LAST_BYTE_CUT, new Random(1));
      project.sql("from orders").exits(3).says(DAMAGED, file.toString());
      project.status().exits(3).says(DAMAGED);
      project.clean(1).exits(3).says(DAMAGED);
      harmed.restore();
      project.run(0);
      assertThat(project.ids()).containsExactly("1", "2");
      harmed = LakeDamage.harm(file, Harm.BIT_FLIPPED, new Random(1));
      project.sql("from orders").exits(3).says("has changed since Weir wrote it");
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
  void ofALargeTableTheColumnsThatAreReadAreVerified() throws IOException {
    project.contract(
        "big",
        "from: {sql: 'select range as id, {n: range} as s, sha256(range::text) as pad from"
            + " range(300000)'}");
    project.run().exits(0);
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
      project.sql(query).exits(3).says("The table big is damaged");
    }
    project.contract("longest", "from: {sql: 'select max(length(pad)) as n from big'}");
    project.run().exits(3).says("replay big");
    project.status("big").exits(3);

    ColumnMetaData nested = chunks.get(1).getMeta_data();
    LakeDamage.flip(
        file, ParquetFooter.firstPageOf(nested) + nested.getTotal_compressed_size() / 2);
    project.sql("select sum(s.n) from big").exits(3).says("is damaged");
    LakeDamage.flip(file, Files.size(file) - 100);
    project.sql("select count(*) from big").exits(3).says("is damaged");
  }

  @Test
  void otherToolsTablesAreLeftAlone() throws IOException {
    List<String> names =
        List.of("tables.theirs", "history.orders", "violations.orders__theirs", "own.orders");
    try (JdbcCatalog catalog = StockIceberg.open(project)) {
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
    project.rollback(2).exits(0);
    project.clean(1).exits(0);
    project.contract("theirs", "from: {sql: 'select 1 as one'}");
    project.skip("3").exits(0);
    project.run(2).says("another tool's table named tables.theirs");
    PipelineProject moved = new PipelineProject(Files.move(project.root(), temp.resolve("moved")));
    moved.relocate().exits(0);
    moved.clean().exits(0);
    assertThat(theirs(moved)).hasSize(14).isEqualTo(theirs);
  }

  private static Map<Path, Integer> theirs(PipelineProject project) throws IOException {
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
