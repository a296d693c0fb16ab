package dev.weir.notify;

import dev.weir.core.Fingerprint;
import dev.weir.core.contract.Contract;
import dev.weir.core.journal.Journal;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.RunResult;
import dev.weir.core.result.TableStatus;
import dev.weir.core.result.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * Holds the events that a channel has not been sent yet.
 *
 * @param published the deliveries and builds, in order
 * @param blocked one outcome for each table whose block is new, or has a new cause
 * @param recovered the tables that were blocked and are no longer
 * @param late the tables that have become late
 * @param caughtUp the tables that were late and are no longer
 * @param memory what the channel knows once it has been told this
 */
record UnreportedEvents(
    List<Outcome> published,
    List<Outcome> blocked,
    List<String> recovered,
    List<TableStatus> late,
    List<String> caughtUp,
    Memory memory) {
  /** A channel that was out of {@code weir.yml} for long must not be flooded on its return. */
  private static final int MOST_RUNS = 20;

  /**
   * Records what a channel has been sent. The outbox stores it.
   *
   * @param blocks the cause of each table's block
   * @param late for each late table, the number of its last delivery, or 0
   */
  public record Memory(long run, Map<String, String> blocks, Map<String, Long> late) {
    public Memory {
      // A lake of format 1 has no record of lateness.
      late = late == null ? Map.of() : late;
    }

    /** A new channel hears of this run, and of the blocks that stand. */
    static Memory initial(RunResult run, Journal journal) {
      return new Memory(journal.latestRun() - (run.release() == null ? 0 : 1), Map.of(), Map.of());
    }
  }

  /** Reads the events from the catalog, so that the next run reports what a killed one did not. */
  static UnreportedEvents since(Memory known, RunResult run, Journal journal) {
    long latest = journal.latestRun();
    if (known.run() == latest
        && known.blocks().isEmpty()
        && known.late().isEmpty()
        && !run.hasNews()) {
      return new UnreportedEvents(List.of(), List.of(), List.of(), List.of(), List.of(), known);
    }
    List<Outcome> published =
        LongStream.rangeClosed(Math.max(known.run(), latest - MOST_RUNS) + 1, latest)
            .mapToObj(journal::run)
            .flatMap(each -> each.outcomes().stream())
            .filter(
                outcome -> outcome.state() == DeliveryState.PUBLISHED && outcome.verdict() != null)
            .toList();
    List<Outcome> blocked = new ArrayList<>();
    List<String> recovered = new ArrayList<>();
    Map<String, String> blocks = new TreeMap<>();
    for (TableStatus table : journal.status().tables()) {
      String before = known.blocks().get(table.table());
      Outcome block = table.block().orElse(null);
      if (block != null) {
        String cause = cause(block, journal.project().contract(table.table()));
        blocks.put(table.table(), cause);
        if (!cause.equals(before)) {
          blocked.add(block);
        }
      } else if (before != null
          && table.outcomes().stream().anyMatch(outcome -> outcome.state().isOpen())) {
        // The failure may only be hidden behind another block or a wait.
        blocks.put(table.table(), before);
      } else if (before != null) {
        recovered.add(table.table());
      }
    }
    LatenessChanges lateness = LatenessChanges.since(known.late(), journal);
    Memory memory = new Memory(latest, blocks, lateness.memory());
    return new UnreportedEvents(
        published, blocked, recovered, lateness.late(), lateness.caughtUp(), memory);
  }

  /** Identifies a block. Each run reads a blocked feed again, so its delivery's id is left out. */
  private static String cause(Outcome block, Contract contract) {
    Verdict verdict = block.verdict();
    return Fingerprint.of(
        Arrays.asList(
            contract.origin().asFeed().isPresent() ? null : block.delivery(),
            verdict == null ? null : verdict.reason()));
  }
}
