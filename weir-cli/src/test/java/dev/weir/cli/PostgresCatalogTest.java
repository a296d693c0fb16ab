package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.notify.fixture.WebhookReceiver;
import org.junit.jupiter.api.Test;

class PostgresCatalogTest extends CommandLineFixture {
  @Test
  void historyDocsAndAlertsKeepTheirStateThere() {
    project.usePostgres();
    project.contract(
        "orders", CommandLineProject.ORDERS + "checks: [{change: {metric: row_count, max: 1}}]");
    project.contract("copy", "from: {sql: select * from orders}\nchecks: [anomaly: row_count]");
    try (WebhookReceiver hook = new WebhookReceiver()) {
      project.write(
          "weir.yml",
          project.read("weir.yml")
              + "\nnotify: [{webhook: '"
              + hook.url()
              + "', retries: 0}, {prometheus: weir.prom}]");
      project.orders(1, "1,10");
      assertThat(project.run(0).err()).isEmpty();
      project.orders(2, "2,10", "3,10", "4,10");
      hook.answer(500);
      project.run(1).says("expected at most 2", "could not send");
      project.orders(2, "2,10");
      assertThat(project.run(0).says("1 of the 7 earlier values").err()).isEmpty();
      assertThat(hook.each("/event")).containsExactly("block", "recovery");
    }
    assertThat(project.read("weir.prom")).containsPattern("records_delivered_total.*orders.* 5");
    assertThat(project.weir("docs").exits(0).err()).isEmpty();
    assertThat(project.read("lake/docs/runs/2.html")).contains("orders is blocked");
  }
}
