package dev.weir.core.result;

import dev.weir.core.ExitCode;
import dev.weir.core.Names;
import java.util.Arrays;

/** Says how one check ended. The constants go from the best to the worst. */
public enum Status {
  PASSED(ExitCode.PASSED),
  /** It has too little history to judge by. */
  UNDECIDED(ExitCode.PASSED),
  /** Rows failed and were set aside, within the limit. */
  QUARANTINED(ExitCode.PASSED),
  /** Rows were set aside until their parents come. */
  WAITING(ExitCode.PASSED),
  WARNED(ExitCode.PASSED),
  /** It failed, and an operator had the delivery published all the same. */
  ACCEPTED(ExitCode.PASSED),
  FAILED(ExitCode.DATA_FAILED),
  /** It could not run. */
  ERROR(ExitCode.COULD_NOT_RUN),
  /** It could not run because it is written wrongly. */
  INVALID(ExitCode.INVALID);

  private final ExitCode exitCode;

  Status(ExitCode exitCode) {
    this.exitCode = exitCode;
  }

  public static Status of(ExitCode code) {
    return Arrays.stream(values())
        .filter(status -> status.exitCode == code)
        .findFirst()
        .orElseThrow();
  }

  public ExitCode exitCode() {
    return exitCode;
  }

  public boolean blocks() {
    return exitCode != ExitCode.PASSED;
  }

  /** Tells whether the check found something, and still let the batch through. */
  public boolean flags() {
    return !blocks() && this != PASSED && this != UNDECIDED;
  }

  /** Tells whether it failed beyond its limit, and the batch went through all the same. */
  public boolean isWarning() {
    return this == WARNED || this == ACCEPTED;
  }

  public boolean couldNotRun() {
    return this == ERROR || this == INVALID;
  }

  @Override
  public String toString() {
    return Names.of(this);
  }
}
