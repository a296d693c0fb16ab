package dev.weir.report.docs;

import dev.weir.core.journal.Journal;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.RunResult;
import dev.weir.core.result.TableStatus;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Decides when a follower writes the Data Docs: at once after an event, and else once a minute. */
public final class FollowerDocsSchedule {
  private static final Duration INTERVAL = Duration.ofMinutes(1);

  private final Clock clock;
  private Instant due = Instant.MIN;
  private boolean isStale;
  private List<String> late = List.of();

  public FollowerDocsSchedule(Clock clock) {
    this.clock = clock;
  }

  /** Has the next batch write the site. */
  public void reset() {
    due = Instant.MIN;
  }

  /**
   * An event is a new exit code, a change of lateness, a delivery that is blocked or waits, or one
   * that is a file.
   */
  public void afterBatch(
      DataDocsUpdater docs,
      RunResult run,
      RunResult news,
      Journal journal,
      boolean exitCodeChanged) {
    List<String> lateBefore = late;
    late =
        journal.project().hasDeadlines()
            ? journal.status().tables().stream()
                .filter(TableStatus::isLate)
                .map(TableStatus::table)
                .toList()
            : List.of();
    if (exitCodeChanged
        || !late.equals(lateBefore)
        || news.outcomes().stream().anyMatch(outcome -> isEvent(outcome, journal))
        || clock.instant().isAfter(due)) {
      docs.update(news, journal);
      due = clock.instant().plus(INTERVAL);
      isStale = false;
    } else {
      isStale |= run.release() != null;
      docs.protect(journal);
    }
  }

  private static boolean isEvent(Outcome outcome, Journal journal) {
    return outcome.state().isOpen()
        || (outcome.path() != null
            && !journal.project().originOf(outcome.table()).deliversMessages());
  }

  /** Tells whether a release has been made since the site was written. */
  public boolean isStale() {
    return isStale;
  }
}
