package dev.weir.lake.iceberg;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Row;
import dev.weir.core.engine.TableWriteSpec;
import dev.weir.core.engine.WrittenFile;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.StoredSchema;
import dev.weir.lake.iceberg.io.DataFileVerifier;
import dev.weir.lake.iceberg.io.LakeFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Writes the data files of a staged table, and tracks those that it keeps, gains and loses. */
final class StagedDataFiles {
  /** Small files are joined once a partition has so many, so that their number stays bounded. */
  private static final int MOST_SMALL_FILES = 32;

  private static final long SMALL_BYTES = 4 << 20;

  private final LakeFiles storage;
  private final DataFileVerifier verifier;
  private final List<DataFile> files;
  private final List<DataFile> removed = new ArrayList<>();

  /** This has the new working files, by the locations that they will be published at. */
  private final Map<String, Path> unpublished = new HashMap<>();

  private final Map<String, String> digests = new HashMap<>();

  private int written;

  StagedDataFiles(PublishedTables tables, List<DataFile> published) {
    this.storage = tables.files();
    this.verifier = tables.verifier();
    this.files = new ArrayList<>(published);
  }

  boolean isChanged() {
    return !removed.isEmpty() || !unpublished.isEmpty();
  }

  TableContents contents(Table table) {
    return contents(table, List.copyOf(files));
  }

  private TableContents contents(Table table, List<DataFile> chosen) {
    return new TableContents(table.schema(), chosen, verifier, Map.copyOf(unpublished));
  }

  void add(Table table, Dataset rows, long count, EngineSession session) {
    write(table, rows, count, session);
    List<DataFile> crowded =
        files.stream()
            .filter(file -> file.fileSizeInBytes() < SMALL_BYTES)
            .collect(
                Collectors.groupingBy(
                    file -> partitionOf(file), LinkedHashMap::new, Collectors.toList()))
            .values()
            .stream()
            .filter(small -> small.size() >= MOST_SMALL_FILES)
            .flatMap(List::stream)
            .toList();
    TableContents joined = contents(table, crowded);
    write(table, joined.ranked(), joined.count(), session);
    remove(crowded);
  }

  private static List<String> partitionOf(DataFile file) {
    StructLike partition = file.partition();
    return Sql.concat(
        List.of(String.valueOf(file.specId())),
        IntStream.range(0, partition.size())
            .mapToObj(i -> String.valueOf(partition.get(i, Object.class)))
            .toList());
  }

  /** Rewrites only the files that have both rows that go and rows that stay. */
  long delete(Table table, Relation found, Expr condition, EngineSession session) {
    if (found.isKnownEmpty()) {
      return 0;
    }
    List<DataFile> touched = new ArrayList<>();
    List<DataFile> mixed = new ArrayList<>();
    long deleted = 0;
    long staying = 0;
    Relation byFile =
        found
            .select(Sql.min(Position.VALUE).as(Position.COLUMN), Sql.COUNT_ROWS.as("n"))
            .groupBy(List.of(Position.FILE_INDEX))
            .orderBy(List.of(Position.VALUE));
    for (Row row : session.engine().rows(byFile)) {
      DataFile file = files.get(Position.fileIndex(row.count(Position.COLUMN)));
      touched.add(file);
      deleted += row.count("n");
      if (row.count("n") < file.recordCount()) {
        mixed.add(file);
        staying += file.recordCount() - row.count("n");
      }
    }
    Dataset rows = contents(table, mixed).ranked();
    write(table, rows.with(rows.rows().where(Sql.not(condition.isTrue()))), staying, session);
    remove(touched);
    return deleted;
  }

  private void remove(List<DataFile> gone) {
    Set<String> locations = gone.stream().map(DataFile::location).collect(Collectors.toSet());
    files.removeIf(file -> locations.contains(file.location()));
    for (DataFile file : gone) {
      if (unpublished.remove(file.location()) == null) {
        removed.add(file);
      }
    }
  }

