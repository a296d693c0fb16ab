package dev.weir.pipeline.collect;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.input.Manifest;
import dev.weir.core.origin.Origin;
import dev.weir.core.origin.Source;
import dev.weir.core.settings.Settings;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.DeliveryStore;
import dev.weir.lake.catalog.ManifestStore;
import dev.weir.lake.store.RawCopy;
import dev.weir.pipeline.plan.RunSelection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds the manifests at the sources, and keeps a raw copy of each once in a run. */
final class ManifestFiles {
  private final CollectContext context;

  private final ManifestStore catalog;
  private final Map<String, ManifestStore.Kept> current = new HashMap<>();
  private final Map<String, Map<String, String>> spellings = new HashMap<>();
  private final Map<ManifestStore.Kept, Optional<Manifest>> parsed = new HashMap<>();
  private final Map<ManifestStore.Kept, Set<String>> paths = new HashMap<>();
  private final Map<String, Set<String>> seen = new HashMap<>();
  private final Map<String, Function<String, Optional<String>>> shared = new TreeMap<>();

  private final Set<ManifestStore.Kept> unannounced = new LinkedHashSet<>();
  private RunSelection selection = RunSelection.ALL;

  ManifestFiles(CollectContext context) {
    this.context = context;
    this.catalog = context.lake().manifests();
  }

  /** Finds a source's manifests, including those whose files have not come yet. */
  void discover(String table, Source source) {
    discover(table, source, offer -> last(offer).isEmpty());
  }

  /**
   * Finds the manifests of the tables whose sources the run does not read, where they lie in or
   * above the folder of an open delivery. Without them that delivery would publish alone.
   */
  void discoverNearby() {
    Map<String, Source> unread = context.project().origins(Origin::asSource);
    unread
        .keySet()
        .removeIf(table -> selection.has(table) && context.request().reads().test(table));
    List<Delivery> open = unread.isEmpty() ? List.of() : context.openFiles();
    unread.forEach(
        (table, source) -> {
          List<Delivery> near =
              Lists.filter(
                  open,
                  each -> selection.has(each.table()) && source.mayListInManifest(each.path()));
          if (!near.isEmpty()) {
            Set<String> awaited =
                open.stream()
                    .filter(each -> each.table().equals(table))
                    .flatMap(each -> source.manifestOf(each.path()).stream())
                    .map(path -> path.toLowerCase(Locale.ROOT))
                    .collect(Collectors.toSet());
            try {
              discover(
                  table,
                  source,
                  offer ->
                      near.stream().anyMatch(each -> each.path().startsWith(folderOf(offer)))
                          && (awaited.contains(offer.path().toLowerCase(Locale.ROOT))
                              || last(offer).isEmpty()));
            } catch (WeirException reportedByARunOfThatTable) {
              // A delivery in the folder of such a manifest still waits for it.
            }
          }
        });
  }

  private static String folderOf(Source.Arrival file) {
    return file.path().substring(0, file.path().lastIndexOf('/') + 1);
  }

  private void discover(String table, Source source, Predicate<Source.Arrival> isWanted) {
    Settings settings = context.project().settings();
    Map<String, String> found = new HashMap<>();
    spellings.put(table, found);
    shared.put(table, source.sharedManifests(settings));
    for (Source.Arrival offer : source.manifests(settings)) {
      found.put(offer.path(), offer.path());
      found.putIfAbsent(offer.path().toLowerCase(Locale.ROOT), offer.path());
      if (isWanted.test(offer)) {
        var unused = current(table, offer.path());
      }
    }
  }

  /** Returns where a delivery's manifest is or should be, in whatever letter case it came. */
  Optional<String> pathFor(Delivery delivery, Source source) {
    return source.manifestOf(delivery.path()).map(path -> spelled(delivery.table(), path));
  }

  /**
   * Returns the manifests that other tables expect in the folder of a delivery that declares none.
   */
  Set<String> pathsBeside(Delivery delivery, Source source) {
    Set<String> paths = new LinkedHashSet<>();
    if (!source.refusesManifests() && source.manifestOf(delivery.path()).isEmpty()) {
      shared.forEach(
          (table, of) ->
              of.apply(delivery.path()).ifPresent(its -> paths.add(spelled(table, its))));
    }
    return paths;
  }

  private String spelled(String table, String path) {
    Map<String, String> found = spellings.getOrDefault(table, Map.of());
    return found.getOrDefault(path, found.getOrDefault(path.toLowerCase(Locale.ROOT), path));
  }

