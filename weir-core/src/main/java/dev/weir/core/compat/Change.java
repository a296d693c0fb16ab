package dev.weir.core.compat;

import org.jspecify.annotations.Nullable;

/**
 * One difference between two contracts.
 *
 * @param subject a column, a path, a check or a key of the contract
 * @param replay why a published table must be replayed first; null if it need not
 */
public record Change(
    String subject,
    String change,
    Direction compatibility,
    Effect backward,
    Effect forward,
    @Nullable String replay) {
  public static Change of(String subject, String change, Effect backward, Effect forward) {
    return new Change(
        subject,
        change,
        Direction.of(backward.isCompatible(), forward.isCompatible()),
        backward,
        forward,
        null);
  }

  public Change replaying(@Nullable String why) {
    return new Change(subject, change, compatibility, backward, forward, why);
  }
}
