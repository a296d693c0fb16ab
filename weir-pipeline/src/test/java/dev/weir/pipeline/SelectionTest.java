package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Progress;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableSelection;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.RunResult;
import dev.weir.pipeline.collect.CollectRequest;
import dev.weir.pipeline.fixture.CallResult;
import dev.weir.pipeline.fixture.ProjectFolder;
import dev.weir.pipeline.fixture.SelectiveProject;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SelectionTest {
  private static final String CUSTOMERS =
      "from: {files: 'inbox/*/customers.csv'}\nload: replace\ncolumns: {id: int}\n";
  private static final String WEATHER =
      "from: {files: 'inbox/*/weather.csv'}\ncolumns: {degrees: int}\n";

  private SelectiveProject project;

  @BeforeEach
  void start(@TempDir Path folder) {
    project = new SelectiveProject(folder);
    project.contract("orders", ProjectFolder.ORDERS);
    project.contract("weather", WEATHER);
    project.contract(
        "total",
        """
        from: {sql: select sum(amount)::int as n from orders}
        checks: [{sql: select * from total where n <> (select sum(amount) from orders)}]
        """);
    project.contract("twice", "from: {sql: select 2 * n as n from total}");
    project.orders(1, "1,10");
    project.deliver(1, "weather", "degrees", "7");
  }

  private static List<String> tables(CallResult<RunResult> run) {
    return run.value().outcomes().stream().map(Outcome::table).distinct().sorted().toList();
  }

  @Test
  void aRunTakesWhatItNeedsAndAPlusWhatIsBuiltFromIt() {
    CallResult<RunResult> first = project.runOnly("total").exits(0);
    first.says("The run includes orders, because total is built from it.");
    assertThat(tables(first)).containsExactly("orders", "total");
    assertThat(project.states("weather")).isEmpty();
    assertThat(tables(project.runOnly("orders+"))).containsExactly("twice");

    project.orders(2, "2,5");
    project.runOnly("orders").exits(0).says("This leaves total, twice stale.");
    assertThat(project.conditions()).contains("orders published", "total stale", "twice stale");
    assertThat(tables(project.run(0))).containsExactly("total", "twice", "weather");
    assertThat(project.rows("select n from twice")).containsExactly("30");
    project.runOnly("ordres+").exits(2).says("Did you mean 'orders'?");
  }

  @Test
  void rebuildBuildsTheSelectedProductsAndNotThoseThatTheyNeed() {
    project.run(0);

    assertThat(tables(project.runOnly("twice", "--rebuild"))).containsExactly("twice");
    assertThat(tables(project.runOnly("--rebuild"))).containsExactly("total", "twice");
    project.runOnly("orders", "--rebuild").exits(2).says("weir replay orders");
    project.runOnly("weather", "twice", "--rebuild").exits(0).says("weir replay weather");
    assertThat(project.runOnly("orders+", "--rebuild").value().notices()).isEmpty();
  }

  @Test
  @Tag("slow")
  void blocksOutsideTheSelectionNeitherFailTheRunNorEnd() {
    project.contract("customers", CUSTOMERS);
    project.contract(
        "visits",
        """
        from: {files: 'inbox/*/visits.csv'}
        max_wait: 1ms
        columns: {customer: {type: int, checks: [{references: customers.id, on_fail: wait}]}}
        """);
    project.contract("lake_of_others", "from: {files: 'delta/*.parquet'}");
    project.write("delta/_delta_log/00000000000000000000.json", "{}");
    project.write("delta/part-0.parquet", "");
    project.deliver(1, "customers", "id", "1");
    project.deliver(1, "visits", "customer", "1", "2");
    project.deliver(2, "weather", "degrees", "warm");
    var unused = project.run();
    project.run(1);
    List<String> before = project.conditions();
    assertThat(before).contains("visits blocked", "weather blocked", "lake_of_others blocked");

    project.orders(2, "2,5");
    assertThat(tables(project.runOnly("orders+").exits(0)))
        .containsExactly("orders", "total", "twice");

    assertThat(project.conditions()).isEqualTo(before);
  }

  @Test
  @Tag("slow")
  void aCheckOfAnotherTableThatReadsASelectedOneBringsItsTable() {
    project.contract("known", "from: {sql: select id from orders where amount > 0}");
    project.contract(
        "refunds",
        "from: {files: 'inbox/*/refunds.csv'}\n"
            + "columns: {id: {type: int, checks: [{references: known.id}]}}");
    project.deliver(1, "refunds", "id", "1");

    CallResult<RunResult> run = project.runOnly("known").exits(0);

    run.says("includes refunds, because one of its checks reads known.");
    assertThat(tables(run)).containsExactly("known", "orders", "refunds");
  }

  @Test
  void aManifestBringsTheTablesThatItListsAndNoOthers() {
    project.contract("orders", ProjectFolder.ORDERS.replace(".csv'", ".csv', manifest: m.json"));
    project.contract("customers", CUSTOMERS);
    project.deliver(1, "customers", "id", "1");
    project.runOnly("customers").exits(0);
    assertThat(project.states("customers")).containsExactly("waiting");

    project.write(
        "inbox/1/m.json",
        "{\"files\": [{\"name\": \"orders.csv\"}, {\"name\": \"customers.csv\"}]}");
    assertThat(tables(project.runOnly("weather").exits(0))).containsExactly("weather");
    CallResult<RunResult> run = project.runOnly("customers").exits(0);

    run.says("includes orders, because it shares the manifest inbox/1/m.json with customers.");
    assertThat(project.rows("select tables from quality.releases"))
        .containsExactly("weather", "customers, orders");
  }

  @Test
  @Tag("slow")
  void aManifestInAFolderAboveBringsItsTablesToo() {
    project.contract("orders", ProjectFolder.ORDERS.replace(".csv'", ".csv', manifest: m.json"));
    project.contract("customers", CUSTOMERS.replace("*/", "*/crm/"));
    project.write("inbox/1/crm/customers.csv", "id\n1\n");
    project.write(
        "inbox/1/m.json",
        "{\"files\": [{\"name\": \"orders.csv\"}, {\"name\": \"crm/customers.csv\"}]}");
    project.runOnly("weather").exits(0);
    assertThat(project.states("orders")).isEmpty();

    assertThat(tables(project.runOnly("customers").exits(0)))
        .containsExactly("customers", "orders");
  }

  @Test
  void aFollowerThatReadsOneSourceStillWaitsForTheManifestOfAnother() {
    project.contract("orders", ProjectFolder.ORDERS.replace(".csv'", ".csv', manifest: m.json"));
    Project read = Project.read(project.settings());
    CollectRequest request = new CollectRequest("weather"::equals, false);

    try (RunMemory memory = new RunMemory(read)) {
      var unused =
          Pipeline.run(
              read, TableSelection.ALL, request, memory, Progress.NONE, (run, journal) -> {});
    }

    assertThat(project.states("weather")).containsExactly("waiting");
  }

  @Test
  @Tag("slow")
  void anAlignedProductThatIsLeftBehindStillFindsTheVersionsOfItsMoment() {
    for (String table : List.of("stock", "prices")) {
      project.contract(
          table,
          "from: {files: 'inbox/*/%s.csv'}\nload: merge\nkey: [id]\nwatermark: day\ncolumns: {id: int, day: int}"
              .formatted(table));
      project.deliver(1, table, "id,day", "1,1");
    }
    project.contract(
        "both",
        "from: {sql: 'select s.day as a, p.day as b from stock s, prices p', align: [stock,"
            + " prices]}");
    project.run(0);
    for (int day = 2; day <= 4; day++) {
      project.deliver(day, "stock", "id,day", "1," + day);
      assertThat(tables(project.runOnly("stock").exits(0))).containsExactly("stock");
    }
    project.deliver(2, "prices", "id,day", "1,2");

    assertThat(tables(project.runOnly("both").exits(0))).containsExactly("both", "prices");
    assertThat(project.rows("from \"both\"")).containsExactly("2|2");
  }

  @Test
  void aParentBringsItsChildrenOnlyIfItHasSomethingToPublish() {
    project.contract("customers", CUSTOMERS);
    for (String child : List.of("visits", "calls")) {
      project.contract(
          child,
          "from: {files: 'inbox/*/%s.csv'}\ncolumns: {id: {type: int, checks: [references: customers.id]}}"
              .formatted(child));
      project.deliver(1, child, "id", "1");
    }
    project.deliver(1, "customers", "id", "1", "2");
    assertThat(tables(project.runOnly("customers").exits(0)))
        .containsExactly("calls", "customers", "visits");

    project.deliver(2, "visits", "id", "2");
    project.deliver(2, "calls", "id", "9");
    assertThat(tables(project.runOnly("customers").exits(0))).isEmpty();
    assertThat(tables(project.runOnly("visits").exits(0))).containsExactly("visits");

    project.deliver(2, "customers", "id", "1", "2", "3");
    project.runOnly("customers").exits(1).says("includes calls");
    assertThat(project.states("customers")).containsExactly("published", "held");
  }
}
