package dev.weir.lake.iceberg;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.lake.catalog.ChecksumStore;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.lake.damage.DamageException;
import dev.weir.lake.damage.TableDamage;
import dev.weir.lake.iceberg.io.IcebergCalls;
import dev.weir.lake.iceberg.io.LakeFiles;
import dev.weir.lake.iceberg.io.LakePaths;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;

/**
 * Takes releases out of Weir's tables, and finds the files in their folders that nothing needs
 * after that. A table that cannot be read to its end keeps every file.
 */
public final class SnapshotExpiry {
  private static final String ID = "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}";

  /** Other engines give their data files other names. */
  private static final Pattern DATA_FILE =
      Pattern.compile("[^/]+/[^/]+/data/[0-9]{6,}-" + ID + "\\.parquet");

  private static final Pattern METADATA_FILE =
      Pattern.compile(
          "[^/]+/[^/]+/metadata/((snap-([0-9]+-[0-9]+-)?)?ID(-m[0-9]+)?\\.avro|[0-9]{5,}-ID\\.metadata\\.json)"
              .replace("ID", ID));

  private final PublishedTables tables;

  private final LakeFiles files;
  private final ChecksumStore checksums;
  private final List<Revision> revisions = new ArrayList<>();

  /** This has the metadata file of each dropped table that no kept release has. */
  private final Map<TableKey, String> removals = new HashMap<>();

  private final List<TableDamage> damage = new ArrayList<>();

  /** This has the sizes of the files to delete, by path. */
  private final Map<String, Long> unneeded = new TreeMap<>();

  /** These paths have a checksum and are not needed, whether or not their files are there. */
  private final Set<String> forgotten = new HashSet<>();

  private record Revision(TableKey table, String from, TableMetadata to) {}

  /** The lake must be locked, or the files of a run in progress would look like leftovers. */
  SnapshotExpiry(PublishedTables tables, LongPredicate isExpired, Set<String> declared) {
    this.tables = tables;

    this.files = tables.files();
    this.checksums = new ChecksumStore(tables.pointers().database());
    Map<TableKey, Map<String, Long>> folders = folders();
    Map<TableKey, @Nullable String> own = tables.expected();
    Set<TableKey> keys = new HashSet<>(folders.keySet());
    keys.addAll(own.keySet());
    Map<String, List<TableKey>> spellings = Lists.groupBy(keys, SnapshotExpiry::foldedFolder);
    Predicate<TableKey> hasTwin =
        key -> requireNonNull(spellings.get(foldedFolder(key))).size() > 1;
    own.forEach(
        (key, location) -> {
          try {
            var unused = tables.version(key, tables.latestRelease());
            Map<String, Long> present =
                hasTwin.test(key) ? writtenFor(key) : folders.getOrDefault(key, Map.of());
            expire(key, requireNonNull(location), present, isExpired);
          } catch (DamageException e) {
            damage.add(e.damage());
          }
        });
    Map<TableKey, String> foreign = tables.pointers().all();
    foreign.keySet().removeAll(own.keySet());
    Set<String> names = new HashSet<>(declared);
    names.addAll(tables.everDropped());
    TableOwnership owners = new TableOwnership(names);
    folders.forEach(
        (key, present) -> {
          if (owners.of(key).isPresent()
              && !own.containsKey(key)
              && !hasTwin.test(key)
              && !foreign.containsKey(key)
              && checksums.of(key).isEmpty()
              && present.keySet().stream().allMatch(SnapshotExpiry::isNamedByWeir)) {
            // The first run of a table failed before its commit, or a clean stopped after its own.
            unneeded.putAll(present);
          }
        });
    foreign.values().forEach(this::spareFilesOf);
  }

  /** Returns the sizes of the files in each table's folder, by path. */
  private Map<TableKey, Map<String, Long>> folders() {
    Map<TableKey, Map<String, Long>> folders = new HashMap<>();
    for (String namespace : Names.all(TableNamespace.class)) {
      for (Map.Entry<String, Long> file : files.list(namespace).entrySet()) {
        TableKey.holding(file.getKey())
            .map(key -> folders.computeIfAbsent(key, unused -> new HashMap<>()))
            .ifPresent(sizes -> sizes.put(file.getKey(), file.getValue()));
      }
    }
    return folders;
  }

  private static String foldedFolder(TableKey key) {
    return key.folder().toLowerCase(Locale.ROOT);
  }

  /**
   * Returns only the files that were written for one table. On some disks it shares its folder with
   * a dropped table whose name differs in letter case.
   */
  private Map<String, Long> writtenFor(TableKey key) {
    Map<String, Long> present = new HashMap<>(files.list(key.folder()));
    present.keySet().retainAll(checksums.of(key).keySet());
    return present;
  }

  private static boolean isNamedByWeir(String path) {
    return DATA_FILE.matcher(path).matches() || METADATA_FILE.matcher(path).matches();
  }

