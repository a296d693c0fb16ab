package dev.weir.lake.iceberg;

import dev.weir.core.WeirException;
import dev.weir.lake.catalog.ChecksumStore;
import dev.weir.lake.catalog.MetadataPointers;
import dev.weir.lake.catalog.ReleaseHistory;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.catalog.database.CatalogDatabase;
import dev.weir.lake.damage.Damage;
import dev.weir.lake.damage.DamageException;
import dev.weir.lake.damage.DamageLog;
import dev.weir.lake.damage.TableDamage;
import dev.weir.lake.iceberg.io.DataFileVerifier;
import dev.weir.lake.iceberg.io.LakeFiles;
import dev.weir.lake.store.LakeStorage;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.jspecify.annotations.Nullable;

/**
 * Finds the snapshot that each of Weir's own Iceberg tables has in a release, and compares it with
 * the catalog's record of that release.
 */
final class PublishedTables {
  private final MetadataPointers pointers;
  private final ReleaseHistory history;
  private final DamageLog log;
  private final LakeFiles files;
  private final IcebergManifestReader snapshots;
  private final DataFileVerifier verifier;
  private final Map<String, TableMetadata> parsed = new ConcurrentHashMap<>();
  private final Map<Long, Map<String, TableState>> states = new ConcurrentHashMap<>();

  private final Map<Long, Set<String>> dropped = new ConcurrentHashMap<>();

  /** This serves messages about files, which a reader may meet after closing the catalog. */
  private volatile TableOwnership lastOwners = new TableOwnership(Set.of());

  PublishedTables(
      CatalogDatabase database, LakeStorage storage, String recordedRoot, DamageLog log) {
    this.pointers = new MetadataPointers(database);
    this.history = new ReleaseHistory(database);
    this.log = log;
    this.files = new LakeFiles(storage, recordedRoot, new ChecksumStore(database), this::damaged);
    this.snapshots = new IcebergManifestReader(files);
    this.verifier = new DataFileVerifier(files);
  }

  LakeFiles files() {
    return files;
  }

  DataFileVerifier verifier() {
    return verifier;
  }

  DamageLog log() {
    return log;
  }

  IcebergManifestReader snapshots() {
    return snapshots;
  }

  MetadataPointers pointers() {
    return pointers;
  }

  long latestRelease() {
    return history.latestRelease();
  }

  private Map<String, TableState> states(long release) {
    return states.computeIfAbsent(release, history::tables);
  }

  TableOwnership owners() {
    Set<String> names = new HashSet<>(states(latestRelease()).keySet());
    names.addAll(everDropped());
    lastOwners = new TableOwnership(names);
    return lastOwners;
  }

  /**
   * Returns the names of the tables that have been dropped, whether or not others have them now.
   */
  Set<String> everDropped() {
    return dropped.computeIfAbsent(
        latestRelease(), release -> history.generations().at(release).keySet());
  }

  /** Returns a table's metadata if the latest release has it only as a dropped one. */
  Optional<TableMetadata> dropped(TableKey key) {
    return owners()
        .of(key)
        .filter(everDropped()::contains)
        .flatMap(owner -> location(key))
        .map(location -> metadata(key, location))
        .filter(
            table ->
                snapshot(key, table, latestRelease()).filter(ReleaseTags::isDropped).isPresent());
  }

  /** Returns the metadata file of each table, and leaves out other tools' tables. */
  Map<TableKey, String> all() {
    Map<TableKey, String> all = pointers.all();
    TableOwnership owners = owners();
    all.keySet().removeIf(key -> owners.of(key).isEmpty());
    files.lookUp(all.values());
    all.entrySet().removeIf(table -> isLookalike(table.getKey(), table.getValue()));
    return all;
  }

  /** Returns the same, with null for a table that the catalog should have and has lost. */
  Map<TableKey, @Nullable String> expected() {
    Map<TableKey, @Nullable String> all = new LinkedHashMap<>(all());
    for (TableState state : states(latestRelease()).values()) {
      for (TableNamespace kind : TableNamespace.values()) {
        if (kind == TableNamespace.TABLES || rowsOf(kind, state).orElse(0) > 0) {
          all.putIfAbsent(kind.key(state.name()), null);
        }
      }
    }
    return all;
  }

  /** Returns a table's metadata file, unless the catalog has none or has another tool's. */
  Optional<String> location(TableKey key) {
    return pointers
        .of(key)
        .filter(location -> owners().of(key).isPresent() && !isLookalike(key, location));
  }

  /** Another tool's table may have a name that Weir could have used, such as history.orders. */
  private boolean isLookalike(TableKey key, String location) {
    if (TableNamespace.isAlwaysWritten(key) && states(latestRelease()).containsKey(key.table())) {
      return false;
    }
    return files.locations().path(location).isEmpty()
        || (files.checksum(location).isEmpty() && hasNoRelease(location));
  }

  private boolean hasNoRelease(String location) {
    try {
      return ReleaseTags.last(TableMetadataParser.read(files, location)) == 0;
    } catch (RuntimeException reportedWhenItIsUsed) {
      return false;
    }
  }

  TableMetadata metadata(TableKey key, String location) {
    if (files.locations().path(location).filter(key::holds).isEmpty()) {
      throw damaged(key.folder(), "is no longer the folder that the catalog has for " + key);
    }
    TableMetadata known = parsed.get(location);
    if (known != null) {
      return known;
    }
    TableMetadata table =
        files.parsed(
            location,
            () -> {
              TableMetadata read = TableMetadataParser.read(files, location);
              read.snapshots().forEach(snapshot -> IcebergManifestReader.schema(read, snapshot));
              return read;
            });
    if (!files.locations().path(table.location()).equals(Optional.of(key.folder()))) {
      throw files.damaged(location, "names another folder than the table's");
    }
    parsed.put(location, table);
    return table;
  }

