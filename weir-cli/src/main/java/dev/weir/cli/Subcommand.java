package dev.weir.cli;

import dev.weir.core.ExitCode;

/** A subcommand of {@code weir}. Picocli fills its fields from the command line. */
interface Subcommand {
  ExitCode run(WeirCommand weir);

  /** Tells whether it uses the embedded engine, whichever the project runs on. */
  default boolean isAlwaysEmbedded() {
    return false;
  }
}
