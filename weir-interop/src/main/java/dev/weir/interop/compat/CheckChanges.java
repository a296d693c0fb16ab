package dev.weir.interop.compat;

import dev.weir.core.Names;
import dev.weir.core.check.Check;
import dev.weir.core.check.OnFail;
import dev.weir.core.compat.ChangeEffect;
import dev.weir.core.compat.CompatibilityLevel;
import dev.weir.core.compat.ContractChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks that come, go or change, and those that stay but now judge other values. */
final class CheckChanges {
  private CheckChanges() {}

  static List<ContractChange> of(ContractVersion old, ContractVersion next) {
    CheckProver backward = new CheckProver(old, next);
    CheckProver forward = new CheckProver(next, old);
    List<Check> gone = new ArrayList<>(old.contract().checks());
    List<Check> come = new ArrayList<>();
    List<ContractChange> changes = new ArrayList<>();
    for (Check check : next.contract().checks()) {
      Optional<Check> same =
          take(
              gone,
              before ->
                  CheckImplication.areSame(before, check)
                      && CheckImplication.scope(before).equals(CheckImplication.scope(check))
                      && consequence(before).equals(consequence(check)));
      if (same.isEmpty()) {
        come.add(check);
        continue;
      }
      ContractChange change =
          ContractChange.of(
              check.name(),
              "check unchanged, on changed columns: " + check.sentence(),
              backward.of(check),
              forward.of(same.get()));
      if (change.compatibility() != CompatibilityLevel.FULL
          && !(backward.isMoot(check) && forward.isMoot(same.get()))) {
        changes.add(change);
      }
    }
    for (Check check : come) {
      changes.add(
          take(
                  gone,
                  before ->
                      before.type().name().equals(check.type().name())
                          && CheckImplication.haveSameColumns(before, check))
              .map(
                  before ->
                      ContractChange.of(
                          check.name(),
                          difference(before, check),
                          backward.of(check),
                          forward.of(before)))
              .orElseGet(
                  () ->
                      ContractChange.of(
                          check.name(),
                          "check added: " + worded(check),
                          backward.of(check),
                          ChangeEffect.NONE)));
    }
    gone.forEach(
        check ->
            changes.add(
                ContractChange.of(
                    check.name(),
                    "check removed: " + worded(check),
                    ChangeEffect.NONE,
                    forward.of(check))));
    return changes;
  }

  private static Optional<Check> take(List<Check> checks, Predicate<Check> wanted) {
    Optional<Check> found = checks.stream().filter(wanted).findFirst();
    found.ifPresent(checks::remove);
    return found;
  }

  private static String difference(Check before, Check after) {
    if (CheckImplication.areSame(before, after)
        && CheckImplication.scope(before).equals(CheckImplication.scope(after))) {
      return consequence(before) + " -> " + consequence(after);
    }
    List<String> added = CheckImplication.valuesBeyond(after, before);
    List<String> removed = CheckImplication.valuesBeyond(before, after);
    boolean onlyValues =
        CheckImplication.scope(before).equals(CheckImplication.scope(after))
            && consequence(before).equals(consequence(after));
    if (onlyValues && added.size() + removed.size() > 0) {
      return Stream.of(
              added.isEmpty() ? "" : "values added: " + Names.list(added),
              removed.isEmpty() ? "" : "values removed: " + Names.list(removed))
          .filter(part -> !part.isEmpty())
          .collect(Collectors.joining("; "));
    }
    return worded(before).equals(worded(after))
        ? "its definition changed: " + worded(after)
        : worded(before) + " -> " + worded(after);
  }

  private static String worded(Check check) {
    return check.sentence()
        + (check.onFail() == OnFail.BLOCK && !check.tolerance().isGiven()
            ? ""
            : " (" + consequence(check) + ")");
  }

  static String consequence(Check check) {
    boolean isLimited =
        check.tolerance().isGiven()
            && !check.tolerance().equals(check.unlimited(check.onFail()).tolerance());
    return "on_fail: "
        + Names.of(check.onFail())
        + (isLimited ? ", " + check.tolerance().describe(check.onFail()) : "");
  }
}
