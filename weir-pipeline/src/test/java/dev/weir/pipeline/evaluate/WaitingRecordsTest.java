package dev.weir.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.CallResult;
import dev.weir.pipeline.fixture.OrdersFixture;
import dev.weir.pipeline.fixture.TimedProject;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests records that wait in quarantine until their parent arrives. */
class WaitingRecordsTest extends OrdersFixture {
  private static final String ORDERS =
      """
      from: {files: 'inbox/*/orders.csv'}
      key: id
      columns:
        id: int
        customer: {type: int, checks: [{references: customers.id, on_fail: wait}]}
        at: int
      """;

  private void orders(int night, String... rows) {
    project.deliver(night, "orders", "id,customer,at", String.join("\n", rows));
  }

  private void customers(int night, String... ids) {
    project.deliver(night, "customers", "id", String.join("\n", ids));
  }

  private List<String> table() {
    return project.rows("select * from orders order by id");
  }

  private List<String> counts() {
    return project.rows(
        "select delivered, loaded, quarantined, waiting, superseded from quality.deliveries where"
            + " table_name = 'orders'");
  }

  @BeforeEach
  void declare() {
    project.contract(
        "customers", "from: {files: 'inbox/*/customers.csv'}\nkey: id\ncolumns: {id: int}\n");
    project.contract("orders", ORDERS);
    customers(1, "1");
  }

  @Test
  void aRowIsAdmittedInTheRunInWhichItsParentComes() {
    project.contract("total", "from: {sql: 'select count(*) as n from orders'}\n");
    orders(1, "1,1,1", "2,2,1", "3,3,1");
    project.run(0).says("1 loaded + 2 quarantined (2 waiting)");
    assertThat(project.rows("select line, raw from quarantine.orders"))
        .containsExactly("3|2,2,1", "4|3,3,1");
    project.status().exits(0).says("2 records have waited for customers.id since 20");
    project.run(0).says("Nothing new");
    customers(2, "2");
    project.run(0).says("1 loaded, 1 still waiting");
    assertThat(table()).containsExactly("1|1|1", "2|2|1");
    assertThat(project.rows("select n from total")).containsExactly("2");
    assertThat(project.rows("select raw from quarantine.orders")).containsExactly("3,3,1");
    assertThat(counts()).containsExactly("3|2|1|1|0");
    assertThat(project.releases()).hasSize(2);
  }

  /** The product's input sorts after its child, so that their names do not give the order. */
  private void referenceAProduct(String onFail, String load) {
    project.contract("people", "from: {files: 'inbox/*/people.csv'}\nkey: id\n" + load);
    project.contract("known", "from: {sql: 'select id from people'}\n");
    project.contract("buyers", "from: {sql: 'select id from known'}\n");
    project.contract(
        "orders",
        ORDERS.replace("customers.id", "buyers.id").replace("on_fail: wait", "on_fail: " + onFail)
            + load);
    project.contract("total", "from: {sql: 'select count(*) as n from orders'}\n");
  }

  @Test
  void aRowIsAdmittedInTheRunThatBuildsItsParent() {
    referenceAProduct("wait", "");
    project.deliver(1, "people", "id", "1");
    orders(1, "1,1,1", "2,2,1");
    project.run(0);
    assertThat(table()).containsExactly("1|1|1");
    project.deliver(2, "people", "id", "2");
    project.run(0);
    assertThat(project.rows("select n from total")).containsExactly("2");
    project.run(0).says("Nothing new");
  }

  @ParameterizedTest
  @ValueSource(strings = {"block", "quarantine"})
  void aRowComesAndGoesTogetherWithItsParentInAProduct(String onFail) {
    referenceAProduct(onFail, "load: replace\n");
    project.deliver(1, "people", "id", "1", "2");
    orders(1, "1,1,1", "2,2,1");
    project.run(0);
    assertThat(table()).containsExactly("1|1|1", "2|2|1");
    project.deliver(2, "people", "id", "2");
    orders(2, "2,2,2");
    project.run(0);
    assertThat(project.rows("select id, n from buyers, total")).containsExactly("2|1");
  }

  @Test
  void aggregatesCountWaitingRows() {
    project.contract("orders", ORDERS + "checks: [{row_count: {min: 2}}]\n");
    orders(1, "1,1,1", "2,2,1");
    project.run(0);
  }

