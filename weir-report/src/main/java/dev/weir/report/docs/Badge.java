package dev.weir.report.docs;

import dev.weir.core.Names;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Status;
import dev.weir.core.result.TableStatus.Condition;

/** Labels a state with a word, and with the tone that gives it a colour and a symbol. */
record Badge(String label, Tone tone) {
  /** Each tone is a class in the stylesheet. */
  enum Tone {
    PLAIN,
    GOOD,
    QUIET,
    WAIT,
    WARN,
    /** It looks like a warning, and has a class of its own for the filter of the overview. */
    LATE,
    UNKNOWN,
    BAD;

    String style() {
      return Names.of(this);
    }
  }

  static Badge of(Condition condition) {
    return switch (condition) {
      case PUBLISHED -> of(DeliveryState.PUBLISHED);
      case WAITING -> of(DeliveryState.WAITING);
      case NO_CONTRACT -> new Badge("No contract", Tone.QUIET);
      case STALE -> new Badge("Stale", Tone.WARN);
      case LATE -> new Badge("Late", Tone.LATE);
      case BLOCKED -> of(DeliveryState.BLOCKED);
    };
  }

  static Badge of(Outcome outcome) {
    return OutcomeWording.isUndone(outcome) ? new Badge("Undone", Tone.BAD) : of(outcome.state());
  }

  static Badge of(DeliveryState state) {
    return switch (state) {
      case PENDING -> new Badge("Pending", Tone.WAIT);
      case WAITING -> new Badge("Waiting", Tone.WAIT);
      case PUBLISHED -> new Badge("Published", Tone.GOOD);
      case BLOCKED -> new Badge("Blocked", Tone.BAD);
      case HELD -> new Badge("Held", Tone.WAIT);
      case SUPERSEDED -> new Badge("Superseded", Tone.QUIET);
      case DUPLICATE -> new Badge("Duplicate", Tone.QUIET);
      case JOINED -> new Badge("Joined", Tone.QUIET);
      case REPLACED -> new Badge("Replaced", Tone.QUIET);
      case DROPPED -> new Badge("Dropped", Tone.QUIET);
      case APPLIED -> new Badge("Applied", Tone.GOOD);
      case REVERTED -> new Badge("Reverted", Tone.QUIET);
      case SKIPPED -> new Badge("Skipped", Tone.QUIET);
    };
  }

  /** Records reach quarantine only with a release, so the word depends on the batch's state. */
  static Badge of(Status status, DeliveryState batch) {
    return switch (status) {
      case UNDECIDED -> new Badge("Undecided", Tone.WAIT);
      case PASSED -> new Badge("Passed", Tone.GOOD);
      case QUARANTINED ->
          new Badge(
              OutcomeWording.wasLoaded(batch) ? "Quarantined" : "Would quarantine", Tone.WARN);
      case WAITING -> new Badge("Waiting for parents", Tone.WARN);
      case WARNED -> new Badge("Warning", Tone.WARN);
      case ACCEPTED -> new Badge("Failed and accepted", Tone.WARN);
      case FAILED -> new Badge("Failed", Tone.BAD);
      case ERROR -> new Badge("Could not run", Tone.UNKNOWN);
      case INVALID -> new Badge("Written wrongly", Tone.UNKNOWN);
    };
  }

  String style() {
    return tone.style();
  }
}
