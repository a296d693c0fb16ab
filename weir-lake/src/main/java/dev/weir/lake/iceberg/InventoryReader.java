package dev.weir.lake.iceberg;

import dev.weir.lake.catalog.ReleaseHistory;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.catalog.database.CatalogBinding;
import dev.weir.lake.damage.DamageLog;
import dev.weir.lake.iceberg.io.IcebergCalls;
import dev.weir.lake.iceberg.io.LakeFiles;
import java.util.BitSet;
import java.util.List;

/** Reads the {@link TableInventory} of each of Weir's Iceberg tables. */
public final class InventoryReader {
  private final PublishedTables tables;
  private final List<Long> kept;

  private InventoryReader(PublishedTables tables, List<Long> kept) {
    this.tables = tables;
    this.kept = kept;
  }

  /**
   * Reads the kept releases, even of a lake whose metadata still names the place that it came from.
   */
  public static InventoryReader of(CatalogBinding lake) {
    return new InventoryReader(
        new PublishedTables(lake.database(), lake.storage(), lake.recordedRoot(), new DamageLog()),
        new ReleaseHistory(lake.database()).kept());
  }

  /** Returns all tables, with those that the catalog should have and has lost. */
  public List<TableKey> keys() {
    return List.copyOf(tables.expected().keySet());
  }

  public String ownerOf(TableKey key) {
    return tables.owners().of(key).orElseThrow();
  }

  public TableInventory read(TableKey key) {
    return IcebergCalls.guarded("read " + key, () -> new MetadataWalk(tables, key, this).walk());
  }

  public LakeFiles files() {
    return tables.files();
  }

  public List<Long> kept() {
    return kept;
  }

  /** Returns the releases at these places among the kept ones. */
  public List<Long> releases(BitSet places) {
    return places.stream().mapToObj(kept::get).toList();
  }
}
