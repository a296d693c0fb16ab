package dev.weir.pipeline.repair;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.NaturalOrder;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.DataFile;
import dev.weir.core.origin.Source;
import dev.weir.core.settings.Settings;
import dev.weir.lake.FolderListing;
import dev.weir.lake.Lake;
import dev.weir.lake.RawStore;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.RawFileIndex;
import dev.weir.lake.damage.Damage;
import dev.weir.lake.store.FileHashes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Restores raw copies from bytes that have the SHA-256 in their path. A copy that an erasure has
 * rewritten has a path of its own, so the sender's file can never take its place.
 */
record RawCopyRepair(
    Settings settings,
    Lake lake,
    EngineSession session,
    List<Function<String, Optional<Contract>>> contracts,
    RepairLog log) {
  void repair(List<Damage> copies) {
    if (copies.isEmpty()) {
      return;
    }
    Set<String> damaged = Set.copyOf(Lists.map(copies, Damage::file));
    Map<Optional<String>, List<String>> twins = new HashMap<>();
    damaged.forEach(path -> twins.put(RawFileIndex.sha256(path), new ArrayList<>()));
    new RawFileIndex(lake.database())
        .forEach(
            file -> {
              List<String> same = twins.get(RawFileIndex.sha256(file.path()));
              if (same != null && !damaged.contains(file.path())) {
                same.add(file.path());
              }
            });
    for (Damage copy : copies) {
      session.progress().step("Restoring " + copy.file());
      List<String> same = requireNonNull(twins.get(RawFileIndex.sha256(copy.file())));
      if (fromLake(copy.file(), same) || fromListing(copy) || fromInbox(copy)) {
        same.add(copy.file());
      } else {
        log.failed(copy.file(), "Neither the lake nor the inbox has a file with its SHA-256.");
      }
    }
  }

  private boolean fromLake(String path, List<String> twins) {
    return twins.stream()
        .anyMatch(
            twin ->
                restore(
                    path,
                    out -> Files.copy(lake.raw().resolve(twin), out) >= 0,
                    "It was copied from " + twin + ", which has its SHA-256."));
  }

  /** The catalog has all that the listing of a folder said. */
  private boolean fromListing(Damage copy) {
    for (Delivery folder : Lists.filter(deliveries(copy), Delivery::isFolder)) {
      List<Delivery> all = lake.deliveries().all(folder.table());
      Map<String, Delivery> files = new TreeMap<>(NaturalOrder::compare);
      all.stream()
          .filter(
              file ->
                  file.id() < folder.id()
                      && !file.isFolder()
                      && file.path().startsWith(folder.path()))
          .forEach(
              file ->
                  files.merge(
                      file.path(), file, (one, other) -> one.id() > other.id() ? one : other));
      for (boolean marked : List.of(true, false)) {
        byte[] listing =
            Json.pretty(FolderListing.of(List.copyOf(files.values()), marked)).getBytes(UTF_8);
        if (restore(
            copy.file(),
            out -> new ByteArrayInputStream(listing).transferTo(out) >= 0,
            "It was written again from the catalog, and has its SHA-256.")) {
          return true;
        }
      }
    }
    return false;
  }

  private List<Delivery> deliveries(Damage copy) {
    return Lists.map(copy.deliveries(), lake.deliveries()::byId);
  }

  /** Looks where the file came from, and then at all files of its name, in case it was moved. */
  private boolean fromInbox(Damage copy) {
    Set<String> paths = new LinkedHashSet<>(lake.manifests().pathsOf(copy.file()));
    deliveries(copy).stream()
        .filter(delivery -> delivery.raw().equals(copy.file()))
        .forEach(delivery -> paths.add(delivery.path()));
    String table = copy.file().split("/", 3)[1];
    for (Function<String, Optional<Contract>> lookup : contracts) {
      try {
        Source source =
            lookup.apply(table).flatMap(contract -> contract.origin().asSource()).orElse(null);
        if (source != null
            && (fromAny(copy, Lists.map(paths, path -> source.at(settings, path)))
                || fromAny(
                    copy,
                    Lists.filter(
                        source.arrivals(settings),
                        file ->
                            DataFile.baseName(file.path())
                                .equals(DataFile.baseName(copy.file())))))) {
          return true;
        }
      } catch (WeirException unreachable) {
        // The other contract may name an inbox that can be read.
      }
    }
    return false;
  }

  private boolean fromAny(Damage copy, List<Source.Arrival> files) {
    return files.stream()
        .filter(file -> !file.path().endsWith("/") && file.exists())
        .anyMatch(
            file ->
                restore(
                    copy.file(),
                    out -> file.copyTo(out, session.progress()),
                    "It was copied from " + file.path() + ", which has its SHA-256."));
  }

  private boolean restore(String path, RawStore.Bytes bytes, String how) {
    Path file = session.scratch().newFile("raw");
    try {
      try (OutputStream out = Files.newOutputStream(file)) {
        var unused = bytes.copyTo(out);
      }
      if (!RawFileIndex.sha256(path).equals(Optional.of(FileHashes.digest(file, "SHA-256")))) {
        Files.delete(file);
        return false;
      }
      String location = lake.storage().root() + "/" + path;
      lake.storage().forget(location);
      lake.storage().adopt(file, location);
    } catch (IOException e) {
      throw WeirException.cannot("restore " + path, e);
    }
    log.repaired(path, how);
    return true;
  }
}
