package dev.weir.lake.iceberg;

import dev.weir.core.check.Dataset;
import dev.weir.core.gate.Rank;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.StoredSchema;
import dev.weir.core.sql.Type;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;

/** A table's schema and data files at one moment. The files are fetched only if rows are read. */
public final class Contents {
  /** Far above any id that Iceberg gives a column, so other engines pass over it. */
  private static final int RANK_ID = 1_000_000_000;

  private final StoredSchema stored;
  private final long count;
  private final Supplier<List<Path>> files;
  private final DataFileVerifier verifier;

  private Contents(
      StoredSchema stored, long count, Supplier<List<Path>> files, DataFileVerifier verifier) {
    this.stored = stored;
    this.count = count;
    this.files = files;
    this.verifier = verifier;
  }

  /** Files that are not published yet are read at their places in {@code unpublished}. */
  static Contents of(
      org.apache.iceberg.Schema schema,
      List<DataFile> entries,
      DataFileVerifier verifier,
      Map<String, Path> unpublished) {
    return new Contents(
        Schemas.fromIceberg(schema),
        entries.stream().mapToLong(DataFile::recordCount).sum(),
        () -> {
          Iterator<Path> published =
              verifier
                  .open(
                      entries.stream()
                          .filter(file -> !unpublished.containsKey(file.location()))
                          .toList())
                  .iterator();
          return entries.stream()
              .map(
                  file ->
                      Objects.requireNonNullElseGet(
                          unpublished.get(file.location()), published::next))
              .toList();
        },
        verifier);
  }

  /** The columns that a data file holds: the table's, and the {@link Rank}. */
  static StoredSchema withRank(StoredSchema stored) {
    Map<List<String>, Integer> ids = new HashMap<>(stored.ids());
    ids.put(List.of(Rank.COLUMN), RANK_ID);
    return new StoredSchema(Rank.addTo(stored.schema()), ids);
  }

  public Schema schema() {
    return stored.schema();
  }

  public long count() {
    return count;
  }

  public Relation rows() {
    return count == 0
        ? new Relation.Empty(schema())
        : new Relation.StoredFiles(files.get(), stored, false, verifier);
  }

  /** The rows, each with its {@link Rank} and its {@link Position} among these files. */
  public Dataset ranked() {
    Schema all = Rank.addTo(schema()).with(new Field(Position.COLUMN, Type.BIGINT));
    return new Dataset(
        count == 0
            ? new Relation.Empty(all)
            : new Relation.StoredFiles(files.get(), withRank(stored), true, verifier),
        all,
        Set.of());
  }

  /** The rows but for those of {@link #ranked} that meet a condition. */
  public Relation without(Expr condition) {
    return condition.equals(Sql.FALSE)
        ? rows()
        : ranked().rows().where(Sql.not(condition)).columns(schema().names());
  }
}
