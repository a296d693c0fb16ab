package dev.weir.lake.iceberg;

import dev.weir.core.Parallel;
import dev.weir.core.Plural;
import dev.weir.core.sql.StoredSchema;
import dev.weir.core.store.ObjectStore;
import dev.weir.lake.catalog.ChecksumStore;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.damage.Damage;
import dev.weir.lake.damage.DamageException;
import dev.weir.lake.iceberg.TableInventory.StoredFile;
import dev.weir.lake.iceberg.io.LakeFiles;
import dev.weir.lake.iceberg.io.LakePaths;
import dev.weir.lake.store.Checksum;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Follows one table's metadata from the catalog down to its data files, in every kept release. It
 * goes on after damage, and takes the files below a damaged one from the catalog's checksums.
 */
final class MetadataWalk {
  private final PublishedTables tables;
  private final LakeFiles files;
  private final InventoryReader inventory;
  private final List<Long> kept;
  private final TableKey key;
  private final String owner;
  private final Map<String, Checksum> checksums;
  private final Map<String, StoredFile> read = new LinkedHashMap<>();
  private final Map<String, StoredFile> unread = new LinkedHashMap<>();
  private final Map<Problem, BitSet> problems = new LinkedHashMap<>();

  /** These releases may need files that no readable metadata names. */
  private final BitSet incomplete = new BitSet();

  private record Problem(String path, Damage.Kind kind, String finding) {}

  /** A manifest is read once, with any snapshot that has it. */
  private record Manifest(ManifestFile file, Snapshot snapshot, BitSet releases) {}

  MetadataWalk(PublishedTables tables, TableKey key, InventoryReader inventory) {
    this.tables = tables;
    this.files = tables.files();
    this.inventory = inventory;
    this.kept = inventory.kept();
    this.key = key;
    this.owner = inventory.ownerOf(key);
    this.checksums = new ChecksumStore(tables.pointers().database()).of(key);
  }

  TableInventory walk() {
    BitSet owned = new BitSet();
    for (int place = 0; place < kept.size(); place++) {
      owned.set(place, tables.state(owner, kept.get(place)).isPresent());
    }
    TableMetadata table = current(owned);
    StoredSchema latest = null;
    if (table != null) {
      checkTags(table);
      descend(table);
      table.previousFiles().stream()
          .flatMap(previous -> files.locations().path(previous.file()).stream())
          .filter(checksums::containsKey)
          .forEach(path -> note(unread, path, Damage.Kind.EARLIER_METADATA, 0, 0, new BitSet()));
      latest = latestSchema(table);
    } else {
      incomplete.or(owned);
      earlier().ifPresent(this::descend);
    }
    addUnreached();
    List<Damage> damage = new ArrayList<>();
    problems.forEach(
        (problem, places) ->
            damage.add(
                Damage.ofTable(
                    problem.path(),
                    problem.kind(),
                    problem.finding(),
                    owner,
                    inventory.releases(places))));
    return new TableInventory(
        key, owner, damage, List.copyOf(read.values()), List.copyOf(unread.values()), latest);
  }

  private @Nullable TableMetadata current(BitSet owned) {
    String location = tables.location(key).orElse(null);
    if (location == null) {
      report(key.folder(), Damage.Kind.TABLE, "is no longer in the catalog as " + key, owned);
      return null;
    }
    files
        .locations()
        .path(location)
        .filter(key::holds)
        .ifPresent(path -> note(read, path, Damage.Kind.METADATA, 0, 0, owned));
    try {
      return tables.metadata(key, location);
    } catch (DamageException e) {
      report(e, owned);
      return null;
    }
  }

  /** The metadata before a damaged one still says which files the earlier releases need. */
  private Optional<TableMetadata> earlier() {
    try {
      return tables.pointers().previous(key).map(location -> tables.metadata(key, location));
    } catch (DamageException foundAmongTheUnreached) {
      return Optional.empty();
    }
  }

  private void checkTags(TableMetadata table) {
    long first =
        table.refs().keySet().stream()
            .flatMapToLong(tag -> ReleaseTags.releaseOf(tag).stream())
            .min()
            .orElse(0);
    for (int place = 0; place < kept.size(); place++) {
      long release = kept.get(place);
      TableState state = tables.state(owner, release).orElse(null);
      boolean isExpected =
          state != null
              && (key.equals(TableNamespace.TABLES.key(owner)) || rows(state).orElse(0) > 0);
      if (ReleaseTags.snapshot(table, release).isEmpty()
          && (isExpected || (state != null && release > first))) {
        String finding =
            release < ReleaseTags.rebuiltIn(table)
                ? "lost the metadata of earlier releases before release "
                    + ReleaseTags.rebuiltIn(table)
                    + " rebuilt it"
                : "lacks the tags of some releases";
        report(key.folder(), Damage.Kind.TABLE, finding, only(place));
      }
    }
    int last = kept.size() - 1;
    if (tables
        .snapshot(key, table, kept.get(last))
        .filter(released -> !released.equals(table.currentSnapshot()))
        .isPresent()) {
      String finding =
          "was written to by something other than Weir after release " + ReleaseTags.last(table);
      report(key.folder(), Damage.Kind.TABLE, finding, only(last));
    }
  }

  private OptionalLong rows(TableState state) {
    return PublishedTables.rowsOf(TableNamespace.named(key.namespace()).orElseThrow(), state);
  }

