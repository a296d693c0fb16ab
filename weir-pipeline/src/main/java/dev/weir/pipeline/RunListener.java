package dev.weir.pipeline;

import dev.weir.core.journal.Journal;
import dev.weir.core.result.RunResult;

/**
 * Hears of a run while the lake is still locked, so that reports are written in the order of the
 * runs.
 */
public interface RunListener {
  void report(RunResult result, Journal journal);

  /**
   * Hears that an error has stopped the run. The text is what {@link Journal#secrecy} would give.
   */
  default void stopped(String secrecy) {}
}