  /** Describes a table in one release. */
  record Version(TableMetadata table, Snapshot snapshot, List<DataFile> dataFiles) {
    long rows() {
      return dataFiles.stream().mapToLong(DataFile::recordCount).sum();
    }
  }

  /** Returns the table as a release has it, if it was in that release. */
  Optional<Version> version(TableKey key, long release) {
    return version(key, release, location(key).orElse(null));
  }

  /** Does the same from a given metadata file. */
  Optional<Version> version(TableKey key, long release, @Nullable String location) {
    TableState state = owners().of(key).map(states(release)::get).orElse(null);
    if (state == null) {
      return Optional.empty();
    }
    OptionalLong rows = rowsOf(TableNamespace.named(key.namespace()).orElseThrow(), state);
    boolean isExpected = rows.orElse(0) > 0 || key.equals(TableNamespace.TABLES.key(state.name()));
    if (location == null) {
      if (isExpected) {
        throw damaged(key.folder(), "is no longer in the catalog as " + key);
      }
      return Optional.empty();
    }
    TableMetadata table = metadata(key, location);
    Snapshot snapshot = snapshot(key, table, release).orElse(null);
    if (snapshot == null) {
      if (release < ReleaseTags.rebuiltIn(table)) {
        throw WeirException.couldNotRun(
            "The metadata of %s in release %s was lost to damage. Release %s rebuilt the table; use that or a later one."
                .formatted(key, release, ReleaseTags.rebuiltIn(table)));
      }
      if (isExpected || release > ReleaseTags.last(table)) {
        throw files.damaged(location, "lacks the tag " + ReleaseTags.of(release));
      }
      return Optional.empty();
    }
    if (ReleaseTags.isDropped(snapshot) && !isExpected) {
      return Optional.empty();
    }
    Version version = new Version(table, snapshot, snapshots.dataFiles(table, snapshot));
    if (rows.isPresent() && rows.getAsLong() != version.rows()) {
      throw files.damaged(
          location, IcebergManifestReader.miscount(version.rows(), rows.getAsLong()));
    }
    return Optional.of(version);
  }

  /** Returns the state in a release of the table that an Iceberg table belongs to. */
  Optional<TableState> state(String owner, long release) {
    return Optional.ofNullable(states(release).get(owner));
  }

  static OptionalLong rowsOf(TableNamespace kind, TableState state) {
    return switch (kind) {
      case TABLES -> OptionalLong.of(state.rows());
      case QUARANTINE -> OptionalLong.of(state.quarantined() - state.waiting());
      case WAITING -> OptionalLong.of(state.waiting());
      case HISTORY, DELETED, VIOLATIONS, ENTITIES -> OptionalLong.empty();
    };
  }

  /** Finds the snapshot by its tag, or takes the last if the table has not changed since. */
  Optional<Snapshot> snapshot(TableKey key, TableMetadata table, long release) {
    Optional<Snapshot> tagged = ReleaseTags.snapshot(table, release);
    if (tagged.isPresent()) {
      return tagged;
    }
    long last = ReleaseTags.last(table);
    String owner = owners().of(key).orElseThrow();
    return release > last && Objects.equals(states(last).get(owner), states(release).get(owner))
        ? ReleaseTags.snapshot(table, last)
        : Optional.empty();
  }

  /** Returns the snapshot's id for each kept release whose tag the table has missed. */
  Map<Long, Long> missedTags(TableKey key, TableMetadata table, long latest) {
    Map<Long, Long> missed = new TreeMap<>();
    for (long release = ReleaseTags.last(table); release < latest; ) {
      release = history.keptFrom(release + 1);
      Snapshot snapshot = snapshot(key, table, release).orElse(null);
      if (snapshot == null) {
        break;
      }
      missed.put(release, snapshot.snapshotId());
    }
    return missed;
  }

  /** Proves that a new release can start from the table. */
  void requireAt(long latest, TableKey key, TableMetadata table) {
    Snapshot released = snapshot(key, table, latest).orElse(null);
    if (released == null) {
      throw files.damaged(table.metadataFileLocation(), "lacks the tag " + ReleaseTags.of(latest));
    }
    if (!released.equals(table.currentSnapshot())) {
      String owner = owners().of(key).orElseThrow();
      long last = ReleaseTags.last(table);
      String finding =
          "Something other than Weir wrote to %s after release %s, so a new release would publish unchecked rows."
              .formatted(TableNamespace.nameOf(key), last);
      String repair =
          "With that engine, roll the table back to its tag %s, or rebuild it: weir replay %s"
              .formatted(ReleaseTags.of(last), owner);
      throw log.add(new TableDamage(owner, key.folder(), finding, repair));
    }
  }

  private DamageException damaged(String path, String problem) {
    Optional<String> owner = TableKey.holding(path).flatMap(lastOwners::of);
    String table = owner.orElse(path);
    String finding =
        "The table %s is damaged: %s %s."
            .formatted(table, files.locations().location(path), problem);
    String repair =
        "Restore it from a backup, rebuild the table with weir replay %s, or repair the lake: %s"
            .formatted(table, Damage.REPAIR);
    TableDamage damage = new TableDamage(table, path, finding, repair);
    owner.ifPresent(unused -> log.add(damage));
    return new DamageException(damage, problem);
  }
}