  private void descend(TableMetadata table) {
    Map<Snapshot, BitSet> snapshots = new LinkedHashMap<>();
    for (int place = 0; place < kept.size(); place++) {
      Snapshot snapshot = tables.snapshot(key, table, kept.get(place)).orElse(null);
      if (snapshot != null) {
        snapshots.computeIfAbsent(snapshot, unused -> new BitSet()).set(place);
        incomplete.clear(place);
      }
    }
    Map<String, Manifest> manifests = new LinkedHashMap<>();
    snapshots.forEach(
        (snapshot, releases) -> {
          for (ManifestFile file : manifestsOf(table, snapshot, releases)) {
            manifests
                .computeIfAbsent(file.path(), unused -> new Manifest(file, snapshot, new BitSet()))
                .releases()
                .or(releases);
          }
        });
    Parallel.forEach(
        List.copyOf(manifests.values()),
        files.isRemote() ? ObjectStore.TRANSFERS : 1,
        manifest -> list(table, manifest));
  }

  private List<ManifestFile> manifestsOf(TableMetadata table, Snapshot snapshot, BitSet releases) {
    files
        .locations()
        .path(snapshot.manifestListLocation())
        .ifPresent(path -> note(read, path, Damage.Kind.MANIFEST_LIST, 0, 0, releases));
    try {
      List<ManifestFile> all = tables.snapshots().manifests(table, snapshot);
      long rows =
          all.stream().mapToLong(file -> file.addedRowsCount() + file.existingRowsCount()).sum();
      releases.stream().forEach(place -> compare(rows, place));
      return all;
    } catch (DamageException e) {
      report(e, releases);
      return List.of();
    }
  }

  private void compare(long rows, int place) {
    long expected =
        tables.state(owner, kept.get(place)).map(state -> rows(state).orElse(rows)).orElse(rows);
    if (rows != expected) {
      String finding =
          "has " + Plural.of(rows, "row") + " where the catalog counts " + Plural.number(expected);
      report(key.folder(), Damage.Kind.COUNTS, finding, only(place));
    }
  }

  private void list(TableMetadata table, Manifest manifest) {
    String uri = manifest.file().path();
    note(read, files.path(uri), Damage.Kind.MANIFEST, 0, 0, manifest.releases());
    try {
      if (manifest.file().content() != ManifestContent.DATA) {
        throw files.damaged(uri, "lists delete files, which Weir did not write");
      }
      for (DataFile file :
          tables.snapshots().dataFiles(table, manifest.snapshot(), manifest.file())) {
        note(
            unread,
            files.path(file.location()),
            Damage.Kind.DATA_FILE,
            file.fileSizeInBytes(),
            file.recordCount(),
            manifest.releases());
      }
    } catch (DamageException e) {
      report(e, manifest.releases());
    }
  }

  private @Nullable StoredSchema latestSchema(TableMetadata table) {
    int last = kept.size() - 1;
    return incomplete.get(last)
        ? null
        : tables
            .snapshot(key, table, kept.get(last))
            .map(
                snapshot ->
                    TableContents.withRank(
                        IcebergSchemas.fromIceberg(IcebergManifestReader.schema(table, snapshot))))
            .orElse(null);
  }

  /** Any file with a checksum that no readable metadata names may lie below the damage. */
  private void addUnreached() {
    // So may the files of the release before, since a release mostly keeps them.
    for (StoredFile file : unread.values()) {
      incomplete.stream()
          .filter(place -> place > 0 && file.releases().get(place - 1))
          .forEach(file.releases()::set);
    }
    if (!incomplete.isEmpty()) {
      for (String path : checksums.keySet()) {
        if (!read.containsKey(path) && !unread.containsKey(path)) {
          Damage.Kind kind = kindOf(path);
          note(
              unread,
              path,
              kind,
              0,
              0,
              kind == Damage.Kind.EARLIER_METADATA ? new BitSet() : incomplete);
        }
      }
    }
  }

  private Damage.Kind kindOf(String path) {
    String name = LakePaths.fileName(path);
    if (read.containsKey(path)) {
      return read.get(path).kind();
    }
    if (name.endsWith(".avro")) {
      return name.startsWith("snap-") ? Damage.Kind.MANIFEST_LIST : Damage.Kind.MANIFEST;
    }
    if (name.endsWith(".json")) {
      return Damage.Kind.EARLIER_METADATA;
    }
    return path.equals(key.folder()) ? Damage.Kind.TABLE : Damage.Kind.DATA_FILE;
  }

  private synchronized void note(
      Map<String, StoredFile> among,
      String path,
      Damage.Kind kind,
      long bytes,
      long rows,
      BitSet releases) {
    Checksum checksum = checksums.get(path);
    among
        .computeIfAbsent(
            path,
            unused ->
                new StoredFile(
                    path,
                    kind,
                    checksum,
                    checksum == null ? bytes : checksum.bytes(),
                    rows,
                    new BitSet()))
        .releases()
        .or(releases);
  }

  private synchronized void report(DamageException found, BitSet releases) {
    String path = found.damage().path();
    report(path, kindOf(path), found.problem(), releases);
    incomplete.or(releases);
  }

  private void report(String path, Damage.Kind kind, String finding, BitSet releases) {
    problems.computeIfAbsent(new Problem(path, kind, finding), unused -> new BitSet()).or(releases);
  }

  private static BitSet only(int place) {
    BitSet one = new BitSet();
    one.set(place);
    return one;
  }
}
