package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.notify.fixture.WebhookReceiver;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Tests what the reports say of a run of some tables, and of a table that is dropped. */
class SelectionCommandTest extends CommandLineFixture {
  @AutoClose private final WebhookReceiver hook = new WebhookReceiver();

  @Test
  void aBlockStandsThroughRunsOfOtherTablesAndEndsWithADrop() throws IOException {
    project.contract("weather", "from: {files: 'inbox/*/weather.csv'}");
    project.write(
        "weir.yml",
        "notify: [{webhook: '" + hook.url() + "'}, {junit: j.xml}, {prometheus: m.prom}]");
    project.orders(1, "1,-5");
    project.run(1);
    project.deliver(1, "weather", "degrees", "7");

    assertThat(project.weir("run", "weather", "--no-docs").exits(0).out())
        .doesNotContain("Report:");
    assertThat(project.read("j.xml")).contains("It is blocked, and this run left it out.");
    assertThat(project.read("m.prom"))
        .contains("weir_table_blocked{project=\"project\",table=\"orders\"} 1");
    project.run(1);

    Files.delete(project.root().resolve("tables/orders.yml"));
    project.run(0);
    project.weir("status", "--ready").exits(0).says("no_contract orders");
    project.weir("status", "orders", "--ready").exits(1);
    assertThat(project.read("m.prom")).contains("weir_table_without_contract");
    JsonNode drop = project.weir("drop", "orders", "--reason", "Unused", "--json").exits(0).json();
    assertThat(drop.at("/tables/0/unpublished").asInt()).isEqualTo(1);
    assertThat(project.docs()).contains("Unused").doesNotContain("Tables without a contract");
    project.run(0);
    assertThat(project.read("m.prom")).doesNotContain("orders");
    assertThat(hook.each("/summary")).containsExactly("project: orders is blocked");
  }
}
