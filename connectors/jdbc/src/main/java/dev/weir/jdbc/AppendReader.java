package dev.weir.jdbc;

import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.DatabaseCheck.Selection;
import dev.weir.core.origin.Feed;
import dev.weir.jdbc.file.DeliveredRowMatcher;
import dev.weir.jdbc.file.SnapshotRows;
import dev.weir.jdbc.file.SnapshotWriter;
import dev.weir.jdbc.snapshot.DatabaseSnapshot;
import dev.weir.jdbc.snapshot.Increment;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads a database table under {@code load: append}. It delivers the rows that are new since the
 * last read, and reports the delivered rows that have gone, which the next read must know.
 */
record AppendReader(DatabaseSnapshot snapshot, Selection rows, EngineSession session) {
  Feed.Removed write(Increment increment, Feed.@Nullable Past past, SnapshotWriter out)
      throws IOException {
    out.define(increment.definitions());
    Selection unwritten = increment.unwritten();
    if (past == null || (!increment.mayRepeat() && unwritten == null)) {
      snapshot.write(rows, increment.condition(), out);
      return Feed.Removed.NONE;
    }
    List<Feed.Delivered> delivered = past.deliveries().get();
    List<SnapshotRows> missing =
        delivered.stream()
            .map(delivery -> SnapshotRows.all(delivery.copy()).without(delivery.removed()))
            .toList();
    if (unwritten != null) {
      missing = pair(save(unwritten, "", increment), missing, column -> true).earlier();
    }
    boolean hasChangedRows = false;
    if (increment.mayRepeat()) {
      SnapshotRows read = save(rows, increment.condition(), increment);
      requireComparable(read, missing);
      DeliveredRowMatcher.Unpaired unpaired = pair(read, missing, column -> true);
      missing = unpaired.earlier();
      List<String> key = snapshot.primaryKey(rows);
      hasChangedRows = !key.isEmpty() && shareAKey(unpaired, key);
      out.doubt(hasChangedRows ? key : List.of());
      unpaired.read().copyTo(out, session);
    } else {
      snapshot.write(rows, increment.condition(), out);
    }
    Map<Long, BitSet> removed = new TreeMap<>();
    for (int i = 0; i < delivered.size(); i++) {
      if (!missing.get(i).isEmpty()) {
        removed.put(delivered.get(i).id(), missing.get(i).numbers());
      }
    }
    return new Feed.Removed(removed, hasChangedRows);
  }

  private SnapshotRows save(Selection from, String condition, Increment increment) {
    SnapshotRows read = SnapshotRows.all(snapshot.save(from, condition, session));
    return new SnapshotRows(read.file().under(increment.definitions()), read.numbers());
  }

  private DeliveredRowMatcher.Unpaired pair(
      SnapshotRows read, List<SnapshotRows> earlier, Predicate<String> isCompared) {
    session.progress().step("Finding the new rows of " + DatabaseSnapshot.name(rows));
    return DeliveredRowMatcher.pair(read, earlier, isCompared, session);
  }

  /** A new row with the key of a removed one is that row, changed. */
  private boolean shareAKey(DeliveredRowMatcher.Unpaired rest, List<String> key) {
    return !pair(rest.read(), rest.earlier(), key::contains).read().equals(rest.read());
  }

  private void requireComparable(SnapshotRows read, List<SnapshotRows> earlier) {
    if (!read.isEmpty()
        && earlier.stream()
            .anyMatch(old -> !old.isEmpty() && read.file().columnsAlikeIn(old.file()).isEmpty())) {
      throw WeirException.invalid(
          DatabaseSnapshot.name(rows)
              + " has none of the columns that it had, so its new rows cannot be told from the"
              + " loaded ones. Use load: replace or merge.");
    }
  }
}
