package dev.weir.report.docs;

import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Verdict;

/** Words what became of a delivery or a build. */
final class OutcomeWording {
  private OutcomeWording() {}

  static boolean wasLoaded(DeliveryState state) {
    return state == DeliveryState.PUBLISHED || state == DeliveryState.REPLACED;
  }

  /** Tells whether a rollback undid it, and it has been neither replayed nor skipped. */
  static boolean isUndone(Outcome outcome) {
    Verdict verdict = outcome.verdict();
    return outcome.state().isOpen()
        && (outcome.release() != null || (verdict != null && verdict.failed(Verdict.UNDONE)));
  }

  /** Returns its own reason, or else what its state means. */
  static String reason(Outcome outcome) {
    if (isUndone(outcome)) {
      return "A rollback took its records out of the table.";
    }
    if (!outcome.reason().isEmpty()) {
      return outcome.reason();
    }
    return switch (outcome.state()) {
      case PUBLISHED, BLOCKED -> "";
      case PENDING -> "The next run will check it.";
      case WAITING -> "It waits for a file or a manifest.";
      case HELD -> "It waits for another block to be lifted.";
      case SUPERSEDED -> "A corrected file took its path before it was published.";
      case DUPLICATE -> "It has the same content as another delivery.";
      case JOINED -> "It was loaded together with the other files of its snapshot.";
      case REPLACED -> "It was published, and a later delivery took the place of its rows.";
      case DROPPED -> "Its table was dropped.";
      case APPLIED, REVERTED -> "It is a readmission of quarantined records.";
      case SKIPPED -> "It was given up with weir skip.";
    };
  }
}
