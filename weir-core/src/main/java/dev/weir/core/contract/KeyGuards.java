package dev.weir.core.contract;

import dev.weir.core.check.Check;
import java.util.List;
import java.util.Set;

/** Finds the checks that keep a table's {@code key} present and unique. Nothing may waive them. */
public final class KeyGuards {
  private KeyGuards() {}

  public static boolean isOne(Check check, Contract contract) {
    List<String> key = contract.load().key();
    return !key.isEmpty()
        && check.isUnconditional()
        && ((check.is("not_null") && key.containsAll(check.columns()))
            || (check.is("unique") && Set.copyOf(key).equals(Set.copyOf(check.columns()))));
  }

  static void refuseWaivers(Contract contract) {
    for (Check check : contract.checks()) {
      if (check.waiver() != null && isOne(check, contract)) {
        throw check
            .place()
            .error(
                "this check guards the table's key, which cannot be waived. Remove its"
                    + " 'warn_until'.");
      }
    }
  }
}
