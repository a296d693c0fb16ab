package dev.weir.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.OrdersFixture;
import dev.weir.pipeline.fixture.ProjectFolder;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests tables with {@code load: replace}, where each delivery is a whole snapshot. */
class ReplaceTest extends OrdersFixture {
  private static final String CUSTOMERS =
      """
      from: {files: 'inbox/*/customers.csv'}
      load: replace
      key: id
      max_invalid: 5
      columns:
        id: int
        age: {type: int, checks: [{between: {min: 0}, on_fail: quarantine, max_failures: 5}]}
      """;
  private static final String ORDERS =
      """
      from: {files: 'inbox/*/orders.csv'}
      columns: {id: int, customer: {type: int, checks: [{references: customers.id}]}}
      """;

  private void customers(int night, String... rows) {
    project.deliver(night, "customers", "id,age", String.join("\n", rows));
  }

  private List<String> table() {
    return project.rows("select * from customers order by id");
  }

  @BeforeEach
  void publish() {
    project.contract("customers", CUSTOMERS);
    customers(1, "1,10", "2,20", "3,30", "4,40");
    project.run(0);
  }

  @Test
  void rowsThatAreSetAsideKeepTheirPublishedVersions() {
    customers(2, "1,11", "2,-1", "3,old", "5,-1", "6,60");
    project.run(0);
    for (int pass = 0; pass < 2; pass++) {
      assertThat(table()).containsExactly("1|11", "2|20", "3|30", "6|60");
      project.replay("customers").exits(0);
    }
    customers(3, "6,61");
    project.run(0);
    assertThat(table()).containsExactly("6|61");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''|the delivery is empty|0",
        "1,11;x,20|without a readable key|1",
        "1,11;2,20,7;3,30|without a readable key|2"
      })
  void aLossBlocksUnlessItIsAllowed(String rows, String message, int left) {
    customers(2, rows.split(";", -1));
    project.run(1).says(message, "allow_loss: true");
    assertThat(table()).hasSize(4);
    project.contract("customers", CUSTOMERS + "allow_loss: true\n");
    project.run(0);
    assertThat(table()).hasSize(left);
  }

  @Test
  void withoutAKeyNoRowMayBeSetAside() {
    project.contract("customers", CUSTOMERS.replace("key: id\n", ""));
    customers(2, "1,11", "2,-1");
    project.run(1).says("the contract has no 'key'");
  }

  @Test
  void aSnapshotThatOrphansPublishedChildrenIsBlocked() {
    project.contract("orders", ORDERS);
    project.deliver(1, "orders", "id,customer", "1,2");
    project.run(0);
    customers(2, "1,10", "2,21");
    customers(3, "1,10");
    customers(4, "1,10", "7,70");
    project.run(1).says("1 row of orders would no longer meet");
    assertThat(project.states("customers"))
        .containsExactly("published", "published", "blocked", "held");
    assertThat(table()).containsExactly("1|10", "2|21");
  }

  @Test
  void parentsAndChildrenMayLeaveTogetherOverSeveralNights() {
    project.contract("orders", ORDERS + "load: replace\n");
    project.deliver(1, "orders", "id,customer", "1,2");
    project.run(0);
    customers(2, "3,30");
    project.deliver(2, "orders", "id,customer", "2,3");
    customers(3, "5,50");
    project.deliver(3, "orders", "id,customer", "3,5");
    project.run(0);
    project.replay("orders").exits(0);
    assertThat(project.rows("select * from orders")).containsExactly("3|5");
  }

  @Test
  void anOrphanInAnEarlierPendingNightIsStillFound() {
    project.contract("orders", ORDERS);
    project.deliver(2, "orders", "id,customer", "1,1");
    project.deliver(3, "orders", "id,customer", "2,99");
    project.deliver(4, "orders", "id,customer", "3,1");
    project.run(1).says("customer = 99");
    assertThat(project.states("orders")).containsExactly("published", "blocked", "held");
  }

  @ParameterizedTest
  @CsvSource({"1,block", "3,block", "1,wait", "3,quarantine"})
  void theSnapshotThatDropsAParentIsBlockedThoughItsChildCameInTheSameRun(
      int nightsOfLines, String onFail) {
    project.contract("orders", ProjectFolder.ORDERS + "load: replace\n");
    project.contract(
        "lines",
        """
        from: {files: 'inbox/*/lines.csv'}
        columns: {id: {type: int, checks: [{references: orders.id, on_fail: %s}]}}
        """
            .formatted(onFail));
    project.orders(1, "1,1", "2,1", "3,1");
    project.orders(2, "2,1", "3,1");
    project.orders(3, "2,2", "3,1");
    for (int night = 1; night <= nightsOfLines; night++) {
      project.deliver(night, "lines", "id", "" + night);
    }
    project.run(1).says("BLOCKED orders inbox/2/orders.csv", "lines would no longer meet");
    assertThat(project.states("orders")).containsExactly("published", "blocked", "held");
    assertThat(project.rows("select id from lines")).containsExactly("1");
  }

  @Test
  void aProductMayNotDropAParentEither() {
    project.contract("orders", ProjectFolder.ORDERS + "load: replace\n");
    project.contract("known", "from: {sql: 'select id from orders'}\n");
    project.contract(
        "lines",
        """
        from: {files: 'inbox/*/lines.csv'}
        columns: {id: {type: int, checks: [{references: known.id}]}}
        """);
    project.orders(1, "1,1");
    project.run(0);
    project.deliver(1, "lines", "id", "1");
    project.run(0);
    project.orders(2, "2,1");
    project.run(1).says("BLOCKED known", "1 row of lines would no longer meet");
    assertThat(project.rows("select id from known")).containsExactly("1");
  }

  @Test
  void eachNightsRowsAreSiftedByTheParentsOfTheirNight() {
    project.contract("orders", ProjectFolder.ORDERS + "load: replace\n");
    project.contract(
        "lines",
        """
        from: {files: 'inbox/*/lines.csv'}
        load: replace
        key: id
        columns: {id: {type: int, checks: [{references: orders.id, on_fail: quarantine}]}}
        """);
    for (int night = 1; night <= 3; night++) {
      project.orders(night, night + ",1");
      project.deliver(night, "lines", "id", "" + night);
    }
    project.run(0);
    assertThat(project.rows("select * from quarantine.lines")).isEmpty();
    project.replay("lines").exits(0);
    project.replay("orders", "lines").exits(0);
    assertThat(project.rows("select * from quarantine.lines")).isEmpty();
    assertThat(project.rows("select id from lines")).containsExactly("3");
  }

  @Test
  void thePartsOfOneSnapshotDoNotReplaceEachOther() {
    String contract = CUSTOMERS.replace("customers.csv", "*.csv");
    project.contract("customers", contract);
    project.deliver(2, "part-00000-a1", "id,age", "1,11");
    project.deliver(3, "part-00000-b2", "id,age", "1,12");
    project.deliver(3, "part-00001-b2", "id,age", "2,22");
    project.run(0);
    assertThat(table()).containsExactly("1|12", "2|22");
  }

  @Test
  void aLateSnapshotDoesNotPutTheTableBack() {
    project.write("inbox/2026-03-02/customers.csv", "id,age\n1,12\n");
    project.run(0);
    project.write("inbox/2026-03-01/customers.csv", "id,age\n1,11\n");
    project.run(0).says("older snapshot", "inbox/2026-03-02/customers.csv");
    assertThat(table()).containsExactly("1|12");

    project.write("inbox/2026-03-02/customers.csv", "id,age\n1,13\n");
    project.run(0);
    assertThat(table()).containsExactly("1|13");
  }
}
