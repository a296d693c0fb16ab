package dev.weir.core.compat;

/** Says in which directions a change is compatible, in a schema registry's words. */
public enum CompatibilityLevel {
  /** The new contract accepts the old one's data. */
  BACKWARD,
  /** The old contract accepts the new one's data. */
  FORWARD,
  FULL,
  NONE;

  static CompatibilityLevel of(boolean backward, boolean forward) {
    return backward ? (forward ? FULL : BACKWARD) : forward ? FORWARD : NONE;
  }

  public boolean meets(CompatibilityLevel required) {
    return this == FULL || this == required || required == NONE;
  }
}
