package dev.weir.core;

import java.util.Comparator;
import java.util.stream.Stream;

/** Says how a command ended. Of several codes, the one that is declared later wins. */
public enum ExitCode {
  PASSED(0),
  DATA_FAILED(1),
  COULD_NOT_RUN(3),
  INVALID(2);

  private final int number;

  ExitCode(int number) {
    this.number = number;
  }

  public int number() {
    return number;
  }

  public static ExitCode worstOf(Stream<ExitCode> codes) {
    return codes.max(Comparator.naturalOrder()).orElse(PASSED);
  }
}
