package dev.weir.lake.iceberg;

import static java.util.Objects.requireNonNull;

import dev.weir.core.ExitCode;
import dev.weir.core.Parallel;
import dev.weir.core.Progress;
import dev.weir.core.WeirException;
import dev.weir.core.engine.TableName;
import dev.weir.core.store.ObjectStore;
import dev.weir.lake.catalog.Damage;
import dev.weir.lake.catalog.Database;
import dev.weir.lake.catalog.Lease;
import dev.weir.lake.catalog.Pointers;
import dev.weir.lake.store.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** The lake's Iceberg tables. Each release is a tag on every one of them. */
public final class Warehouse {
  private final DamageLog log;
  private final PublishedTables tables;
  private final LakeFiles files;
  private final DataFileVerifier verifier;
  private final Inspector inspector;

  /** The damaged tables that the next release starts afresh. Until then they have no rows. */
  private final Map<Pointers.Key, Damage> discarded = new HashMap<>();

  public Warehouse(Database database, Storage storage, DamageLog log) {
    this.log = log;
    this.tables = new PublishedTables(database, storage, storage.root(), log);
    this.files = tables.files();
    this.verifier = new DataFileVerifier(files);
    this.inspector = new Inspector(tables, verifier);
  }

  /**
   * Works out what would go with some releases.
   *
   * @param declared the project's tables, whose first runs may have failed and left files
   */
  public Expiry expire(LongPredicate isExpired, Set<String> declared) {
    return guarded(
        "find the files that releases need",
        () -> new Expiry(tables, inspector, isExpired, declared));
  }

  /** Writes the tables' metadata anew, for a lake that has come here from another folder. */
  public Commit repoint(String from) {
    PublishedTables moved =
        new PublishedTables(tables.pointers().database(), files.storage(), from, log);
    return guarded("relocate the lake", () -> new Repointing(moved).commit());
  }

  /** All of the lake's tables, of every kind. */
  public List<TableName> names() {
    return tables.expected().keySet().stream().map(Namespace::nameOf).toList();
  }

  public List<TableName> names(Namespace kind) {
    return names().stream().filter(name -> name.equals(kind.of(name.name()))).toList();
  }

  /** Empty if the table was not in that release. */
  public Optional<Contents> read(TableName name, long release) {
    return read(name, release, UnaryOperator.identity());
  }

