package dev.weir.core.check;

/** What a failed check does to its delivery. */
public enum OnFail {
  BLOCK,
  WARN,
  /** Sets the failing rows aside, and blocks only if they are too many. */
  QUARANTINE
}
