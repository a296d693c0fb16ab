package dev.weir.lake.iceberg;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.core.Lists;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.iceberg.io.LakeFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.JsonUtil;

/**
 * Writes the metadata for a {@link TableRewrite}, with no trace of the files that go. Iceberg has
 * no call that changes a snapshot, so this edits the records that its spec describes.
 */
final class MetadataRewrite {
  private static final int ADDED = 1;
  private static final int DELETED = 2;

  private final PublishedTables tables;
  private final LakeFiles files;
  private final TableMetadata table;
  private final Map<String, List<DataFile>> successors;
  private final Map<Long, List<DataFile>> replaced;
  private final Map<String, Path> unpublished;

  /** This has the fields that change in a manifest list's record, by the manifest's path. */
  private final Map<String, Map<String, Object>> manifests = new HashMap<>();

  MetadataRewrite(
      PublishedTables tables,
      TableMetadata table,
      Map<String, List<DataFile>> successors,
      Map<Long, List<DataFile>> replaced,
      Map<String, Path> unpublished) {
    this.tables = tables;
    this.files = tables.files();
    this.table = table;
    this.successors = successors;
    this.replaced = replaced;
    this.unpublished = unpublished;
  }

  void addTo(MultiTableCommit commit, TableKey key, Function<Snapshot, List<DataFile>> filesOf)
      throws IOException {
    ObjectNode metadata =
        (ObjectNode) JsonUtil.mapper().readTree(TableMetadataParser.toJson(table));
    boolean isChanged = false;
    for (JsonNode node : metadata.path("snapshots")) {
      Snapshot snapshot = table.snapshot(node.path("snapshot-id").asLong());
      Optional<String> list = manifestList(snapshot);
      if (list.isPresent()) {
        isChanged = true;
        ((ObjectNode) node).put("manifest-list", list.get());
        summarise((ObjectNode) node.path("summary"), filesOf.apply(snapshot));
      }
    }
    if (isChanged) {
      // A repair falls back on the metadata file before the current one, so that is new as well.
      metadata.remove(List.of("metadata-log", "statistics", "partition-statistics"));
      String first =
          commit.add(
              key, table.metadataFileLocation(), null, TableMetadataParser.fromJson(metadata));
      metadata
          .putArray("metadata-log")
          .addObject()
          .put("timestamp-ms", table.lastUpdatedMillis())
          .put("metadata-file", first);
      commit.add(key, first, null, TableMetadataParser.fromJson(metadata));
    }
  }

  private static void summarise(ObjectNode summary, List<DataFile> live) {
    List<String> names = new ArrayList<>();
    summary.fieldNames().forEachRemaining(names::add);
    summary.remove(
        Lists.filter(names, name -> name.matches("(added|deleted|removed)-.*|partitions[.].*")));
    summary.put(SnapshotSummary.TOTAL_DATA_FILES_PROP, Integer.toString(live.size()));
    summary.put(
        SnapshotSummary.TOTAL_RECORDS_PROP,
        Long.toString(live.stream().mapToLong(DataFile::recordCount).sum()));
    summary.put(
        SnapshotSummary.TOTAL_FILE_SIZE_PROP,
        Long.toString(live.stream().mapToLong(DataFile::fileSizeInBytes).sum()));
  }

  /** Returns the snapshot's new manifest list, unless the old one can stay. */
  private Optional<String> manifestList(Snapshot snapshot) throws IOException {
    String list = snapshot.manifestListLocation();
    List<DataFile> whole = replaced.get(snapshot.snapshotId());
    if (whole != null) {
      AvroCopy.Edit anew =
          (rows, schema) -> whole.isEmpty() ? List.of() : List.of(listing(snapshot, whole, schema));
      return Optional.of(AvroCopy.of(files, list, "snap-", anew).location());
    }
    boolean isChanged = false;
    for (ManifestFile manifest : tables.snapshots().manifests(table, snapshot)) {
      if (!manifests.containsKey(manifest.path())) {
        manifests.put(
            manifest.path(), isTouched(snapshot, manifest) ? copy(manifest, snapshot) : Map.of());
      }
      isChanged |= !requireNonNull(manifests.get(manifest.path())).isEmpty();
    }
    return isChanged
        ? Optional.of(
            AvroCopy.of(files, list, "snap-", (rows, schema) -> relisted(rows)).location())
        : Optional.empty();
  }

  /** The entry of a deleted file has its bounds and partition even after the file has expired. */
  private boolean isTouched(Snapshot snapshot, ManifestFile manifest) {
    return manifest.hasDeletedFiles()
        || tables.snapshots().dataFiles(table, snapshot, manifest).stream()
            .anyMatch(file -> successors.containsKey(file.location()));
  }

  private List<GenericRecord> relisted(List<GenericRecord> rows) {
    for (GenericRecord listed : rows) {
      Map<String, Object> changes =
          requireNonNull(manifests.get(listed.get("manifest_path").toString()));
      changes.forEach(listed::put);
      if (!changes.isEmpty()) {
        // The summary of partitions is optional, and its bounds may be erased values.
        listed.put("partitions", null);
      }
    }
    return rows;
  }

