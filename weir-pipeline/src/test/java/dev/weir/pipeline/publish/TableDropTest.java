package dev.weir.pipeline.publish;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Lists;
import dev.weir.core.Scratch;
import dev.weir.core.project.Project;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.MetadataPointers;
import dev.weir.lake.catalog.TableKey;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.fixture.SelectiveProject;
import dev.weir.pipeline.fixture.StockIceberg;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableDropTest {
  private static final String ORDERS =
      """
      from: {files: 'inbox/*/orders.csv'}
      load: merge
      key: [id]
      delete_when: amount = 0
      columns:
        id: int
        amount: {type: int, checks: [{between: {min: 0}, on_fail: quarantine, max_failures: 1}]}
      checks: [{name: small, holds: amount < 15, on_fail: warn}]
      """;

  private SelectiveProject project;

  @BeforeEach
  void publishTwoTables(@TempDir Path folder) {
    project = new SelectiveProject(folder);
    project.contract("orders", ORDERS);
    project.contract("weather", "from: {files: 'inbox/*/weather.csv'}");
    project.orders(1, "1,10", "2,20", "3,-1", "4,0");
    project.deliver(1, "weather", "degrees", "7");
    project.run(0);
  }

  private List<String> icebergTables() {
    try (Lake lake = Lake.require(project.settings())) {
      return Lists.map(new MetadataPointers(lake.database()).all().keySet(), TableKey::toString);
    }
  }

  @Test
  void aDropRemovesAllOfATableAndARollbackBringsItBack() throws IOException {
    project.orders(2, "five,5");
    project.run(1);
    Map<Path, Integer> raw = project.files("lake/raw");

    project
        .remove("orders")
        .exits(0)
        .says("2 rows, 1 quarantined record and 1 unpublished delivery");

    for (String table : List.of("orders", "quarantine.orders", "violations.orders__small")) {
      project.sql("select * from " + table).exits(2).says("was dropped");
      assertThat(project.rows("select count(*) > 0 from " + table, 1)).containsExactly("true");
    }
    assertThat(StockIceberg.records(project, "tables.orders", 1)).isEqualTo(2);
    assertThat(StockIceberg.records(project, "tables.orders", 2)).isZero();
    assertThat(project.states("orders")).containsExactly("dropped", "dropped");
    assertThat(project.rows("select kind, table_name, release from quality.decisions"))
        .containsExactly("drop|orders|2");
    assertThat(project.conditions()).containsExactly("weather published");
    assertThat(project.run(0).value().hasNews()).isFalse();
    assertThat(project.files("lake/raw")).isEqualTo(raw);
    project.drop("orders").exits(2).says("dropped already");

    project.rollback(1).exits(0);
    project.contract("orders", ORDERS);
    project.run(1);
    assertThat(project.states("orders")).containsExactly("published", "blocked");
    project.orders(2, "5,5");
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "2", "5");
  }

  @Test
  void aTableThatHasAContractOrAReaderIsRefused() {
    project.drop("orders").exits(2).says("first delete tables/orders.yml");
    project.drop("ordres").exits(2).says("Did you mean 'orders'?");
    project.contract("total", "from: {sql: select count(*) as n from Orders}");
    project.remove("orders").exits(2).says("tables/total.yml still reads orders");
    project.contract(
        "total",
        "from: {files: t.csv}\ncolumns: {id: {type: int, checks: [{references: orders.id}]}}");
    project.remove("weather", "orders").exits(2).says("tables/total.yml still reads orders");

    assertThat(project.releases()).containsExactly("1");
  }

  @Test
  @Tag("slow")
  void aNewContractOfTheNameStartsAfreshFromTheFilesInTheInbox() {
    project.remove("orders").exits(0);
    project.contract(
        "orders", "from: {files: 'inbox/*/orders.csv'}\ncolumns: {id: text, amount: text}");

    project.run(0);

    assertThat(project.ids()).containsExactly("1", "2", "3", "4");
    assertThat(project.rows("select count(*) from quarantine.orders")).containsExactly("0");
    assertThat(project.states("orders")).containsExactly("dropped", "published");
    project.replay("orders").exits(0);
    assertThat(project.rows("select sum(amount) from orders", 1)).containsExactly("30");

    project.rollback(1).exits(0);
    assertThat(project.states("orders")).containsExactly("published", "dropped");
    project.rollback(2).exits(0);
    project.sql("select * from orders").exits(2);
    project.rollback(3).exits(0);
    assertThat(project.states("orders")).containsExactly("dropped", "published");
    assertThat(project.run(0).value().release()).isNull();
    assertThat(project.ids()).hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"orders", "Orders"})
  @Tag("slow")
  void aProductMayTakeTheNameAndCleanFreesWhatNoReleaseHas(String name) throws IOException {
    Set<Path> old = project.files("lake/tables/orders/data").keySet();
    project.remove("orders").exits(0);
    project.contract(name, "from: {sql: select degrees from weather}");
    project.run(0);
    project.clean(3).exits(0);
    assertThat(project.rows("select count(*) from orders", 1)).containsExactly("2");

    project.clean(1).exits(0);

    assertThat(old).noneMatch(Files::exists);
    assertThat(project.files("lake/deleted")).isEmpty();
    assertThat(icebergTables())
        .containsExactly(
            "quarantine." + name, "quarantine.weather", "tables." + name, "tables.weather");
    assertThat(project.rows("select degrees from orders")).containsExactly("7");
    project.deliver(2, "weather", "degrees", "8");
    project.run(0);
  }

  @Test
  @Tag("slow")
  void aDamagedTableCanBeDropped() {
    Scratch.deleteTree(project.root().resolve("lake/tables/orders"));

    project.remove("orders").exits(0);

    project.deliver(2, "weather", "degrees", "8");
    project.run(0);
    project.clean(1).exits(0);
    assertThat(icebergTables()).containsExactly("quarantine.weather", "tables.weather");
  }

  @ParameterizedTest
  @ValueSource(strings = {"people", "People"})
  @Tag("slow")
  void whatWasSensitiveStaysHiddenInATableThatWasNeverPublished(String name) {
    String contract =
        "from: {files: 'inbox/*/people.csv'}\ncolumns: {email: {type: text, %schecks: [unique]}}";
    project.contract("people", contract.formatted("sensitive: true, "));
    project.deliver(1, "people", "email", "ann@example.com", "ann@example.com");
    project.run(1);
    project.remove("people").exits(0).says("1 unpublished delivery");
    project.run(0);
    project.contract(name, contract.formatted(""));

    assertThat(project.run(1) + project.docs()).contains("email").doesNotContain("ann@");
  }

  @Test
  void aRunThatStillHoldsTheContractDoesNotBringTheTableBack() {
    Project before = Project.read(project.settings());
    project.remove("weather").exits(0);
    assertThatThrownBy(() -> Pipeline.run(before, (run, journal) -> {}))
        .hasMessageContaining("weather has been dropped");
    assertThat(project.conditions()).containsExactly("orders published");
  }

  @Test
  @Tag("slow")
  void anAcceptanceStaysWithTheTableThatItWasFor() {
    String contract =
        "from: {files: 'inbox/*/weather.csv'}\n"
            + "checks: [sql: select * from weather where degrees > 50]";
    project.contract("weather", contract);
    project.deliver(2, "weather", "degrees", "70");
    project.run(1);
    long accepted = project.accept("inbox/2/weather.csv").exits(0).value().latestRelease();
    project.remove("weather").exits(0);
    project.contract("weather", contract);
    project.run(1);
    project.rollback(accepted).exits(0);
    project.replay("weather").exits(0).says("FAILED, accepted");
    project.readiness("weather").exits(0);
  }

  @Test
  @Tag("slow")
  void aManifestMayGoOnListingADroppedTable() {
    project.contract("weather", "from: {files: 'inbox/*/weather.csv', manifest: m.json}");
    for (int night = 2; night <= 3; night++) {
      project.orders(night, night == 2 ? "five,5" : "5,5");
      project.deliver(night, "weather", "degrees", "1" + night);
      project.write(
          "inbox/" + night + "/m.json",
          "{\"files\": [{\"name\": \"orders.csv\"}, {\"name\": \"weather.csv\"}]}");
      if (night == 2) {
        project.run(1);
        project.remove("orders").exits(0);
      }
      project.run(0);
      assertThat(project.states("weather")).hasSize(night).containsOnly("published");
    }
  }
}
