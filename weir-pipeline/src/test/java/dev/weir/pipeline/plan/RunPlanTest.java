package dev.weir.pipeline.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Verdict;
import dev.weir.lake.catalog.Delivery;
import java.util.List;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.UniqueElements;
import org.junit.jupiter.api.Test;

/** Tests the plan step with no engine and no disk. */
class RunPlanTest {
  private static final String MERGE = "load: merge\nkey: id";
  private static final String CHILD =
      "checks: [{references: {columns: customer, to: customers.id}}]";

  private final LakeInMemory lake = new LakeInMemory();

  private RunPlan run() {
    return lake.planner().planRun(List.of(), List.of());
  }

  private static LoadGroup group(RunPlan plan) {
    List<RunPlan.Step> loads =
        plan.steps().stream().filter(RunPlan.LoadTables.class::isInstance).toList();
    assertThat(loads).hasSize(1);
    return ((RunPlan.LoadTables) loads.get(0)).group();
  }

  private static List<Outcome> closed(LoadGroup group) {
    return group.tables().stream()
        .flatMap(table -> table.report(List.of()).outcomes().stream())
        .toList();
  }

  @Test
  void aGrownFileReplacesItsEarlierVersion() {
    Delivery first = lake.table("orders", "").published("orders", "2026-03-01", "id\n1\n");
    Delivery grown = lake.pending("orders", "2026-03-01", "id\n1\n2\n");

    TablePlan plan = group(run()).plan("orders");

    assertThat(plan.replaced(grown)).containsExactly(first);
    assertThat(plan.doubts(grown)).isEmpty();
  }

  @Test
  void aFileThatEndsInsideALineOfItsEarlierVersionIsBlocked() {
    lake.table("orders", MERGE).published("orders", "2026-03-01", "id\n1\n22\n");
    Delivery cut = lake.pending("orders", "2026-03-01", "id\n1\n2");

    assertThat(group(run()).plan("orders").doubts(cut))
        .extracting(CheckResult::check)
        .containsExactly("cut_off");
  }

  @Test
  void otherBytesAtALoadedPathAreBlockedUnderAppend() {
    lake.table("orders", "").published("orders", "2026-03-01", "id\n1\n");
    Delivery other = lake.pending("orders", "2026-03-01", "id\n2\n");

    assertThat(group(run()).plan("orders").doubts(other))
        .extracting(CheckResult::check)
        .containsExactly(Verdict.REDELIVERY);
  }

  @Test
  void aDeliveryThatWaitsHoldsItsDropAndTheLaterOnesOfLinkedTables() {
    lake.table("customers", "").table("orders", CHILD);
    Delivery monday = lake.pending("customers", "2026-03-02", "id\n1\n");
    Delivery late = lake.pending("customers", "2026-03-03", "id\n2\n");
    Delivery mondaysOrders = lake.pending("orders", "2026-03-02", "customer\n1\n");
    Delivery tuesdaysOrders = lake.pending("orders", "2026-03-03", "customer\n2\n");
    lake.notReady.put(late.id(), new NotReady("It waits for its manifest.", null));

    LoadGroup group = group(run());

    assertThat(group.ready()).containsExactly(monday, mondaysOrders);
    assertThat(group.stopped())
        .extracting(Outcome::delivery)
        .containsExactly(late.id(), tuesdaysOrders.id());
    assertThat(group.stopped()).extracting(Outcome::state).containsOnly(DeliveryState.WAITING);
  }

  @Test
  void newFilesOfLinkedTablesWaitWhileOneIsBeingWritten() {
    lake.table("customers", "")
        .table("orders", CHILD)
        .pending("orders", "2026-03-02", "customer\n1\n");
    lake.stalls.put(
        "customers",
        new NotReady("It is being written.", null)
            .stall("customers", "inbox/2026-03-02/customers.csv", ""));

    RunPlan plan = run();

    assertThat(group(plan).ready()).isEmpty();
    assertThat(plan.notices()).singleElement().asString().contains("publish together");
  }

  @Test
  void narrowingAPlanLeavesTheOriginalAsItWas() {
    Delivery first = lake.table("stock", "load: replace").pending("stock", "2026-03-01", "id\n1\n");
    Delivery second = lake.pending("stock", "2026-03-02", "id\n2\n");
    LoadGroup group = group(run());

    LoadGroup narrowed = group.superseding(first, "It is older.");

    assertThat(narrowed.ready()).containsExactly(second);
    assertThat(closed(narrowed)).extracting(Outcome::delivery).containsExactly(first.id());
    assertThat(group.plan("stock").deliveries()).containsExactly(first, second);
    assertThat(group.plan("stock").order().sorted().place(first.id())).isZero();
    assertThat(closed(group)).isEmpty();
  }

  @Test
  void aReplayLoadsKeptDeliveriesInTheOrderOfTheirFirstLoading() {
    Delivery later =
        lake.table("orders", "").table("other", "").published("orders", "2026-03-02", "id\n2\n");
    Delivery backfill = lake.published("orders", "2026-03-01", "id\n1\n");
    lake.pending("other", "2026-03-01", "id\n1\n");

    RunPlan plan = lake.planner().planReplay(Set.of("orders"), List.of());

    assertThat(group(plan).ready()).containsExactly(later, backfill);
    assertThat(plan.steps())
        .startsWith(new RunPlan.VerifyRawCopies(List.of(later, backfill)))
        .contains(new RunPlan.RequireRebuilt(List.of("orders")));
    assertThat(plan.scope().refreshed()).isEmpty();
  }

  @Property(tries = 200, seed = "1")
  void datedFilesApplyByDateAndNoSnapshotTakesATableBack(
      @ForAll @Size(min = 1, max = 12) @UniqueElements
          List<@IntRange(min = 10, max = 31) Integer> days,
      @ForAll @IntRange(max = 12) int loaded,
      @ForAll boolean isSnapshot) {
    LakeInMemory own = new LakeInMemory().table("t", isSnapshot ? "load: replace" : MERGE);
    List<Integer> old = days.subList(0, Math.min(loaded, days.size()));
    List<Integer> fresh = days.subList(old.size(), days.size());
    old.forEach(day -> own.published("t", "2026-03-" + day, "id\n" + day + "\n"));
    fresh.forEach(day -> own.pending("t", "2026-03-" + day, "id\n" + day + "\n"));
    int outdatedUpTo = isSnapshot ? old.stream().max(Integer::compare).orElse(0) : 0;

    LoadGroup group = group(own.planner().planRun(List.of(), List.of()));

    assertThat(group.ready())
        .extracting(Delivery::batch)
        .isEqualTo(
            fresh.stream()
                .filter(day -> day > outdatedUpTo)
                .sorted()
                .map(day -> "2026-03-" + day)
                .toList());
    assertThat(group.ready()).allMatch(delivery -> group.plan("t").doubts(delivery).isEmpty());
    assertThat(closed(group))
        .hasSize(fresh.size() - group.ready().size())
        .allMatch(outcome -> outcome.state() == DeliveryState.SUPERSEDED);
  }
}
