package dev.weir.pipeline.overlay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.ExitCode;
import dev.weir.core.Scratch;
import dev.weir.pipeline.fixture.LakeState;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.PlanOutcome;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.Tuple;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/**
 * Plays random histories of deliveries, edits and repairs. Every run is planned first, and must do
 * exactly what the plan said, as must the replay. No plan may change a byte of the lake.
 */
@StatisticsReport(StatisticsReport.StatisticsReportMode.OFF)
class PlanPropertiesTest {
  enum Action {
    ORDERS,
    BAD_ORDERS,
    CUSTOMERS,
    CORRECT,
    EDIT_PRODUCT,
    EDIT_CHECK,
    EDIT_TYPE,
    EDIT_MISSING,
    EDIT_LOAD,
    EDIT_DESCRIPTION,
    SKIP,
    ACCEPT,
    READMIT,
    ROLLBACK,
    RUN
  }

  @Provide
  Arbitrary<List<Action>> histories() {
    return Arbitraries.frequencyOf(
            Tuple.of(2, Arbitraries.just(Action.ORDERS)),
            Tuple.of(3, Arbitraries.just(Action.RUN)),
            Tuple.of(8, Arbitraries.of(Action.class)))
        .list()
        .ofSize(12);
  }

  @Provide
  Arbitrary<List<Action>> shortHistories() {
    return histories().map(actions -> actions.subList(0, 4));
  }

  @Property(tries = 1, seed = "3", edgeCases = EdgeCasesMode.NONE, shrinking = ShrinkingMode.OFF)
  void theRunAndTheReplayDoWhatWasPlanned(@ForAll("shortHistories") List<Action> actions) {
    try (Scratch scratch = Scratch.temporary()) {
      History history = new History(scratch.newFile("project"));
      List.of(Action.CUSTOMERS, Action.ORDERS, Action.RUN).forEach(history::play);
      actions.forEach(history::play);
      history.play(Action.RUN);
    }
  }

  @Property(tries = 10, seed = "4", edgeCases = EdgeCasesMode.NONE, shrinking = ShrinkingMode.OFF)
  @Tag("slow")
  void moreHistories(@ForAll("histories") List<Action> actions) {
    theRunAndTheReplayDoWhatWasPlanned(actions);
    Statistics.label("run").coverage(runs -> runs.check(ExitCode.DATA_FAILED).count(n -> n > 0));
    Statistics.label("replay")
        .coverage(replays -> replays.check(ExitCode.PASSED).count(n -> n > 0));
  }

  private static final class History {
    private final PipelineProject project;

    /** How often each action has been played, which chooses the variant of a contract. */
    private final Map<Action, Integer> times = new EnumMap<>(Action.class);

    private int night = 100;
    private int lastOrders;

    History(Path root) {
      // The clock stands still, so that a plan and its run date their outcomes alike.
      project = new PipelineProject(root, Map.of(), Clock.fixed(Instant.now(), ZoneOffset.UTC));
    }

    void play(Action action) {
      times.merge(action, 1, Integer::sum);
      night++;
      writeContracts();
      switch (action) {
        case ORDERS -> orders(night, "7");
        case BAD_ORDERS -> orders(night, "-5");
        case CORRECT -> orders(lastOrders, "8");
        case CUSTOMERS -> project.deliver(night, "customers", "id", "" + times.get(action));
        case SKIP -> project.skip("inbox/" + lastOrders + "/orders.csv");
        case ACCEPT -> project.accept("inbox/" + lastOrders + "/orders.csv");
        case READMIT -> project.readmit("orders");
        case ROLLBACK -> project.rollback(1);
        case RUN -> planAndRun();
        default -> {}
      }
    }

    private void orders(int folder, String amount) {
      lastOrders = folder;
      String rows = "%1$s1,1,%2$s\n%1$s2,2,99\n%1$s3,1,500".formatted(night, amount);
      project.deliver(folder, "orders", "id,customer,amount", rows);
    }

    private void writeContracts() {
      project.contract("customers", "{from: {files: 'inbox/*/customers.csv'}, columns: {id: int}}");
      project.contract(
          "orders",
          """
          description: %s
          from: {files: 'inbox/*/orders.csv'}
          load: %s
          key: [id]
          columns:
            id: %s
            customer: {type: int, checks: [{references: customers.id, on_fail: wait}]}
            amount: {type: int, missing: [%s], checks: [{between: {min: 0}}, %s]}
          """
              .formatted(
                  variant(Action.EDIT_DESCRIPTION, "Orders", "Sales"),
                  variant(Action.EDIT_LOAD, "append", "merge", "replace"),
                  variant(Action.EDIT_TYPE, "int", "bigint", "text"),
                  variant(Action.EDIT_MISSING, "'-1'", "'7'", "'-2'"),
                  variant(
                      Action.EDIT_CHECK,
                      "{between: {max: 900}}",
                      "{between: {max: 100}, on_fail: quarantine, max_failures: 9}",
                      "{between: {max: 100}}")));
      project.contract(
          "revenue",
          "from: {sql: 'select customer, sum(amount) / %s as total from orders group by 1'}"
              .formatted(variant(Action.EDIT_PRODUCT, "100", "1000")));
      project.contract("top", "from: {sql: 'select max(total) as most from revenue'}");
    }

    private String variant(Action edit, String... variants) {
      return variants[times.getOrDefault(edit, 0) % variants.length];
    }

    private void planAndRun() {
      PlanOutcome plan = PlanOutcome.of(project);
      plan.assertComesTrue(project);
      Statistics.label("run").collect(plan.run().exitCode());
      Statistics.label("replay").collect(plan.replay() == null ? "none" : plan.replay().exitCode());
      if (plan.replay() == null && plan.run().exitCode() == ExitCode.PASSED) {
        assertNoReplayIsMissed(plan.afterRun());
      }
    }

    /** Only a type may differ after a replay, because the next delivery would widen it too. */
    private void assertNoReplayIsMissed(LakeState before) {
      if (PlanOutcome.of(project, "orders").replay() == null
          && project.replay("orders").exit() == 0) {
        assertThat(LakeState.of(project).rows("orders")).isEqualTo(before.rows("orders"));
      }
    }
  }
}
