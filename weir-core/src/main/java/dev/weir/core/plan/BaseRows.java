package dev.weir.core.plan;

import static java.util.Objects.requireNonNull;

import dev.weir.core.engine.ColumnStatistics;
import dev.weir.core.parquet.FooterStatistics;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Type;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Describes the batch or table on which most of a plan's metrics are measured.
 *
 * @param size their number, or somewhat more
 */
public record BaseRows(Relation rows, Schema schema, long size) {
  /** Tells whether the rows come straight from a user's Parquet files, which are cheap to scan. */
  boolean isOutsideParquet() {
    Relation source = rows;
    while (source instanceof Select select && select.keepsAllRows()) {
      source = select.source();
    }
    return source instanceof Relation.ParquetFiles files && files.outside();
  }

  /** Returns the one scalar column that a metric depends on, if it depends on nothing else. */
  Optional<Field> soleColumn(Metric metric) {
    Expr aggregate = metric.aggregate();
    List<String> names = aggregate.columnNames().distinct().toList();
    boolean readsMore =
        aggregate.parts().stream()
            .anyMatch(part -> part instanceof Expr.UserSql || part instanceof Expr.Lookup);
    return readsMore || names.size() != 1
        ? Optional.empty()
        : schema
            .find(names.get(0))
            .filter(field -> !field.type().isNested() && field.type().kind() != Type.Kind.FOREIGN);
  }

  /**
   * Returns the footers' statistics of the columns, if these are all the rows of some files and the
   * column is at most renamed. Footers that Weir did not write are not believed.
   */
  Map<String, ColumnStatistics> footers(Collection<Field> columns) {
    Map<Field, String> stored = new HashMap<>();
    columns.forEach(column -> stored.put(column, column.name()));
    Relation source = rows;
    while (source instanceof Select select && select.keepsAllRows()) {
      if (!select.items().isEmpty()) {
        Map<String, String> renamed = new HashMap<>();
        for (Select.Item item : select.items()) {
          if (item.value() instanceof Expr.Column column) {
            renamed.put(item.name(), column.name());
          }
        }
        stored.values().retainAll(renamed.keySet());
        stored.replaceAll((column, name) -> requireNonNull(renamed.get(name)));
      }
      source = select.source();
    }
    Map<String, ColumnStatistics> footers = new HashMap<>();
    if (source instanceof Relation.ParquetFiles files && !files.outside() && !stored.isEmpty()) {
      Set<Field> wanted = new HashSet<>();
      stored.forEach((column, name) -> wanted.add(new Field(name, column.type())));
      Map<String, ColumnStatistics> found =
          FooterStatistics.read(files.files(), List.copyOf(wanted));
      stored.forEach(
          (column, name) -> footers.compute(column.name(), (key, none) -> found.get(name)));
    }
    return footers;
  }
}
