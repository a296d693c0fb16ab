package dev.weir.pipeline.collect;

import dev.weir.core.Lists;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.input.DataFile;
import dev.weir.core.origin.Source;
import dev.weir.core.result.DeliveryState;
import dev.weir.lake.FolderListing;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.DeliveryStore;
import dev.weir.lake.store.RawCopy;
import dev.weir.pipeline.plan.NotReady;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Takes the new and changed folders of a table with {@code delivery: folder}. A folder that is
 * whole becomes one delivery, much like a zip of its files. Until then it is a delivery without
 * bytes, so that none overtakes it.
 */
final class FolderCollector {
  private static final String UNSETTLED = SeenFiles.UNSETTLED;

  private static final String SETTLED = "-";

  private final CollectContext context;
  private final DeliveryStore deliveries;
  private final String table;
  private final SeenFiles seen;

  FolderCollector(CollectContext context, String table, SeenFiles seen) {
    this.context = context;
    this.deliveries = context.deliveries();
    this.table = table;
    this.seen = seen;
  }

  void collect(List<Source.Folder> offered) {
    Set<String> open = Set.copyOf(Lists.map(deliveries.open(table), Delivery::path));
    List<Source.Folder> changed =
        Lists.filter(
            offered,
            folder ->
                seen.isTouched(folder)
                    || seen.hashOf(folder).equals(UNSETTLED)
                    || open.contains(folder.path()));
    boolean expectsMarker =
        seen.paths().stream().anyMatch(FolderCollector::isMarker)
            || changed.stream().anyMatch(folder -> folder.marker().isPresent());
    for (Source.Folder folder : changed) {
      if (seen.hasChanged(folder)) {
        take(folder, expectsMarker);
      } else if (seen.isTouched(folder)) {
        passOver(folder);
      }
    }
  }

  private static boolean isMarker(String path) {
    return DataFile.baseName(path).equals(Source.Folder.MARKER);
  }

  private void passOver(Source.Folder folder) {
    boolean hasLostFiles =
        seen.latest(folder.path())
            .filter(last -> last.isLoaded() && seen.hasLostFiles(folder, last))
            .isPresent();
    if (hasLostFiles) {
      context.notice(
          table,
          ("files have gone from %s, and their rows stay. To load the folder as it is now, write"
                  + " its marker, its manifest or one of its files again.")
              .formatted(folder.path()));
    }
    context.write(
        () -> {
          see(folder, hasLostFiles ? UNSETTLED : SETTLED);
          // Their bytes are the same, and need not be read again.
          folder.files().stream()
              .filter(seen::isTouched)
              .forEach(file -> see(file, seen.hashOf(file)));
          folder
              .marker()
              .filter(its -> its.path().startsWith(folder.path()))
              .ifPresent(marker -> see(marker, SETTLED));
          endWait(folder);
        });
  }

  private void endWait(Source.Folder folder) {
    announced(folder).ifPresent(its -> context.supersede(its, "Its folder has nothing new."));
  }

  private void see(Source.Arrival arrival, String sha256) {
    deliveries.recordSeen(table, arrival.path(), new DeliveryStore.Seen(arrival.version(), sha256));
  }

  private void take(Source.Folder folder, boolean expectsMarker) {
    Optional<String> missing =
        folder.awaitWhole(
            expectsMarker, context.request().waitsForSources(), context.session().progress());
    Map<Source.Arrival, Delivery> files = new LinkedHashMap<>();
    if (missing.isEmpty() && keep(folder, files) && folder.isUnchanged()) {
      enter(folder, files);
    } else if (folder.exists()) {
      await(folder, missing.orElse("the rest of " + folder.path()));
    }
  }

  /** Finds or makes the entry of each file, and tells whether all could be copied. */
  private boolean keep(Source.Folder folder, Map<Source.Arrival, Delivery> files) {
    for (Source.Arrival file : folder.files()) {
      Optional<Delivery> known = seen.latest(file.path());
      if (!seen.isTouched(file)
          && known.filter(its -> its.sha256().equals(seen.hashOf(file))).isPresent()) {
        files.put(file, known.get());
        continue;
      }
      RawCopy copy = context.lake().raw().keep(table, file, context.session()).orElse(null);
      if (copy == null) {
        return false;
      }
      if (known.filter(its -> its.sha256().equals(copy.sha256())).isEmpty()) {
        context.write(
            () ->
                join(
                    deliveries.byId(deliveries.add(table, file, context.arrival(), copy)), folder));
        known = seen.latest(file.path());
      }
      files.put(file, known.orElseThrow());
    }
    return true;
  }

  private void join(Delivery file, Source.Folder folder) {
    String reason = "It is delivered with its folder " + folder.path() + ".";
    deliveries.update(file.outcome(DeliveryState.JOINED, reason, null, context.lake().clock()));
  }

  private void enter(Source.Folder folder, Map<Source.Arrival, Delivery> files) {
    List<Delivery> members = Lists.filter(files.values(), this::belongsToFolder);
    RawCopy listing =
        FolderListing.of(members, folder.isMarkedWhole())
            .keep(context.lake(), table, folder.path(), context.session());
    boolean isKnown =
        members.isEmpty()
            || seen.latest(folder.path())
                .filter(last -> last.sha256().equals(listing.sha256()))
                .isPresent();
    Runnable entry = isKnown ? () -> {} : new DeliveryEntry(context, table, folder, listing)::write;
    context.write(
        () -> {
          see(folder, SETTLED);
          folder.marker().ifPresent(marker -> see(marker, SETTLED));
          files.forEach((file, kept) -> see(file, kept.sha256()));
          entry.run();
          endWait(folder);
          files.values().forEach(kept -> adopt(kept, folder));
        });
  }

  /** A file that was settled on its own is not loaded again, unless a snapshot needs it. */
  private boolean belongsToFolder(Delivery file) {
    return file.state() == DeliveryState.JOINED
        || file.awaitsFirstLoad()
        || (file.state() != DeliveryState.SKIPPED
            && LoadStrategy.of(context.view().contract(table)).isSnapshot());
  }

  /** Closes what is open at a file's path from the time when each file was a delivery. */
  private void adopt(Delivery kept, Source.Folder folder) {
    for (Delivery open :
        Lists.filter(deliveries.atPath(table, kept.path()), Delivery::awaitsFirstLoad)) {
      if (open.id() == kept.id()) {
        join(open, folder);
      } else {
        context.supersede(open, "A newer file took its path.");
      }
    }
  }

  /** A folder that was skipped while it waited is left alone until it changes or is whole. */
  private void await(Source.Folder folder, String what) {
    if (seen.isTouched(folder) || !seen.hashOf(folder).equals(UNSETTLED)) {
      context.write(
          () -> {
            if (announced(folder).isEmpty()) {
              deliveries.announce(table, folder, context.arrival());
            }
            see(folder, UNSETTLED);
          });
    }
    Contract contract = context.view().contract(table);
    announced(folder)
        .ifPresent(
            its ->
                context
                    .unfinished()
                    .put(
                        its.id(),
                        NotReady.waiting(what, its.arrivedAt(), contract, context.now())));
  }

  private Optional<Delivery> announced(Source.Folder folder) {
    return Lists.find(
        deliveries.atPath(table, folder.path()), its -> its.isAbsent() && its.state().isOpen());
  }
}
