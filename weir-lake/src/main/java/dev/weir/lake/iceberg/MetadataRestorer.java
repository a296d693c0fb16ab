package dev.weir.lake.iceberg;

import dev.weir.core.Scratch;
import dev.weir.lake.catalog.SpareStore;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.lake.damage.DamageException;
import dev.weir.lake.iceberg.io.IcebergCalls;
import dev.weir.lake.iceberg.io.LakeFiles;
import dev.weir.lake.iceberg.io.MetadataParts;
import dev.weir.lake.store.Checksum;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;

/** Restores the tables' metadata from the catalog's second copy, with all releases and tags. */
public final class MetadataRestorer {
  private final PublishedTables tables;
  private final LakeFiles files;
  private final SpareStore spares;

  MetadataRestorer(PublishedTables tables) {
    this.tables = tables;
    this.files = tables.files();
    this.spares = new SpareStore(tables.pointers().database());
  }

  /** Puts a manifest or a manifest list back, if the catalog has bytes with its checksum. */
  public boolean restoreFile(String path, Scratch scratch) {
    String uri = files.locations().uri(path);
    byte[] content = spares.of(path).orElse(null);
    if (content == null || !files.checksum(uri).equals(Optional.of(Checksum.of(content)))) {
      return false;
    }
    IcebergCalls.perform(
        "restore " + path,
        () ->
            files
                .storage()
                .adopt(
                    Files.write(scratch.newFile("manifest"), content),
                    files.locations().location(path)));
    return true;
  }

  /** Gives a table a new {@code metadata.json} that says what Weir last wrote, if that is known. */
  public boolean restoreTable(TableKey key, Lease lease) {
    String pointer = tables.pointers().of(key).orElse(null);
    if (pointer != null && tables.location(key).isEmpty()) {
      // Another tool's table has taken the name, and is not Weir's to replace.
      return false;
    }
    long latest = tables.latestRelease();
    TableMetadata table =
        MetadataParts.join(spares.parts(key))
            .or(() -> previous(key))
            .filter(
                found -> files.locations().path(found.location()).equals(Optional.of(key.folder())))
            .filter(
                found ->
                    tables
                        .snapshot(key, found, latest)
                        .filter(its -> its.equals(found.currentSnapshot()))
                        .isPresent())
            .orElse(null);
    if (table == null) {
      return false;
    }
    MultiTableCommit commit = new MultiTableCommit(tables);
    IcebergCalls.perform(
        "restore " + key,
        () ->
            commit.add(
                key,
                pointer,
                null,
                ReleaseTags.with(table, tables.missedTags(key, table, latest))));
    commit.apply(lease, () -> {});
    return true;
  }

  /** Format 1 kept no second copy. The file before serves if the table has not changed since. */
  private Optional<TableMetadata> previous(TableKey key) {
    try {
      return tables.pointers().previous(key).map(location -> tables.metadata(key, location));
    } catch (DamageException damagedToo) {
      return Optional.empty();
    }
  }

  /** Deletes a {@code metadata.json} that a later one has replaced. */
  public void dismiss(String path, Lease lease) {
    lease.write(() -> files.saveChecksums(List.of(path)));
    files.delete(List.of(path));
  }
}
