package dev.weir.analysis.profile;

import dev.weir.core.Plural;
import dev.weir.core.config.YamlWriter;
import dev.weir.core.gate.Batch;

/**
 * Decides how many invalid records a drafted contract allows.
 *
 * @param separately whether each of the batch's files will be a delivery of its own
 */
record InvalidAllowance(Batch batch, boolean separately) {
  private static final int HEADROOM = 2;
  private static final int MOST_SLIPS = 5;
  private static final double MOST_INVALID = 0.05;

  /** Tells whether so many records do not parse that allowing them would lose data daily. */
  boolean isRefused() {
    return batch.invalid() > MOST_SLIPS && batch.invalid() > batch.delivered() * MOST_INVALID;
  }

  /** Returns the line of YAML, or an empty text if all records are valid. */
  String line() {
    if (batch.invalid() == 0) {
      return "";
    }
    String found = Plural.of(batch.invalid(), "record") + " did not parse";
    return isRefused()
        ? "# No max_invalid: "
            + found
            + ", too many to be slips. They block until the file is mended.\n"
        : "max_invalid: " + limit() + YamlWriter.comment(found + "; such go to quarantine");
  }

  /** Where each file is judged alone, the invalid records may all be in the smallest file. */
  private String limit() {
    long allowed = batch.invalid() * HEADROOM;
    return separately && batch.reading().files().size() > 1
        ? Long.toString(allowed)
        : Math.min(100, (long) Math.ceil(100.0 * allowed / batch.delivered())) + "%";
  }
}
