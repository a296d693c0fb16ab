package dev.weir.pipeline.collect;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.gate.Gate;
import dev.weir.core.input.Manifest;
import dev.weir.core.origin.Source;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Verdict;
import dev.weir.lake.FolderListing;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.ManifestStore;
import dev.weir.pipeline.plan.NotReady;
import dev.weir.pipeline.plan.RunSelection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds and records the manifest of each open delivery, before any of them is parsed. */
record ManifestMatcher(
    CollectContext context,
    ManifestFiles files,
    ManifestComparison comparison,
    ManifestStore catalog,
    RunSelection selection) {
  ManifestMatcher(CollectContext context, ManifestFiles files, RunSelection selection) {
    this(
        context,
        files,
        new ManifestComparison(context, files),
        context.lake().manifests(),
        selection);
  }

  /** Records each open delivery's manifest, and returns those that cannot be judged, by number. */
  Map<Long, NotReady> apply() {
    Map<Long, NotReady> notReady = new HashMap<>();
    Map<Long, ManifestStore.Kept> own = new HashMap<>();

    for (Delivery delivery : open()) {
      Source source = context.view().source(delivery.table());
      String path =
          files.pathFor(delivery, source).or(() -> sharedManifest(delivery, source)).orElse(null);
      if (path == null) {
        continue;
      }
      try {
        own.put(delivery.id(), choose(delivery, path));
      } catch (WeirException e) {
        own.put(delivery.id(), ManifestStore.Kept.absent(path));
        notReady.put(delivery.id(), NotReady.blocked(Gate.stopped(e)));
      }
    }

    // A table that declares no manifest still belongs to one that lists its file.
    Map<String, ManifestStore.Kept> listing = new HashMap<>();
    Set.copyOf(own.values())
        .forEach(kept -> files.paths(kept).forEach(path -> listing.put(path, kept)));
    Map<Delivery, ManifestStore.@Nullable Listing> changed = new LinkedHashMap<>();
    List<Delivery> withdrawn = new ArrayList<>();
    for (Delivery delivery : open()) {
      ManifestStore.Kept kept = own.getOrDefault(delivery.id(), listing.get(delivery.path()));
      ManifestStore.Listing before = catalog.of(delivery).orElse(null);
      if (before != null && notReady.containsKey(delivery.id())) {
        // A source that is down must not cost a delivery the manifest that it came with.
        continue;
      }
      if (delivery.isAbsent() && isWithdrawn(delivery, kept, notReady)) {
        withdrawn.add(delivery);
      } else if (kept != null) {
        boolean isKnown = before != null && before.confirmed() && before.manifest().equals(kept);
        if (!isKnown && !notReady.containsKey(delivery.id())) {
          comparison.judge(delivery, kept).ifPresent(reason -> notReady.put(delivery.id(), reason));
        }
        ManifestStore.Listing now = listing(delivery, kept, !notReady.containsKey(delivery.id()));
        if (!now.equals(before)) {
          changed.put(delivery, now);
        }
      } else if (before != null) {
        changed.put(delivery, null);
      }
    }
    if (!changed.isEmpty() || !withdrawn.isEmpty()) {
      context.write(
          () -> {
            changed.forEach(catalog::set);
            withdrawn.forEach(context.lake().deliveries()::withdraw);
          });
    }
    return notReady;
  }

  /**
   * Another table's manifest covers a file in its folder, unless it has come and lists none of that
   * file's table. Otherwise a file that came first would publish alone.
   */
  private Optional<String> sharedManifest(Delivery delivery, Source source) {
    List<String> undecided = new ArrayList<>();
    for (String path : files.pathsBeside(delivery, source)) {
      try {
        Set<String> listed = files.paths(choose(delivery, path));
        if (listed.stream().anyMatch(source::takes)) {
          return Optional.of(path);
        } else if (listed.isEmpty()) {
          undecided.add(path);
        }
      } catch (WeirException reportedWithTheDelivery) {
        undecided.add(path);
      }
    }
    return undecided.stream().findFirst();
  }

  private List<Delivery> open() {
    return Lists.filter(context.openFiles(), each -> selection.has(each.table()));
  }

  private boolean isWithdrawn(
      Delivery absent, ManifestStore.@Nullable Kept kept, Map<Long, NotReady> notReady) {
    Source source = context.view().source(absent.table());
    if (context.unfinished().containsKey(absent.id())) {
      return false;
    }
    if (absent.isFolder() && !wasLookedAt(absent.table())) {
      notReady.put(absent.id(), new NotReady(absent.reason(), null));
      return false;
    }
    if (absent.isFolder()) {
      return kept == null || !files.paths(kept).contains(absent.path());
    }
    return kept == null
        || (!files.paths(kept).isEmpty() && !files.paths(kept).contains(absent.path()))
        || !source.takes(absent.path());
  }

  private boolean wasLookedAt(String table) {
    return context.request().reads().test(table) && !context.stalls().containsKey(table);
  }

  /**
   * Chooses a delivery's manifest. It keeps the one that confirmed it, even if the next drop's
   * manifest has taken that path.
   */
  private ManifestStore.Kept choose(Delivery delivery, String path) {
    ManifestStore.Kept now = files.current(delivery.table(), path);
    ManifestStore.Listing before =
        catalog.of(delivery).filter(old -> old.manifest().path().equals(path)).orElse(null);
    if (before == null || before.manifest().equals(now)) {
      return now;
    }
    if (!before.confirmed()) {
      return now.isAbsent() && !comparison.at(delivery, path).exists() ? before.manifest() : now;
    }
    Manifest.Entry entry = entry(now, delivery).orElse(null);
    boolean corrects =
        entry != null
            && comparison.latest(delivery.table(), delivery.path()).equals(Optional.of(delivery))
            && (entry.digest() == null
                ? wasDisputed(before.manifest())
                : entry.digest().equals(comparison.digest(delivery, entry)));
    return corrects ? now : before.manifest();
  }

  private boolean wasDisputed(ManifestStore.Kept manifest) {
    return open().stream()
        .filter(delivery -> delivery.state() == DeliveryState.BLOCKED)
        .filter(
            delivery ->
                catalog.of(delivery).filter(its -> its.manifest().equals(manifest)).isPresent())
        .flatMap(delivery -> context.lake().history().verdict(delivery).stream())
        .anyMatch(verdict -> verdict.failed(Verdict.MANIFEST) || verdict.failed(Verdict.ORDER));
  }

  private Optional<Manifest.Entry> entry(ManifestStore.Kept kept, Delivery delivery) {
    return files.paths(kept).contains(delivery.path())
        ? files.read(kept).map(manifest -> entry(manifest, delivery))
        : Optional.empty();
  }

  /** A folder has the rows of its files, if the manifest states them all. */
  private Manifest.@Nullable Entry entry(Manifest manifest, Delivery delivery) {
    if (!delivery.isFolder()) {
      return manifest.files().get(delivery.path());
    }
    List<Delivery> own = FolderListing.filesOf(context.lake(), delivery);
    List<Long> rows =
        own.stream()
            .flatMap(file -> Stream.ofNullable(manifest.files().get(file.path())))
            .flatMap(listed -> Stream.ofNullable(listed.rows()))
            .toList();
    long sum = rows.stream().mapToLong(Long::longValue).sum();
    return new Manifest.Entry(delivery.path(), null, rows.size() == own.size() ? sum : null);
  }

  private ManifestStore.Listing listing(
      Delivery delivery, ManifestStore.Kept kept, boolean confirmed) {
    Optional<Manifest.Entry> entry = entry(kept, delivery);
    return new ManifestStore.Listing(
        kept,
        entry.map(Manifest.Entry::rows).orElse(null),
        entry.flatMap(listed -> files.read(kept)).map(Manifest::watermark).orElse(null),
        confirmed);
  }
}
