package dev.weir.cli;

import dev.weir.core.ExitCode;

/** One of the things that {@code weir} does. */
interface Subcommand {
  ExitCode run(Weir weir);
}
