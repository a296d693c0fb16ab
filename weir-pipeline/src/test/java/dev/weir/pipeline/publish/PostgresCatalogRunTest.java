package dev.weir.pipeline.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Scratch;
import dev.weir.pipeline.fixture.OrdersFixture;
import dev.weir.pipeline.fixture.ProjectFolder;
import dev.weir.pipeline.fixture.SelectiveProject;
import dev.weir.testkit.PostgresServer;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Whole runs on a lake whose catalog is in PostgreSQL. */
@Tag("slow")
class PostgresCatalogRunTest extends OrdersFixture {
  @Test
  void manifestsOddBytesAndRedactionAreStoredAsInSqlite() {
    PostgresServer.Database database = project.usePostgres();
    String contract = ProjectFolder.ORDERS.replace("csv'}", "csv', manifest: m.json}");
    project.contract("orders", contract);
    for (String night : List.of("a", "B")) {
      project.write(
          "inbox/" + night + "/orders.csv",
          "id,amount\n" + (night.equals("B") ? "1,10" : "2,-7731") + "\n");
      project.write("inbox/" + night + "/m.json", "{\"files\": [{\"name\": \"orders.csv\"}]}");
    }
    project.run(1);
    assertThat(project.ids()).containsExactly("1");
    project.contract("orders", contract.replace("amount: {", "amount: {sensitive: true, "));
    project.run(1).says("no longer show values");
    assertThat(database.column("select outcome from weir_outcomes"))
        .isNotEmpty()
        .noneMatch(outcome -> outcome.contains("-7731"));
    project.write("inbox/a/m.json", "{\"files\": [{\"name\": \"a\\u0000b\"}]}");
    project.run(1);
  }

  /**
   * The kept lake of format 1 has a SQLite catalog, so this one is made by taking format 2 back.
   */
  @Test
  void firstRunMigratesAndStillKnowsTheEarlierFiles() {
    PostgresServer.Database database = project.usePostgres();
    project.orders(1, "1,10");
    project.run(0);
    database.execute(
        "DROP TABLE weir_spellings, weir_bases, weir_moments, weir_removed_rows, weir_checksums,"
            + " weir_damage, weir_markings, weir_lineage, weir_contents, weir_file_times,"
            + " weir_corrections, weir_parts, weir_deletes, weir_log, weir_deadlines,"
            + " weir_erased_copies, weir_erased_hashes, weir_erased_tables, weir_contracts,"
            + " weir_clocks, weir_spares, weir_metadata, weir_row_digests, weir_lost_files,"
            + " weir_generations, weir_decisions",
        "UPDATE weir_lake SET format_version = 1");
    Scratch.deleteTree(project.root().resolve("lake/catalog-log"));

    assertThat(project.ids()).containsExactly("1");
    project.readiness().exits(0);
    assertThat(database.column("SELECT format_version FROM weir_lake")).containsExactly("1");

    project.write("inbox/1_copy/orders.csv", project.read("inbox/1/orders.csv"));
    project.orders(2, "2,20");
    project.run(0);
    assertThat(database.column("SELECT format_version FROM weir_lake")).containsExactly("2");
    assertThat(project.ids()).containsExactly("1", "2");
  }

  @Test
  void aTableIsDroppedBroughtBackAndCleanedAway() {
    SelectiveProject lake = new SelectiveProject(project.root());
    PostgresServer.Database database = lake.usePostgres();
    lake.orders(1, "1,10");
    lake.run(0);

    lake.remove("orders").exits(0);
    lake.contract("orders", ProjectFolder.ORDERS);
    lake.run(0);
    assertThat(lake.states("orders")).containsExactly("dropped", "published");
    lake.rollback(1).exits(0);
    assertThat(lake.states("orders")).containsExactly("published", "dropped");

    lake.remove("orders").exits(0);
    lake.clean(1).exits(0);
    assertThat(database.column("SELECT table_name FROM iceberg_tables")).isEmpty();
  }

  @Nested
  class Safety extends RunSafetyTest {
    @Override
    protected void chooseCatalog() {
      project.usePostgres();
    }
  }

  @Nested
  class Releases extends ReleaseTest {
    @Override
    protected void chooseCatalog() {
      project.usePostgres();
    }
  }

  @Nested
  class OtherEngines extends StockIcebergTest {
    @Override
    protected void chooseCatalog() {
      project.usePostgres();
    }
  }
}
