package dev.weir.lake.iceberg;

import dev.weir.core.sql.StoredSchema;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.damage.Damage;
import dev.weir.lake.store.Checksum;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lists what the kept releases need of one Iceberg table.
 *
 * @param owner the project's table that it belongs to
 * @param damage what is wrong with its metadata
 * @param read the metadata files that were compared with their checksums on the way
 * @param unread the files whose bytes have yet to be compared
 * @param latest its columns in the latest release, if all its data files there are known
 */
public record TableInventory(
    TableKey key,
    String owner,
    List<Damage> damage,
    List<StoredFile> read,
    List<StoredFile> unread,
    @Nullable StoredSchema latest) {
  /**
   * Describes one file as it should be.
   *
   * @param checksum null if format 1 or another engine wrote the file
   * @param bytes 0 for a metadata file without a checksum
   * @param rows the rows of a data file, if its manifest could be read
   * @param releases the places, among the kept releases, of those that need it
   */
  public record StoredFile(
      String path,
      Damage.Kind kind,
      @Nullable Checksum checksum,
      long bytes,
      long rows,
      BitSet releases) {}

  public TableNamespace namespace() {
    return TableNamespace.named(key.namespace()).orElseThrow();
  }
}
