package dev.weir.pipeline.collect;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Fingerprint;
import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Gate;
import dev.weir.core.origin.Feed;
import dev.weir.core.result.DeliveryState;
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
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Takes what is new from feeds. A group's deliveries and cursors are entered in one transaction, so
 * a run that is killed has taken all of a snapshot or none.
 */
record FeedCollector(CollectContext context) {

  private static Feed feed(Contract contract) {
    return contract.origin().asFeed().orElseThrow();
  }

  /** A group that cannot be read blocks its own tables, and the other groups go on. */
  void collect(Predicate<String> reads) {
    for (List<Contract> group : Drops.feedGroups(context.project())) {
      if (!reads.test(group.get(0).table())) {
        continue;
      }
      List<Reading> readings = Lists.map(group, Reading::new);
      List<Feed> feeds = Lists.map(group, FeedCollector::feed);
      try (Feed.Session session =
          feeds.get(0).open(context.project().settings(), feeds, context.session())) {
        readings.forEach(reading -> reading.take(session));
      } catch (WeirException e) {
        WeirException told = e;
        for (Feed feed : feeds) {
          told = told.reworded(feed::hideVariables);
        }
        Verdict verdict = Gate.stopped(told, group);
        group.forEach(each -> context.unreadable(each.table(), feed(each).group(), verdict));
        continue;
      }
      context.write(() -> readings.forEach(Reading::enter));
    }
  }

  /** Reads one table within its group's session, and enters what it has read. */
  private final class Reading {
    private final DeliveryStore deliveries = context.deliveries();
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
              delivery.awaitsFirstLoad()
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
      Set<Long> ids = standing.stream().map(Delivery::id).collect(Collectors.toSet());
      Map<Long, BitSet> removed = deliveries.removedRows().of(table, ids);
      Map<String, Long> erased = context.lake().erasures().counts();
      List<Feed.Delivered> delivered = new ArrayList<>();
      for (Delivery delivery : standing) {
        BitSet gone = removed.getOrDefault(delivery.id(), new BitSet());
        if (delivery.state() != DeliveryState.REPLACED
            && !Objects.equals(
                delivery.delivered(),
                gone.cardinality() - erased.getOrDefault(delivery.raw(), 0L))) {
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
      retaken.forEach(old -> context.supersede(old, "Its source was read again."));
      if (copy != null) {
        deliveries.recordSeen(table, path, new DeliveryStore.Seen(version(now), now.fingerprint()));
        deliveries.add(table, path, "", context.arrival(), copy);
      } else if (!standing.isEmpty()) {
        Delivery last = standing.get(standing.size() - 1);
        advance(last, now);
        if (followsSkip()) {
          String text =
              "%s: the database still has the rows of %s, which was skipped. The table stays as it"
                  + " is until they or its contract change.";
          context.notices().add(text.formatted(table, last));
        }
      }
      noteRemoved(now.removed(), path);
    }

    private void noteRemoved(Feed.Removed removed, String readAs) {
      for (var rows : removed.rows().entrySet()) {
        long delivery = rows.getKey();
        long notedWith =
            removed.areChanged() ? deliveries.atPath(table, readAs).get(0).id() : delivery;
        deliveries.removedRows().add(table, delivery, notedWith, rows.getValue());
      }
    }

    private void advance(Delivery last, Feed.Taken now) {
      deliveries.recordSeen(
          table, last.path(), new DeliveryStore.Seen(version(now), seen(last).sha256()));
    }
  }
}
