package dev.weir.lake.iceberg;

import static dev.weir.lake.iceberg.io.IcebergCalls.perform;
import static java.util.Objects.requireNonNull;

import dev.weir.core.Parallel;
import dev.weir.core.store.ObjectStore;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.damage.DamageException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Writes every table's metadata for a new release. Unchanged tables get its tag too, which is what
 * makes a release one state. A table whose metadata is known to be damaged goes without.
 */
record ReleaseWriter(PublishedTables tables, MultiTableCommit commit, long release) {
  MultiTableCommit write(Map<TableKey, StagedTable> staged) {
    Map<TableKey, String> locations = tables.all();
    Set<TableKey> all = new LinkedHashSet<>(staged.keySet());
    all.addAll(locations.keySet());
    Parallel.forEach(
        List.copyOf(all),
        ObjectStore.TRANSFERS,
        key ->
            perform(
                "write " + TableNamespace.nameOf(key),
                () -> {
                  StagedTable table = staged.get(key);
                  if (table != null && table.exists()) {
                    add(key, table.pointer(), table.base(), table.finish());
                  } else if (locations.containsKey(key)) {
                    addUnchanged(key, requireNonNull(locations.get(key)));
                  }
                }));
    return commit;
  }

  private void addUnchanged(TableKey key, String location) {
    try {
      TableMetadata table = tables.metadata(key, location);
      tables.requireAt(release - 1, key, table);
      add(key, location, table, table);
    } catch (DamageException e) {
      if (!tables.log().isStopped(e.damage().table())) {
        throw e;
      }
    }
  }

  private void add(
      TableKey key, @Nullable String pointer, @Nullable TableMetadata base, TableMetadata next) {
    Map<Long, Long> tags =
        base == null ? new TreeMap<>() : tables.missedTags(key, base, release - 1);
    tags.put(release, next.currentSnapshot().snapshotId());
    commit.add(key, pointer, base, ReleaseTags.with(next, tags));
  }
}
