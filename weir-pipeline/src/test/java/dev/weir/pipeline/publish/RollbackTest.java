package dev.weir.pipeline.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.OrdersFixture;
import dev.weir.pipeline.fixture.ProjectFolder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests publishing an earlier release again. */
class RollbackTest extends OrdersFixture {
  private static final String ORDERS = ProjectFolder.ORDERS + "max_invalid: 1\nwatermark: id\n";

  @BeforeEach
  void publishTwice() {
    project.contract("orders", ORDERS);
    project.contract("total", "from: {sql: 'select count(*) as n from orders'}\n");
    project.orders(1, "1,10");
    project.run(0);
    project.orders(2, "2,20", "x,1");
    project.run(0);
  }

  private String state() {
    return project
            .rows(
                "select (select list(id order by id) from orders), (select n from total), (select"
                    + " count(*) from quarantine.orders)")
            .get(0)
        + "|"
        + project.status().json().at("/tables/0/watermark").asText();
  }

  @Test
  void itRestoresTablesQuarantineAndMarksAndHoldsWhatItUndid() {
    project
        .rollback(1)
        .exits(0)
        .says("Release 3 has the state of release 1", "replay orders", "skip 2");
    assertThat(state()).isEqualTo("[1]|1|0|1");
    assertThat(project.rows("select id from orders order by id", 2)).containsExactly("1", "2");
    project.orders(3, "3,30");
    project.run(1).says("must be replayed or skipped");
    project.status().exits(1);
    assertThat(state()).isEqualTo("[1]|1|0|1");
    project.replay("orders").exits(0);
    assertThat(state()).isEqualTo("[1,2,3]|3|1|3");
    project.run(0).says("Nothing new");
  }

  @Test
  void aSkippedDeliveryStaysOutUnlessItsReleaseIsRestored() {
    project.rollback(1).exits(0);
    project.skip("2").exits(0);
    project.orders(3, "3,30");
    project.run(0);
    assertThat(state()).isEqualTo("[1,3]|2|0|3");
    project.rollback(2).exits(0);
    assertThat(state()).isEqualTo("[1,2]|2|1|2");
    assertThat(project.rows("select state, loaded, delivered from quality.deliveries"))
        .containsExactly("published|1|1", "published|1|2", "blocked|null|1");
    assertThat(project.rows("select restores from quality.releases"))
        .containsExactly("null", "null", "1", "null", "2");
  }

  @Test
  void columnsAndPartitionsGoBackTooAndLaterTablesAreEmptied() {
    project.contract(
        "orders",
"""
from: {files: 'inbox/*/orders.csv'}
max_invalid: 1
partition_by: [id, note]
columns: {id: text, amount: int, note: text}
""");

    project.contract("more", "from: {files: 'inbox/*/more.csv'}\n");
    project.deliver(3, "more", "id", "1");

    project.deliver(3, "orders", "id,amount,note", "3,1,a");
    project.run(2);
    project.replay("orders").exits(0);
    long latest = project.releases().size();
    project.rollback(2).exits(0);
    assertThat(project.rows("select typeof(id), * from orders order by id"))
        .containsExactly("INTEGER|1|10", "INTEGER|2|20");
    assertThat(project.rows("select * from more")).isEmpty();
    assertThat(project.rows("select * from orders order by id", latest))
        .containsExactly("1|10|null", "2|20|null", "3|1|a", "x|1|null");
    project.rollback(latest).exits(0);
    project.deliver(4, "orders", "id,amount,note", "4,1,b");
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "2", "3", "4", "x");
  }

  @Test
  void aReplacedDeliveryComesBack() {
    project.orders(2, "2,20", "x,1", "5,50");
    project.run(0);
    project.rollback(2).exits(0);
    assertThat(project.states("orders")).containsExactly("published", "published", "blocked");
    project.replay("orders").exits(0);
    assertThat(project.states("orders")).containsExactly("published", "replaced", "published");
    assertThat(state()).isEqualTo("[1,2,5]|3|1|5");
  }

  @Test
  void aNewFileDoesNotTakeTheUndoneOnesPlace() {
    project.rollback(1).exits(0);
    project.orders(2, "7,70");
    assertThat(project.run(1).out())
        .containsPattern("weir -C \\S+ replay .*\\s.* weir -C \\S+ skip 2");
    project.skip("2").exits(0);
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "7");
  }

  @Test
  void onlyAKeptReleaseCanBeRestored() {
    project.rollback(9).exits(2).says("The releases are 1 to 2");
  }
}
