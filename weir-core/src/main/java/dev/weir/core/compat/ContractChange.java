package dev.weir.core.compat;

import org.jspecify.annotations.Nullable;

/**
 * Describes one difference between two contracts, and its effect in each direction.
 *
 * @param subject a column, a path, a check or a key of the contract
 * @param replay why a published table must be replayed first; null if it need not
 */
public record ContractChange(
    String subject,
    String change,
    CompatibilityLevel compatibility,
    ChangeEffect backward,
    ChangeEffect forward,
    @Nullable String replay) {
  public static ContractChange of(
      String subject, String change, ChangeEffect backward, ChangeEffect forward) {
    var level = CompatibilityLevel.of(backward.isCompatible(), forward.isCompatible());
    return new ContractChange(subject, change, level, backward, forward, null);
  }

  public ContractChange replaying(@Nullable String why) {
    return new ContractChange(subject, change, compatibility, backward, forward, why);
  }
}
