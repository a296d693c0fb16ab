package dev.weir.lake.iceberg;

import dev.weir.core.Lists;
import dev.weir.core.check.Dataset;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.TableWriteSpec;
import dev.weir.core.engine.WrittenFile;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.StoredSchema;
import dev.weir.lake.catalog.ChecksumStore;
import dev.weir.lake.catalog.ReleaseHistory;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.lake.iceberg.io.IcebergCalls;
import dev.weir.lake.iceberg.io.LakeFiles;
import dev.weir.lake.iceberg.io.LakePaths;
import dev.weir.lake.store.Checksum;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableMetadata;

/**
 * Restores lost data files from a version of their table that has been made again. A file with the
 * same bytes goes back in its place. Otherwise its rows are written to a new file, which takes its
 * place in every release.
 */
public final class DataFileRestorer {
  private final PublishedTables tables;
  private final LakeFiles files;
  private final TableKey key;
  private final EngineSession session;
  private final Lease lease;

  /** Says what shows that a rebuilt file has the original's rows, the strongest first. */
  public enum Proof {
    CHECKSUM,
    DIGEST,
    /** The same raw copies, contracts and clock gave the same counts, and all intact rows. */
    DERIVATION,
    /** The lake kept no contract. Another gave the same columns and counts, and all intact rows. */
    AGREEMENT
  }

  /**
   * A version of the table that has been made again.
   *
   * @param weakest the weakest proof that the way in which it was made allows
   * @param needsWitness whether that proof holds only if some intact file has been made again too
   */
  public record Remade(IcebergTables tables, long release, Proof weakest, boolean needsWitness) {}

  DataFileRestorer(PublishedTables tables, TableKey key, EngineSession session, Lease lease) {
    this.tables = tables;
    this.files = tables.files();
    this.key = key;
    this.session = session;
    this.lease = lease;
  }

  /**
   * Restores those of the lost files in a release for which there is a proof, and returns it.
   *
   * @param lost the releases that need each of the table's lost files, by its path
   */
  public Map<String, Proof> restore(long release, Map<String, List<Long>> lost, Remade remade) {
    return IcebergCalls.guarded("restore " + key, () -> compare(release, lost, remade));
  }

  private Map<String, Proof> compare(long release, Map<String, List<Long>> lost, Remade remade)
      throws IOException {
    PublishedTables other = remade.tables().repair().tables();
    PublishedTables.Version mine = tables.version(key, release).orElse(null);
    PublishedTables.Version theirs = other.version(key, remade.release()).orElse(null);
    Map<String, Proof> proofs = new TreeMap<>();
    if (mine == null || theirs == null) {
      return proofs;
    }
    Set<String> gone =
        new HashSet<>(
            Lists.filter(
                Lists.map(mine.dataFiles(), DataFile::location),
                uri -> lost.containsKey(files.path(uri))));
    files.lookUp(Lists.map(mine.dataFiles(), DataFile::location));
    other.files().lookUp(Lists.map(theirs.dataFiles(), DataFile::location));
    Map<Object, List<DataFile>> twins =
        new HashMap<>(
            Lists.groupBy(
                Lists.filter(theirs.dataFiles(), file -> !gone.contains(file.location())),
                file -> identity(other, file)));
    Set<String> settled = new HashSet<>();
    for (DataFile file : mine.dataFiles()) {
      DataFile twin =
          Lists.find(
                  twins.getOrDefault(identity(tables, file), List.of()),
                  each -> !settled.contains(each.location()))
              .orElse(null);
      if (twin != null) {
        settled.addAll(List.of(file.location(), twin.location()));
        if (gone.remove(file.location())) {
          putBack(other, twin, file);
          proofs.put(files.path(file.location()), Proof.CHECKSUM);
        }
      }
    }
    RebuiltRows.Side original = side(tables, mine, settled);
    RebuiltRows.Side again = side(other, theirs, settled);
    if (gone.isEmpty()
        || !original.contents().schema().equals(again.contents().schema())
        || again.files().stream().anyMatch(file -> gone.contains(file.location()))) {
      return proofs;
    }
    boolean isCredible =
        !remade.needsWitness()
            || !settled.isEmpty()
            || original.files().size() > gone.size()
            || hasEarlierWitness(release, lost.keySet(), other);
    Proof weakest = isCredible ? remade.weakest() : Proof.DIGEST;
    Map<String, List<DataFile>> successors = new HashMap<>();
    Map<String, Path> written = new HashMap<>();
    for (RebuiltRows.Share share :
        new RebuiltRows(original, again, gone, session).find().orElse(List.of())) {
      List<String> paths = Lists.map(share.files(), file -> files.path(file.location()));
      // Nothing tells which rows were in which file, so no release may have only some of them.
      if (paths.stream().map(lost::get).distinct().count() == 1) {
        write(share, original.schema(), weakest, successors, written)
            .ifPresent(proof -> paths.forEach(path -> proofs.put(path, proof)));
      }
    }
    if (!successors.isEmpty()) {
      swap(mine.table(), successors, written);
    }
    return proofs;
  }