  private void expire(
      TableKey key, String location, Map<String, Long> present, LongPredicate isExpired) {
    TableMetadata table = tables.metadata(key, location);
    Map<Long, Long> missed = tables.missedTags(key, table, tables.latestRelease());
    TableMetadata kept = without(ReleaseTags.with(table, missed), isExpired);
    if (kept.snapshots().stream().allMatch(ReleaseTags::isDropped)) {
      removals.put(key, location);
      keepOnly(key, present, Set.of());
      return;
    }
    // Files are matched by name, which is unique and does not depend on how a folder is spelled.
    Set<String> needed = new HashSet<>(Set.of(LakePaths.fileName(location)));
    // A reader may have learnt of one of these a moment ago.
    kept.previousFiles().forEach(previous -> needed.add(LakePaths.fileName(previous.file())));
    boolean isComplete = true;
    Set<String> read = new HashSet<>();
    for (Snapshot snapshot : kept.snapshots()) {
      try {
        needed.addAll(namesOf(table, snapshot, present, read));
      } catch (DamageException e) {
        if (!TableRepair.isGivenUp(tables, kept, snapshot, e)) {
          throw e;
        }
        isComplete = false;
      }
    }
    if (!kept.refs().equals(table.refs()) || kept.snapshots().size() < table.snapshots().size()) {
      revisions.add(new Revision(key, location, kept));
    }
    if (isComplete) {
      keepOnly(key, present, needed);
    }
  }

  /** Gives up all of a table's files but those with the needed names. */
  private void keepOnly(TableKey key, Map<String, Long> present, Set<String> needed) {
    Predicate<String> isUnneeded = path -> !needed.contains(LakePaths.fileName(path));
    present.keySet().stream()
        .filter(isUnneeded.and(SnapshotExpiry::isNamedByWeir))
        .forEach(path -> unneeded.put(path, present.get(path)));
    checksums.of(key).keySet().stream().filter(isUnneeded).forEach(forgotten::add);
  }

  /** A tag of another name is somebody else's, and keeps its snapshot. */
  static TableMetadata without(TableMetadata metadata, LongPredicate isExpired) {
    TableMetadata.Builder kept = TableMetadata.buildFrom(metadata);
    Set<Long> unheld = new HashSet<>();
    metadata.snapshots().forEach(snapshot -> unheld.add(snapshot.snapshotId()));
    for (Map.Entry<String, SnapshotRef> ref : metadata.refs().entrySet()) {
      if (ReleaseTags.releaseOf(ref.getKey()).stream().anyMatch(isExpired)) {
        kept.removeRef(ref.getKey());
      } else {
        unheld.remove(ref.getValue().snapshotId());
      }
    }
    return kept.removeSnapshots(unheld).build();
  }

  /** Returns the names of a snapshot's files, except those in manifests that have been read. */
  private List<String> namesOf(
      TableMetadata table, Snapshot snapshot, Map<String, Long> present, Set<String> read) {
    List<String> locations = new ArrayList<>(List.of(snapshot.manifestListLocation()));
    for (ManifestFile manifest : tables.snapshots().manifests(table, snapshot)) {
      if (!read.contains(manifest.path())) {
        locations.add(manifest.path());
        if (manifest.content() == ManifestContent.DATA) {
          List<DataFile> entries = tables.snapshots().dataFiles(table, snapshot, manifest);
          // A changed name in a manifest without a checksum would make its file look unneeded.
          new TableVerifier(tables).requirePresent(entries, present);
          entries.forEach(entry -> locations.add(entry.location()));
        }
        read.add(manifest.path());
      }
    }
    return locations.stream().map(LakePaths::fileName).toList();
  }

  /** A table that another tool made from one of Weir's, without a copy, shares its files. */
  private void spareFilesOf(String location) {
    if (files.locations().path(location).isEmpty()) {
      return;
    }
    Set<String> needed = new HashSet<>(Set.of(location));
    try {
      TableMetadata table = TableMetadataParser.read(files, location);
      for (Snapshot snapshot : table.snapshots()) {
        needed.add(snapshot.manifestListLocation());
        for (ManifestFile manifest : snapshot.dataManifests(files)) {
          if (needed.add(manifest.path())) {
            try (CloseableIterable<String> paths =
                ManifestFiles.readPaths(manifest, files, table.specsById())) {
              paths.forEach(needed::add);
            }
          }
        }
      }
    } catch (IOException | RuntimeException notForWeirToJudge) {
      // What could be read of it stays.
    }
    List<String> paths =
        needed.stream().flatMap(uri -> files.locations().path(uri).stream()).toList();
    paths.forEach(unneeded::remove);
    paths.forEach(forgotten::remove);
  }

  /** Returns the damage of the tables that it leaves as they are. */
  public List<TableDamage> damage() {
    return damage;
  }

  public long files() {
    return unneeded.size();
  }

  public long bytes() {
    return unneeded.values().stream().mapToLong(Long::longValue).sum();
  }

  /**
   * Deletes only after the commit. That proves that no other run had the lake while its files were
   * listed, and no later run can come to need one of them.
   */
  public void apply(Lease lease, Runnable alongside) {
    MultiTableCommit commit = new MultiTableCommit(tables);
    IcebergCalls.perform(
        "expire releases",
        () -> {
          revisions.forEach(next -> commit.add(next.table(), next.from(), null, next.to()));
          commit.apply(
              lease,
              () -> {
                checksums.remove(forgotten);
                removals.forEach(tables.pointers()::remove);
                alongside.run();
              });
          files.delete(unneeded.keySet());
        });
  }
}
