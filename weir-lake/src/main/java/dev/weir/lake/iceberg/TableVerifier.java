package dev.weir.lake.iceberg;

import dev.weir.core.Lists;
import dev.weir.core.Parallel;
import dev.weir.core.store.ObjectStore;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.damage.DamageException;
import dev.weir.lake.iceberg.io.LakeFiles;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** Looks for damage in a table ahead of any query, and gives files of format 1 their checksums. */
record TableVerifier(PublishedTables tables) {
  /** A quick look reads so much of a table's newest data, which takes some milliseconds. */
  static final long QUICK_BYTES = 16 << 20;

  /**
   * Verifies a version's data files: the length of each, and the content of the suspects. On a
   * disk, it also verifies the content of as many of the newest as cost next to nothing.
   */
  void inspect(TableKey key, PublishedTables.Version version, Predicate<DataFile> isSuspect) {
    List<DataFile> all = version.dataFiles();
    if (all.isEmpty()) {
      return;
    }
    requirePresent(all, tables.files().list(key.folder() + "/data"));
    List<DataFile> chosen = new ArrayList<>();
    long left = tables.files().isRemote() ? 0 : QUICK_BYTES;
    for (int i = all.size() - 1; i >= 0; i--) {
      left -= all.get(i).fileSizeInBytes();
      if (left >= 0 || isSuspect.test(all.get(i))) {
        chosen.add(all.get(i));
      }
    }
    verify(chosen);
  }

  private void verify(List<DataFile> entries) {
    tables.verifier().verify(tables.verifier().open(entries));
  }

  /** Inspects a table in the latest release, and checks that a new release can start from it. */
  Optional<PublishedTables.Version> inspectLatest(
      TableKey key, long latest, Predicate<DataFile> isSuspect) {
    Optional<PublishedTables.Version> found = tables.version(key, latest);
    if (found.isPresent()) {
      tables.requireAt(latest, key, found.get().table());
      inspect(key, found.get(), isSuspect);
    } else {
      tables.dropped(key).ifPresent(table -> tables.requireAt(latest, key, table));
    }
    return found;
  }

  void requirePresent(List<DataFile> entries, Map<String, Long> present) {
    for (DataFile entry : entries) {
      Long bytes = present.get(tables.files().path(entry.location()));
      if (bytes == null || bytes != entry.fileSizeInBytes()) {
        String problem =
            bytes == null
                ? LakeFiles.MISSING
                : LakeFiles.difference(bytes, entry.fileSizeInBytes());
        throw tables.files().damaged(entry.location(), problem);
      }
    }
  }

  /**
   * Takes the checksums that a table's files lack, of each snapshot that passes all other checks.
   * The metadata file comes last, because its checksum says that the table is done.
   */
  void record(TableKey key, String location) {
    TableMetadata table = tables.metadata(key, location);
    Map<String, Long> present = tables.files().list(key.folder() + "/data");
    Set<String> done = new HashSet<>();
    for (Snapshot snapshot : table.snapshots()) {
      try {
        for (ManifestFile manifest : tables.snapshots().manifests(table, snapshot)) {
          if (manifest.content() == ManifestContent.DATA && !done.contains(manifest.path())) {
            record(tables.snapshots().dataFiles(table, snapshot, manifest), present);
            tables.files().record(manifest.path());
            done.add(manifest.path());
          }
        }
        tables.files().record(snapshot.manifestListLocation());
      } catch (DamageException e) {
        // A checksum of damaged bytes would refuse the file once it has been restored.
        if (snapshot.equals(table.currentSnapshot())) {
          throw e;
        }
      }
    }
    long latest = tables.latestRelease();
    var unused = tables.version(key, latest);
    tables.requireAt(latest, key, table);
    tables.files().record(location);
    tables.files().keepSpare(key, table);
  }

  private void record(List<DataFile> entries, Map<String, Long> present) {
    requirePresent(entries, present);
    List<String> uris = Lists.map(entries, DataFile::location);
    tables.files().lookUp(uris);
    if (!tables.files().isRemote()) {
      verify(Lists.filter(entries, entry -> tables.files().checksum(entry.location()).isEmpty()));
    }
    Parallel.forEach(uris, ObjectStore.TRANSFERS, tables.files()::record);
  }
}
