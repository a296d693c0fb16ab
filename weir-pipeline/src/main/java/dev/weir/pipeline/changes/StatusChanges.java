package dev.weir.pipeline.changes;

import dev.weir.core.Lists;
import dev.weir.core.change.TableChange.CheckChange;
import dev.weir.core.check.Check;
import dev.weir.core.contract.Contract;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Status;
import dev.weir.lake.catalog.ReleaseHistory;
import dev.weir.pipeline.overlay.PlannedRelease;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** Finds the checks whose status a planned run or replay would change. */
final class StatusChanges {
  /** A verdict on published rows has only some checks, so the last of each may lie further back. */
  private static final int MOST_VERDICTS = 20;

  private StatusChanges() {}

  /**
   * Compares each check's worst status with that in the earlier verdicts on the same deliveries. If
   * there are none, it takes the check's last status.
   */
  static List<CheckChange> of(PlannedRelease planned, Contract contract, List<Outcome> outcomes) {
    ReleaseHistory history = planned.view().lake().history();
    Map<String, Status> after = worst(outcomes);
    List<Outcome> recent =
        after.isEmpty()
            ? List.of()
            : history.lastOutcomes(contract.table(), planned.lastRun(), MOST_VERDICTS);
    if (recent.isEmpty()) {
      return List.of();
    }
    Map<String, Status> before =
        worst(
            outcomes.stream()
                .map(Outcome::delivery)
                .filter(Objects::nonNull)
                .flatMap(
                    id -> history.lastOutcome(contract.table(), id, planned.lastRun()).stream())
                .toList());
    recent.forEach(outcome -> worst(List.of(outcome)).forEach(before::putIfAbsent));
    List<String> names = Lists.map(contract.checks(), Check::name);
    List<CheckChange> changes = new ArrayList<>();
    after.forEach(
        (check, status) -> {
          // A test that every batch gets is often listed only when it finds something.
          Status old = before.getOrDefault(check, names.contains(check) ? null : Status.PASSED);
          if (old != status) {
            changes.add(new CheckChange(check, old, status));
          }
        });
    results(recent.get(0))
        .filter(
            old ->
                old.version() != null
                    && !names.contains(old.name())
                    && !after.containsKey(old.name()))
        .forEach(old -> changes.add(new CheckChange(old.name(), old.status(), null)));
    return changes;
  }

  private static Map<String, Status> worst(List<Outcome> outcomes) {
    Map<String, Status> worst = new LinkedHashMap<>();
    outcomes.stream()
        .flatMap(StatusChanges::results)
        .forEach(
            check ->
                worst.merge(
                    check.name(), check.status(), BinaryOperator.maxBy(Comparator.naturalOrder())));
    return worst;
  }

  private static Stream<CheckResult> results(Outcome outcome) {
    return Stream.ofNullable(outcome.verdict()).flatMap(verdict -> verdict.checks().stream());
  }
}
