package dev.weir.pipeline.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.OrdersFixture;
import org.junit.jupiter.api.Test;

/** Tests when the status calls a table ready, as a scheduler's sensor asks. */
class ReadinessTest extends OrdersFixture {
  @Test
  void tableIsReadyOnlyWhileItAndItsInputsArePublishedInFull() {
    project.contract("total", "from: {sql: 'select sum(amount) as amount from orders'}");
    project.contract("notes", "from: {files: 'inbox/*/notes.csv'}");
    project.orders(1, "1,10");
    project.readiness("total").exits(1);
    project.run(0);
    assertThat(project.readiness("total").exits(0).out())
        .contains("orders")
        .doesNotContain("notes");
    project.readiness().exits(1);
    project.readiness("totl").exits(2).says("no table 'totl'", "total");

    project.contract("total", "from: {sql: 'select max(amount) as amount from orders'}");
    project.readiness("total").exits(1).says("stale");
    project.readiness("orders").exits(0);
    project.run(0);

    project.orders(2, "2,-1");
    project.readiness("total").exits(1).says("1 new file");
    project.status("total").exits(0);
    project.run(1);
    project.readiness("total").exits(1).says("BLOCKED");
    project.status("notes").exits(0);
  }
}
