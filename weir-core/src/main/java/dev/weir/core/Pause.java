package dev.weir.core;

import java.time.Duration;

/** Sleeps, and reports an interruption as an error for the user. */
public final class Pause {
  private Pause() {}

  public static void of(Duration length) {
    try {
      Thread.sleep(length.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WeirException(ExitCode.COULD_NOT_RUN, "Interrupted while waiting.", e);
    }
  }
}