  /**
   * Returns the manifest at a path. It is absent if there is none, or if it changed while it was
   * being copied.
   */
  ManifestStore.Kept current(String table, String path) {
    return current.computeIfAbsent(
        path, unused -> record(table, context.view().fileAt(table, path)));
  }

  private ManifestStore.Kept record(String table, Source.Arrival offer) {
    ManifestStore.Kept kept = last(offer).orElseGet(() -> keep(table, offer));
    if (!kept.isAbsent() && !announce(kept)) {
      unannounced.add(kept);
    }
    return kept;
  }

  /** Sets the run's tables, and announces the files of the manifests that waited for them. */
  void announceFor(RunSelection tables) {
    selection = tables;
    unannounced.removeIf(this::announce);
  }

  /** A manifest that lists a file of a table outside the run stays new, for a run of that table. */
  private boolean announce(ManifestStore.Kept kept) {
    if (!selection.leftOut().isEmpty() && !tablesOf(kept).stream().allMatch(selection::has)) {
      return false;
    }
    context.write(
        () -> {
          catalog.recordSeen(kept);
          listed(kept).forEach(this::announce);
        });
    return true;
  }

  /** Returns the manifests that this run has looked at. */
  Collection<ManifestStore.Kept> found() {
    return current.values();
  }

  /** Returns the tables that take any of the files that a manifest lists. */
  Set<String> tablesOf(ManifestStore.Kept kept) {
    Map<String, Source> sources = context.project().origins(Origin::asSource);
    sources.values().removeIf(source -> listed(kept).stream().noneMatch(source::takes));
    return sources.keySet();
  }

  private Optional<ManifestStore.Kept> last(Source.Arrival offer) {
    return catalog.last(offer.path()).filter(kept -> offer.hasVersion(kept.version()));
  }

  private ManifestStore.Kept keep(String table, Source.Arrival offer) {
    RawCopy copy =
        offer.exists()
            ? context.lake().raw().keep(table, offer, context.session()).orElse(null)
            : null;
    return copy == null
        ? ManifestStore.Kept.absent(offer.path())
        : new ManifestStore.Kept(offer.path(), offer.version(), copy.sha256(), copy.path());
  }

  private void announce(String file) {
    DeliveryStore deliveries = context.deliveries();
    for (var source : context.project().origins(Origin::asSource).entrySet()) {
      String table = source.getKey();
      String path = source.getValue().deliveryPath(file);
      if (source.getValue().takes(file)
          && seen.computeIfAbsent(table, unused -> new HashSet<>(deliveries.seen(table).keySet()))
              .add(path)) {
        deliveries.announce(table, context.view().fileAt(table, path), context.arrival());
      }
    }
  }

  /** Returns the files that a manifest lists, and the folders with which they are delivered. */
  Set<String> paths(ManifestStore.Kept kept) {
    return paths.computeIfAbsent(kept, this::withFolders);
  }

  private Set<String> withFolders(ManifestStore.Kept kept) {
    Set<String> all = new LinkedHashSet<>(listed(kept));
    for (Source source : context.project().origins(Origin::asSource).values()) {
      if (source.deliversFolders()) {
        listed(kept).stream().filter(source::takes).map(source::deliveryPath).forEach(all::add);
      }
    }
    return all;
  }

  /** Returns the files that a manifest lists, or nothing if it cannot be read. */
  private Set<String> listed(ManifestStore.Kept kept) {
    try {
      return read(kept).map(manifest -> manifest.files().keySet()).orElse(Set.of());
    } catch (WeirException reportedWithItsDeliveries) {
      return Set.of();
    }
  }

  Optional<Manifest> read(ManifestStore.Kept kept) {
    return kept.isAbsent() ? Optional.empty() : parsed.computeIfAbsent(kept, this::parse);
  }

  private Optional<Manifest> parse(ManifestStore.Kept kept) {
    Path copy = context.lake().raw().resolve(kept.raw());
    try {
      if (Files.size(copy) > Manifest.MAX_BYTES) {
        throw WeirException.invalid(
            kept.path() + ": a manifest may have " + (Manifest.MAX_BYTES >> 20) + " MiB.");
      }
      return Manifest.parse(Files.readAllBytes(copy), kept.path());
    } catch (IOException e) {
      throw WeirException.cannot("read the kept copy of " + kept.path(), e);
    }
  }
}
