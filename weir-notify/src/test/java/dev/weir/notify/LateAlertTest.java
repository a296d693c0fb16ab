package dev.weir.notify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.notify.fixture.WebhookReceiver;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.ProjectFolder;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class LateAlertTest extends NotifyFixture {
  private final WebhookReceiver hook = new WebhookReceiver();
  private final Instant start = Instant.now().truncatedTo(ChronoUnit.SECONDS);

  @BeforeEach
  void expectDaily() {
    project.contract("orders", "due: {every: 1d}\n" + ProjectFolder.ORDERS);
    project.orders(1, "1,5");
  }

  @AfterEach
  void stop() {
    hook.close();
  }

  private void notify(String entries) {
    project.write("weir.yml", "notify: [" + entries.replace("URL", "'" + hook.url() + "'") + "]");
  }

  private PipelineProject after(int hours) {
    Clock clock = Clock.fixed(start.plus(Duration.ofHours(hours)), ZoneOffset.UTC);
    return new PipelineProject(project.root(), Map.of(), clock);
  }

  /** Each run has a new notifier, as after a restart. */
  private void runAfter(int hours) {
    Notifier notifier = project.notifier(Clock.systemUTC());
    after(hours).run((run, journal) -> notifier.perform(run, journal, Assertions::fail));
  }

  @Test
  void eachSpellOfLatenessAlertsOnceAndSoDoesItsEnd() {
    notify("{webhook: URL}, {prometheus: weir.prom}");
    runAfter(0);
    runAfter(25);
    runAfter(50);
    Instant due = start.plus(Duration.ofDays(1));
    assertThat(hook.each("/tables/0/due/at")).containsExactly(due.toString());
    assertThat(project.read("weir.prom"))
        .contains(
            "weir_table_late{project=\"project\",table=\"orders\"} 1",
            "due_timestamp_seconds{project=\"project\",table=\"orders\"} " + due.getEpochSecond());

    project.orders(2, "2,5");
    runAfter(51);
    runAfter(76);
    assertThat(hook.each("/summary"))
        .containsExactly(
            "project: orders is late",
            "project: orders is no longer late",
            "project: orders is late");
  }

  @Test
  @Tag("slow")
  void aFileThatIsBlockedAndSkippedDoesNotEndTheSpell() {
    notify("{webhook: URL}");
    runAfter(0);
    runAfter(25);
    project.orders(2, "2,-5");
    runAfter(26);
    after(27).skip("2").exits(0);
    runAfter(27);
    assertThat(hook.each("/summary"))
        .containsExactly(
            "project: orders is late",
            "project: orders is blocked",
            "project: orders is no longer blocked");

    project.contract("orders", ProjectFolder.ORDERS);
    runAfter(28);
    assertThat(hook.each("/summary")).last().isEqualTo("project: orders is no longer late");
  }

  @Test
  @Tag("slow")
  void slackHearsWhatWasDueAndAnEntryForBlocksHearsNothing() {
    notify("{slack: URL}, {webhook: URL, on: [block, recovery]}");
    runAfter(0);
    runAfter(25);
    project.orders(2, "2,5");
    runAfter(26);
    assertThat(hook.each("/text"))
        .containsExactly("project: orders is late", "project: orders is no longer late");
    assertThat(hook.each("/blocks/1/text/text").get(0))
        .contains("A delivery was due at", "The last was inbox/1/orders.csv", "Ask the sender");
  }
}
