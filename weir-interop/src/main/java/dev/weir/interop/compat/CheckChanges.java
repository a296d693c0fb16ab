package dev.weir.interop.compat;

import dev.weir.core.Names;
import dev.weir.core.check.Check;
import dev.weir.core.check.OnFail;
import dev.weir.core.compat.ChangeEffect;
import dev.weir.core.compat.ContractChange;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the checks that were added, removed or changed, or that now judge other values. */
final class CheckChanges {
  private CheckChanges() {}

  static List<ContractChange> of(ContractVersion old, ContractVersion next) {
    CheckProver backward = new CheckProver(old, next);
    CheckProver forward = new CheckProver(next, old);
    List<Check> gone = new ArrayList<>(old.contract().checks());
    List<Check> come = new ArrayList<>();
    List<ContractChange> changes = new ArrayList<>();
    for (Check check : next.contract().checks()) {
      Check same =
          take(
              gone,
              before -> CheckImplication.areSame(before, check) && haveSameOptions(before, check));
      if (same == null) {
        come.add(check);
      } else if (!backward.addsNoBreak(check) || !forward.addsNoBreak(same)) {
        String text = "check unchanged, on changed columns: " + check.sentence();
        changes.add(ContractChange.of(check.name(), text, backward.of(check), forward.of(same)));
      }
    }
    for (Check check : come) {
      Check before = take(gone, other -> CheckImplication.areAlike(other, check));
      String text = before == null ? "check added: " + worded(check) : difference(before, check);
      ChangeEffect undone = before == null ? ChangeEffect.NONE : forward.of(before);
      changes.add(ContractChange.of(check.name(), text, backward.of(check), undone));
    }
    for (Check check : gone) {
      String text = "check removed: " + worded(check);
      changes.add(ContractChange.of(check.name(), text, ChangeEffect.NONE, forward.of(check)));
    }
    return changes;
  }

  private static @Nullable Check take(List<Check> checks, Predicate<Check> wanted) {
    Check found = checks.stream().filter(wanted).findFirst().orElse(null);
    checks.remove(found);
    return found;
  }

  private static boolean haveSameOptions(Check a, Check b) {
    return CheckImplication.haveSameScope(a, b) && consequence(a).equals(consequence(b));
  }

  private static String difference(Check before, Check after) {
    if (CheckImplication.areSame(before, after) && CheckImplication.haveSameScope(before, after)) {
      return consequence(before) + " -> " + consequence(after);
    }
    List<String> added = CheckImplication.valuesBeyond(after, before);
    List<String> removed = CheckImplication.valuesBeyond(before, after);

    if (haveSameOptions(before, after) && added.size() + removed.size() > 0) {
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
        + (check.onFail() == OnFail.BLOCK && !check.tolerance().isGiven() && check.waiver() == null
            ? ""
            : " (" + consequence(check) + ")");
  }

  static String consequence(Check check) {
    boolean isLimited =
        check.tolerance().isGiven()
            && !check.tolerance().equals(check.unlimited(check.onFail()).tolerance());
    return "on_fail: "
        + Names.of(check.onFail())
        + (isLimited ? ", " + check.tolerance().describe(check.onFail()) : "")
        + (check.waiver() == null ? "" : ", warn_until: " + check.waiver().until());
  }
}
