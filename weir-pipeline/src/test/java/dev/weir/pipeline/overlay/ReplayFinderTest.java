package dev.weir.pipeline.overlay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.ExitCode;
import dev.weir.core.Progress;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.PlanOutcome;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.DoubleSupplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayFinderTest {
  private static final String ORDERS =
      """
      from: {files: 'inbox/*/orders.csv'}
      columns:
        id: {type: int}
        day: {type: date, parse: dd/MM/yyyy}
        amount: {type: int}
      """;

  private PipelineProject project;

  @BeforeEach
  void load(@TempDir Path root) {
    project = new PipelineProject(root, Map.of(), Clock.fixed(Instant.now(), ZoneOffset.UTC));
    project.contract("orders", ORDERS);
    project.contract("revenue", "from: {sql: 'select count(amount) as paid from orders'}");
    project.deliver(1, "orders", "id,day,amount", "1,02/03/2026,10", "2,04/03/2026,-999");
    project.run(0);
  }

  private void edit(String old, String replacement) {
    assertThat(ORDERS).contains(old);
    project.contract("orders", ORDERS.replace(old, replacement));
  }

  /** Returns the steps of a plan that finds no need for a replay. A trial verifies deliveries. */
  private String steps(String... tables) {
    Queue<String> steps = new ConcurrentLinkedQueue<>();
    Progress progress =
        new Progress() {
          @Override
          public void step(String label) {
            steps.add(label);
          }

          @Override
          public void track(DoubleSupplier fraction) {}
        };
    assertThat(PlanOutcome.of(project.settings(progress), tables).reasons()).isEmpty();
    return steps.toString();
  }

  @Test
  void keepsWhatTheRunWouldDoApartFromWhatTheReplayWould() {
    edit("amount: {type: int}", "amount: {type: int, missing: ['-999']}");
    project.deliver(2, "orders", "id,day,amount", "3,05/03/2026,-999");
    PlanOutcome plan = PlanOutcome.of(project);
    assertThat(plan.reasons().get("orders")).contains("would be read differently");
    assertThat(plan.afterRun().rows("revenue")).containsExactly("2");
    assertThat(plan.afterReplay().rows("revenue")).containsExactly("1");
    plan.assertComesTrue(project);
    assertThat(steps("orders")).doesNotContain("Verifying");
  }

  @Test
  void aTypeThatCannotChangeInPlaceNeedsAReplayBeforeAnyDeliveryComes() {
    edit("id: {type: int}", "id: {type: text}");
    PlanOutcome plan = PlanOutcome.of(project);
    assertThat(plan.run().outcomes()).isEmpty();
    assertThat(plan.reasons().get("orders")).contains("id is published as int and cannot become");
  }

  @Test
  void aChangeThatCannotAlterRowsReadsNoDelivery() {
    edit("id: {type: int}", "id: {type: int, description: The number, checks: [unique]}");
    assertThat(steps("orders")).doesNotContain("Verifying");
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      textBlock =
          """
          dd/MM/yyyy > MM/dd/yyyy > would be read differently
          dd/MM/yyyy > yyyy-MM-dd > A delivery that is published would fail
          amount: {type: int} > amount: {type: int, compute: amount * 2} > read differently
          amount: {type: int} > total: {type: int, aliases: [amount]} > cannot be removed or renamed
          id: {type: int} > id: {type: int, checks: [{between: {max: 1}, on_fail: quarantine, max_failures: 1}]} > read differently
          columns: > 'load: merge\nkey: [id]\ndelete_when: amount < 0\ncolumns:' > read differently
          """)
  void saysWhyAndForeseesTheReplay(String old, String replacement, String reason) {
    edit(old, replacement);
    PlanOutcome plan = PlanOutcome.of(project);
    assertThat(plan.reasons().get("orders")).contains(reason);
    plan.assertComesTrue(project);
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "id: {type: bigint}",
        "id: {type: int, aliases: [number]}",
        "id: {type: int, missing: [none]}",
        "id: {type: int, sensitive: true}",
        "id: {type: int, aliases: [number], checks: [{between: {min: 5}}]}",
        "id: {type: int}\n  note: {type: text}",
        "id: {type: int, checks: [{between: {min: 0}, on_fail: quarantine}]}"
      })
  void aChangeThatLeavesTheRowsAsTheyAreNeedsNone(String id) {
    edit("id: {type: int}", id);
    assertThat(steps()).contains("Verifying");
  }

  @Tag("slow")
  @Test
  void theNeedOutlastsRunsUntilTheReplay() {
    edit("dd/MM/yyyy", "MM/dd/yyyy");
    project.run(0);
    assertThat(PlanOutcome.of(project).reasons()).containsOnlyKeys("orders");
    assertThat(PlanOutcome.of(project, "revenue").reasons()).containsOnlyKeys("orders");

    project.deliver(2, "orders", "id,day,amount", "3,03/05/2026,1");
    project.run(0);
    project.deliver(3, "orders", "id,day,amount", "4,03/06/2026,1");
    project.run(0);
    assertThat(PlanOutcome.of(project).reasons().get("orders")).contains("Its older rows");
    project.replay("orders").exits(0);
    assertThat(steps()).doesNotContain("Verifying");
  }

  @Tag("slow")
  @Test
  void waitingRowsThatWouldBeReadDifferentlyNeedAReplayToo() {
    project.contract(
        "orders", ORDERS.replace("id: {type: int}", "id: {type: int, checks: [unique]}"));
    String lines =
        """
        from: {files: 'inbox/*/lines.csv'}
        columns:
          id: {type: int, checks: [{references: orders.id, on_fail: wait}]}
          amount: {type: int%s}
        """;
    project.contract("lines", lines.formatted(""));
    project.deliver(1, "lines", "id,amount", "1,5", "9,-999");
    project.run(0);
    project.contract("lines", lines.formatted(", missing: ['-999']"));
    PlanOutcome plan = PlanOutcome.of(project);
    assertThat(plan.reasons()).containsOnlyKeys("lines");
    plan.assertComesTrue(project);
  }

  @Tag("slow")
  @Test
  void aRollbackBringsTheNeedBack() {
    edit("dd/MM/yyyy", "MM/dd/yyyy");
    project.replay("orders").exits(0);
    assertThat(steps()).doesNotContain("Verifying");
    project.rollback(1).exits(0);
    assertThat(PlanOutcome.of(project).reasons()).containsOnlyKeys("orders");
  }

  @Tag("slow")
  @Test
  void aDeliveryThatIsBlockedOrUndoneIsNoReasonForAReplay() {
    project.deliver(2, "orders", "id,day,amount", "3,05/03/2026,1");
    edit("id: {type: int}", "id: {type: int, aliases: [number], checks: [{between: {max: 2}}]}");
    project.run(1);
    assertThat(steps()).contains("Verifying");

    project.contract("orders", ORDERS);
    project.run(0);
    project.rollback(1).exits(0);
    edit("id: {type: int}", "id: {type: int, aliases: [number]}");
    assertThat(steps()).contains("Verifying");
  }

  @Tag("slow")
  @Test
  void aChangedMacroChangesTheContractsThatUseIt() {
    project.write("weir.yml", "macros: {'dollars(cents)': cents // 10}");
    edit("amount: {type: int}", "amount: {type: int, compute: dollars(amount)}");
    project.replay("orders").exits(0);
    project.write("weir.yml", "macros: {'dollars(cents)': cents // 100}");
    assertThat(PlanOutcome.of(project).reasons()).containsOnlyKeys("orders");
  }

  @Tag("slow")
  @Test
  void aNewSnapshotLeavesNoRowOfAnEarlierContract() {
    project.contract("orders", "load: replace\n" + ORDERS.replace("dd/MM/yyyy", "yyyy-MM-dd"));
    project.deliver(2, "orders", "id,day,amount", "1,2026-03-05,1", "2,2026-03-05,1");
    assertThat(steps("orders")).doesNotContain("Verifying");
  }

  @Tag("slow")
  @Test
  void replaysWithATableThoseThatWouldLoseTheirParents() {
    String parent = ORDERS.replace("id: {type: int}", "id: {type: int, checks: [unique]}");
    project.contract("orders", parent);
    project.contract(
        "lines",
        """
        from: {files: 'inbox/*/lines.csv'}
        columns:
          id: {type: int, checks: [{references: orders.id, on_fail: quarantine, max_failures: 1}]}
        """);
    project.deliver(1, "lines", "id", "1", "2");
    project.run(0);
    project.contract(
        "orders", parent + "checks: [{holds: amount > 0, on_fail: quarantine, max_failures: 1}]");
    PlanOutcome plan = PlanOutcome.of(project);
    assertThat(plan.reasons()).containsOnlyKeys("orders", "lines");
    assertThat(plan.reasons().get("orders")).contains("read differently");
    assertThat(plan.afterReplay().rows("lines")).containsExactly("1");
    plan.assertComesTrue(project);
  }

  @Tag("slow")
  @Test
  void replaysOnlyTheTablesThatNeedIt() {
    project.contract("notes", "{from: {files: 'inbox/*/notes.csv'}, columns: {id: int}}");
    project.deliver(1, "notes", "id", "1");
    project.run(0);
    project.contract("notes", "{from: {files: 'inbox/*/notes.csv'}, columns: {id: bigint}}");
    edit("dd/MM/yyyy", "MM/dd/yyyy");
    assertThat(PlanOutcome.of(project, "notes").reasons()).isEmpty();
    PlanOutcome plan = PlanOutcome.of(project);
    assertThat(plan.reasons()).containsOnlyKeys("orders");
    plan.assertComesTrue(project);
  }

  @Tag("slow")
  @Test
  void aLostRawCopyStopsTheReplayAndNotThePlan() throws IOException {
    project.files("lake/raw").keySet().forEach(file -> file.toFile().delete());
    edit("dd/MM/yyyy", "MM/dd/yyyy");
    PlanOutcome plan = PlanOutcome.of(project);
    assertThat(plan.run().exitCode()).isEqualTo(ExitCode.PASSED);
    assertThat(plan.replay().notices().toString()).contains("is missing or was changed");
  }
}
