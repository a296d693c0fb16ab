package dev.weir.lake.run;

import dev.weir.core.gate.Batch;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.State;
import dev.weir.lake.catalog.Delivery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Loads the open deliveries of tables that checks link. A block holds its table's later deliveries,
 * and the linked tables' from the same drop on, so that no reader sees orders without their lines.
 */
final class LinkedTables {
  private final Context run;
  private final List<Delivery> open = new ArrayList<>();
  private final List<Outcome> stopped = new ArrayList<>();
  private final Map<Delivery, Batch> parsed = new HashMap<>();

  /** Takes the deliveries table by table, with parents first. */
  LinkedTables(Context run, List<Delivery> deliveries) {
    this.run = run;
    open.addAll(deliveries);
  }

  Changes load() {
    while (true) {
      Attempt attempt = new Attempt(run, parsed);
      Optional<Attempt.Block> block = attempt.load(open);
      if (block.isEmpty()) {
        attempt.changes().outcomes.addAll(stopped);
        return attempt.changes();
      }
      hold(block.get().together() ? earliest(block.get()) : block.get());
    }
  }

  /** A check across tables judges only the end state, so the night at fault is found by halving. */
  private Attempt.Block earliest(Attempt.Block last) {
    List<Delivery> own = ofTable(last.delivery().table());
    Attempt.Block block = last;
    int sound = 0;
    while (sound < own.indexOf(block.delivery())) {
      int middle = (sound + own.indexOf(block.delivery()) + 1) / 2;
      Optional<Attempt.Block> sooner =
          new Attempt(run, parsed)
              .load(before(own.get(middle)))
              .filter(found -> own.contains(found.delivery()));
      if (sooner.isPresent()) {
        block = sooner.get();
      } else {
        sound = middle;
      }
    }
    return block;
  }

  private void hold(Attempt.Block block) {
    Delivery blocked = block.delivery();
    stopped.add(blocked.outcome(State.BLOCKED, block.verdict().reason(), block.verdict()));
    Set<Delivery> free = Set.copyOf(before(blocked));
    for (Delivery other : open) {
      if (!free.contains(other) && !other.equals(blocked)) {
        boolean isOwn = other.table().equals(blocked.table());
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

  /**
   * What can be published without a delivery: of each table, those known to be of earlier drops.
   */
  private List<Delivery> before(Delivery cut) {
    List<Delivery> own = ofTable(cut.table());
    List<Delivery> earlier = own.subList(0, own.indexOf(cut));
    return open.stream()
        .map(Delivery::table)
        .distinct()
        .flatMap(
            table ->
                (table.equals(cut.table()) ? earlier : before(cut, earlier, ofTable(table)))
                    .stream())
        .toList();
  }

  private static List<Delivery> before(
      Delivery cut, List<Delivery> earlier, List<Delivery> linked) {
    int end = linked.size();
    while (end > 0 && !cameBefore(linked.get(end - 1), cut, earlier)) {
      end--;
    }
    return linked.subList(0, end);
  }

  private static boolean cameBefore(Delivery other, Delivery cut, List<Delivery> earlier) {
    if (earlier.stream().anyMatch(free -> isSameDrop(free, other))) {
      return true;
    }
    // Names that differ only in their digits, such as two dates, are in the order of their drops.
    boolean isComparable = !cut.batch().isEmpty() && shape(other).equals(shape(cut));
    return isComparable
        ? other.arrival() <= cut.arrival() && other.batch().compareTo(cut.batch()) < 0
        : other.arrival() < cut.arrival();
  }

  private static boolean isSameDrop(Delivery one, Delivery other) {
    return one.batch().equals(other.batch())
        && (!one.batch().isEmpty() || one.arrival() == other.arrival());
  }

  private static String shape(Delivery delivery) {
    return delivery.batch().replaceAll("[0-9]", "0");
  }

  private List<Delivery> ofTable(String table) {
    return open.stream().filter(delivery -> delivery.table().equals(table)).toList();
  }
}
