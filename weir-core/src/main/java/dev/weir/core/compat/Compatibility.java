package dev.weir.core.compat;

import dev.weir.core.contract.Contract;
import java.util.List;
import java.util.stream.Stream;

/** How two versions of a contract differ, judged from their text alone. */
public record Compatibility(List<Change> changes) {
  public Direction direction() {
    return Direction.of(
        changes.stream().allMatch(change -> change.backward().isCompatible()),
        changes.stream().allMatch(change -> change.forward().isCompatible()));
  }

  public boolean needsReplay() {
    return changes.stream().anyMatch(change -> change.replay() != null);
  }
}
