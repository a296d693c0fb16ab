package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.OrdersFixture;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.StockIceberg;
import java.io.IOException;
import java.nio.file.Files;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs, rollbacks and other engines on a lake that has been cleaned or relocated. */
class UpkeepTest extends OrdersFixture {
  @BeforeEach
  void publishThrice() {
    project.contract("total", "from: {sql: 'select sum(amount) as amount from orders'}");
    for (int night = 1; night <= 3; night++) {
      project.orders(night, night + ",10");
      project.run(0);
    }
  }

  @Test
  void otherEnginesAndLaterRunsFindWhatCleaningKept() {
    project.clean(2).exits(0);

    assertThat(StockIceberg.records(project, "tables.orders", 3)).isEqualTo(3);
    try (JdbcCatalog catalog = StockIceberg.open(project)) {
      Table total = catalog.loadTable(TableIdentifier.of("tables", "total"));
      assertThat(total.refs()).containsOnlyKeys("main", "release_2", "release_3");
      assertThat(total.snapshots()).hasSize(2);
    }
    project.sql("from orders", 1L).exits(2).says("Release 1 has expired");
    assertThat(project.rows("select expired_at is not null from quality.releases"))
        .containsExactly("true", "false", "false");
    project.orders(4, "4,10");
    project.run(0);
    assertThat(project.rows("from total")).containsExactly("40");
  }

  @Test
  void rollbackAndFailingRowsOutliveTheReleasesThatTheyCameFrom() {
    project.contract(
        "notes",
        "{from: {files: 'inbox/*/notes.csv'}, columns: {id: {type: int, checks: [{references:"
            + " orders.id, on_fail: warn}, {unique: , on_fail: warn}]}}}");
    project.deliver(4, "notes", "id", "1", "9");
    project.run(0);
    project.deliver(5, "notes", "id", "2");
    project.run(0);
    project.orders(6, "6,10");
    project.run(0);
    project.rollback(5).exits(0);
    project.clean(1).exits(0);
    assertThat(project.rows("select count(*), min(t.amount) from orders, total t"))
        .containsExactly("3|30");
    project.rollback(5).exits(2).says("Release 5 has expired");
    assertThat(
            project
                .failingRows("notes", "id_references", 4L)
                .exits(0)
                .says("have expired")
                .value()
                .csv()
                .lines())
        .containsExactly("delivery,line,id", "4,3,9");
    assertThat(project.failingRows("notes", "id_unique", 4L).exits(0).value().lines()).isEmpty();
  }

  @Test
  void otherEnginesAndLaterRunsFindEveryReleaseOfARelocatedLake() throws IOException {
    PipelineProject moved =
        new PipelineProject(Files.move(project.root(), temp.resolve("moved here")));
    moved.relocate().exits(0);

    moved.orders(4, "4,10");
    moved.run(0);
    moved.clean().exits(0);

    assertThat(moved.rows("from orders, total", 1)).containsExactly("1|10|10");
    assertThat(moved.rows("from total")).containsExactly("40");
    for (int release = 1; release <= 4; release++) {
      assertThat(StockIceberg.records(moved, "tables.orders", release)).isEqualTo(release);
    }
  }
}
