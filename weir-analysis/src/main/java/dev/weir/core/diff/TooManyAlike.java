package dev.weir.core.diff;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;

/** Reports that pairing rows would take too much memory or time. */
final class TooManyAlike extends WeirException {
  TooManyAlike() {
    super(
        ExitCode.COULD_NOT_RUN,
        "Too many rows are alike to pair them. Give a key that identifies a row, or a smaller"
            + " tolerance.",
        null);
  }
}