  private Map<String, Object> copy(ManifestFile manifest, Snapshot snapshot) throws IOException {
    List<GenericRecord> kept = new ArrayList<>();
    AvroCopy copy =
        AvroCopy.of(
            files,
            manifest.path(),
            "",
            (entries, schema) -> {
              for (GenericRecord entry : entries) {
                if (!entry.get("status").equals(DELETED)) {
                  kept.addAll(following(entry, snapshot));
                }
              }
              return kept;
            });
    Map<Boolean, List<Long>> rows =
        kept.stream()
            .collect(
                Collectors.partitioningBy(
                    entry -> entry.get("status").equals(ADDED),
                    Collectors.mapping(
                        entry -> (Long) fileOf(entry).get("record_count"), Collectors.toList())));
    return fields(
        copy.location(),
        copy.bytes(),
        requireNonNull(rows.get(true)),
        requireNonNull(rows.get(false)));
  }

  /** Returns the fields that describe a manifest, given the rows of each of its files. */
  private static Map<String, Object> fields(
      String path, long bytes, List<Long> added, List<Long> existing) {
    return Map.of(
        "manifest_path",
        path,
        "manifest_length",
        bytes,
        "added_files_count",
        added.size(),
        "added_rows_count",
        added.stream().mapToLong(Long::longValue).sum(),
        "existing_files_count",
        existing.size(),
        "existing_rows_count",
        existing.stream().mapToLong(Long::longValue).sum(),
        "deleted_files_count",
        0,
        "deleted_rows_count",
        0L);
  }

  private static GenericRecord fileOf(GenericRecord entry) {
    return (GenericRecord) entry.get("data_file");
  }

  /** Returns the entries that take an entry's place. They keep its partition and its age. */
  private List<GenericRecord> following(GenericRecord entry, Snapshot snapshot) throws IOException {
    List<DataFile> next = successors.get(fileOf(entry).get("file_path").toString());
    if (next == null) {
      return List.of(entry);
    }
    Set<Object> measured = new HashSet<>();
    if (fileOf(entry).get("value_counts") instanceof Collection<?> counts) {
      counts.forEach(pair -> measured.add(((GenericRecord) pair).get("key")));
    }
    List<Types.NestedField> bounded =
        Lists.filter(
            IcebergManifestReader.schema(table, snapshot).columns(),
            column -> measured.contains(column.fieldId()));
    List<GenericRecord> entries = new ArrayList<>();
    for (DataFile file : next) {
      GenericRecord copy = GenericData.get().deepCopy(entry.getSchema(), entry);
      GenericRecord described = fileOf(copy);
      described.put("file_path", file.location());
      described.put("record_count", file.recordCount());
      described.put("file_size_in_bytes", file.fileSizeInBytes());
      List.of("column_sizes", "nan_value_counts", "split_offsets")
          .forEach(name -> described.put(name, null));
      Metrics metrics = ColumnBounds.of(requireNonNull(unpublished.get(file.location())), bounded);
      putMap(described, "value_counts", metrics.valueCounts());
      putMap(described, "null_value_counts", metrics.nullValueCounts());
      putMap(described, "lower_bounds", metrics.lowerBounds());
      putMap(described, "upper_bounds", metrics.upperBounds());
      entries.add(copy);
    }
    return entries;
  }

  /** Avro has no maps with numbers for keys, so the spec stores them as arrays of pairs. */
  private static void putMap(GenericRecord file, String name, Map<Integer, ?> values) {
    var pair = file.getSchema().getField(name).schema().getTypes().get(1).getElementType();
    List<GenericRecord> pairs = new ArrayList<>();
    values.forEach(
        (id, value) ->
            pairs.add(new GenericRecordBuilder(pair).set("key", id).set("value", value).build()));
    file.put(name, pairs);
  }

  /** Writes one manifest of unpartitioned files, and returns its record for a manifest list. */
  private GenericRecord listing(
      Snapshot snapshot, List<DataFile> whole, org.apache.avro.Schema schema) throws IOException {
    PartitionSpec spec =
        Lists.find(table.specs(), each -> each.fields().isEmpty())
            .orElseThrow()
            .toUnbound()
            .bind(IcebergManifestReader.schema(table, snapshot));
    String path =
        files.locations().uri(files.path(table.location()))
            + "/metadata/"
            + UUID.randomUUID()
            + ".avro";
    try (ManifestWriter<DataFile> writer =
        ManifestFiles.write(
            table.formatVersion(), spec, files.newOutputFile(path), snapshot.snapshotId())) {
      whole.forEach(writer::add);
    }
    GenericRecord listed = new GenericData.Record(schema);
    fields(
            path,
            files.checksum(path).orElseThrow().bytes(),
            Lists.map(whole, DataFile::recordCount),
            List.of())
        .forEach(listed::put);
    listed.put("partition_spec_id", spec.specId());
    listed.put("content", 0);
    listed.put("sequence_number", snapshot.sequenceNumber());
    listed.put("min_sequence_number", snapshot.sequenceNumber());
    listed.put("added_snapshot_id", snapshot.snapshotId());
    return listed;
  }
}
