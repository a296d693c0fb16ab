package dev.weir.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.OrdersFixture;
import dev.weir.pipeline.fixture.ProjectFolder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests which records go to quarantine, and what is kept of them there. */
class QuarantineTest extends OrdersFixture {
  private static final String CONTRACT =
      """
      from: {files: 'inbox/*/orders.csv'}
      max_invalid: 2
      columns:
        id: {type: int, checks: [{unique: , on_fail: quarantine, max_failures: 2}]}
        amount: {type: int, checks: [{between: {min: 0}, on_fail: quarantine, max_failures: 1}]}
        note: {type: text, checks: [{not_null: , on_fail: quarantine, max_failures: 1}]}
      """;

  @BeforeEach
  void allowQuarantine() {
    project.contract("orders", CONTRACT);
  }

  @Test
  void recordHasItsPhysicalLineRawTextAndEveryError() {
    project.deliver(
        1,
        "orders",
        "id,amount,note",
        "1,10,\"two",
        "lines\"",
        "",
        "x,2.5,\"a, b\"",
        "3,-1,",
        "4,1,a,extra",
        "5,1,fine");
    project.run(0).says("5 delivered = 2 loaded + 3 quarantined");
    assertThat(
            project.rows(
                "select delivery, line, raw, [e.column for e in errors], [e.value for e in errors]"
                    + " from quarantine.orders"))
        .containsExactly(
            "1|5|x,2.5,\"a, b\"|[\"id\",\"amount\"]|[\"x\",\"2.5\"]",
            "1|6|3,-1,|[\"amount\",\"note\"]|[\"-1\",null]",
            "1|7|4,1,a,extra|[null]|[null]");
    assertThat(
            project.rows("select delivered, loaded, quarantined, release from quality.deliveries"))
        .containsExactly("5|2|3|1");
    assertThat(
            project.rows(
                "select check_name, rows_failed from quality.results where status = 'quarantined'"))
        .containsExactlyInAnyOrder("records|2", "amount_between|1", "note_not_null|1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void repeatedKeyIsSetAsideAndTheFirstStays(boolean runBetween) {
    project.deliver(1, "orders", "id,amount,note", "1,10,first");
    if (runBetween) {
      project.run(0);
    }
    project.deliver(2, "orders", "id,amount,note", "2,10,new", "1,10,again");
    project.run(0);
    assertThat(project.rows("select note from orders")).containsExactly("first", "new");
    assertThat(project.rows("select raw from quarantine.orders")).containsExactly("1,10,again");
  }

  @Test
  void tooManyFailuresBlockAndQuarantineNothing() {
    project.deliver(1, "orders", "id,amount,note", "1,10,a");
    project.deliver(2, "orders", "id,amount,note", "2,-1,a", "3,-1,a");
    project.run(1).says("max_failures: 1");
    assertThat(project.rows("from quarantine.orders")).isEmpty();
  }

  @Test
  void replacedDeliveryTakesItsQuarantineWithIt() {
    project.contract("orders", CONTRACT + "redelivery: replace");
    project.deliver(1, "orders", "id,amount,note", "1,10,a", "2,-1,a");
    project.run(0);
    project.deliver(1, "orders", "id,amount,note", "1,10,a", "2,1,a");
    project.run(0);
    assertThat(project.rows("from quarantine.orders")).isEmpty();
    assertThat(project.rows("select line from quarantine.orders", 1)).containsExactly("3");
  }

  @Test
  void resultsHaveARowForEachGroup() {
    project.contract(
        "orders",
        ProjectFolder.ORDERS
            + "checks: [{holds: amount < 15, by: [id], on_fail: warn, name: small}]");
    project.orders(1, "1,10", "2,20");
    project.run(0);
    assertThat(
            project.rows(
                "select group_key, status from quality.results where check_name = 'small'"))
        .containsExactlyInAnyOrder("null|warned", "{\"id\":1}|passed", "{\"id\":2}|warned");
  }
}
