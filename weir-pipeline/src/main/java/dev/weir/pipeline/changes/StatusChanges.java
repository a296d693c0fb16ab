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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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
    String table = contract.table();
    Map<String, Status> after = worst(outcomes);
    List<Outcome> recent =
        after.isEmpty() ? List.of() : history.lastOutcomes(table, planned.lastRun(), MOST_VERDICTS);
    if (recent.isEmpty()) {
      return List.of();
    }
    List<Long> deliveries =
        outcomes.stream().map(Outcome::delivery).filter(Objects::nonNull).toList();
    Map<String, Status> onSameRows =
        worst(
            contract.isProduct()
                ? recent.subList(0, 1)
                : deliveries.stream()
                    .flatMap(id -> history.lastOutcome(table, id, planned.lastRun()).stream())
                    .toList());
    Map<String, Status> before = new HashMap<>(onSameRows);
    recent.forEach(outcome -> worst(List.of(outcome)).forEach(before::putIfAbsent));

    // A test that every batch gets is listed only when it finds something.
    List<String> names = Lists.map(contract.checks(), Check::name);
    Set<String> removed = new LinkedHashSet<>();
    results(recent.get(0))
        .filter(old -> old.version() != null)
        .forEach(old -> removed.add(old.name()));
    removed.removeIf(check -> names.contains(check) || after.containsKey(check));
    after.keySet().stream()
        .filter(check -> !names.contains(check))
        .forEach(check -> before.putIfAbsent(check, Status.PASSED));
    if (after.values().stream().noneMatch(Status::blocks)) {
      onSameRows.keySet().stream()
          .filter(check -> !names.contains(check) && !removed.contains(check))
          .forEach(check -> after.putIfAbsent(check, Status.PASSED));
    }

    List<CheckChange> changes = new ArrayList<>();
    after.forEach(
        (check, status) -> {
          // That a new file passes says nothing of the rows in which an earlier one failed.
          boolean isNoNews =
              status == Status.PASSED
                  && !deliveries.isEmpty()
                  && before.containsKey(check)
                  && !onSameRows.containsKey(check);
          if (before.get(check) != status && !isNoNews) {
            changes.add(new CheckChange(check, before.get(check), status));
          }
        });
    removed.forEach(check -> changes.add(new CheckChange(check, before.get(check), null)));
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
