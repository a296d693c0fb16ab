package dev.weir.pipeline.evaluate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.result.RunResult;
import dev.weir.pipeline.fixture.OrdersFixture;
import dev.weir.pipeline.fixture.ProjectFolder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests tables that checks link, whose deliveries are published together or not at all. */
class LinkedTablesTest extends OrdersFixture {
  private static final String LINES =
      """
      from: {files: 'inbox/*/lines.csv'}
      columns:
        id: {type: int, checks: [{references: orders.id}]}
        price: {type: int, checks: [{between: {min: 0}}]}
      """;
  private static final String STAFF =
      """
      from: {files: 'inbox/*/staff.csv'}
      columns:
        id: int
        boss: {type: int, checks: [{references: staff.id%s}]}
      """;

  @BeforeEach
  void link() {
    project.contract("lines", LINES);
  }

  private void lines(int night, String... rows) {
    project.deliver(night, "lines", "id,price", String.join("\n", rows));
  }

  @Test
  void dropPublishesTogetherOrNotAtAll() {
    for (int night = 1; night <= 3; night++) {
      project.orders(night, night + ",10");
      lines(night, night + (night == 2 ? ",-1" : ",10"));
    }
    project.run(1).says("It publishes together with lines");
    assertThat(project.states("orders")).containsExactly("published", "held", "held");
    assertThat(project.states("lines")).containsExactly("published", "blocked", "held");
    lines(2, "2,10");
    project.run(0);
    assertThat(project.rows("select id from orders join lines using (id) order by id"))
        .containsExactly("1", "2", "3");
  }

  @Test
  void earlierNightPublishesThoughOnlyOneTableHasIt() {
    project.orders(1, "1,10");
    project.orders(2, "2,10");
    lines(2, "2,-1");
    project.run(1);
    assertThat(project.states("orders")).containsExactly("published", "held");
  }

  @Test
  void childrenWaitForLateParentsAndPublishNightByNight() {
    lines(1, "1,10");
    lines(2, "2,-1");
    project.run(1).says("id_references");
    project.orders(1, "1,10");
    project.orders(2, "2,10");
    project.run(1);
    assertThat(project.states("orders")).containsExactly("published", "held");
    assertThat(project.states("lines")).containsExactly("published", "blocked");
  }

  @Test
  void runThatDiesWhileCollectingDoesNotSplitADrop() {
    project.contract("orders", ProjectFolder.ORDERS.replace("inbox/*/", ""));
    project.write("orders.csv", "id,amount\n1,-1\n");
    project.contract(
        "lines", LINES.replace("inbox/*/", "").replace("orders.id}", "orders.id, on_fail: warn}"));
    project.write("lines.csv", "id,price\n1,10\n");
    assertThatThrownBy(
            () ->
                project.runPausedAt(
                    "Keeping orders",
                    () -> {
                      throw new IllegalStateException("died");
                    }))
        .hasMessage("died");
    project.run(1);
    assertThat(project.states("lines")).containsExactly("held");
  }

  @Test
  void childrenWaitWhileTheirParentsAreBeingWritten() {
    project.contract(
        "lines", LINES.replace("orders.id}", "orders.id, on_fail: quarantine, max_failures: 9}"));
    project.orders(1, "1,10");
    lines(1, "1,10", "2,10");
    RunResult first =
        project.runPausedAt("Keeping inbox/1/orders", () -> project.orders(1, "1,10", "2,10"));
    assertThat(first.release()).isNull();
    assertThat(first.notices()).anyMatch(notice -> notice.contains("still being written"));
    project.run(0);
    assertThat(project.rows("select id from lines")).containsExactly("1", "2");
  }

  @Test
  void checkAcrossTablesBlamesTheNightAtFault() {
    project.contract(
        "lines",
        LINES
            + "checks: [{name: adds_up, sql: 'select id from orders join lines using (id) where"
            + " amount <> price'}]");
    for (int night = 1; night <= 5; night++) {
      project.orders(night, night + ",10");
      lines(night, night + (night == 3 ? ",11" : ",10"));
    }
    project.run(1).says("BLOCKED lines inbox/3/lines.csv", "adds_up");
    assertThat(project.states("lines"))
        .containsExactly("published", "published", "blocked", "held", "held");
    assertThat(project.ids()).containsExactly("1", "2");
  }

  @Test
  void replacementThatOrphansChildrenIsBlocked() {
    project.contract("orders", ProjectFolder.ORDERS + "redelivery: replace");
    project.orders(1, "1,10", "2,10");
    lines(1, "2,10");
    project.run(0);
    project.orders(1, "1,11");
    project.run(1).says("orphans", "1 row of lines");
    assertThat(project.ids()).containsExactly("1", "2");
    project.orders(1, "2,12");
    project.run(0);
    assertThat(project.rows("from orders")).containsExactly("2|12");
  }

  @Test
  void tablesThatReferenceEachOtherAreJudgedTogether() {
    project.contract(
        "orders", ProjectFolder.ORDERS.replace("unique]", "unique, {references: lines.id}]"));
    project.orders(1, "1,10");
    lines(1, "1,10");
    project.run(0);
    project.orders(2, "2,10");
    project.run(1).says("lines.id");
  }

  @Test
  void selfReferenceSeesTheDeliveryAndEarlierNights() {
    project.contract("staff", STAFF.formatted(""));
    project.deliver(1, "staff", "id,boss", "2,1", "1,");
    project.deliver(2, "staff", "id,boss", "3,2");
    project.deliver(3, "staff", "id,boss", "4,9");
    project.run(1).says("boss = 9");
    assertThat(project.states("staff")).containsExactly("published", "published", "blocked");
  }

  @Test
  void selfReferenceQuarantinesAWholeChain() {
    project.contract("staff", STAFF.formatted(", on_fail: quarantine, max_failures: 3"));
    project.deliver(1, "staff", "id,boss", "1,", "2,9", "3,2", "4,3", "5,1");
    project.run(0).says("5 delivered = 2 loaded + 3 quarantined");
    assertThat(project.rows("select id from staff order by id")).containsExactly("1", "5");
  }
}