  @Test
  void grandchildrenAndRowsOfOneTableFollowTheirParents() {
    project.contract(
        "lines",
        """
        from: {files: 'inbox/*/lines.csv'}
        columns:
          id: int
          order_id: {type: int, checks: [{references: orders.id, on_fail: wait}]}
          after: {type: int, checks: [{references: lines.id, on_fail: wait}]}
        """);
    orders(1, "1,2,1");
    project.deliver(1, "lines", "id,order_id,after", "3,1,2", "2,1,1", "5,1,4");
    project.run(0);
    customers(2, "2");
    project.deliver(2, "lines", "id,order_id,after", "1,1,");
    project.run(0);
    assertThat(project.rows("select id from lines order by id")).containsExactly("1", "2", "3");
  }

  @Test
  void anAdmittedVersionKeepsItsPlaceInAMerge() {
    project.contract("orders", ORDERS + "load: merge\nwatermark: at\n");
    orders(1, "1,1,1", "1,2,5", "2,2,5", "3,2,5", "4,9,5");
    project.run(0);
    assertThat(table()).containsExactly("1|1|1");
    orders(2, "1,1,4", "2,1,5", "4,1,6");
    project.run(0);
    customers(3, "2");
    project.run(0);
    assertThat(table()).containsExactly("1|2|5", "2|1|5", "3|2|5", "4|1|6");
    assertThat(counts()).containsExactly("5|5|0|0|2", "3|3|0|0|0");
  }

  @Test
  void aSnapshotKeepsTheOldVersionOfAWaitingRowAndEndsEarlierWaits() {
    project.contract("orders", ORDERS + "load: replace\n");
    orders(1, "1,1,1", "2,2,1");
    orders(2, "1,2,2");
    project.run(0);
    assertThat(table()).containsExactly("1|1|1");
    customers(3, "2");
    project.run(0);
    assertThat(table()).containsExactly("1|2|2");
    assertThat(project.rows("select * from quarantine.orders")).isEmpty();
  }

  @Test
  void aRowThatBecameADuplicateWhileItWaitedIsQuarantined() {
    orders(1, "1,2,1");
    orders(2, "1,1,2");
    project.run(0);
    customers(3, "2");
    project.run(0);
    assertThat(table()).containsExactly("1|1|2");
    assertThat(project.rows("select raw, errors[1].reason from quarantine.orders"))
        .containsExactly("1,2,1|id_unique: id must be unique");
    assertThat(counts()).containsExactly("1|0|1|0|0", "1|1|0|0|0");
  }

