package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.ProjectFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests rebuilding a table from the raw copies of its deliveries. */
class ReplayTest {
  private static final String FROM = "from: {files: 'inbox/*/orders.csv'}\n";
  private static final String LINES =
      """
      from: {files: 'inbox/*/lines.csv'}
      columns: {order_id: {type: int, checks: [{references: orders.id}]}}
      """;

  private final PipelineProject project;

  ReplayTest(@TempDir Path folder) {
    project = new PipelineProject(folder);
  }

  @Test
  void rebuildsTheTableItsQuarantineAndItsProductsInOneRelease() throws IOException {
    project.contract("orders", FROM + "max_invalid: 1\ncolumns: {id: int, amount: int}\n");
    project.contract("total", "from: {sql: 'select sum(amount) as sum from orders'}\n");
    project.orders(1, "1,10", "2,2.5");
    project.run(0);
    project.contract("orders", FROM + "columns: {id: text, amount: 'decimal(9,2)'}\n");
    project.orders(2, "9,9");
    project.run(2).says("weir replay orders");
    project.skip("2").exits(0);
    project.orders(3, "A3,1");
    project.run(2);

    Map<Path, Integer> before = project.files("lake/tables");
    project.replayDryRun("orders").exits(0).says("DRY RUN", "from 2 deliveries");
    assertThat(project.files("lake/tables")).isEqualTo(before);
    assertThat(project.states("orders")).containsExactly("published", "skipped", "blocked");

    project.replay("orders").exits(0).says("REPLAYED", "Release 2");
    assertThat(project.ids()).containsExactly("1", "2", "A3");
    assertThat(project.rows("select sum from total")).containsExactly("13.5");
    assertThat(project.rows("select * from quarantine.orders")).isEmpty();
    assertThat(project.rows("select state, loaded, quarantined, release from quality.deliveries"))
        .containsExactly("published|2|0|2", "skipped|null|null|null", "published|1|0|2");
    assertThat(project.rows("select id + 1, amount from orders", 1)).containsExactly("2|10");
    assertThat(project.rows("select line from quarantine.orders", 1)).containsExactly("3");
    project.orders(4, "A4,1");
    project.run(0);
    assertThat(project.ids()).hasSize(4);
  }

  @Test
  void changesNothingIfADeliveryFailsOrACopyWasChanged() throws IOException {
    project.contract("orders", ProjectFolder.ORDERS);
    project.orders(1, "1,10");
    project.orders(2, "2,50");
    project.orders(3, "3,11");
    project.run(0);
    project.contract("orders", ProjectFolder.ORDERS.replace("min: 0", "min: 20"));
    project
        .replay("orders")
        .exits(1)
        .says("NOT REPLAYED", "inbox/1/orders.csv", "inbox/3/orders.csv");
    assertThat(project.releases()).containsExactly("1");
    assertThat(project.states("orders")).containsOnly("published");
    project.status().exits(0);

    project.contract("orders", ProjectFolder.ORDERS);
    String raw = project.rows("select raw from quality.deliveries where delivery = 2").get(0);
    Files.writeString(project.root().resolve("lake/" + raw), "id,amount\n2,51\n");
    project.replay("orders").exits(3).says("delivery 2", "was changed");
    project.replay("order").exits(2).says("Did you mean 'orders'?");
  }

  @Test
  void takesDeliveriesFromBeforeAColumnWasAddedOrRemoved() {
    project.contract("orders", FROM + "columns: {id: int, amount: int}\n");
    project.orders(1, "1,10");
    project.run(0);
    project.contract("orders", FROM + "columns: {id: int, total: int}\n");
    project.replay("orders").exits(1).says("missing: total");
    project.contract("orders", FROM + "columns: {id: int, amount: int, day: date}\n");
    project.deliver(2, "orders", "id,amount,day", "2,20,2026-01-31");
    project.run(0);
    project.contract("orders", FROM + "columns: {id: text, day: date}\n");
    project.replay("orders").exits(0).says("null for day", "ignored 1 column: amount");
    assertThat(project.rows("select * from orders order by id"))
        .containsExactly("1|null", "2|2026-01-31");
  }

  @Test
  void keepsLinkedTablesWhole() {
    project.contract("orders", ProjectFolder.ORDERS);
    project.contract("lines", LINES);
    project.orders(1, "1,10", "2,99");
    project.deliver(1, "lines", "order_id", "2");
    project.run(0);
    project.contract(
        "orders",
        ProjectFolder.ORDERS.replace(
            "{min: 0}", "{max: 50}, on_fail: quarantine, max_failures: 1"));
    project.replay("orders").exits(1).says("1 row of lines would no longer meet");

    project.contract("orders", FROM + "columns: {id: int, amount: text}\n");
    project.orders(2, "3,x");
    project.deliver(2, "lines", "order_id", "3");
    project.run(2);
    project.replay("orders").exits(0);
    assertThat(project.rows("select order_id from lines order by 1")).containsExactly("2", "3");

    project.contract("orders", FROM + "columns: {id: text, amount: text}\n");
    project.contract("lines", LINES.replace("type: int", "type: text"));
    project.replay("orders").exits(0);
    project.replay("lines").exits(0);
    assertThat(project.rows("select typeof(id) from lines join orders on order_id = id"))
        .containsExactly("VARCHAR", "VARCHAR");
  }
}
