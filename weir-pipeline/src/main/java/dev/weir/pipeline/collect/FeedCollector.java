package dev.weir.pipeline.collect;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Fingerprint;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Gate;
import dev.weir.core.origin.Feed;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Verdict;
import dev.weir.lake.RawStore;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.DeliveryStore;
import dev.weir.lake.store.RawCopy;
import dev.weir.pipeline.plan.Drops;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Takes what is new from feeds. A group's deliveries and cursors are entered in one transaction, so
 * a run that is killed has taken all of a snapshot or none.
 */
public final class FeedCollector {
  private final CollectContext context;
  private final DeliveryStore deliveries;
  private final Consumer<String> notices;

  FeedCollector(CollectContext context, Consumer<String> notices) {
    this.context = context;
    this.deliveries = context.lake().deliveries();
    this.notices = notices;
  }

  private static Feed feed(Contract contract) {
    return contract.origin().asFeed().orElseThrow();
  }

  /** Returns why a group could not be read, for each of its tables. Other groups go on. */
  List<Outcome> collect(Predicate<String> isRead) {
    List<Outcome> stalls = new ArrayList<>();
    for (List<Contract> group : Drops.feedGroups(context.project())) {
      if (!isRead.test(group.get(0).table())) {
        continue;
      }
      List<Reading> readings = group.stream().map(Reading::new).toList();
      try (Feed.Session session =
          feed(group.get(0))
              .open(
                  context.project().settings(),
                  group.stream().map(FeedCollector::feed).toList(),
                  context.session())) {
        readings.forEach(reading -> reading.take(session));
      } catch (WeirException e) {
        WeirException told = e;
        for (Contract contract : group) {
          told = told.reworded(feed(contract)::hideVariables);
        }
        Verdict verdict = Gate.stopped(told, group);
        group.forEach(
            contract ->
                stalls.add(context.unreadable(contract.table(), feed(contract).group(), verdict)));
        continue;
      }
      context.lease().write(() -> readings.forEach(Reading::enter));
    }
    return stalls;
  }

  /** Reads one table within its group's session, and enters what it has read. */
  private final class Reading {
    private final String table;
    private final Feed feed;
    private final String path;
    private final String terms;
    private final Map<String, DeliveryStore.Seen> seen;
    private final List<Delivery> standing = new ArrayList<>();
    // A failed delivery is read again with all that follow it, so that correcting the source clears
    // the block.
    private final List<Delivery> retaken = new ArrayList<>();
    private Feed.@Nullable Taken taken;
    private @Nullable RawCopy copy;

    Reading(Contract contract) {
      table = contract.table();
      feed = feed(contract);
      terms = Fingerprint.of(contract.definition());
      seen = deliveries.seen(table);
      List<Delivery> all = deliveries.all(table);
      path = feed.group() + "/" + table + "/" + (all.size() + 1) + "." + feed.extension();
      for (Delivery delivery : all) {
        if (delivery.state() != DeliveryState.SUPERSEDED
            && delivery.path().endsWith("." + feed.extension())) {
          boolean isRetaken =
              delivery.state().isOpen()
                  && !delivery.isUndone()
                  && (feed.isWhole()
                      || delivery.state() == DeliveryState.BLOCKED
                      || !retaken.isEmpty());
          (isRetaken ? retaken : standing).add(delivery);
        }
      }
    }

    void take(Feed.Session session) {
      RawStore.Bytes bytes =
          out -> {
            taken = session.take(feed, past(), out);
            return taken.isNew() && !isUnchanged(taken);
          };
      copy = context.lake().raw().keep(table, path, bytes, context.session()).orElse(null);
    }

    private Feed.@Nullable Past past() {
      if (standing.isEmpty()) {
        return null;
      }
      DeliveryStore.Seen last = seen(standing.get(standing.size() - 1));
      if (followsSkip() && !last.version().equals(terms)) {
        return null;
      }
      return new Feed.Past(last.version(), last.sha256(), this::delivered);
    }

    /** A delivery whose rows are all gone from the source is left out, and so is never fetched. */
    private List<Feed.Delivered> delivered() {
      Map<Long, BitSet> removed =
          deliveries
              .removedRows()
              .of(table, standing.stream().map(Delivery::id).collect(Collectors.toSet()));
      List<Feed.Delivered> delivered = new ArrayList<>();
      for (Delivery delivery : standing) {
        BitSet gone = removed.getOrDefault(delivery.id(), new BitSet());
        if (delivery.state() != DeliveryState.REPLACED
            && !Objects.equals(delivery.delivered(), (long) gone.cardinality())) {
          delivered.add(
              new Feed.Delivered(delivery.id(), context.lake().raw().file(delivery), gone));
        }
      }
      return delivered;
    }

    private boolean followsSkip() {
      return feed.isWhole()
          && !standing.isEmpty()
          && standing.get(standing.size() - 1).state() == DeliveryState.SKIPPED;
    }

    /**
     * A full read has no cursor. It records its contract instead, because a skip holds only under
     * that contract.
     */
    private String version(Feed.Taken now) {
      return feed.isWhole() ? terms : now.cursor();
    }

    private DeliveryStore.Seen seen(Delivery delivery) {
      return requireNonNull(seen.get(delivery.path()));
    }

    private boolean isUnchanged(Feed.Taken now) {
      return retaken.size() == 1 && seen(retaken.get(0)).sha256().equals(now.fingerprint());
    }

    void enter() {
      Feed.Taken now = requireNonNull(taken);
      retaken.forEach(old -> deliveries.removedRows().forget(table, old.id()));
      if (isUnchanged(now)) {
        advance(retaken.get(0), now);
        noteRemoved(now.removed(), retaken.get(0).path());
        return;
      }
      retaken.forEach(
          old ->
              deliveries.update(
                  old.outcome(
                      DeliveryState.SUPERSEDED,
                      "Its source was read again.",
                      null,
                      context.lake().clock())));
      if (copy != null) {
        deliveries.recordSeen(table, path, new DeliveryStore.Seen(version(now), now.fingerprint()));
        deliveries.add(table, path, "", context.arrival(), copy);
      } else if (!standing.isEmpty()) {
        Delivery last = standing.get(standing.size() - 1);
        advance(last, now);
        if (followsSkip()) {
          notices.accept(
              table
                  + ": the database still has the rows of "
                  + last
                  + ", which was skipped. The table stays as it is until they or its contract"
                  + " change.");
        }
      }
      noteRemoved(now.removed(), path);
    }

    private void noteRemoved(Feed.Removed removed, String readAs) {
      removed
          .rows()
          .forEach(
              (delivery, rows) -> {
                long notedWith =
                    removed.areChanged() ? deliveries.atPath(table, readAs).get(0).id() : delivery;
                deliveries.removedRows().add(table, delivery, notedWith, rows);
              });
    }

    private void advance(Delivery last, Feed.Taken now) {
      deliveries.recordSeen(
          table, last.path(), new DeliveryStore.Seen(version(now), seen(last).sha256()));
    }
  }
}
