package dev.weir.pipeline.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.OrdersFixture;
import org.junit.jupiter.api.Test;

/** Tests that numbers in paths order deliveries by value, and not as text. */
class DeliveryOrderTest extends OrdersFixture {
  @Test
  void night9LoadsBeforeNight10() {
    project.orders(10, "2,-1");
    project.orders(9, "1,1");

    project.run(1);

    assertThat(project.ids()).containsExactly("1");
    assertThat(project.rows("select path from quality.deliveries order by delivery"))
        .containsExactly("inbox/9/orders.csv", "inbox/10/orders.csv");
  }

  @Test
  void blockOfNight10LetsALinkedTablesNight9Publish() {
    project.contract(
        "lines",
        """
        from: {files: 'inbox/*/lines.csv'}
        columns:
          order_id: {type: int, checks: [{references: orders.id}]}
        """);
    project.orders(8, "1,1");
    project.deliver(9, "lines", "order_id", "1");
    project.orders(10, "2,-1");
    project.deliver(10, "lines", "order_id", "2");

    project.run(1);

    assertThat(project.states("lines")).containsExactly("published", "held");
  }
}
