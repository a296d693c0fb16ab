package dev.weir.lake.run;

import dev.weir.core.contract.Contract;
import dev.weir.core.contract.Settings;
import dev.weir.core.engine.Workbench;
import dev.weir.core.result.State;
import dev.weir.core.source.Source;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Deliveries;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.Lease;
import dev.weir.lake.store.RawStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Keeps a raw copy of whatever is new at a table's source, and enters it as a delivery. */
final class Collector {
  private final Lake lake;
  private final Lease lease;
  private final Workbench bench;
  private final Settings settings;
  private final Deliveries deliveries;
  private final long arrival;
  private final List<String> notices = new ArrayList<>();

  Collector(Lake lake, Lease lease, Workbench bench, Settings settings) {
    this.lake = lake;
    this.lease = lease;
    this.bench = bench;
    this.settings = settings;
    this.deliveries = lake.deliveries();
    this.arrival = deliveries.nextArrival();
  }

  List<String> notices() {
    return notices;
  }

  void collect(Contract contract, Source source) {
    Map<String, Deliveries.Seen> seen = deliveries.seen(contract.table());
    List<Source.Arrival> offered = source.arrivals(settings.root(), settings.lake());
    if (offered.isEmpty() && seen.isEmpty()) {
      notices.add(
          contract.table() + ": nothing has been delivered at " + source.whereabouts() + " yet.");
    }
    for (Source.Arrival offer : offered) {
      Deliveries.Seen before = seen.get(offer.path());
      if (before != null && before.version().equals(offer.version())) {
        continue;
      }
      RawStore.Copy copy =
          offer.awaitComplete(bench.progress())
              ? lake.raw().keep(contract.table(), offer, bench).orElse(null)
              : null;
      if (copy == null) {
        // Later files wait too, or they would overtake it.
        notices.add(
            contract.table()
                + ": "
                + offer.path()
                + " is still being written. A later run takes it.");
        return;
      }
      lease.write(
          () -> {
            deliveries.see(
                contract.table(),
                offer.path(),
                new Deliveries.Seen(offer.version(), copy.sha256()));
            if (before == null || !before.sha256().equals(copy.sha256())) {
              enter(contract, offer, copy);
            }
          });
    }
  }

  private void enter(Contract contract, Source.Arrival offer, RawStore.Copy copy) {
    long order = arrival;
    Delivery standing = null;
    for (Delivery earlier : deliveries.at(contract.table(), offer.path())) {
      if (earlier.state().isOpen() && isCorrectedBy(earlier, copy, contract)) {
        deliveries.update(earlier.outcome(State.SUPERSEDED, "A newer file took its path.", null));
        order = Math.min(order, earlier.arrival());
      } else if (earlier.state().isOpen() || earlier.state() == State.PUBLISHED) {
        standing = earlier;
      }
    }
    // Putting back the bytes that were loaded withdraws a change; it is no new delivery.
    if (standing == null || !standing.sha256().equals(copy.sha256())) {
      deliveries.add(contract.table(), offer, order, copy);
    }
  }

  /** Where each file at a path is a batch of its own, one that only waits must not be lost. */
  private boolean isCorrectedBy(Delivery earlier, RawStore.Copy copy, Contract contract) {
    return earlier.state() == State.BLOCKED
        || contract.redelivery() != Contract.Redelivery.APPEND
        || lake.raw().hasGrown(earlier, copy.path());
  }
}
