package dev.weir.lake.iceberg;

import static dev.weir.lake.iceberg.io.IcebergCalls.guarded;
import static java.util.Objects.requireNonNull;

import dev.weir.core.engine.TableName;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.catalog.database.CatalogDatabase;
import dev.weir.lake.damage.DamageLog;
import dev.weir.lake.iceberg.io.IcebergCalls;
import dev.weir.lake.store.LakeStorage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.iceberg.DataFile;

/**
 * Reads the lake's Iceberg tables in any release, stages changes to them, and prepares the next
 * release. A release is a tag on every table.
 */
public final class IcebergTables {
  private final PublishedTables tables;
  private final TableRepair repair;

  public IcebergTables(CatalogDatabase database, LakeStorage storage, DamageLog log) {
    this.tables = new PublishedTables(database, storage, storage.root(), log);
    this.repair = new TableRepair(tables);
  }

  public TableRepair repair() {
    return repair;
  }

  /**
   * Works out which files and snapshots would go if some releases expired.
   *
   * @param declared the project's tables, whose first runs may have failed and left files
   */
  public SnapshotExpiry expire(LongPredicate isExpired, Set<String> declared) {
    return guarded(
        "find the files that releases need", () -> new SnapshotExpiry(tables, isExpired, declared));
  }

  /** Writes the tables' metadata anew, for a lake that has come here from another folder. */
  public MultiTableCommit relocateFrom(String from) {
    PublishedTables moved =
        new PublishedTables(
            tables.pointers().database(), tables.files().storage(), from, tables.log());
    return guarded("relocate the lake", () -> new MetadataRelocation(moved).commit());
  }

  /** Returns the names of all of the lake's tables, of every kind. */
  public List<TableName> names() {
    return tables.expected().keySet().stream().map(TableNamespace::nameOf).toList();
  }

  public List<TableName> names(TableNamespace kind) {
    return names().stream().filter(name -> name.equals(kind.of(name.name()))).toList();
  }

  /** Reads a table, if it was in that release. */
  public Optional<TableContents> read(TableName name, long release) {
    return read(name, release, UnaryOperator.identity());
  }

  /** Reads only as many of its newest files as it takes to have so many rows. */
  public Optional<TableContents> readNewest(TableName name, long release, long rows) {
    return read(
        name,
        release,
        all -> {
          List<DataFile> newest = new ArrayList<>();
          for (long found = 0; found < rows && newest.size() < all.size(); ) {
            newest.add(all.get(all.size() - 1 - newest.size()));
            found += newest.get(newest.size() - 1).recordCount();
          }
          return newest;
        });
  }

  private Optional<TableContents> read(
      TableName name, long release, UnaryOperator<List<DataFile>> chosen) {
    TableKey key = TableNamespace.keyOf(name);
    tables.owners().of(key).ifPresent(tables.log()::requireNotStopped);
    if (repair.discarded().contains(key)) {
      return repair
          .salvage(key)
          .map(table -> new TableContents(table.schema(), List.of(), tables.verifier(), Map.of()));
    }
    PublishedTables.Version found =
        guarded("read " + name, () -> tables.version(key, release)).orElse(null);
    if (found == null) {
      return Optional.empty();
    }
    var schema = IcebergManifestReader.schema(found.table(), found.snapshot());
    return Optional.of(
        new TableContents(schema, chosen.apply(found.dataFiles()), tables.verifier(), Map.of()));
  }

  /** Starts a change to a table, which need not exist yet, on top of the latest release. */
  public StagedTable stage(TableName name, long latestRelease) {
    TableKey key = TableNamespace.keyOf(name);
    tables.owners().of(key).ifPresent(tables.log()::requireNotStopped);
    return guarded(
        "open " + name,
        () -> {
          if (repair.discarded().contains(key)) {
            StagedTable table =
                new StagedTable(tables, key, repair.salvage(key).orElse(null), List.of());
            table.rebuild(latestRelease + 1);
            return table;
          }
          return new TableVerifier(tables)
              .inspectLatest(key, latestRelease, file -> false)
              .map(now -> new StagedTable(tables, key, now.table(), now.dataFiles()))
              .or(() -> tables.dropped(key).map(base -> StagedTable.afterDrop(tables, key, base)))
              .orElseGet(() -> new StagedTable(tables, key, null, List.of()));
        });
  }

  /** Stages the drop of a table, with its quarantine and all else that belongs to it. */
  public Map<TableName, StagedTable> drop(String table, long latestRelease) {
    Map<TableName, StagedTable> staged = new LinkedHashMap<>();
    for (TableKey key : repair.partsOf(table)) {
      StagedTable part = stage(TableNamespace.nameOf(key), latestRelease);
      if (part.exists()) {
        part.drop();
        staged.put(TableNamespace.nameOf(key), part);
      }
    }
    return staged;
  }

  /** Takes a table back to a release. See {@link TableRollback}. */
  public StagedTable restore(TableName name, long release, long latestRelease) {
    TableKey key = TableNamespace.keyOf(name);
    return guarded(
        "restore " + name,
        () -> new TableRollback(tables, repair).stage(key, release, latestRelease));
  }

  /** Writes the files of a release, which nobody sees until the returned commit is applied. */
  public MultiTableCommit prepare(Map<TableName, StagedTable> changed, long release) {
    Map<TableKey, StagedTable> staged = new LinkedHashMap<>();
    changed.forEach((name, table) -> staged.put(TableNamespace.keyOf(name), table));
    for (TableKey key : repair.discarded()) {
      staged.computeIfAbsent(key, unused -> stage(TableNamespace.nameOf(key), release - 1));
    }
    return new ReleaseWriter(tables, new MultiTableCommit(tables), release).write(staged);
  }

  /** Returns the table that an Iceberg table belongs to, such as orders for quarantine.orders. */
  public Optional<String> ownerOf(TableName name) {
    return tables.owners().of(TableNamespace.keyOf(name));
  }

  /** Starts a change to all releases of each Iceberg table, those of dropped tables included. */
  public Map<TableName, TableRewrite> rewrites(Predicate<TableName> isChosen) {
    Map<TableName, TableRewrite> rewrites = new LinkedHashMap<>();
    tables
        .expected()
        .forEach(
            (key, location) -> {
              if (isChosen.test(TableNamespace.nameOf(key))) {
                // This reports a table that the catalog has lost.
                var unused = tables.version(key, tables.latestRelease());
                rewrites.put(
                    TableNamespace.nameOf(key),
                    new TableRewrite(tables, key, requireNonNull(location)));
              }
            });
    return rewrites;
  }

  /** Writes the files of rewrites, which nobody sees until the returned commit is applied. */
  public MultiTableCommit prepare(Collection<TableRewrite> rewrites) {
    MultiTableCommit commit = new MultiTableCommit(tables);
    rewrites.forEach(each -> IcebergCalls.perform("rewrite a table", () -> each.addTo(commit)));
    return commit;
  }
}
