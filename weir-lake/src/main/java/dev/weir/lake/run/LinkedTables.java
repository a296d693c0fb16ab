package dev.weir.lake.run;

import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Batch;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.State;
import dev.weir.lake.catalog.Delivery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Loads the open deliveries of tables that checks link. A block holds its table's later deliveries,
 * and the linked tables' from the same drop on, so that no reader sees orders without their lines.
 */
final class LinkedTables {
  private final Context run;
  private final List<Delivery> open = new ArrayList<>();
  private final List<Outcome> stopped = new ArrayList<>();

  LinkedTables(Context run, List<Contract> tables) {
    this.run = run;
    tables.forEach(contract -> open.addAll(run.lake().deliveries().open(contract.table())));
  }

  Changes load() {
    Map<Delivery, Batch> parsed = new HashMap<>();
    while (true) {
      Attempt attempt = new Attempt(run, parsed);
      Optional<Attempt.Block> block = attempt.load(open);
      if (block.isEmpty()) {
        attempt.changes().outcomes.addAll(stopped);
        return attempt.changes();
      }
      hold(block.get());
    }
  }

  private void hold(Attempt.Block block) {
    Delivery blocked = block.delivery();
    List<Delivery> earlier =
        block.together()
            ? List.of()
            : open.subList(0, open.indexOf(blocked)).stream()
                .filter(other -> other.table().equals(blocked.table()))
                .toList();
    stopped.add(blocked.outcome(State.BLOCKED, block.verdict().reason(), block.verdict()));
    List<Delivery> free = new ArrayList<>();
    for (Delivery other : open) {
      boolean isOwn = other.table().equals(blocked.table());
      if (isOwn ? earlier.contains(other) : cameBefore(other, blocked, earlier)) {
        free.add(other);
      } else if (!other.equals(blocked)) {
        stopped.add(
            other.outcome(
                State.HELD,
                (isOwn ? "It waits for " : "It publishes together with " + blocked.table() + " ")
                    + blocked
                    + ", which is blocked.",
                null));
      }
    }
    open.retainAll(free);
  }

  /** Whether a linked table's delivery is known to be of an earlier drop than the blocked one. */
  private boolean cameBefore(Delivery other, Delivery blocked, List<Delivery> earlier) {
    return other.arrival() < blocked.arrival()
        || open.subList(open.indexOf(other), open.size()).stream()
            .anyMatch(
                same ->
                    same.table().equals(other.table())
                        && earlier.stream()
                            .anyMatch(
                                free ->
                                    free.arrival() == same.arrival()
                                        && free.batch().equals(same.batch())));
  }
}
