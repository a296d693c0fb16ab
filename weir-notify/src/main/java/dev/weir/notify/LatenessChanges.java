package dev.weir.notify;

import dev.weir.core.journal.Journal;
import dev.weir.core.result.Deadline;
import dev.weir.core.result.TableStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Holds the tables that have become late, or are late no longer, since a channel last heard.
 *
 * @param memory for each table that the channel then knows as late, the number of its last delivery
 */
record LatenessChanges(List<TableStatus> late, List<String> caughtUp, Map<String, Long> memory) {
  static LatenessChanges since(Map<String, Long> known, Journal journal) {
    LatenessChanges changes =
        new LatenessChanges(new ArrayList<>(), new ArrayList<>(), new TreeMap<>());
    for (TableStatus table : journal.status().tables()) {
      Long before = known.get(table.table());
      Deadline due = table.due();
      long last = due == null || due.last() == null ? 0 : due.last().delivery();
      if (table.isLate() && !journal.isUnread(table.table()) && (before == null || last > before)) {
        changes.late.add(table);
        changes.memory.put(table.table(), last);
      } else if (before != null && (table.isLate() || mayProveLate(table))) {
        changes.memory.put(table.table(), before);
      } else if (before != null) {
        changes.caughtUp.add(table.table());
      }
    }
    return changes;
  }

  /** A delivery that is not published yet may be skipped, or turn out to be a copy. */
  private static boolean mayProveLate(TableStatus table) {
    return table.due() != null
        && (table.due().inInbox()
            || table.outcomes().stream()
                .anyMatch(outcome -> outcome.delivery() != null && outcome.state().isOpen()));
  }
}
