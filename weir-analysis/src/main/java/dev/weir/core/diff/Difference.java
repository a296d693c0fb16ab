package dev.weir.core.diff;

import dev.weir.core.ExitCode;
import dev.weir.core.check.SensitiveStructKeys;
import dev.weir.core.sql.Field;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Says what differs between two datasets. Rows are compared in the columns that both have.
 *
 * @param unchanged rows of the first that the second has too, counting copies
 * @param changed always 0 unless rows are paired by a key or by their order
 * @param changedColumns for each column that changed, in how many rows
 * @param repeatedKeys how many of the keys with a difference have several rows on one side
 * @param hidden for each column whose values are not shown, the reason
 */
public record Difference(
    boolean same,
    Extent first,
    Extent second,
    List<ColumnChange> schema,
    long unchanged,
    long removed,
    long added,
    long changed,
    Map<String, Long> changedColumns,
    long repeatedKeys,
    List<Example> examples,
    Map<String, String> hidden) {

  /** Says what became of a row or a column of the first dataset. */
  public enum Kind {
    REMOVED,
    ADDED,
    CHANGED
  }

  /** Gives a dataset's name and size. */
  public record Extent(String name, long rows) {}

  /** Describes a column that one side lacks, or that has another type or spelling there. */
  public record ColumnChange(Kind kind, @Nullable Column first, @Nullable Column second) {}

  /** Gives a column's name, and its type as a contract spells it. */
  public record Column(String name, String type) {
    static Column of(Field field, Set<String> hidden) {
      return new Column(
          field.name(),
          hidden.contains(field.name())
              ? SensitiveStructKeys.outline(field.type())
              : field.type().toString());
    }
  }

  /**
   * Describes a row of which so many copies differ in the same way.
   *
   * @param first its values in the first dataset, outside the key: all if it was removed, and else
   *     those that changed
   */
  public record Example(
      Kind kind,
      long copies,
      Map<String, @Nullable Object> key,
      Map<String, @Nullable Object> first,
      Map<String, @Nullable Object> second) {}

  public ExitCode exitCode() {
    return same ? ExitCode.PASSED : ExitCode.DATA_FAILED;
  }
}
