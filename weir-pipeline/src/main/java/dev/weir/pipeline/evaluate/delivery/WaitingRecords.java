package dev.weir.pipeline.evaluate.delivery;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.builtin.KeyChecks;
import dev.weir.core.check.OnFail;
import dev.weir.core.check.Ref;
import dev.weir.core.contract.Contract;
import dev.weir.core.result.Verdict;
import dev.weir.lake.catalog.LoadRecord;
import dev.weir.pipeline.plan.NotReady;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Describes what a table's waiting records wait for, and since when. */
public record WaitingRecords(Contract contract, List<LoadRecord> deliveries) {
  public static WaitingRecords of(Contract contract, Collection<LoadRecord> loads) {
    return new WaitingRecords(
        contract,
        loads.stream()
            .filter(load -> load.waiting() > 0)
            .sorted(Comparator.comparing(LoadRecord::since).thenComparingLong(LoadRecord::rank))
            .toList());
  }

  /**
   * Returns a sentence such as "3 records have waited for customers.id since ...". Some records
   * must be waiting.
   */
  public String sentence() {
    long count = deliveries.stream().mapToLong(LoadRecord::waiting).sum();
    List<Ref.Other> parents =
        contract.checks().stream()
            .filter(check -> check.onFail() == OnFail.WAIT)
            .flatMap(check -> check.args().get(KeyChecks.TO).stream())
            .toList();
    String subject = Plural.of(count, "record") + (count == 1 ? " has" : " have");
    String what = parents.isEmpty() ? "a run" : Names.list(parents);
    return subject + " waited for " + what + " since " + deliveries.get(0).since();
  }

  /** Returns the verdict on those that have waited longer than {@code max_wait}, if any has. */
  Optional<Verdict> overdue(Instant now) {
    List<LoadRecord> late =
        Lists.filter(deliveries, load -> NotReady.isOverdue(load.since(), contract, now));
    if (late.isEmpty()) {
      return Optional.empty();
    }
    List<Long> ids = late.stream().limit(20).map(LoadRecord::delivery).toList();
    String finding = new WaitingRecords(contract, late).sentence();
    return Optional.of(
        NotReady.overdue("a record's parent must come", contract, finding)
            .map(result -> result.observing(ids)));
  }
}
