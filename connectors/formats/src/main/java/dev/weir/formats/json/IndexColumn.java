package dev.weir.formats.json;

import dev.weir.core.Lists;
import dev.weir.core.input.ExpectedColumn;
import dev.weir.core.input.ExpectedColumns;
import dev.weir.formats.IdNames;
import dev.weir.formats.RecordLookalikes;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Says what becomes of the keys that label a document's records, which pandas calls the index.
 *
 * @param name the column that gets them, or null if they are left out
 */
record IndexColumn(@Nullable String name, boolean isNumber, List<String> notes) {

  static IndexColumn of(JsonLayout layout, ExpectedColumns expected) {
    KeySummary keys = layout.index();
    if (keys == null) {
      return new IndexColumn(null, false, List.of());
    }
    boolean isNumber = keys.areWholeNumbers();
    boolean isTaken = layout.columns().stream().anyMatch(JsonOutline.INDEX::equalsIgnoreCase);
    // These are the names that pandas gives an index when it makes it a column.
    String name = isTaken ? "level_0" : JsonOutline.INDEX;
    if (expected.find(name).isPresent()) {
      return new IndexColumn(name, isNumber, List.of());
    }
    if (keys.areRowNumbers()) {
      return new IndexColumn(null, isNumber, List.of("left out the row numbers"));
    }
    Set<ExpectedColumn> found = RecordLookalikes.found(layout.columns(), expected);
    List<ExpectedColumn> required = Lists.filter(expected.all(), column -> !column.optional());
    List<ExpectedColumn> absent = Lists.filter(required, column -> !found.contains(column));
    if (absent.size() == 1
        && !found.isEmpty()
        && absent.get(0).equals(required.get(0))
        && mayHold(absent.get(0), keys)) {
      name = absent.get(0).name();
    } else if (layout.isIndexRepeated()) {
      return new IndexColumn(null, isNumber, List.of());
    } else if (absent.isEmpty() && !found.isEmpty() && keys.mayBeRowNumbers()) {
      return new IndexColumn(
          null,
          isNumber,
          List.of(
              "left out the index, taken for row numbers (a column named " + name + " keeps it)"));
    }
    return new IndexColumn(name, isNumber, List.of("the index is the column " + name));
  }

  /** Numbers may be what a filter has left of the row numbers, so they need a column of ids. */
  private static boolean mayHold(ExpectedColumn column, KeySummary keys) {
    return !keys.areWholeNumbers()
        || (column.type() != null && column.type().isTime())
        || (!keys.includeZero() && IdNames.matches(column.name()));
  }
}
