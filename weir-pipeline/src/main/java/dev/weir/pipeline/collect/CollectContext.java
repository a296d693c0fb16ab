package dev.weir.pipeline.collect;

import dev.weir.core.engine.EngineSession;
import dev.weir.core.project.Project;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Verdict;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.pipeline.plan.NotReady;
import java.time.Instant;

/**
 * Holds the project, the lake and the lock, which all collectors of one run share.
 *
 * @param lease lets them enter deliveries in the catalog
 * @param arrival the number for all deliveries that this run is the first to see
 */
record CollectContext(
    Project project, Lake lake, EngineSession session, Lease lease, long arrival) {
  Instant now() {
    return lake.clock().instant();
  }

  /** Returns the outcome of a table whose source could not be read. */
  Outcome unreadable(String table, String place, Verdict verdict) {
    return NotReady.blocked(verdict).stall(table, place, Outcome.timestamp(lake.clock()));
  }
}
