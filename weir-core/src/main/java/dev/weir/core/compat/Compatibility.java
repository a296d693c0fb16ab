package dev.weir.core.compat;

import java.util.List;

/** Lists the changes between two versions of a contract. */
public record Compatibility(List<ContractChange> changes) {
  public CompatibilityLevel direction() {
    return CompatibilityLevel.of(
        changes.stream().allMatch(change -> change.backward().isCompatible()),
        changes.stream().allMatch(change -> change.forward().isCompatible()));
  }

  public boolean needsReplay() {
    return changes.stream().anyMatch(change -> change.replay() != null);
  }
}
