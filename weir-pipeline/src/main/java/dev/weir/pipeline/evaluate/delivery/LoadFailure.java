package dev.weir.pipeline.evaluate.delivery;

import dev.weir.core.result.Verdict;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.evaluate.checks.OrphanFinder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The blocking verdict that has ended a {@link LoadAttempt}.
 *
 * @param delivery null if the table's waiting records have failed
 * @param together whether the fault may as well lie in an earlier open delivery of its table
 * @param orphans those of the verdict's findings that are about rows without parents
 */
record LoadFailure(
    String table,
    @Nullable Delivery delivery,
    Verdict verdict,
    boolean together,
    List<OrphanFinder.Finding> orphans) {
  LoadFailure(Delivery delivery, Verdict verdict) {
    this(delivery.table(), delivery, verdict, false, List.of());
  }

  LoadFailure with(Verdict other) {
    return new LoadFailure(table, delivery, other, together, orphans);
  }
}
