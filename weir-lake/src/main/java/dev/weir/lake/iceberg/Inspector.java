package dev.weir.lake.iceberg;

import dev.weir.core.Parallel;
import dev.weir.core.store.ObjectStore;
import dev.weir.lake.catalog.Pointers;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** Looks for damage in a table ahead of any query, and gives files of format 1 their checksums. */
final class Inspector {
  /** How much of a table's newest data a quick look reads. That takes some milliseconds. */
  static final long QUICK_BYTES = 16 << 20;

  private final PublishedTables tables;
  private final LakeFiles files;
  private final DataFileVerifier verifier;

  Inspector(PublishedTables tables, DataFileVerifier verifier) {
    this.tables = tables;
    this.files = tables.files();
    this.verifier = verifier;
  }

  /**
   * Verifies a version's data files: the length of each, and the content of the suspects. On a
   * disk, it also verifies the content of as many of the newest as cost next to nothing.
   */
  void inspect(Pointers.Key key, PublishedTables.Version version, Predicate<DataFile> isSuspect) {
    List<DataFile> all = version.dataFiles();
    if (all.isEmpty()) {
      return;
    }
    requirePresent(all, files.list(key.folder() + "/data"));
    List<DataFile> chosen = new ArrayList<>();
    long left = files.isRemote() ? 0 : QUICK_BYTES;
    for (int i = all.size() - 1; i >= 0; i--) {
      left -= all.get(i).fileSizeInBytes();
      if (left >= 0 || isSuspect.test(all.get(i))) {
        chosen.add(all.get(i));
      }
    }
    verifier.verify(verifier.open(chosen));
  }

  void requirePresent(List<DataFile> entries, Map<String, Long> present) {
    for (DataFile entry : entries) {
      Long bytes = present.get(files.path(entry.location()));
      if (bytes == null || bytes != entry.fileSizeInBytes()) {
        throw files.damaged(
            entry.location(),
            bytes == null
                ? LakeFiles.MISSING
                : LakeFiles.difference(bytes, entry.fileSizeInBytes()));
      }
    }
  }

  /**
   * Takes the checksums that a table's files lack, of each snapshot that passes all other checks.
   * The metadata file comes last, because its checksum says that the table is done.
   */
  void record(Pointers.Key key, String location) {
    TableMetadata table = tables.metadata(key, location);
    Map<String, Long> present = files.list(key.folder() + "/data");
    Set<String> done = new HashSet<>();
    for (Snapshot snapshot : table.snapshots()) {
      try {
        for (ManifestFile manifest : tables.snapshots().manifests(table, snapshot)) {
          if (manifest.content() == ManifestContent.DATA && !done.contains(manifest.path())) {
            record(tables.snapshots().dataFiles(table, snapshot, manifest), present);
            files.record(manifest.path());
            done.add(manifest.path());
          }
        }
        files.record(snapshot.manifestListLocation());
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
    files.record(location);
  }

  private void record(List<DataFile> entries, Map<String, Long> present) {
    requirePresent(entries, present);
    List<String> uris = entries.stream().map(DataFile::location).toList();
    files.lookUp(uris);
    if (!files.isRemote()) {
      verifier.verify(
          verifier.open(
              entries.stream()
                  .filter(entry -> files.checksum(entry.location()).isEmpty())
                  .toList()));
    }
    Parallel.forEach(uris, ObjectStore.TRANSFERS, files::record);
  }
}
