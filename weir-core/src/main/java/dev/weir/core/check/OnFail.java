package dev.weir.core.check;

import dev.weir.core.result.Status;

/** Says what a failed check does to its delivery. */
public enum OnFail {
  BLOCK,
  WARN,
  /** Sets the failing rows aside, and blocks only if they are too many. */
  QUARANTINE,
  /** Sets the rows without a parent aside, until a run finds that the parent has come. */
  WAIT;

  public boolean setsAside() {
    return this == QUARANTINE || this == WAIT;
  }

  /** Returns the status of a check whose failing rows are few enough. */
  public Status tolerated() {
    return this == QUARANTINE ? Status.QUARANTINED : this == WAIT ? Status.WAITING : Status.PASSED;
  }
}
