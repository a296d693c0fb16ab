package dev.weir.lake.iceberg;

import static java.util.Objects.requireNonNull;

import dev.weir.lake.catalog.DamageStore;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.damage.DamageException;
import dev.weir.lake.damage.TableDamage;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableMetadata;

/**
 * Takes a table back to the rows and columns of a release, or to no rows if it was not in that
 * release. The rows that it has now may be damaged, but the rows that it gets must not be.
 */
record TableRollback(PublishedTables tables, TableRepair repair) {
  StagedTable stage(TableKey key, long release, long latestRelease) {
    String location = tables.location(key).orElse(null);
    if (location == null) {
      // The catalog has lost it, which this reports.
      List.of(latestRelease, release).forEach(either -> tables.version(key, either));
    }
    String sound = soundLocation(key, requireNonNull(location), release);
    TableMetadata now = tables.metadata(key, sound);
    PublishedTables.Version then = tables.version(key, release, sound).orElse(null);
    StagedTable table = new StagedTable(tables, key, now, List.of());
    if (sound.equals(location)) {
      tables.requireAt(latestRelease, key, now);
    } else {
      table.markRepaired(latestRelease + 1);
    }
    if (then == null && staysDropped(key, now)) {
      table.drop();
    } else if (then == null) {
      table.replace(IcebergSchemas.fromIceberg(now.schema()).schema());
    } else {
      boolean isBack = !then.snapshot().equals(now.currentSnapshot());
      Set<String> kept = isBack ? soundDataFiles(now) : Set.of();
      Set<String> suspects = suspects();
      Predicate<DataFile> isSuspect =
          file ->
              (isBack && !kept.contains(file.location()))
                  || suspects.contains(tables.files().path(file.location()));
      new TableVerifier(tables).inspect(key, then, isSuspect);
      table.restore(then.snapshot());
    }
    return table;
  }

  /** An empty side table of another generation would hand its columns on to this one. */
  private boolean staysDropped(TableKey key, TableMetadata now) {
    return ReleaseTags.isDropped(now.currentSnapshot())
        || (!TableNamespace.isAlwaysWritten(key)
            && tables.owners().of(key).filter(tables.everDropped()::contains).isPresent());
  }

  /** Returns the current metadata file or, if it is damaged, an earlier one with the release. */
  private String soundLocation(TableKey key, String current, long release) {
    try {
      var unused = tables.metadata(key, current);
      return current;
    } catch (DamageException e) {
      if (repair.salvage(key).filter(earlier -> ReleaseTags.last(earlier) >= release).isEmpty()) {
        throw tables.log().add(e.damage());
      }
      return tables.pointers().previous(key).orElseThrow();
    }
  }

  private Set<String> soundDataFiles(TableMetadata table) {
    try {
      return tables.snapshots().dataFiles(table, table.currentSnapshot()).stream()
          .map(DataFile::location)
          .collect(Collectors.toSet());
    } catch (DamageException leftBehind) {
      tables.log().forget(leftBehind.damage().table());
      return Set.of();
    }
  }

  private Set<String> suspects() {
    return new DamageStore(tables.pointers().database())
        .recorded().values().stream().map(TableDamage::path).collect(Collectors.toSet());
  }
}
