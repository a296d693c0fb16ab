package dev.weir.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.notify.fixture.WebhookReceiver;
import dev.weir.pipeline.fixture.ProjectFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AlertTest extends NotifyFixture {
  private final WebhookReceiver hook = new WebhookReceiver();

  @AfterEach
  void stop() {
    hook.close();
  }

  private void notify(String kind, String options) {
    project.write("weir.yml", "notify:\n- {" + kind + ": '" + hook.url() + "', " + options + "}");
  }

  @Test
  void aLastingBlockAlertsOnceAndSoDoesItsEnd() {
    project.contract("orders", "owner: shop-team\n" + ProjectFolder.ORDERS);
    notify("webhook", "");
    project.orders(1, "1,5");
    project.run(0);
    project.orders(2, "2,-5", "3,1");
    project.run(1);
    project.orders(3, "4,5");
    project.run(1);
    assertThat(hook.each("/summary")).singleElement().asString().endsWith(": orders is blocked");
    assertThat(hook.taken.get(0).at("/tables/0").toString())
        .contains(
            "\"owner\":\"shop-team\",\"delivery\":2,\"path\":\"inbox/2/orders.csv\",\"delivered\":2",
            "{\"name\":\"amount_between\",\"check\":\"between\",\"status\":\"failed\",\"failed_rows\":1,\"checked_rows\":2}",
            " skip 2");

    project.orders(2, "1,5");
    project.run(1);
    project.orders(2, "2,5");
    project.run(0);
    project.run(0);
    assertThat(hook.each("/event")).containsExactly("block", "block", "recovery");
    assertThat(hook.each("/release")).containsExactly("1", "1", "2");
  }

  @Test
  void noChannelGetsAValueFromTheData() {
    project.contract(
        "orders",
        """
        from: {files: 'inbox/*/orders.csv'}
        max_invalid: 1
        columns: {id: int, shop: text, amount: int}
        checks:
          - {max: {column: amount, max: 9}, on_fail: warn}
          - {between: {column: amount, max: 9}, by: shop, on_fail: warn}
          - {holds: 'id < 5 or shop::int > 0'}
        """);
    project.write(
        "weir.yml",
        "notify: [{webhook: 'U', on: [block, warning, quarantine]}, {slack: 'U'}, {openlineage: 'U'}]"
            .replace("U", hook.url()));
    project.deliver(1, "orders", "id,shop,amount", "1,1234567,7654321", "zanzibar,x,1");
    project.deliver(2, "orders", "id,shop,amount", "7,zanzibar,7654321");
    project.run(3).says("zanzibar", "7654321");
    assertThat(hook.each("/event")).startsWith("quarantine", "warning", "block");
    assertThat(hook.taken).hasSize(3 + 2 + 8);
    assertThat(hook.taken.toString()).doesNotContain("zanzibar", "7654321", "1234567");
  }

  @Test
  void aFailedAlertKeepsTheVerdictAndIsSentByTheNextRunInOrder() throws IOException {
    project.contract("orders", ProjectFolder.ORDERS);
    notify("webhook", "retries: 1, timeout: 2s");
    project.orders(1, "1,-5");
    hook.answer(503, 429, 302);
    assertThat(
            project.run(1).says("weir.yml:2: could not send 1 webhook message", "status 429").err())
        .doesNotContain("T0KEN");
    project.orders(1, "1,5");
    project.run(0).says("could not send 2 webhook messages", "status 302");
    assertThat(hook.taken).isEmpty();

    hook.answer(500);
    assertThat(project.run(0).says("Nothing new").err()).isEmpty();
    project.run(0);
    assertThat(hook.each("/event")).containsExactly("block", "recovery");
    assertThat(hook.refused).hasSize(4).containsOnly(hook.taken.get(0));
    assertThat(new String(Files.readAllBytes(project.root().resolve("lake/catalog.db")), UTF_8))
        .doesNotContain("T0KEN");
  }

  @ParameterizedTest
  @ValueSource(ints = {401, 407})
  void aServerThatWantsALoginIsAskedOnce(int status) {
    notify("webhook", "");
    project.orders(1, "1,-5");
    hook.answer(status);

    project.run(1).says("the server answered with status " + status);
    assertThat(hook.refused).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Host", "Transfer-Encoding", "'a b'"})
  void aHeaderThatCannotBeSentIsRefusedAndNotDropped(String name) {
    notify("webhook", "headers: {" + name + ": x}");
    project.orders(1, "1,-5");

    project.run(1).says("HTTP does not allow the header");
    assertThat(hook.taken).isEmpty();
  }

  @Test
  void aSilentServerTimesOutAndOldMessagesExpire() {
    project.contract("orders", ProjectFolder.ORDERS);
    notify("webhook", "retries: 0, timeout: 200ms");
    project.orders(1, "1,-5");
    hook.answer(WebhookReceiver.SILENCE);
    project.run(1).says("no answer within 200 ms");
    Clock nextWeek = Clock.offset(Clock.systemUTC(), Duration.ofDays(8));
    project
        .runWith(project.notifier(nextWeek))
        .exits(1)
        .says("gave up on 1 webhook message after 7 days");
    assertThat(hook.taken).isEmpty();
  }

  @Test
  void aServerThatAsksForRestIsLeftAloneByTheBatchesThatFollow() {
    project.contract("orders", ProjectFolder.ORDERS);
    notify("webhook", "");
    project.orders(1, "1,-5");
    hook.retryAfter = "Fri, 01 Jan 2100 00:00:00 GMT";
    hook.answer(429);
    Notifier follower = project.notifier(Clock.systemUTC());
    project.runWith(follower).exits(1);
    project.runWith(follower).exits(1);
    assertThat(hook.refused).hasSize(1);
    assertThat(hook.taken).isEmpty();
    project.run(1);
    assertThat(hook.each("/event")).containsExactly("block");
  }

  @Test
  void whatAKilledRunDidNotTellIsToldByTheNext() {
    project.contract(
        "orders", ProjectFolder.ORDERS.replace("{min: 0}}", "{min: 0}, on_fail: warn}"));
    notify("webhook", "");
    project.run(0);
    project.orders(1, "1,-5");
    project.runPausedAt("no step", () -> {});
    project.run(0);
    project.run(0);
    assertThat(hook.each("/event")).containsExactly("warning");
  }

  @Test
  void secretsComeFromTheEnvironmentAndOwnersGetTheirOwnTables() {
    project.contract("orders", "owner: shop-team\n" + ProjectFolder.ORDERS);
    project.contract("returns", ProjectFolder.ORDERS);
    project.write(
        "weir.yml",
        "notify: {webhook: '${env:HOOK}', headers: {Authorization: 'Bearer ${env:KEY}'}, owners:"
            + " shop-team}");
    project.orders(1, "1,-5");
    project.run(1).says("HOOK is not set");
    assertThat(
            new NotifyingProject(project.root(), Map.of("HOOK", hook.url(), "KEY", "s3\ncret"))
                .run()
                .exits(1)
                .says("Authorization")
                .err())
        .doesNotContain("cret");
    new NotifyingProject(project.root(), Map.of("HOOK", hook.url() + "\n", "KEY", "s3cret"))
        .run()
        .exits(1);
    assertThat(hook.authorizations).containsExactly("Bearer s3cret");
    assertThat(hook.taken.get(0).findValuesAsText("table")).containsExactly("orders");
  }

  @Test
  void slackGetsPlainTextWithinItsLimits() {
    project.contract(
        "orders", "owner: '<!channel> *now* " + "&".repeat(4000) + "'\n" + ProjectFolder.ORDERS);
    project.write(
        "weir.yml",
        "docs: {url: 'https://docs.example/a?b&c'}\nnotify: {slack: '" + hook.url() + "'}");
    project.orders(1, "1,-5");
    project.run(1);
    JsonNode message = hook.taken.get(0);
    assertThat(message.get("text").asText()).endsWith("orders is blocked");
    assertThat(message.at("/blocks/1/text/type").asText()).isEqualTo("plain_text");
    assertThat(message.at("/blocks/1/text/text").asText())
        .contains("&lt;!channel&gt; *now*")
        .endsWith("&amp;…")
        .hasSizeLessThan(3000);
    assertThat(message.at("/blocks/2/text/text").asText())
        .isEqualTo("<https://docs.example/a?b&amp;c|Open the Data Docs>");
  }

  @Test
  void lineageFollowsFilesThroughTablesToProducts() {
    project.contract("orders", ProjectFolder.ORDERS);
    project.contract(
        "total",
        "from: {sql: select sum(amount)::int as amount from orders}\n"
            + "checks: [{max: {column: amount, max: 1}}]");
    notify("openlineage", "namespace: prod");
    project.orders(1, "1,5", "2,6");
    project.run(1);
    project.run(1);
    assertThat(hook.each("/eventType"))
        .containsExactly(
            "START", "COMPLETE", "START", "COMPLETE", "START", "FAIL", "START", "FAIL");
    assertThat(hook.each("/job/namespace")).containsOnly("prod");
    assertThat(Set.copyOf(hook.each("/run/runId"))).hasSize(4);
    JsonNode load = hook.taken.get(1);
    assertThat(load.at("/inputs/0/name").asText())
        .isEqualTo(project.root() + "/inbox/*/orders.csv");
    assertThat(load.at("/outputs/0/outputFacets/outputStatistics/rowCount").asInt()).isEqualTo(2);
    assertThat(load.at("/outputs/0/facets/version/datasetVersion").asText()).isEqualTo("release_1");
    assertThat(hook.taken.get(5).at("/inputs/0/name")).isEqualTo(load.at("/outputs/0/name"));
    assertThat(
            hook.taken
                .get(7)
                .at("/inputs/0/inputFacets/dataQualityAssertions/assertions")
                .toString())
        .isEqualTo(
            "[{\"assertion\":\"max\",\"name\":\"amount_max\",\"success\":false,\"severity\":\"error\",\"column\":\"amount\"}]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "[{webhok: x}] | Did you mean 'webhook'?",
        "[{webhook: 'ftp://127.0.0.1/x'}] | starts with https://",
        "{webhook: x, slack: y} | two actions",
        "[{slack: '${env:A}', on: blocked}] | Did you mean 'block'?",
        "[{slack: '${env:A}', tables: order}] | Did you mean 'orders'?",
        "[{slack: '${env:A}', timeout: 0}] | from 1ms to 5m",
        "[{slack: '${env:A}'}, {slack: '${env:A}'}] | repeats an earlier one",
        "[{email: a@example.com, from: b@example.com}] | 'smtp' is missing",
        "[{email: team, from: b@example.com, smtp: localhost}] | an e-mail address",
        "[{email: ü@example.com, from: b@example.com, smtp: localhost}] | an e-mail address",
        "slack | expected a list"
      })
  void aWrongEntryStopsTheRunBeforeItStarts(String notify, String message) {
    project.contract("orders", ProjectFolder.ORDERS);
    project.write("weir.yml", "notify: " + notify);
    project.run(2).says("weir.yml:1", message);
    assertThat(project.root().resolve("lake")).doesNotExist();
  }
}
