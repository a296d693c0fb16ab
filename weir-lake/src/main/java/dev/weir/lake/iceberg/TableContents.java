package dev.weir.lake.iceberg;

import dev.weir.core.Lists;
import dev.weir.core.check.Dataset;
import dev.weir.core.engine.Engine;
import dev.weir.core.gate.Rank;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.StoredSchema;
import dev.weir.core.sql.TableScan;
import dev.weir.core.sql.Type;
import dev.weir.lake.iceberg.io.DataFileVerifier;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;

/** Holds a table's schema and data files at one moment, and fetches files only to read rows. */
public final class TableContents {
  /** This is far above any id that Iceberg gives a column, so other engines ignore it. */
  private static final int RANK_ID = 1_000_000_000;

  private final StoredSchema stored;
  private final List<DataFile> entries;
  private final DataFileVerifier verifier;
  private final Map<String, Path> unpublished;

  /** Files that are not published yet are read at their places in {@code unpublished}. */
  TableContents(
      org.apache.iceberg.Schema schema,
      List<DataFile> entries,
      DataFileVerifier verifier,
      Map<String, Path> unpublished) {
    this(IcebergSchemas.fromIceberg(schema), entries, verifier, unpublished);
  }

  private TableContents(
      StoredSchema stored,
      List<DataFile> entries,
      DataFileVerifier verifier,
      Map<String, Path> unpublished) {
    this.stored = stored;
    this.entries = entries;
    this.verifier = verifier;
    this.unpublished = unpublished;
  }

  private TableScan scan(StoredSchema columns, boolean numbered) {
    List<DataFile> published =
        entries.stream().filter(file -> !unpublished.containsKey(file.location())).toList();
    Iterator<Path> opened = verifier.open(published).iterator();
    Map<String, Path> places = new HashMap<>(unpublished);
    published.forEach(file -> places.put(file.location(), opened.next()));
    return TableScan.of(
        columns,
        entries.stream().map(DataFile::location).toList(),
        numbered,
        new DataFileVerifier.Fetched(places, verifier));
  }

  /** Returns the columns of a data file, which are the table's and the {@link Rank}. */
  static StoredSchema withRank(StoredSchema stored) {
    Map<List<String>, Integer> ids = new HashMap<>(stored.ids());
    ids.put(List.of(Rank.COLUMN), RANK_ID);
    return new StoredSchema(Rank.addTo(stored.schema()), ids);
  }

  public Schema schema() {
    return stored.schema();
  }

  public long count() {
    return entries.stream().mapToLong(DataFile::recordCount).sum();
  }

  /**
   * Tells whether the manifests show a value in a column. They do not count every column of every
   * file.
   */
  public boolean isKnownToHaveValues(String column) {
    int id = stored.id(List.of(column));
    return entries.stream()
        .filter(file -> file.nullValueCounts() != null)
        .anyMatch(
            file ->
                file.nullValueCounts().getOrDefault(id, file.recordCount()) < file.recordCount());
  }

  /** Tells whether a column has a value in any row. */
  public boolean hasValues(String column, Engine engine) {
    return count() > 0
        && (isKnownToHaveValues(column)
            || engine.count(Select.from(rows()).filter(Sql.column(column).isNotNull()).first(1))
                > 0);
  }

  /** Returns the part of this version that lies in files which another version does not have. */
  public TableContents notIn(TableContents other) {
    Set<String> theirs = other.entries.stream().map(DataFile::location).collect(Collectors.toSet());
    List<DataFile> own = Lists.filter(entries, file -> !theirs.contains(file.location()));
    return new TableContents(stored, own, verifier, unpublished);
  }

  public Relation rows() {
    return count() == 0 ? new Relation.Empty(schema()) : scan(stored, false);
  }

  /** Returns the rows, each with its {@link Rank} and its {@link Position} among these files. */
  public Dataset ranked() {
    Schema all = Rank.addTo(schema()).with(new Field(Position.COLUMN, Type.BIGINT));
    return new Dataset(count() == 0 ? new Relation.Empty(all) : scan(withRank(stored), true), all);
  }

  /** Returns the rows, except those of {@link #ranked} that meet a condition. */
  public Relation without(Expr condition) {
    return condition.equals(Sql.FALSE)
        ? rows()
        : ranked().rows().where(Sql.not(condition)).columns(schema().names());
  }
}