  private void write(Table table, Dataset rows, long count, EngineSession session) {
    if (count == 0) {
      return;
    }
    StoredSchema stored = TableContents.withRank(IcebergSchemas.fromIceberg(table.schema()));
    Relation typed = rows.as(stored.schema());
    TablePartitioning partitions = new TablePartitioning(table.spec());
    boolean isPartitioned = table.spec().isPartitioned();
    if (isPartitioned) {
      partitions.requireFew(typed, session.engine());
      var label = partitions.label().as(TableWriteSpec.PARTITION);
      typed = typed.select(Sql.keep(stored.schema().names()), label);
    }
    TableWriteSpec spec =
        new TableWriteSpec(session.scratch().newFile("part"), stored, isPartitioned, count);
    List<WrittenFile> made = write(typed, spec, table.name(), session);
    List<StructLike> values =
        isPartitioned
            ? partitions.of(made.stream().map(WrittenFile::path).toList(), stored, session.engine())
            : List.of();
    for (int i = 0; i < made.size(); i++) {
      WrittenFile file = made.get(i);
      ParquetConformance.apply(file.path());
      files.add(
          stage(
              table, table.spec(), file.path(), file.rows(), isPartitioned ? values.get(i) : null));
    }
  }

  /** Describes a new file. Its name is numbered, so that files are read in the order written. */
  private DataFile stage(
      Table table, PartitionSpec spec, Path file, long rows, @Nullable StructLike partition) {
    String folder = storage.locations().uri(storage.path(table.location()));
    String location =
        String.format(Locale.ROOT, "%s/data/%06d-%s.parquet", folder, written++, UUID.randomUUID());
    unpublished.put(location, file);
    DataFiles.Builder entry =
        DataFiles.builder(spec)
            .withPath(location)
            .withFormat(FileFormat.PARQUET)
            .withRecordCount(rows)
            .withFileSizeInBytes(file.toFile().length());
    return (partition == null ? entry : entry.withPartition(partition)).build();
  }

  /**
   * Replaces each file that marks one of these columns as a 32-bit integer, as format 1 did. Spark
   * cannot read such a file once the column is wider. The copy keeps the file's place in the list,
   * so positions that have been found stay true.
   */
  void replaceAnnotated(Table table, Set<Integer> columnIds, EngineSession session) {
    for (int i = 0; i < files.size(); i++) {
      DataFile file = files.get(i);
      if (unpublished.containsKey(file.location())) {
        continue;
      }
      List<Path> place = verifier.open(List.of(file));
      verifier.verify(place, Set.of());
      Path copy = session.scratch().newFile("part.parquet");
      if (ParquetConformance.annotatesInteger(place.get(0), columnIds)) {
        verifier.verify(place);
        ParquetConformance.copy(place.get(0), copy);
        PartitionSpec spec = requireNonNull(table.specs().get(file.specId()));
        StructLike partition =
            spec.isPartitioned() ? TablePartitioning.widened(spec, file.partition()) : null;
        files.set(i, stage(table, spec, copy, file.recordCount(), partition));
        removed.add(file);
      }
    }
  }

  void takeDigests(Table table, Engine engine) {
    List<DataFile> added = Lists.filter(files, file -> unpublished.containsKey(file.location()));
    if (!added.isEmpty()) {
      RowDigests.of(contents(table, added), engine)
          .forEach((place, digest) -> digests.put(added.get(place).location(), digest));
    }
  }

  /** Moves the new files into the lake, and makes one snapshot. */
  void commitTo(Transaction transaction, List<Types.NestedField> bounded) throws IOException {
    List<DataFile> added = new ArrayList<>();
    for (DataFile file : files) {
      Path local = unpublished.get(file.location());
      if (local != null) {
        added.add(
            bounded.isEmpty()
                ? file
                : DataFiles.builder(transaction.table().specs().get(file.specId()))
                    .copy(file)
                    .withMetrics(ColumnBounds.of(local, bounded))
                    .build());
        storage.adopt(local, file.location());
        Optional.ofNullable(digests.get(file.location()))
            .ifPresent(digest -> storage.keepDigest(file.location(), digest));
      }
    }
    if (removed.isEmpty()) {
      AppendFiles append = transaction.newAppend();
      added.forEach(append::appendFile);
      append.commit();
    } else {
      OverwriteFiles overwrite = transaction.newOverwrite();
      removed.forEach(overwrite::deleteFile);
      added.forEach(overwrite::addFile);
      overwrite.commit();
    }
  }

  /** Writes working files, and proves that they have as many rows as the spec says. */
  static List<WrittenFile> write(
      Relation rows, TableWriteSpec spec, String table, EngineSession session) {
    List<WrittenFile> made = session.writer().writeTable(rows, spec);
    long total = made.stream().mapToLong(WrittenFile::rows).sum();
    if (total != spec.rows()) {
      throw WeirException.couldNotRun(
          "of %s for %s, %s were written. This is a fault in Weir; please report it."
              .formatted(Plural.of(spec.rows(), "row"), table, Plural.number(total)));
    }
    return made;
  }
}