  /** Tells whether the last earlier release that has intact files has come out with their rows. */
  private boolean hasEarlierWitness(long release, Set<String> lost, PublishedTables other) {
    List<Long> earlier =
        new ArrayList<>(
            Lists.filter(
                new ReleaseHistory(tables.pointers().database()).kept(), kept -> kept < release));
    Collections.reverse(earlier);
    for (long then : earlier) {
      RebuiltRows.Side intact =
          tables
              .version(key, then)
              .map(
                  version ->
                      side(tables, version, Set.of())
                          .where(file -> !lost.contains(files.path(file.location()))))
              .orElse(null);
      if (intact != null && !intact.files().isEmpty()) {
        return other
            .version(key, then)
            .filter(
                version -> RebuiltRows.contains(side(other, version, Set.of()), intact, session))
            .isPresent();
      }
    }
    return false;
  }

  /** A file of format 1 may have no checksum, and is then identical only to itself. */
  private static Object identity(PublishedTables lake, DataFile file) {
    return lake.files()
        .checksum(file.location())
        .<Object>map(checksum -> checksum)
        .orElse(file.location());
  }

  private static RebuiltRows.Side side(
      PublishedTables lake, PublishedTables.Version version, Set<String> settled) {
    return new RebuiltRows.Side(
        IcebergManifestReader.schema(version.table(), version.snapshot()),
        Lists.filter(version.dataFiles(), file -> !settled.contains(file.location())),
        lake.verifier());
  }

  private void putBack(PublishedTables other, DataFile twin, DataFile file) throws IOException {
    List<Path> place = other.verifier().open(List.of(twin));
    other.verifier().verify(place);
    putBack(Files.copy(place.get(0), session.scratch().newFile("part.parquet")), file);
  }

  private void putBack(Path copy, DataFile file) throws IOException {
    files.storage().forget(LakePaths.plain(file.location()));
    files.storage().adopt(copy, LakePaths.plain(file.location()));
  }

  /** Writes a share's rows under the original's column ids, and keeps them if there is a proof. */
  private Optional<Proof> write(
      RebuiltRows.Share share,
      org.apache.iceberg.Schema schema,
      Proof weakest,
      Map<String, List<DataFile>> successors,
      Map<String, Path> written)
      throws IOException {
    DataFile first = share.files().get(0);
    long count = share.files().stream().mapToLong(DataFile::recordCount).sum();
    StoredSchema stored = TableContents.withRank(IcebergSchemas.fromIceberg(schema));
    TableWriteSpec spec =
        new TableWriteSpec(session.scratch().newFile("part"), stored, false, count);
    Dataset rows = share.rows();
    Dataset ordered =
        spec.isLarge() ? rows : rows.with(Select.from(rows.rows()).orderBy(Position.KEY));
    // The number in a file's name is its place among the files of its commit.
    String start =
        key.folder() + "/data/" + LakePaths.fileName(first.location()).replaceFirst("-.*", "-");
    Map<String, Path> places = new HashMap<>();
    List<DataFile> made = new ArrayList<>();
    for (WrittenFile file :
        StagedDataFiles.write(ordered.as(stored.schema()), spec, key.toString(), session)) {
      ParquetConformance.apply(file.path());
      if (share.files().size() == 1
          && files.checksum(first.location()).equals(Optional.of(Checksum.of(file.path())))) {
        putBack(file.path(), first);
        return Optional.of(Proof.CHECKSUM);
      }
      String location = files.locations().uri(start + UUID.randomUUID() + ".parquet");
      places.put(location, file.path());
      made.add(
          DataFiles.builder(PartitionSpec.unpartitioned())
              .withPath(location)
              .withFormat(FileFormat.PARQUET)
              .withRecordCount(file.rows())
              .withFileSizeInBytes(Files.size(file.path()))
              .build());
    }
    ChecksumStore catalog = new ChecksumStore(tables.pointers().database());
    List<String> recorded =
        share.files().stream()
            .flatMap(file -> catalog.digest(files.path(file.location())).stream())
            .toList();
    Proof proof = weakest;
    if (recorded.size() == share.files().size()) {
      Map<Integer, String> digests =
          RowDigests.of(
              new TableContents(schema, made, tables.verifier(), places), session.engine());
      if (sum(digests.values()).compareTo(sum(recorded)) != 0) {
        return Optional.empty();
      }
      digests.forEach((place, digest) -> files.keepDigest(made.get(place).location(), digest));
      proof = Proof.DIGEST;
    } else if (weakest.compareTo(Proof.DIGEST) <= 0) {
      return Optional.empty();
    }
    share.files().forEach(file -> successors.put(file.location(), List.of()));
    successors.put(first.location(), made);
    written.putAll(places);
    return Optional.of(proof);
  }

  private static BigDecimal sum(Collection<String> digests) {
    return digests.stream().map(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  private void swap(
      TableMetadata table, Map<String, List<DataFile>> successors, Map<String, Path> written)
      throws IOException {
    MultiTableCommit commit = new MultiTableCommit(tables);
    new MetadataRewrite(tables, table, successors, Map.of(), written)
        .addTo(
            commit,
            key,
            snapshot ->
                tables.snapshots().dataFiles(table, snapshot).stream()
                    .flatMap(
                        file -> successors.getOrDefault(file.location(), List.of(file)).stream())
                    .toList());
    for (Map.Entry<String, Path> file : written.entrySet()) {
      files.adopt(file.getValue(), file.getKey());
    }
    List<String> replaced = Lists.map(successors.keySet(), files::path);
    commit.apply(lease, () -> new ChecksumStore(tables.pointers().database()).remove(replaced));
    files.delete(replaced);
  }
}
