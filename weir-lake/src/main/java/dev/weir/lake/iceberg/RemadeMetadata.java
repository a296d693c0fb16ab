package dev.weir.lake.iceberg;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.parquet.ParquetFooter;
import dev.weir.lake.catalog.ReleaseHistory;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.lake.iceberg.io.IcebergCalls;
import dev.weir.lake.iceberg.io.LakeFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.util.JsonUtil;

/**
 * Gives a table the files of one that has been made again, because nothing says any longer which of
 * its own files each release had. Only format 1 kept no second copy of that.
 */
public final class RemadeMetadata {
  private final PublishedTables tables;
  private final LakeFiles files;
  private final TableKey key;
  private final EngineSession session;

  RemadeMetadata(PublishedTables tables, TableKey key, EngineSession session) {
    this.tables = tables;
    this.files = tables.files();
    this.key = key;
    this.session = session;
  }

  /** Takes the table if it has each release's counts, and only rows that the old files have. */
  public boolean adopt(IcebergTables remade, Lease lease) {
    return IcebergCalls.guarded("restore " + key, () -> adopt(remade.repair().tables(), lease));
  }

  private boolean adopt(PublishedTables other, Lease lease) throws IOException {
    String pointer = tables.pointers().of(key).orElse(null);
    String location = other.location(key).orElse(null);
    if (location == null || (pointer != null && tables.location(key).isEmpty())) {
      return false;
    }
    TableMetadata whole = other.metadata(key, location);
    List<Long> kept = new ReleaseHistory(tables.pointers().database()).kept();
    TableMetadata table =
        SnapshotExpiry.without(
            ReleaseTags.with(whole, other.missedTags(key, whole, other.latestRelease())),
            release -> !kept.contains(release));
    Map<String, DataFile> data = new LinkedHashMap<>();
    Set<String> metadata = new LinkedHashSet<>();
    for (Snapshot snapshot : table.snapshots()) {
      metadata.add(snapshot.manifestListLocation());
      other
          .snapshots()
          .manifests(table, snapshot)
          .forEach(manifest -> metadata.add(manifest.path()));
      other.snapshots().dataFiles(table, snapshot).forEach(file -> data.put(file.location(), file));
    }
    RebuiltRows.Side again =
        new RebuiltRows.Side(table.schema(), List.copyOf(data.values()), other.verifier());
    if (!kept.stream().allMatch(release -> hasItsCounts(release, other))
        || !RebuiltRows.contains(
            new RebuiltRows.Side(table.schema(), storedFiles(), tables.verifier()),
            again,
            session)) {
      return false;
    }
    for (DataFile file : again.files()) {
      Path place = other.verifier().open(List.of(file)).get(0);
      files.adopt(Files.copy(place, session.scratch().newFile("part.parquet")), file.location());
    }
    for (String uri : metadata) {
      try (OutputStream out = files.newOutputFile(uri).create()) {
        var unused = other.files().stream(uri, in -> in.transferTo(out));
      }
    }
    ObjectNode json = (ObjectNode) JsonUtil.parse(TableMetadataParser.toJson(table), node -> node);
    json.remove("metadata-log");
    MultiTableCommit commit = new MultiTableCommit(tables);
    commit.add(key, pointer, null, TableMetadataParser.fromJson(json));
    commit.apply(lease, () -> {});
    return true;
  }

  private boolean hasItsCounts(long release, PublishedTables other) {
    TableNamespace kind = TableNamespace.named(key.namespace()).orElseThrow();
    long rows = other.version(key, release).map(PublishedTables.Version::rows).orElse(0L);
    return tables
            .owners()
            .of(key)
            .flatMap(owner -> tables.state(owner, release))
            .map(state -> PublishedTables.rowsOf(kind, state).orElse(rows))
            .orElse(0L)
        == rows;
  }

  /** Returns the data files in the table's folder that can still be read. */
  private List<DataFile> storedFiles() {
    List<DataFile> found = new ArrayList<>();
    files
        .list(key.folder() + "/data")
        .forEach(
            (path, bytes) -> {
              long rows =
                  files
                      .storage()
                      .find(files.locations().location(path))
                      .map(RemadeMetadata::rowsIn)
                      .orElse(0L);
              if (rows > 0) {
                found.add(
                    DataFiles.builder(PartitionSpec.unpartitioned())
                        .withPath(files.locations().uri(path))
                        .withFormat(FileFormat.PARQUET)
                        .withRecordCount(rows)
                        .withFileSizeInBytes(bytes)
                        .build());
              }
            });
    return found;
  }

  private static long rowsIn(Path file) {
    try {
      return ParquetFooter.read(file).rows();
    } catch (IOException | RuntimeException notParquet) {
      return 0;
    }
  }
}
