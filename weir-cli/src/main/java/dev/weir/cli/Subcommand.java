package dev.weir.cli;

import dev.weir.core.ExitCode;

/** One of the things that {@code weir} does. */
interface Subcommand {
  ExitCode run(Main weir);

  /** Whether it uses the embedded engine, whichever the project runs on. */
  default boolean isAlwaysEmbedded() {
    return false;
  }
}
