package dev.weir.core.gate;

import dev.weir.core.Names;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Says how a delivery that was published under an earlier contract may differ from today's columns.
 * Those that were added since are null, and those that were removed are left out.
 *
 * @param stored the columns that the table has, in its order
 * @param added the columns that may have been declared after the delivery came
 */
public record SchemaBackfill(Set<String> stored, Set<String> added) {
  /**
   * A new column is not taken for an added one while the file has one that the table is to lose.
   */
  boolean mayBeAdded(String column, AbsentColumns.Layout file) {
    if (!added.contains(column) || file.matches() == 0) {
      return false;
    }
    Set<String> names = stored.stream().map(Names::letters).collect(Collectors.toSet());
    return stored.contains(column)
        || file.unknown().stream().map(Names::letters).noneMatch(names::contains);
  }
}
