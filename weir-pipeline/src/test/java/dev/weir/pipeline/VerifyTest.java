package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.groups.Tuple.tuple;

import dev.weir.core.Progress;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.lake.damage.Damage;
import dev.weir.lake.verify.Verification;
import dev.weir.pipeline.fixture.LakeDamage;
import dev.weir.pipeline.fixture.LakeDamage.Harm;
import dev.weir.pipeline.fixture.LakeDamage.Kind;
import dev.weir.pipeline.fixture.OrdersFixture;
import dev.weir.pipeline.fixture.StockIceberg;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class VerifyTest extends OrdersFixture {
  private void publishTwice() {
    project.contract(
        "orders",
        "{from: {files: 'inbox/*/orders.csv'}, max_invalid: 1, columns: {id: int, amount: int}}");
    project.orders(1, "1,10", "x,10");
    project.run(0);
    project.orders(2, "2,20", "3,30");
    project.run(0);
  }

  private List<Damage> damage() {
    return project.verify().exits(1).value().damage();
  }

  private String path(Path file) {
    return project.root().resolve("lake").relativize(file).toString();
  }

  /** Changes the catalog and its log alike, as a fault in Weir would. */
  private void miscount(String... statements) {
    try (Lake lake = Lake.require(project.settings());
        Lease lease = lake.lock(Progress.NONE)) {
      lease.write(() -> Stream.of(statements).forEach(lake.database()::update));
    }
  }

  @Test
  void findsWhatLiesBelowDamagedMetadataAndChangesNothing() throws IOException {
    project.verify().exits(2).says("There is no lake");
    publishTwice();
    project.write("lake/tables/orders/data/leftover.parquet", "left");
    project.write("lake/raw/orders/leftover", "left");
    project.contract("orders", "not: [a contract");
    project.verify().exits(0);

    List<Path> data = LakeDamage.files(project, "tables.orders", Kind.DATA);
    Path metadata = LakeDamage.harm(project, "tables.orders", Kind.METADATA, Harm.CUT).file();
    String raw = project.rows("select raw from quality.deliveries where delivery = 2").get(0);
    LakeDamage.flip(project.root().resolve("lake/" + raw), 3);
    for (Path file : data) {
      LakeDamage.flip(file, 20);
    }
    Map<Path, Integer> before = project.files("lake");

    List<Damage> found = damage();
    assertThat(found)
        .extracting(Damage::kind, Damage::releases, Damage::deliveries)
        .containsExactlyInAnyOrder(
            tuple(Damage.Kind.RAW_COPY, List.of(2L), List.of(2L)),
            tuple(Damage.Kind.DATA_FILE, List.of(1L, 2L), List.of()),
            tuple(Damage.Kind.DATA_FILE, List.of(2L), List.of()),
            tuple(Damage.Kind.METADATA, List.of(1L, 2L), List.of()));
    assertThat(found)
        .extracting(Damage::file)
        .containsExactly(raw, path(data.get(0)), path(data.get(1)), path(metadata));
    assertThat(found).extracting(Damage::tables).containsOnly(List.of("orders"));
    assertThat(project.files("lake")).isEqualTo(before);
  }

  @Test
  void comparesTheCountsWithEachOtherAndWithTheRows() {
    publishTwice();
    miscount(
        "UPDATE weir_tables SET row_count = 2 WHERE as_of = 1",
        "UPDATE weir_deliveries SET loaded = 2 WHERE delivery = 1",
        "UPDATE weir_loads SET loaded = 2 WHERE delivery = 1",
        "UPDATE weir_deliveries SET loaded = 1, quarantined = 1 WHERE delivery = 2",
        "UPDATE weir_loads SET loaded = 1, quarantined = 1 WHERE delivery = 2");

    assertThat(damage())
        .extracting(damage -> damage.file() + " " + damage.finding())
        .containsExactlyInAnyOrder(
            "tables/orders has 1 row where the catalog counts 2",
            "tables/orders has 2 rows of delivery 2 where the catalog counts 1",
            "quarantine/orders has 0 rows of delivery 2 where the catalog counts 1",
            "tables/orders has 1 row of delivery 1 where the catalog counts 2",
            "tables/orders has delivery 1 in the catalog with 2 delivered records, but 2 loaded and"
                + " 1 quarantined");
  }

  @Test
  void filesThatOtherCommandsDeleteMeanwhileAreNoDamage() {
    publishTwice();
    AtomicBoolean isDone = new AtomicBoolean();
    Progress meddling =
        new Progress() {
          @Override
          public void step(String label) {
            if (label.equals("Verifying tables.orders") && !isDone.getAndSet(true)) {
              project.replay("orders").exits(0);
              assertThat(project.clean(1).exits(0).value().files()).isPositive();
            }
          }

          @Override
          public void track(DoubleSupplier fraction) {}
        };

    assertThat(Verification.execute(project.settings(meddling)).damage()).isEmpty();
    assertThat(isDone).isTrue();
  }

  @Test
  @Tag("slow")
  void theCountsAddUpAfterAReplayOfFewerRecordsARollbackAndAReadmission() {
    publishTwice();
    project.contract(
        "orders",
        "{from: {files: 'inbox/*/orders.csv', skip_rows: 1}, max_invalid: 1, columns: {id: int,"
            + " amount: int}}");
    project.replay("orders").exits(0);
    project.verify().exits(0);
    project.rollback(2).exits(0);
    project.verify().exits(0);

    project.contract(
        "orders",
        "{from: {files: 'inbox/*/orders.csv'}, max_invalid: 1, columns: {id: int, amount: int}}");
    project.readmit("orders", project.quarantineCsv("orders").replaceFirst(",x,", ",4,")).exits(0);
    assertThat(project.ids()).contains("4");
    project.verify().exits(0);
  }

  @Test
  @Tag("slow")
  void findsWhatAnotherEngineDidToAPostgresCatalog() {
    var unused = project.usePostgres();
    publishTwice();
    project.verify().exits(0);
    try (JdbcCatalog catalog = StockIceberg.open(project)) {
      Table orders = catalog.loadTable(TableIdentifier.parse("tables.orders"));
      orders.manageSnapshots().createTag("mine", orders.currentSnapshot().snapshotId()).commit();
      project.verify().exits(0).says("without a checksum");

      orders.manageSnapshots().removeTag("release_1").commit();
      orders.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
      catalog.dropTable(TableIdentifier.parse("quarantine.orders"), false);
    }

    assertThat(damage())
        .filteredOn(damage -> damage.kind() == Damage.Kind.TABLE)
        .extracting(Damage::finding, Damage::releases)
        .containsExactly(
            tuple("is no longer in the catalog as quarantine.orders", List.of(1L, 2L)),
            tuple("lacks the tags of some releases", List.of(1L)),
            tuple("was written to by something other than Weir after release 2", List.of(2L)));
  }
}
