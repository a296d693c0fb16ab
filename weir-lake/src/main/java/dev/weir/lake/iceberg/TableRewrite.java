package dev.weir.lake.iceberg;

import dev.weir.core.Lists;
import dev.weir.core.check.Dataset;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Row;
import dev.weir.core.engine.TableWriteSpec;
import dev.weir.core.engine.WrittenFile;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.StoredSchema;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.iceberg.io.IcebergCalls;
import dev.weir.lake.iceberg.io.LakePaths;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;

/**
 * Changes the rows of one Iceberg table in all of its snapshots at once. The snapshots keep their
 * ids and tags, and nobody sees the change until it is committed.
 */
public final class TableRewrite {
  private final PublishedTables tables;
  private final TableKey key;
  private final TableMetadata table;

  /** These data files give way to others, or to none, in each snapshot that has them. */
  private final Map<String, List<DataFile>> successors = new HashMap<>();

  /** These snapshots, by id, get new files in place of all that they have. */
  private final Map<Long, List<DataFile>> replaced = new HashMap<>();

  private final Set<Long> settled = new HashSet<>();
  private final Map<String, Path> unpublished = new HashMap<>();
  private final Map<String, String> digests = new HashMap<>();

  TableRewrite(PublishedTables tables, TableKey key, String location) {
    this.tables = tables;
    this.key = key;
    this.table = tables.metadata(key, location);
  }

  private Optional<Snapshot> snapshot(long release) {
    return tables.version(key, release).map(PublishedTables.Version::snapshot);
  }

  /** Returns a number that is equal for the releases in which the table is the same. */
  public Optional<Long> version(long release) {
    return snapshot(release).map(Snapshot::snapshotId);
  }

  /** Returns the table as a release has it now. */
  public Optional<TableContents> before(long release) {
    return snapshot(release).map(snapshot -> contents(snapshot, filesBefore(snapshot)));
  }

  /** Returns the table as a release will have it. */
  public Optional<TableContents> after(long release) {
    return snapshot(release).map(snapshot -> contents(snapshot, filesAfter(snapshot)));
  }

  public boolean changes(long release) {
    return snapshot(release).filter(its -> !filesBefore(its).equals(filesAfter(its))).isPresent();
  }

  public boolean isChanged() {
    return !successors.isEmpty() || !replaced.isEmpty();
  }

  /** Returns each data file of any snapshot once, in a part for each schema. */
  public List<TableContents> before() {
    return Lists.map(parts(snapshot -> true, this::filesBefore), this::contents);
  }

  /** Returns the same as it will be. */
  public List<TableContents> after() {
    return Lists.map(parts(snapshot -> true, this::filesAfter), this::contents);
  }

  private List<DataFile> filesBefore(Snapshot snapshot) {
    return tables.snapshots().dataFiles(table, snapshot);
  }

  private List<DataFile> filesAfter(Snapshot snapshot) {
    List<DataFile> whole = replaced.get(snapshot.snapshotId());
    return whole != null
        ? whole
        : filesBefore(snapshot).stream()
            .flatMap(file -> successors.getOrDefault(file.location(), List.of(file)).stream())
            .toList();
  }

  private record Part(Snapshot first, List<DataFile> files) {}

  /** A file goes by its first snapshot, because later ones can only have added and widened. */
  private Collection<Part> parts(
      Predicate<Snapshot> isChosen, Function<Snapshot, List<DataFile>> filesOf) {
    Map<Integer, Part> bySchema = new LinkedHashMap<>();
    Set<String> seen = new HashSet<>();
    List<Snapshot> snapshots = new ArrayList<>(Lists.filter(table.snapshots(), isChosen));
    snapshots.sort(Comparator.comparingLong(Snapshot::sequenceNumber));
    for (Snapshot snapshot : snapshots) {
      for (DataFile file : filesOf.apply(snapshot)) {
        if (seen.add(file.location())) {
          bySchema
              .computeIfAbsent(snapshot.schemaId(), id -> new Part(snapshot, new ArrayList<>()))
              .files()
              .add(file);
        }
      }
    }
    return bySchema.values();
  }

  private TableContents contents(Part part) {
    return contents(part.first(), part.files());
  }

