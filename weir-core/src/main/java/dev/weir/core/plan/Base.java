package dev.weir.core.plan;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Type;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * The rows that most metrics are about.
 *
 * @param size their number, or somewhat more
 */
public record Base(Relation rows, Schema schema, long size) {
  /** The one scalar column that a metric depends on, if it depends on nothing else. */
  Optional<Field> soleColumn(Metric metric) {
    Set<String> names = new HashSet<>();
    for (Expr part : metric.aggregate().parts()) {
      if (part instanceof Expr.UserSql || part instanceof Expr.Lookup) {
        return Optional.empty();
      }
      if (part instanceof Expr.Column column) {
        names.add(column.name());
      }
    }
    return names.size() == 1
        ? schema
            .find(names.iterator().next())
            .filter(field -> !field.type().isNested() && field.type().kind() != Type.Kind.FOREIGN)
        : Optional.empty();
  }

  /** The files, if these rows are all of theirs with no column renamed or computed. */
  Optional<Relation.ParquetFiles> files() {
    Relation source = rows;
    while (source instanceof Select select && select.isPlainProjection()) {
      source = select.source();
    }
    return source instanceof Relation.ParquetFiles files ? Optional.of(files) : Optional.empty();
  }
}
