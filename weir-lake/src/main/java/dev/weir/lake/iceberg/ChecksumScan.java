package dev.weir.lake.iceberg;

import dev.weir.lake.catalog.ChecksumStore;
import dev.weir.lake.catalog.MetadataPointers;
import dev.weir.lake.catalog.ReleaseHistory;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.catalog.database.CatalogDatabase;
import dev.weir.lake.iceberg.io.LakePaths;
import dev.weir.lake.store.Checksum;
import dev.weir.lake.store.LakeStorage;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Compares files with the catalog's checksums without Iceberg, which takes long to start. */
public record ChecksumScan(CatalogDatabase database, LakeStorage storage) {
  /** Returns the tables whose metadata has no checksum, as format 1 or another engine wrote it. */
  public Set<TableKey> unrecorded() {
    Map<TableKey, String> all = new MetadataPointers(database).all();
    Map<TableKey, String> paths = new HashMap<>();
    all.forEach((key, uri) -> locations().path(uri).ifPresent(path -> paths.put(key, path)));
    Set<String> recorded = new ChecksumStore(database).of(List.copyOf(paths.values())).keySet();
    paths.values().removeIf(recorded::contains);
    if (!paths.isEmpty()) {
      TableOwnership owners = new TableOwnership(new ReleaseHistory(database).tables().keySet());
      paths.keySet().removeIf(key -> owners.of(key).isEmpty());
    }
    return paths.keySet();
  }

  /**
   * Returns the paths of files on a disk that have changed, by table. It checks the length of every
   * file and the content of the newest. The files may belong only to earlier releases.
   */
  public Map<String, Set<String>> find() {
    Set<String> tables = new ReleaseHistory(database).tables().keySet();
    TableOwnership owners = new TableOwnership(tables);
    Set<TableKey> listed = new MetadataPointers(database).all().keySet();
    Set<TableKey> unrecorded = unrecorded();
    Set<TableKey> all = new HashSet<>(listed);
    tables.forEach(table -> all.add(TableNamespace.TABLES.key(table)));
    Map<String, Set<String>> found = new TreeMap<>();
    for (TableKey key : all) {
      String owner = owners.of(key).orElse(null);
      if (owner != null) {
        Set<String> paths =
            listed.contains(key) && !unrecorded.contains(key) ? changed(key) : Set.of(key.folder());
        if (!paths.isEmpty()) {
          found.computeIfAbsent(owner, unused -> new HashSet<>()).addAll(paths);
        }
      }
    }
    return found;
  }

  private Set<String> changed(TableKey table) {
    Set<String> changed = new HashSet<>();
    // Data and metadata have a budget each, so that a large data file cannot use up both.
    Map<Boolean, Long> spent = new HashMap<>();
    Map<String, Checksum> files = new ChecksumStore(database).of(table);
    files.forEach(
        (path, checksum) -> {
          long bytes = spent.merge(path.endsWith(".parquet"), checksum.bytes(), Long::sum);
          if (!isSound(path, checksum, bytes <= TableVerifier.QUICK_BYTES ? checksum.bytes() : 0)) {
            changed.add(path);
          }
        });
    return changed;
  }

  private boolean isSound(String path, Checksum checksum, long bytesToRead) {
    try {
      return checksum.matches(
          storage.onDisk(locations().location(path)).orElseThrow(),
          Checksum.blocksOf(0, bytesToRead));
    } catch (IOException e) {
      return false;
    }
  }

  private LakePaths locations() {
    return new LakePaths(storage.root(), storage.root());
  }
}