  private TableContents contents(Snapshot snapshot, List<DataFile> files) {
    return new TableContents(
        IcebergManifestReader.schema(table, snapshot), files, tables.verifier(), unpublished);
  }

  /** Leaves a release's version of the table alone from now on. */
  public void settle(long release) {
    version(release).ifPresent(settled::add);
  }

  /**
   * Gives a release's version of the table other rows, and settles it.
   *
   * @param unbounded the columns whose bounds no manifest may have
   */
  public void replace(long release, Dataset rows, Set<String> unbounded, EngineSession session) {
    Snapshot snapshot = snapshot(release).orElse(null);
    if (snapshot != null) {
      var bounded = ColumnBounds.columns(IcebergManifestReader.schema(table, snapshot), unbounded);
      replaced.put(snapshot.snapshotId(), write(snapshot, rows, "000000", bounded, session));
      settled.add(snapshot.snapshotId());
    }
  }

  /**
   * Removes rows from all versions that are not settled.
   *
   * @param finder picks from rows as {@link TableContents#ranked} has them, and gives positions
   */
  public void remove(Function<Dataset, Relation> finder, EngineSession session) {

    for (Part part : parts(its -> !settled.contains(its.snapshotId()), this::filesBefore)) {
      Relation found = finder.apply(contents(part).ranked());
      Relation byFile =
          found
              .select(Sql.min(Position.VALUE).as(Position.COLUMN))
              .groupBy(List.of(Position.FILE_INDEX));
      for (Row row : found.isKnownEmpty() ? List.<Row>of() : session.engine().rows(byFile)) {
        DataFile file = part.files().get(Position.fileIndex(row.count(Position.COLUMN)));
        Dataset rows = contents(part.first(), List.of(file)).ranked();
        Expr stays = Sql.not(Position.isIn(session.materialize(finder.apply(rows)).rows()));
        Dataset ordered = rows.with(Select.from(rows.rows()).filter(stays).orderBy(Position.KEY));
        // The number in a file's name is its place among the files of its commit.
        String number = LakePaths.fileName(file.location()).replaceFirst("-.*", "");
        successors.put(file.location(), write(part.first(), ordered, number, List.of(), session));
      }
    }
  }

  private List<DataFile> write(
      Snapshot snapshot,
      Dataset rows,
      String number,
      List<Types.NestedField> bounded,
      EngineSession session) {
    long count = session.engine().count(rows.rows());
    if (count == 0) {
      return List.of();
    }
    StoredSchema stored =
        TableContents.withRank(
            IcebergSchemas.fromIceberg(IcebergManifestReader.schema(table, snapshot)));
    TableWriteSpec spec =
        new TableWriteSpec(session.scratch().newFile("part"), stored, false, count);
    List<DataFile> files = new ArrayList<>();
    for (WrittenFile file :
        StagedDataFiles.write(rows.as(stored.schema()), spec, key.toString(), session)) {
      ParquetConformance.apply(file.path());
      String location =
          tables
              .files()
              .locations()
              .uri(key.folder() + "/data/" + number + "-" + UUID.randomUUID() + ".parquet");
      unpublished.put(location, file.path());
      files.add(
          DataFiles.builder(PartitionSpec.unpartitioned())
              .withPath(location)
              .withFormat(FileFormat.PARQUET)
              .withFileSizeInBytes(file.path().toFile().length())
              .withMetrics(
                  IcebergCalls.guarded(
                      "read " + file.path(), () -> ColumnBounds.of(file.path(), bounded)))
              .build());
    }
    if (!files.isEmpty()) {
      // A repair could never make these bytes again, so it needs another proof of their rows.
      RowDigests.of(contents(snapshot, files), session.engine())
          .forEach((place, digest) -> digests.put(files.get(place).location(), digest));
    }
    return files;
  }

  /** Writes the new metadata, and moves the new files into the lake. */
  void addTo(MultiTableCommit commit) throws IOException {
    new MetadataRewrite(tables, table, successors, replaced, unpublished)
        .addTo(commit, key, this::filesAfter);
    for (Map.Entry<String, Path> file : unpublished.entrySet()) {
      tables.files().adopt(file.getValue(), file.getKey());
    }
    digests.forEach(tables.files()::keepDigest);
  }
}
