package dev.weir.pipeline.collect;

import dev.weir.core.WeirException;
import dev.weir.core.input.Manifest;
import dev.weir.core.origin.Origin;
import dev.weir.core.origin.Source;
import dev.weir.core.settings.Settings;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.DeliveryStore;
import dev.weir.lake.catalog.ManifestStore;
import dev.weir.lake.store.RawCopy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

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

  ManifestFiles(CollectContext context) {
    this.context = context;
    this.catalog = context.lake().manifests();
  }

  /** Finds a source's manifests, including those whose files have not come yet. */
  void discover(String table, Source source) {
    Settings settings = context.project().settings();
    Map<String, String> found = new HashMap<>();
    spellings.put(table, found);
    shared.put(table, source.sharedManifests(settings));
    for (Source.Arrival offer : source.manifests(settings)) {
      found.put(offer.path(), offer.path());
      found.putIfAbsent(offer.path().toLowerCase(Locale.ROOT), offer.path());
      if (last(offer).isEmpty()) {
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
    if (!kept.isAbsent()) {
      context.write(
          () -> {
            catalog.recordSeen(kept);
            listed(kept).forEach(this::announce);
          });
    }
    return kept;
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
