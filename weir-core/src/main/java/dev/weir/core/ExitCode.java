package dev.weir.core;

import java.util.Comparator;
import java.util.stream.Stream;

/** How a command ended. Declared from the least to the most telling: the later one wins. */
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
