package dev.weir.pipeline.collect;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.Gate;
import dev.weir.core.origin.Source;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.settings.Settings;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.DeliveryStore;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.lake.store.RawCopy;
import dev.weir.pipeline.plan.NotReady;
import dev.weir.pipeline.read.LakeView;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** Keeps a raw copy of whatever is new at a table's source, and enters it as a delivery. */
public final class Collector {
  private final Lake lake;
  private final Lease lease;
  private final EngineSession bench;
  private final Settings settings;
  private final DeliveryStore deliveries;
  private final long arrival;
  private final List<String> notices = new ArrayList<>();
  private final Map<String, Outcome> unfinished = new TreeMap<>();
  private final LakeView run;

  private final CollectRequest round;

  public Collector(LakeView run, Lease lease, CollectRequest round) {
    this.round = round;
    this.run = run;
    this.lake = run.lake();
    this.lease = lease;
    this.bench = run.bench();
    this.settings = run.project().settings();
    this.deliveries = lake.deliveries();
    this.arrival = deliveries.nextArrival();
  }

  public List<String> notices() {
    return notices;
  }

  /** For each table whose files could not be read, or have been written for too long. */
  public List<Outcome> blocks() {
    return unfinished.values().stream()
        .filter(stall -> stall.state() == DeliveryState.BLOCKED)
        .toList();
  }

  /**
   * The open deliveries of linked tables. While one of their files is still being written the new
   * drop is not whole, and its children would be taken for orphans.
   */
  public List<Delivery> ready(List<Contract> linked) {
    List<String> tables = linked.stream().map(Contract::table).toList();
    boolean isWhole = tables.size() == 1 || Collections.disjoint(tables, unfinished.keySet());
    if (!isWhole && tables.stream().anyMatch(table -> !deliveries.open(table).isEmpty())) {
      notices.add(
          "The new files of " + Names.list(tables) + " publish together, so they all wait.");
    }
    return tables.stream()
        .flatMap(
            table ->
                deliveries.open(table).stream()
                    .takeWhile(
                        delivery ->
                            isWhole
                                || delivery.state() != DeliveryState.PENDING
                                || delivery.arrival() < arrival))
        .toList();
  }

  /** Takes all files, and then their manifests. Returns what those hold up, by delivery. */
  public Map<Long, NotReady> collect() {
    ManifestFiles manifests = new ManifestFiles(run, lease, arrival);
    forEachSource(this::collect);
    new FeedCollector(run, lease, arrival, notices::add)
        .collect(round.reads())
        .forEach(stall -> unfinished.put(stall.table(), stall));
    new TopicCollector(run, lease, arrival, round)
        .collect()
        .forEach(stall -> unfinished.put(stall.table(), stall));
    forEachSource((contract, source) -> manifests.discover(contract.table(), source));
    for (String table : run.project().contracts().keySet()) {
      if (!round.reads().test(run.project().contract(table))) {
        deliveries.stall(table).ifPresent(stall -> unfinished.put(table, stall));
      } else if (unfinished.containsKey(table) || deliveries.stall(table).isPresent()) {
        lease.write(() -> deliveries.setStall(table, unfinished.get(table)));
      }
    }
    return new ManifestMatcher(run, lease, manifests).apply();
  }

  /** What cannot be read stops its own table alone. */
  private void forEachSource(BiConsumer<Contract, Source> step) {
    for (Contract contract : run.project().contracts().values()) {
      if (contract.origin() instanceof Source source && round.reads().test(contract)) {
        try {
          step.accept(contract, source);
        } catch (WeirException e) {
          if (!(e.getCause() instanceof IOException)) {
            throw e;
          }
          unfinished.put(contract.table(), unreadable(contract, source, e));
        }
      }
    }
  }

  public static Outcome unreadable(Contract contract, Source source, WeirException cause) {
    NotReady holdup = NotReady.blocked(Gate.stopped(cause));
    return stall(contract, source.whereabouts(), holdup, Outcome.now());
  }

  static Outcome stall(Contract contract, String path, NotReady holdup, String since) {
    return new Outcome(
        contract.table(),
        null,
        path,
        holdup.state(),
        holdup.reason(),
        holdup.verdict(),
        null,
        since);
  }

  private void collect(Contract contract, Source source) {
    Map<String, DeliveryStore.Seen> seen = deliveries.seen(contract.table());
    List<Source.Arrival> offered = source.arrivals(settings);
    if (offered.isEmpty() && seen.isEmpty()) {
      notices.add(
          contract.table() + ": nothing has been delivered at " + source.whereabouts() + " yet.");
    }
    for (Source.Arrival offer : offered) {
      DeliveryStore.Seen before = seen.get(offer.path());
      if (before != null && offer.hasVersion(before.version())) {
        continue;
      }
      RawCopy copy =
          (!round.isFollowing() || offer.seemsComplete()) && offer.awaitComplete(bench.progress())
              ? lake.raw().keep(contract.table(), offer, bench).orElse(null)
              : null;
      if (copy == null) {
        // Later files wait too, or they would overtake it.
        String since =
            deliveries
                .stall(contract.table())
                .filter(stall -> offer.path().equals(stall.path()))
                .map(Outcome::at)
                .orElse(Outcome.now());
        NotReady holdup = NotReady.waiting("the rest of " + offer.path(), since, contract);
        unfinished.put(contract.table(), stall(contract, offer.path(), holdup, since));
        notices.add(
            contract.table()
                + ": "
                + offer.path()
                + " is still being written. A later run takes it.");
        return;
      }
      Runnable entry =
          before != null && before.sha256().equals(copy.sha256())
              ? () -> {}
              : entry(contract, offer, copy);
      lease.write(
          () -> {
            deliveries.recordSeen(
                contract.table(),
                offer.path(),
                new DeliveryStore.Seen(offer.version(), copy.sha256()));
            entry.run();
          });
    }
  }

  /** Returns what to write to the catalog. Files are compared first, because that can take long. */
  private Runnable entry(Contract contract, Source.Arrival offer, RawCopy copy) {
    List<Delivery> earlier = deliveries.atPath(contract.table(), offer.path());
    for (Delivery announced : earlier) {
      if (announced.isAbsent() && announced.state().isOpen()) {
        return () -> deliveries.fill(announced, copy);
      }
    }
    OverwrittenFile overwrite = new OverwrittenFile(run, contract, earlier, offer, copy);
    return () -> {
      for (Delivery old : overwrite.superseded()) {
        deliveries.update(
            old.outcome(
                DeliveryState.SUPERSEDED, "A newer file took its path.", null, lake.clock()));
        notices.add(
            contract.table()
                + ": a newer file took the place of "
                + old
                + ", which was never published.");
      }
      if (overwrite.isNewDelivery()) {
        Optional<Delivery> first = overwrite.superseded().stream().findFirst();
        long id =
            deliveries.add(
                contract.table(), offer, first.map(Delivery::arrival).orElse(arrival), copy);
        offer.modified().ifPresent(time -> lake.identities().setModified(id, time));
        first.ifPresent(old -> lake.identities().setCorrection(id, old.id()));
      }
    };
  }
}
