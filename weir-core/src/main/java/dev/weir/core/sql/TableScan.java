package dev.weir.core.sql;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Describes how to read a table, whoever wrote it and wherever it is stored. It is the only way in
 * which a table reaches an engine.
 *
 * <p>An engine only reads the data files. Deletes, partition values and the filter become ordinary
 * SQL in {@link #overDataFiles}, so they mean the same on every engine.
 *
 * @param schema the columns, which match those of the files by id. A column that a file lacks is
 *     null
 * @param files the data files, of which there is at least one
 * @param deletes the position deletes, with the columns of {@link #DELETES}
 * @param filter keeps the rows for which it is true
 * @param numbered whether to add {@link Position#COLUMN}. Deleted rows leave gaps in it
 */
public record TableScan(
    StoredSchema schema,
    List<ScanFile> files,
    Relation deletes,
    Expr filter,
    boolean numbered,
    Storage storage)
    implements Relation {
  /** Position deletes have Iceberg's columns: a file's location, and a row of it from 0. */
  public static final Schema DELETES =
      Schema.of(new Field("file_path", Type.TEXT), new Field("pos", Type.BIGINT));

  /**
   * Describes one data file of the table.
   *
   * @param location a URI or a path, as the table's metadata spells it
   * @param partition by column name, a literal of that column's type. Every row has it in place of
   *     what the file holds
   */
  public record ScanFile(String location, Map<String, Expr> partition) {}

  /** Gives an engine the bytes of data files. An engine must verify them before it reads any. */
  public interface Storage {
    /** Serves files that this process has just written, whose locations are their paths. */
    Storage LOCAL = Path::of;

    /** Returns where the engine can read a file, which for a bucket is a cached copy. */
    Path fetch(String location);

    /** Throws if the fetched files are not the bytes that were written. */
    default void verify(List<Path> files) {}

    /** Verifies only the files' footers, and the top-level columns with these ids. */
    default void verify(List<Path> files, Set<Integer> columnIds) {
      verify(files);
    }
  }

  /** Returns a scan of all rows of the files at these locations. */
  public static TableScan of(
      StoredSchema schema, List<String> locations, boolean numbered, Storage storage) {
    List<ScanFile> files = locations.stream().map(at -> new ScanFile(at, Map.of())).toList();
    return new TableScan(schema, files, new Empty(DELETES), Sql.TRUE, numbered, storage);
  }

  /** Fetches the data files, in their order. */
  public List<Path> fetch() {
    return files.stream().map(file -> storage.fetch(file.location())).toList();
  }

  @Override
  public <T> T accept(Visitor<T> visitor) {
    return visitor.tableScan(this);
  }

  /** Tells whether the table's rows are exactly those of its data files. */
  boolean isOnlyDataFiles() {
    return deletes instanceof Empty
        && filter.equals(Sql.TRUE)
        && files.stream().allMatch(file -> file.partition().isEmpty());
  }

  /** Returns the same rows as a query over a scan that {@link #isOnlyDataFiles}. */
  Relation overDataFiles() {
    List<String> locations = files.stream().map(ScanFile::location).toList();
    List<Select.Item> items = new ArrayList<>();
    schema.schema().fields().forEach(field -> items.add(value(field).as(field.name())));
    if (numbered) {
      items.add(Position.ITEM);
    }
    List<Integer> byLocation =
        IntStream.range(0, files.size())
            .boxed()
            .sorted((a, b) -> ValueOrder.compare(locations.get(a), locations.get(b)))
            .toList();
    Expr deleted = firstPosition(byLocation).plus(Sql.column("pos"));
    return of(schema, locations, true, storage)
        .where(Sql.not(Sql.foundIn(Position.KEY, deletes, List.of(deleted))))
        .select(items)
        .where(filter);
  }

  private Expr value(Field column) {
    Expr stored = Sql.column(column.name());
    if (files.stream().noneMatch(file -> file.partition().containsKey(column.name()))) {
      return stored;
    }
    return Position.chooseByFile(
        0,
        files.size(),
        i -> files.get(i).partition().getOrDefault(column.name(), stored).cast(column.type()));
  }

  /**
   * Finds the position of the first row of the file that a delete names, by a binary search. It is
   * null for a file that is not in this scan.
   */
  private Expr firstPosition(List<Integer> sorted) {
    int middle = sorted.size() / 2;
    Expr path = Sql.column("file_path");
    Expr pivot = Sql.literal(files.get(sorted.get(middle)).location());
    return middle == 0
        ? Sql.literal(Position.of(sorted.get(0), 1)).onlyIf(path.eq(pivot))
        : Sql.ifElse(
            path.lt(pivot),
            firstPosition(sorted.subList(0, middle)),
            firstPosition(sorted.subList(middle, sorted.size())));
  }
}
