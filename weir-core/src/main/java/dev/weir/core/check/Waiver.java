package dev.weir.core.check;

import dev.weir.core.result.WaiverNote;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;

/**
 * A check's {@code warn_until}. Up to the end of that day in UTC, the check acts as if it had
 * {@code on_fail: warn}.
 *
 * @param onFail what the contract says of a failure, which holds after that day
 * @param tolerance the limit that the contract gives
 */
public record Waiver(LocalDate until, OnFail onFail, Tolerance tolerance, State state) {
  /** Says whether the waiver has been compared with a moment, and what came of that. */
  public enum State {
    WRITTEN,
    ACTIVE,
    ENDED
  }

  Waiver asOf(Instant moment) {
    boolean isOver = LocalDate.ofInstant(moment, ZoneOffset.UTC).isAfter(until);
    return new Waiver(until, onFail, tolerance, isOver ? State.ENDED : State.ACTIVE);
  }

  /** Returns what a result says of it. */
  public WaiverNote note() {
    return new WaiverNote(until.toString(), state == State.ENDED);
  }
}
