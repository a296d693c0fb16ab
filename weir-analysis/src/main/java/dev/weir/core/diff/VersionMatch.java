package dev.weir.core.diff;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.change.RowChanges;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds the difference between two versions of a table, and says how their rows were matched.
 *
 * @param rounded how many of the unchanged rows differ in the last digits of a double
 * @param key empty if only equal rows were matched, or if each version has one row
 * @param isKeyInferred whether the key comes from the rows, and not from the contract
 * @param differingColumns where rows have no key, the columns whose values differ, if not all do
 */
record VersionMatch(
    Difference difference,
    long rounded,
    List<String> key,
    boolean isKeyInferred,
    List<String> differingColumns) {

  static VersionMatch byKey(Diff.Found found, List<String> key, boolean isInferred) {
    return new VersionMatch(found.difference(), found.close(), key, isInferred, List.of());
  }

  static VersionMatch withoutKey(Diff.Found found) {
    return byKey(found, List.of(), false);
  }

  /** Reports the whole table, of which so many further rows were not compared. */
  RowChanges report(long shared, boolean isNew, List<Map<String, @Nullable Object>> newValues) {
    Difference found = difference;
    Difference whole =
        new Difference(
            found.same(),
            found.first(),
            found.second(),
            found.schema(),
            found.unchanged() + shared,
            found.removed(),
            found.added(),
            found.changed(),
            found.changedColumns(),
            found.repeatedKeys(),
            Lists.map(found.examples(), this::withoutRowNumber),
            hiddenInExamples());
    return new RowChanges(
        whole.same(),
        whole.added(),
        whole.removed(),
        whole.changed(),
        lines(whole, isNew, newValues),
        details(whole, newValues));
  }

  /** Where each version has one row, the diff pairs them by a number that tells nothing. */
  private Difference.Example withoutRowNumber(Difference.Example row) {
    return key.isEmpty()
        ? new Difference.Example(row.kind(), row.copies(), Map.of(), row.first(), row.second())
        : row;
  }

  private Map<String, String> hiddenInExamples() {
    Map<String, String> hidden = new TreeMap<>(difference.hidden());
    hidden
        .keySet()
        .retainAll(
            difference.examples().stream()
                .flatMap(row -> Stream.of(row.key(), row.first(), row.second()))
                .flatMap(values -> values.keySet().stream())
                .collect(Collectors.toSet()));
    return hidden;
  }

  private Map<String, @Nullable Object> details(
      Difference whole, List<Map<String, @Nullable Object>> newValues) {
    Map<String, @Nullable Object> details = new LinkedHashMap<>();
    details.put("unchanged", whole.unchanged());
    details.put("rounded", rounded);
    details.put("columns", whole.schema());
    details.put("new_column_examples", newValues);
    details.put("key", key);
    details.put("key_inferred", isKeyInferred);
    details.put("repeated_keys", whole.repeatedKeys());
    details.put("changed_columns", whole.changedColumns());
    details.put("differing_columns", differingColumns);
    details.put("examples", whole.examples());
    details.put("hidden", whole.hidden());
    return details;
  }

  private List<RowChanges.Line> lines(
      Difference whole, boolean isNew, List<Map<String, @Nullable Object>> newValues) {
    List<DiffLines.Line> lines = new ArrayList<>();
    if (isNew && !whole.schema().isEmpty()) {
      List<Difference.Column> columns =
          Lists.map(whole.schema(), change -> requireNonNull(change.second()));
      lines.add(
          DiffLines.plain("Columns: " + Names.list(columns, its -> its.name() + " " + its.type())));
    } else {
      lines.addAll(DiffLines.columns(whole));
    }
    if (!newValues.isEmpty()) {
      lines.add(DiffLines.plain("Some values of the new columns"));
      newValues.forEach(row -> lines.add(DiffLines.plain("    " + DiffLines.values(row))));
    }
    if (!whole.same()) {
      lines.addAll(DiffLines.rows(whole));
    }
    remarks(whole, isNew).forEach(remark -> lines.add(DiffLines.plain(remark)));
    return Lists.map(lines, line -> new RowChanges.Line(mark(line.kind()), line.text()));
  }

  private List<String> remarks(Difference whole, boolean isNew) {
    List<String> remarks = new ArrayList<>();
    if (!isNew
        && whole.schema().stream().anyMatch(change -> change.kind() != Difference.Kind.CHANGED)) {
      remarks.add("Rows are compared in the columns that both versions have.");
    }
    if (isKeyInferred && whole.changed() > 0) {
      remarks.add(
          "The contract has no key, so rows are matched by %s, which tells them apart in both versions."
              .formatted(Names.list(key)));
    } else if (key.isEmpty() && whole.removed() > 0 && whole.added() > 0) {
      remarks.add("No key matches these rows, so one that changes counts as removed and as added.");
    }
    if (!differingColumns.isEmpty()) {
      remarks.add(
          "Only these columns hold other values than before: "
              + Names.list(differingColumns)
              + ".");
    }
    if (rounded > 0) {
      remarks.add(
          "In %s, a double differs only in its last digits, as a sum in another order does. That counts as the same."
              .formatted(Plural.of(rounded, "row")));
    }
    return remarks;
  }

  private static RowChanges.Mark mark(Difference.@Nullable Kind kind) {
    return kind == null ? RowChanges.Mark.NONE : RowChanges.Mark.valueOf(kind.name());
  }
}