  /** Only as many of its files as have so many rows, the newest first. */
  public Optional<Contents> readNewest(TableName name, long release, long rows) {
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

  private Optional<Contents> read(
      TableName name, long release, UnaryOperator<List<DataFile>> chosen) {
    Pointers.Key key = Namespace.keyOf(name);
    tables.owners().of(key).ifPresent(log::requireGoing);
    if (discarded.containsKey(key)) {
      return salvage(key).map(table -> new Contents(table.schema(), List.of(), verifier, Map.of()));
    }
    return guarded(
        "read " + name,
        () ->
            tables
                .version(key, release)
                .map(
                    version ->
                        new Contents(
                            Snapshots.schema(version.table(), version.snapshot()),
                            chosen.apply(version.dataFiles()),
                            verifier,
                            Map.of())));
  }

  /** Starts a change to a table, which need not exist yet, on top of the latest release. */
  public StagedTable stage(TableName name, long latestRelease) {
    Pointers.Key key = Namespace.keyOf(name);
    tables.owners().of(key).ifPresent(log::requireGoing);
    return guarded(
        "open " + name,
        () -> {
          if (discarded.containsKey(key)) {
            StagedTable table = staged(key, salvage(key).orElse(null), List.of());
            table.rebuild(latestRelease + 1);
            return table;
          }
          PublishedTables.Version now = inspected(key, latestRelease, file -> false).orElse(null);
          return now == null
              ? staged(key, null, List.of())
              : staged(key, now.table(), now.dataFiles());
        });
  }

  /**
   * Takes a table back to the rows and columns of a release; to no rows, if it was not in that. The
   * rows that it has now may be damaged, but none that it gets.
   */
  public StagedTable restore(TableName name, long release, long latestRelease) {
    Pointers.Key key = Namespace.keyOf(name);
    return guarded(
        "restore " + name,
        () -> {
          String location = tables.location(key).orElse(null);
          if (location == null) {
            // The catalog has lost it, which this reports.
            var unused = tables.version(key, latestRelease);
          }
          String sound = soundLocation(key, requireNonNull(location), release);
          TableMetadata now = tables.metadata(key, sound);
          PublishedTables.Version then = tables.version(key, release, sound).orElse(null);
          StagedTable table = staged(key, now, List.of());
          if (sound.equals(location)) {
            tables.requireAt(latestRelease, key, now);
          } else {
            table.markRepaired(latestRelease + 1);
          }
          if (then == null) {
            table.replace(Schemas.fromIceberg(now.schema()).schema());
          } else {
            boolean isBack = !then.snapshot().equals(now.currentSnapshot());
            Set<String> kept = isBack ? soundDataFiles(now) : Set.of();
            Set<String> suspects = suspects();
            inspector.inspect(
                key,
                then,
                file ->
                    (isBack && !kept.contains(file.location()))
                        || suspects.contains(files.path(file.location())));
            table.restore(then.snapshot());
          }
          return table;
        });
  }

  /** The current metadata file; if that is damaged, the one before, provided it has the release. */
  private String soundLocation(Pointers.Key key, String current, long release) {
    try {
      var unused = tables.metadata(key, current);
      return current;
    } catch (DamageException e) {
      if (salvage(key).filter(earlier -> Tags.last(earlier) >= release).isEmpty()) {
        throw log.add(e.damage());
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
      log.forget(leftBehind.damage().table());
      return Set.of();
    }
  }

  private Set<String> suspects() {
    return Damage.recorded(tables.pointers().database()).values().stream()
        .map(Damage::path)
        .collect(Collectors.toSet());
  }

  private StagedTable staged(Pointers.Key key, @Nullable TableMetadata base, List<DataFile> rows) {
    return new StagedTable(
        files, verifier, key, tables.pointers().of(key).orElse(null), base, rows);
  }

  private Optional<PublishedTables.Version> inspected(
      Pointers.Key key, long latest, Predicate<DataFile> isSuspect) {
    Optional<PublishedTables.Version> found = tables.version(key, latest);
    found.ifPresent(
        version -> {
          tables.requireAt(latest, key, version.table());
          inspector.inspect(key, version, isSuspect);
        });
    return found;
  }

  private List<Pointers.Key> partsOf(String table) {
    Owners owners = tables.owners();
    return tables.expected().keySet().stream()
        .filter(key -> owners.of(key).equals(Optional.of(table)))
        .toList();
  }

  /**
   * Takes a quick look at a table in the latest release, with its quarantine and all else that
   * belongs to it, and verifies the whole of the files with these paths.
   */
  public Optional<Damage> inspect(String table, Set<String> suspects) {
    log.forget(table);
    for (Pointers.Key key : partsOf(table)) {
      Optional<Damage> damage =
          damageOf(key, file -> suspects.contains(files.path(file.location())));
      if (damage.isPresent()) {
        return damage;
      }
    }
    return Optional.empty();
  }

  private Optional<Damage> damageOf(Pointers.Key key, Predicate<DataFile> isSuspect) {
    try {
      var unused =
          guarded("inspect " + key, () -> inspected(key, tables.latestRelease(), isSuspect));
      return Optional.empty();
    } catch (DamageException e) {
      return Optional.of(e.damage());
    }
  }

  /**
   * Verifies every byte of a table in the latest release, and has the next release start its
   * damaged parts afresh. Returns the damage of each such part.
   */
  public List<Damage> discardDamaged(String table) {
    List<Damage> found = new ArrayList<>();
    for (Pointers.Key key : partsOf(table)) {
      damageOf(key, file -> true)
          .ifPresent(
              damage -> {
                found.add(damage);
                discarded.put(key, damage);
              });
    }
    log.forget(table);
    return found;
  }

  /** Ends what {@link #discardDamaged} began, whether or not a release came of it. */
  public List<Damage> takeDiscarded() {
    List<Damage> all = List.copyOf(discarded.values());
    discarded.clear();
    return all;
  }

  /** Whether the next release starts a table's rows afresh because they are damaged. */
  public boolean isDiscarded(String table) {
    return discarded.containsKey(Namespace.TABLES.key(table));
  }

  /** The newest metadata that can be read, which keeps the earlier releases through a rebuild. */
  private Optional<TableMetadata> salvage(Pointers.Key key) {
    Pointers pointers = tables.pointers();
    for (String location :
        Stream.concat(pointers.of(key).stream(), pointers.previous(key).stream()).toList()) {
      try {
        return Optional.of(tables.metadata(key, location));
      } catch (DamageException e) {
        log.forget(e.damage().table());
      }
    }
    return Optional.empty();
  }

  /** Gives checksums to the files of the tables that format 1 wrote, one table at a time. */
  public void recordChecksums(Set<Pointers.Key> unrecorded, Lease lease, Progress progress) {
    Map<Pointers.Key, String> own = tables.all();
    own.keySet().retainAll(unrecorded);
    Owners owners = tables.owners();
    own.forEach(
        (key, location) -> {
          progress.step("Taking the checksums of " + Namespace.nameOf(key));
          try {
            inspector.record(key, location);
          } catch (DamageException foundAgainByItsReaders) {
            // The next command that takes the lock tries again.
          }
          log.forget(owners.of(key).orElseThrow());
          lease.write(() -> files.saveChecksums(List.of()));
        });
  }

  /**
   * Gives a repaired table the tags of the releases that it has missed, and the checksums that it
   * lacks.
   */
  public void catchUp(String table, Lease lease) {
    Commit commit = new Commit(files, tables.pointers());
    for (Pointers.Key key : partsOf(table)) {
      String location = tables.location(key).orElseThrow();
      TableMetadata now = tables.metadata(key, location);
      inspector.record(key, location);
      Map<Long, Long> missed = tables.missedTags(key, now, tables.latestRelease());
      if (!missed.isEmpty()) {
        perform("tag " + key, () -> commit.add(key, location, now, Tags.with(now, missed)));
      }
    }
    // Damage in earlier releases stops nothing.
    log.forget(table);
    commit.apply(lease, () -> {});
  }

  /**
   * Writes a release. Unchanged tables get its tag too, which is what makes it one state. A stopped
   * table goes without if its metadata cannot take the tag.
   */
  public Commit prepare(Map<TableName, StagedTable> changed, long release) {
    Commit commit = new Commit(files, tables.pointers());
    Map<Pointers.Key, String> locations = tables.all();
    Map<Pointers.Key, StagedTable> staged = new LinkedHashMap<>();
    changed.forEach((name, table) -> staged.put(Namespace.keyOf(name), table));
    for (Pointers.Key key : discarded.keySet()) {
      staged.computeIfAbsent(key, unused -> stage(Namespace.nameOf(key), release - 1));
    }
    Set<Pointers.Key> all = new LinkedHashSet<>(staged.keySet());
    all.addAll(locations.keySet());
    Parallel.forEach(
        List.copyOf(all),
        ObjectStore.TRANSFERS,
        key -> {
          StagedTable table = staged.get(key);
          perform(
              "write " + Namespace.nameOf(key),
              () -> {
                if (table == null) {
                  addUnchanged(commit, key, requireNonNull(locations.get(key)), release);
                } else if (table.exists()) {
                  add(commit, key, table.pointer(), table.base(), table.finish(), release);
                }
              });
        });
    return commit;
  }

  private void addUnchanged(Commit commit, Pointers.Key key, String location, long release) {
    try {
      TableMetadata table = tables.metadata(key, location);
      tables.requireAt(release - 1, key, table);
      add(commit, key, location, table, table, release);
    } catch (DamageException e) {
      if (!log.isStopped(e.damage().table())) {
        throw e;
      }
    }
  }

  private void add(
      Commit commit,
      Pointers.Key key,
      @Nullable String pointer,
      @Nullable TableMetadata base,
      TableMetadata next,
      long release) {
    Map<Long, Long> tags =
        base == null ? new TreeMap<>() : tables.missedTags(key, base, release - 1);
    tags.put(release, next.currentSnapshot().snapshotId());
    commit.add(key, pointer, base, Tags.with(next, tags));
  }

  interface Step {
    void run() throws IOException;
  }

  /** As {@link #guarded}, for work without a result. */
  static void perform(String action, Step step) {
    var unused =
        guarded(
            action,
            () -> {
              step.run();
              return true;
            });
  }

  interface Work<T> {
    T run() throws IOException;
  }

  /**
   * Iceberg reports missing files, a full disk and a lost race as unchecked exceptions of many
   * kinds.
   */
  static <T> T guarded(String action, Work<T> work) {
    try {
      return work.run();
    } catch (IOException e) {
      throw WeirException.cannot(action, e);
    } catch (WeirException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new WeirException(
          ExitCode.COULD_NOT_RUN,
          "Cannot "
              + action
              + ": "
              + e.getMessage()
              + (e.getCause() == null ? "" : " (" + e.getCause().getMessage() + ")"),
          e);
    }
  }
}
