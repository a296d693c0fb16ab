package dev.weir.lake.iceberg;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Parallel;
import dev.weir.core.Plural;
import dev.weir.core.store.ObjectStore;
import dev.weir.lake.iceberg.io.LakeFiles;
import dev.weir.lake.iceberg.io.LakePaths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.CloseableIterable;

/**
 * Lists the data files of Iceberg snapshots. It compares each manifest with the counts that its
 * parent states, which is all the proof that a file without a checksum has.
 */
final class IcebergManifestReader {
  /** These are all fields except the columns' bounds, which only other engines use. */
  private static final List<String> FIELDS =
      List.of("file_path", "file_format", "partition", "record_count", "file_size_in_bytes");

  private final LakeFiles files;

  /** This keeps the data files of each manifest list. */
  private final Map<String, List<DataFile>> dataFiles = new ConcurrentHashMap<>();

  IcebergManifestReader(LakeFiles files) {
    this.files = files;
  }

  /** Returns a snapshot's data files in the order in which they were written. */
  List<DataFile> dataFiles(TableMetadata table, Snapshot snapshot) {
    List<DataFile> known = dataFiles.get(snapshot.manifestListLocation());
    if (known != null) {
      return known;
    }
    List<DataFile> found = Collections.synchronizedList(new ArrayList<>());
    Parallel.forEach(
        manifests(table, snapshot),
        files.isRemote() ? ObjectStore.TRANSFERS : 1,
        manifest -> {
          if (manifest.content() != ManifestContent.DATA) {
            throw files.damaged(manifest.path(), "lists delete files, which Weir did not write");
          }
          found.addAll(dataFiles(table, snapshot, manifest));
        });
    found.sort(
        Comparator.comparing((DataFile file) -> file.dataSequenceNumber())
            .thenComparing(file -> LakePaths.fileName(file.location())));
    dataFiles.put(snapshot.manifestListLocation(), List.copyOf(found));
    return List.copyOf(found);
  }

  List<ManifestFile> manifests(TableMetadata table, Snapshot snapshot) {
    String list = snapshot.manifestListLocation();
    requireBeside(table, list, table.metadataFileLocation());
    return files.parsed(
        list,
        () -> {
          List<ManifestFile> all = snapshot.allManifests(files);
          all.forEach(manifest -> requireBeside(table, manifest.path(), list));
          String stated = snapshot.summary().get(SnapshotSummary.TOTAL_RECORDS_PROP);
          long rows =
              snapshot.dataManifests(files).stream().mapToLong(IcebergManifestReader::rows).sum();
          if (stated != null && rows != Long.parseLong(stated)) {
            throw files.damaged(list, miscount(rows, Long.parseLong(stated)));
          }
          files.lookUp(all.stream().map(ManifestFile::path).toList());
          return all;
        });
  }

  List<DataFile> dataFiles(TableMetadata table, Snapshot snapshot, ManifestFile manifest) {
    return files.parsed(
        manifest.path(),
        () -> {
          // Today's schema may lack the partition's column, or have it with a wider type.
          PartitionSpec spec =
              table
                  .spec(manifest.partitionSpecId())
                  .toUnbound()
                  .bind(schema(table, snapshot), true);
          List<DataFile> found = new ArrayList<>();
          try (CloseableIterable<DataFile> live =
              ManifestFiles.read(manifest, files, Map.of(spec.specId(), spec)).select(FIELDS)) {
            live.forEach(found::add);
          }
          found.forEach(file -> requireBeside(table, file.location(), manifest.path()));
          long rows = found.stream().mapToLong(DataFile::recordCount).sum();
          if (rows != rows(manifest)) {
            throw files.damaged(manifest.path(), miscount(rows, rows(manifest)));
          }
          return found;
        });
  }

  static org.apache.iceberg.Schema schema(TableMetadata table, Snapshot snapshot) {
    return requireNonNull(table.schemasById().get(snapshot.schemaId()));
  }

  private void requireBeside(TableMetadata table, String named, String namedIn) {
    if (!LakePaths.plain(named).startsWith(LakePaths.plain(table.location()) + "/")) {
      throw files.damaged(namedIn, "names a file outside the table's folder");
    }
  }

  private static long rows(ManifestFile manifest) {
    return manifest.addedRowsCount() + manifest.existingRowsCount();
  }

  static String miscount(long rows, long expected) {
    return "accounts for " + Plural.of(rows, "row") + " instead of " + Plural.number(expected);
  }
}
