package dev.weir.lake.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.core.WeirException;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.damage.Damage;
import dev.weir.lake.damage.DamageException;
import dev.weir.lake.iceberg.io.LakeFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.util.JsonUtil;

/**
 * Copies the tables' metadata, whose paths are absolute, with the paths of another folder. It reads
 * and writes only there, and changes no file that exists. The fields are those of Iceberg's spec.
 */
final class MetadataRelocation {
  private static final int DELETED = 2;

  private final PublishedTables tables;
  private final LakeFiles files;
  private final Map<String, AvroCopy> manifests = new HashMap<>();
  private Map<String, Long> present = Map.of();

  private interface Edit {
    void apply(GenericRecord row) throws IOException;
  }

  MetadataRelocation(PublishedTables tables) {
    this.tables = tables;
    this.files = tables.files();
  }

  /** Prepares the commit that relocates Weir's tables. Other tools' tables stay as they are. */
  MultiTableCommit commit() throws IOException {
    MultiTableCommit commit = new MultiTableCommit(tables);
    try {
      for (Map.Entry<TableKey, String> table : tables.all().entrySet()) {
        relocate(table.getKey(), table.getValue(), commit);
      }
    } catch (DamageException e) {
      throw WeirException.couldNotRun(
          "%s Nothing was changed. Copy the lake and its catalog again, while no run is going on."
              + " If the original is damaged too, first repair it there: %s",
          e.damage().finding(), Damage.REPAIR);
    }
    return commit;
  }

  private void relocate(TableKey key, String location, MultiTableCommit commit) throws IOException {
    var unused = tables.version(key, tables.latestRelease());
    TableMetadata table = tables.metadata(key, location);
    present = files.list(key.folder());
    manifests.clear();
    Map<Long, String> lists = new HashMap<>();
    List<Long> lost = new ArrayList<>();
    Set<String> verified = new HashSet<>();
    for (Snapshot snapshot : table.snapshots()) {
      try {
        for (ManifestFile manifest : tables.snapshots().manifests(table, snapshot)) {
          if (manifest.content() == ManifestContent.DATA && verified.add(manifest.path())) {
            List<DataFile> entries = tables.snapshots().dataFiles(table, snapshot, manifest);
            files.lookUp(entries.stream().map(DataFile::location).toList());
          }
        }
        AvroCopy list = copy(snapshot.manifestListLocation(), "snap-", this::relocateManifest);
        lists.put(snapshot.snapshotId(), list.location());
      } catch (DamageException e) {
        if (!TableRepair.isGivenUp(tables, table, snapshot, e)) {
          throw e;
        }
        lost.add(snapshot.snapshotId());
      }
    }
    String kept =
        TableMetadataParser.toJson(TableMetadata.buildFrom(table).removeSnapshots(lost).build());
    ObjectNode metadata = (ObjectNode) JsonUtil.mapper().readTree(kept);
    metadata.put("location", moved(table.location()));
    metadata.remove(List.of("metadata-log", "statistics", "partition-statistics"));
    for (JsonNode snapshot : metadata.path("snapshots")) {
      ((ObjectNode) snapshot)
          .put("manifest-list", lists.get(snapshot.path("snapshot-id").asLong()));
    }
    commit.add(key, location, null, TableMetadataParser.fromJson(metadata));
  }

  private void relocateManifest(GenericRecord listed) throws IOException {
    String manifest = listed.get("manifest_path").toString();
    if (!listed.get("content").equals(0)) {
      throw WeirException.couldNotRun(
          moved(manifest) + " lists delete files, which Weir did not write and cannot relocate.");
    }
    AvroCopy copy = manifests.get(manifest);
    if (copy == null) {
      copy = copy(manifest, "", this::relocateDataFile);
      manifests.put(manifest, copy);
    }
    listed.put("manifest_path", copy.location());
    listed.put("manifest_length", copy.bytes());
  }

  private void relocateDataFile(GenericRecord entry) {
    GenericRecord file = (GenericRecord) entry.get("data_file");
    String location = moved(file.get("file_path").toString());
    if (!entry.get("status").equals(DELETED)) {
      if (!file.get("file_size_in_bytes").equals(present.get(files.path(location)))) {
        throw files.damaged(location, "is missing or cut short");
      }
      files.record(location);
    }
    file.put("file_path", location);
  }

  private AvroCopy copy(String original, String prefix, Edit edit) throws IOException {
    return AvroCopy.of(
        files,
        original,
        prefix,
        (rows, schema) -> {
          for (GenericRecord row : rows) {
            edit.apply(row);
          }
          return rows;
        });
  }

  private String moved(String location) {
    return files.locations().uri(files.path(location));
  }
}
