package dev.weir.core.check;

import dev.weir.core.plan.BaseRows;
import dev.weir.core.result.Sample;
import dev.weir.core.result.SensitiveValueFilter;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Holds the data that checks judge: a batch, its table's earlier rows, and the other tables.
 *
 * @param table the name by which SQL reads the table
 * @param batch the new rows, with {@link Position#COLUMN}
 * @param size their number, or somewhat more
 * @param earlier the rows that the table keeps beside them, in the batch's columns
 * @param files the names of the batch's files, by index; empty if it comes from none
 * @param spelled the typed columns whose delivered text the batch also has, by {@link #textColumn}
 */
public record CheckScope(
    String table,
    Dataset batch,
    long size,
    Relation earlier,
    Tables others,
    List<String> files,
    Set<String> spelled) {
  /** Returns the scope of rows that are a whole table and come from no file. */
  public static CheckScope of(String table, Dataset rows, Tables others) {
    return new CheckScope(
        table, rows, 0, new Relation.Empty(rows.schema()), others, List.of(), Set.of());
  }

  public static String textColumn(String column) {
    return Position.RESERVED_PREFIX + "text_" + column;
  }

  public CheckScope with(Relation rows) {
    return new CheckScope(table, batch.with(rows), size, earlier, others, files, spelled);
  }

  /** Adds a column for each of the names that is a {@link ColumnPath}. */
  CheckScope withPaths(List<String> names) {
    if (names.stream().allMatch(name -> batch.schema().has(name))) {
      return this;
    }
    List<String> carried =
        batch.rows().isKnownEmpty()
            ? List.of()
            : Sql.concat(
                List.of(Position.COLUMN), spelled.stream().map(CheckScope::textColumn).toList());
    Dataset fresh = batch.withPaths(names, carried);
    Relation kept = batch.with(earlier).withPaths(names).rows();
    return new CheckScope(table, fresh, size, kept, others, files, spelled);
  }

  public BaseRows base() {
    return new BaseRows(batch.rows(), batch.schema(), size);
  }

  /** Returns the table as it would be published. */
  public Dataset whole() {
    return batch.with(Sql.union(earlier, batch.visible()));
  }

  /** Returns all tables by name, this one as it would be published. */
  public Tables tables() {
    return others.with(Tables.lazy(Set.of(table), unused -> Optional.of(whole())));
  }

  /** Returns a filter for the hidden columns of the batch and the other tables. */
  public SensitiveValueFilter filter() {
    return column ->
        column.table().equals(table) ? batch.whyHidden(column) : others.filter().whyHidden(column);
  }

  public Sample sample(
      long position, Map<String, @Nullable Object> values, @Nullable String reason) {
    return new Sample(
        files.size() > 1 ? files.get(Position.fileIndex(position)) : null,
        files.isEmpty() ? null : Position.line(position),
        values,
        reason);
  }
}