  @Test
  void rowsThatWouldBreakARuleOfTheWholeTableAreNotAdmitted() {
    project.contract(
        "orders", ORDERS + "checks: [{sql: 'select 1 from orders having sum(\"at\") > 5'}]\n");
    orders(1, "1,1,3", "2,2,3");
    project.run(0);
    customers(2, "2");
    project.run(1).says("BLOCKED orders");
    project.status().exits(1).says("Its waiting records cannot be loaded");
    assertThat(table()).hasSize(1);
    assertThat(project.rows("select id from customers")).hasSize(2);
    project.contract("orders", ORDERS);
    project.run(0);
    project.status().exits(0);
    assertThat(table()).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parent", "skip", "contract"})
  void aWaitThatLastsTooLongBlocksUntilItIsCleared(String remedy) {
    orders(1, "1,2,1");
    project.run(0);
    project.alterCatalog("UPDATE weir_loads SET since = '2020-01-01T00:00:00Z'");
    orders(2, "2,1,1");
    project.run(1).says("must come within 7 days", "project skip 2");
    project.run(1);
    project.status().exits(1);
    assertThat(project.states("orders")).containsExactly("published", "held");
    switch (remedy) {
      case "parent" -> customers(3, "2");
      case "skip" -> project.skip("2").exits(0);
      default -> project.contract("orders", ORDERS + "max_wait: 99999d\n");
    }
    project.run(0);
    project.replay("orders").exits(0);
    project.run(0);
    project.status().exits(0);
    assertThat(table()).hasSize(remedy.equals("parent") ? 2 : 1);
    assertThat(counts().get(0))
        .isEqualTo(
            Map.of("parent", "1|1|0|0|0", "skip", "1|0|1|0|0", "contract", "1|0|1|1|0")
                .get(remedy));
  }

  @Test
  void onlyAReferenceCanWait() {
    project.contract("orders", ORDERS + "checks: [{holds: id > 0, on_fail: wait}]\n");
    project.run(2).says("only for its parent");
  }

  @Test
  void rowsAreAdmittedUnderAContractThatHasGainedAColumn() {
    project.contract("orders", ORDERS + "load: merge\n");
    orders(1, "1,1,1");
    orders(2, "1,2,2", "2,3,2");
    project.run(0);
    project.contract(
        "orders",
        ORDERS
            + """
              day: date
            load: merge
            watermark: day
            partition_by: day
            checks: [{sql: 'select * from orders where day > current_date'}]
            """);
    customers(3, "2", "3");
    project.run(0);
    assertThat(table()).containsExactly("1|2|2|null", "2|3|2|null");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRowThatIsDeliveredAgainKeepsItsOwnWait(boolean isSnapshot) {
    TimedProject timed = new TimedProject(project);
    String contract = isSnapshot ? ORDERS + "load: replace\n" : ORDERS.replace("key: id\n", "");
    project.contract("orders", contract);
    orders(1, "1,2,1");
    String first = since(timed.stopped().run(0));
    assertThat(first + "Z").isEqualTo(TimedProject.START.toString());
    timed.pass(Duration.ofSeconds(2));
    orders(isSnapshot ? 2 : 1, "1,2,1", "2,3,1");
    assertThat(since(timed.stopped().run(0))).isEqualTo(first);

    project.contract("orders", contract + "max_wait: 1s\n");
    orders(isSnapshot ? 3 : 1, "1,2,1", "2,3,1", "3,1,1");
    timed.stopped().run(1).says("project skip 3");
    project.contract("orders", contract);
    customers(4, "2");
    assertThat(since(timed.stopped().run(0))).isGreaterThan(first);
  }

  private static String since(CallResult<?> run) {
    return run.out().replaceAll("(?s).* since (\\S+)Z.*", "$1");
  }

  @Test
  void aVersionThatHasLostWaitsOnWhileAnAlignedProductMayReadIt() {
    project.contract("customers", project.read("tables/customers.yml") + "watermark: id\n");
    project.contract("orders", ORDERS + "load: merge\nwatermark: at\n");
    project.contract(
        "report",
        "from: {sql: 'select orders.* from orders semi join customers on true', align: [orders,"
            + " customers]}\n");
    orders(1, "1,2,2", "2,7,2");
    orders(2, "1,1,9", "2,1,9");
    project.run(0);
    customers(3, "2");
    project.run(0);
    assertThat(project.rows("select * from report")).containsExactly("1|2|2");
    customers(4, "9");
    project.run(0);
    project.run(0);
    assertThat(counts()).containsExactly("2|2|0|0|2", "2|2|0|0|0");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anAlignedProductReadsASnapshotWithTheRowsWhoseParentsCameLate(boolean isNightly) {
    project.contract("orders", ORDERS + "load: replace\nwatermark: at\n");
    project.contract("clock", "from: {files: 'inbox/*/clock.csv'}\nwatermark: at\n");
    project.contract(
        "report",
        "from: {sql: 'select orders.* from orders semi join clock on true', align: [orders,"
            + " clock]}\n");
    project.deliver(1, "clock", "at", "1");
    List<List<String>> snapshots =
        List.of(
            List.of("1,1,1"),
            List.of("1,2,2", "2,2,2", "3,1,1", "4,9,2"),
            List.of("1,1,3", "3,1,1"));
    for (int night = 1; night <= snapshots.size(); night++) {
      orders(night, snapshots.get(night - 1).toArray(String[]::new));
      if (isNightly) {
        project.run(0);
      }
    }
    customers(4, "2");
    project.deliver(4, "clock", "at", "2");
    project.run(0);
    assertThat(project.rows("select * from report order by id"))
        .containsExactly("1|2|2", "2|2|2", "3|1|1");
    project.deliver(5, "clock", "at", "3");
    project.run(0);
    assertThat(project.rows("select * from report order by id")).containsExactly("1|1|3", "3|1|1");
    project.run(0);
    assertThat(project.rows("select count(*) from quarantine.orders")).containsExactly("0");
  }
}
