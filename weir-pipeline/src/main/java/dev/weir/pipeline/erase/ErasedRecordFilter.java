package dev.weir.pipeline.erase;

import dev.weir.core.ExitCode;
import dev.weir.core.Fingerprint;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Batch;
import dev.weir.core.result.DeliveryState;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.ErasureStore;
import dev.weir.lake.catalog.ErasureStore.Searched;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeView;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/**
 * Keeps erased records out when they come again. Before a new delivery is planned, its raw copy
 * loses the records whose hashes an erasure has left, so no later step can see them.
 */
public final class ErasedRecordFilter {

  private final LakeView view;
  private final Lease lease;
  private final ErasureStore store;
  private final CopyRewriter rewriter;

  private final List<String> notices = new ArrayList<>();

  private ErasedRecordFilter(LakeView view, Lease lease) {
    this.view = view;
    this.lease = lease;
    this.store = view.lake().erasures();
    this.rewriter = new CopyRewriter(view);
  }

  /** Filters what has come since the last call, and returns what the run is to say of it. */
  public static List<String> apply(LakeView view, Lease lease, Map<String, Searched> tables) {
    ErasedRecordFilter filter = new ErasedRecordFilter(view, lease);
    tables.forEach(
        (table, searched) -> {
          Contract contract = view.project().contracts().get(table);
          if (contract != null && !contract.isProduct()) {
            filter.filter(contract, searched);
          }
        });
    List<String> old = filter.store.toDelete();
    if (!old.isEmpty()) {
      old.forEach(view.lake().raw()::delete);
      lease.write(filter.store::setDeleted);
    }
    return filter.notices;
  }

  private void filter(Contract contract, Searched searched) {
    Lake lake = view.lake();
    String table = contract.table();
    String terms = Fingerprint.of(contract.definition());
    NavigableSet<Long> ids = new TreeSet<>(store.deliveriesAfter(table, searched.delivery()));
    if (!terms.equals(searched.contract())) {
      // Another contract may find records, or keys, where the last one found none.
      DeliveryReader reader = new DeliveryReader(view);
      for (Delivery open : lake.deliveries().open(table)) {
        DeliveryReader.ifReadable(() -> reader.loadedWith(open))
            .orElse(List.of())
            .forEach(file -> ids.add(file.id()));
      }
    } else if (ids.isEmpty()) {
      return;
    }
    HashMatcher matcher = new HashMatcher(view, contract);
    long last = Math.max(searched.delivery(), ids.isEmpty() ? 0 : ids.last());
    for (long id : ids) {
      Delivery delivery = lake.deliveries().byId(id);
      if (delivery.isFolder()) {
        continue;
      }
      if (DeliveryReader.ifReadable(() -> lake.raw().file(delivery)).isPresent()) {
        filter(delivery, matcher);
      } else if (mayBeLoaded(delivery)) {
        // Its bytes have not come yet, or are damaged, so a later run must come back to it.
        last = Math.min(last, id - 1);
      }
    }
    Searched now = new Searched(last, terms);
    if (!now.equals(searched)) {
      lease.writeDeferred(() -> store.setSearched(table, now));
    }
  }

  private static boolean mayBeLoaded(Delivery delivery) {
    return delivery.state().isOpen() || delivery.state() == DeliveryState.JOINED;
  }

  private void filter(Delivery delivery, HashMatcher matcher) {
    DeliveryReader reader = new DeliveryReader(view);
    Batch batch;
    HashMatcher.Matches found;
    try {
      batch = reader.readAlone(delivery);
      found = matcher.match(batch);
    } catch (WeirException e) {
      if (e.exitCode() == ExitCode.COULD_NOT_RUN) {
        throw e;
      }
      notice(
          delivery, "cannot be read, so its raw copy may hold records that were erased earlier.");
      return;
    }
    for (List<String> columns : found.lacking()) {
      notice(
          delivery,
          "lacks one of %s, so Weir cannot tell whether it has records that were erased earlier."
              .formatted(Names.list(columns)));
    }
    if (found.similar() > 0) {
      notice(
          delivery,
          "has %s with a value by which rows were erased earlier. Weir treats such a record as new, so erase it if it is not."
              .formatted(Plural.of(found.similar(), "record")));
    }
    if (found.count() > 0) {
      try {
        rewrite(delivery, reader, batch, found.positions(), matcher.identifying(batch, found));
      } catch (WeirException e) {
        String problem =
            "has records that were erased earlier, and its raw copy cannot be written without"
                + " them.";
        if (mayBeLoaded(delivery) || e.getCause() instanceof IOException) {
          throw e.withoutData()
              .reworded(
                  why ->
                      "%s: %s %s %s To go on without it: weir skip %s"
                          .formatted(delivery.table(), delivery, problem, why, delivery.id()));
        }
        notice(delivery, problem);
        return;
      }
    }
    long erased = store.count(view.lake().deliveries().byId(delivery.id()));
    if (found.count() > 0 || (erased > 0 && delivery.state() == DeliveryState.PENDING)) {
      notice(
          delivery,
          "has %s that Weir leaves out, because of an earlier erasure."
              .formatted(Plural.of(erased, "record")));
    }
  }

  private void rewrite(
      Delivery delivery, DeliveryReader reader, Batch batch, long[] positions, ValueFinder values) {
    List<CopyRewriter.Rewritten> copies =
        new ArrayList<>(List.of(rewriter.rewrite(delivery, reader, batch, positions, values)));
    if (view.contract(delivery.table()).origin().asSource().isPresent()) {
      // Another table's own records are no concern of this one, so its notes are left unsaid.
      copies.addAll(
          new CopyCleaner(view, rewriter, values, new ArrayList<>())
              .cleanShared(List.of(delivery), Set.of()));
    }
    lease.write(
        () -> {
          copies.forEach(copy -> copy.record(view.lake()));
          store.forgetUnused();
        });
  }

  private void notice(Delivery delivery, String text) {
    notices.add(delivery.table() + ": " + delivery + " " + text);
  }
}
