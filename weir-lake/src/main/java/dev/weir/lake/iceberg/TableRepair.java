package dev.weir.lake.iceberg;

import static dev.weir.lake.iceberg.io.IcebergCalls.perform;

import dev.weir.core.Progress;
import dev.weir.core.engine.EngineSession;
import dev.weir.lake.catalog.LostFileStore;
import dev.weir.lake.catalog.MetadataPointers;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.lake.damage.DamageException;
import dev.weir.lake.damage.TableDamage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** Finds the damage in a table, and brings a damaged table back into use. */
public final class TableRepair {
  private final PublishedTables tables;

  /** The next release starts these damaged tables afresh. Until then they have no rows. */
  private final Map<TableKey, TableDamage> discarded = new HashMap<>();

  TableRepair(PublishedTables tables) {
    this.tables = tables;
  }

  /** Tells whether a replay has left an earlier snapshot's damage behind, or a repair has. */
  static boolean isGivenUp(
      PublishedTables tables, TableMetadata table, Snapshot snapshot, DamageException found) {
    return ReleaseTags.isBeforeRebuild(table, snapshot)
        || (!snapshot.equals(table.currentSnapshot())
            && new LostFileStore(tables.pointers().database())
                .all()
                .containsKey(found.damage().path()));
  }

  PublishedTables tables() {
    return tables;
  }

  public MetadataRestorer metadata() {
    return new MetadataRestorer(tables);
  }

  public DataFileRestorer dataFiles(TableKey key, EngineSession session, Lease lease) {
    return new DataFileRestorer(tables, key, session, lease);
  }

  public RemadeMetadata remadeMetadata(TableKey key, EngineSession session) {
    return new RemadeMetadata(tables, key, session);
  }

  /** Use it only on an overlay. */
  public TableRewind rewind() {
    return new TableRewind(tables);
  }

  Set<TableKey> discarded() {
    return discarded.keySet();
  }

  /**
   * Takes a quick look at a table in the latest release, with its quarantine and all else that
   * belongs to it, and verifies the whole of the files with these paths.
   */
  public Optional<TableDamage> inspect(String table, Set<String> suspects) {
    tables.log().forget(table);
    Predicate<DataFile> isSuspect = file -> suspects.contains(tables.files().path(file.location()));
    return partsOf(table).stream().flatMap(key -> damageOf(key, isSuspect).stream()).findFirst();
  }

  private Optional<TableDamage> damageOf(TableKey key, Predicate<DataFile> isSuspect) {
    try {
      perform(
          "inspect " + key,
          () -> new TableVerifier(tables).inspectLatest(key, tables.latestRelease(), isSuspect));
      return Optional.empty();
    } catch (DamageException e) {
      return Optional.of(e.damage());
    }
  }

  List<TableKey> partsOf(String table) {
    TableOwnership owners = tables.owners();
    return tables.expected().keySet().stream()
        .filter(key -> owners.of(key).equals(Optional.of(table)))
        .toList();
  }

  /**
   * Verifies every byte of a table in the latest release, and has the next release start its
   * damaged parts afresh. Returns the damage of each such part.
   */
  public List<TableDamage> discardDamaged(String table) {
    List<TableDamage> found = new ArrayList<>();
    for (TableKey key : partsOf(table)) {
      TableDamage damage = damageOf(key, file -> true).orElse(null);
      if (damage != null) {
        found.add(damage);
        discarded.put(key, damage);
      }
    }
    tables.log().forget(table);
    return found;
  }

  /** Ends what {@link #discardDamaged} began, whether or not a release came of it. */
  public List<TableDamage> takeDiscarded() {
    List<TableDamage> all = List.copyOf(discarded.values());
    discarded.clear();
    return all;
  }

  /** Tells whether the next release starts a table's rows afresh because they are damaged. */
  public boolean isDiscarded(String table) {
    return discarded.containsKey(TableNamespace.TABLES.key(table));
  }

  /** Returns the newest metadata that can be read, so that a rebuild keeps the earlier releases. */
  Optional<TableMetadata> salvage(TableKey key) {
    MetadataPointers pointers = tables.pointers();
    for (String location :
        Stream.concat(pointers.of(key).stream(), pointers.previous(key).stream()).toList()) {
      try {
        return Optional.of(tables.metadata(key, location));
      } catch (DamageException e) {
        tables.log().forget(e.damage().table());
      }
    }
    return Optional.empty();
  }

  /** Gives checksums to the files of the tables that format 1 wrote, one table at a time. */
  public void recordChecksums(Set<TableKey> unrecorded, Lease lease, Progress progress) {
    Map<TableKey, String> own = tables.all();
    own.keySet().retainAll(unrecorded);
    TableOwnership owners = tables.owners();
    own.forEach(
        (key, location) -> {
          progress.step("Taking the checksums of " + TableNamespace.nameOf(key));
          try {
            new TableVerifier(tables).record(key, location);
          } catch (DamageException foundAgainByItsReaders) {
            // The next command that takes the lock tries again.
          }
          tables.log().forget(owners.of(key).orElseThrow());
          lease.writeDeferred(() -> tables.files().saveChecksums(List.of()));
        });
  }

  /** Gives a repaired table the release tags and the checksums that it has missed. */
  public void catchUp(String table, Lease lease) {
    MultiTableCommit commit = new MultiTableCommit(tables);
    for (TableKey key : partsOf(table)) {
      String location = tables.location(key).orElseThrow();
      TableMetadata now = tables.metadata(key, location);
      new TableVerifier(tables).record(key, location);
      Map<Long, Long> missed = tables.missedTags(key, now, tables.latestRelease());
      if (!missed.isEmpty()) {
        perform("tag " + key, () -> commit.add(key, location, now, ReleaseTags.with(now, missed)));
      }
    }
    // Damage in earlier releases stops nothing.
    tables.log().forget(table);
    commit.apply(lease, () -> {});
  }
}
