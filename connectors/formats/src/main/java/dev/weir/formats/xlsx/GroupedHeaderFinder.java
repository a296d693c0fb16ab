package dev.weir.formats.xlsx;

import dev.weir.core.Lists;
import dev.weir.core.input.ExpectedColumns;
import dev.weir.formats.RecordLookalikes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Finds a header of several rows, in which merged titles stand over groups of columns. */
record GroupedHeaderFinder(SheetHead head, List<CellRange> merged, ExpectedColumns expected) {
  private static final int MOST_LEVELS = 4;

  /** Returns the first such header among a sheet's first rows, unless a plain one comes before. */
  static Optional<GroupedHeader> find(
      SheetHead head, List<CellRange> merged, ExpectedColumns expected) {
    long last = head.rows().keySet().stream().reduce(0L, Math::max);
    List<CellRange> atTop = merged.stream().takeWhile(range -> range.top() <= last).toList();
    return atTop.isEmpty()
        ? Optional.empty()
        : new GroupedHeaderFinder(head, atTop, expected).first();
  }

  /**
   * Holds the rows of a header, joined into one.
   *
   * @param bottom the last of those rows, on which the joined header stands
   */
  record GroupedHeader(long top, long bottom, List<String> names) {}

  private Optional<GroupedHeader> first() {
    long widestAbove = 0;
    int matchesAbove = 0;
    for (long top : head.rows().keySet()) {
      long bottom = top;
      while (bottom - top + 1 < MOST_LEVELS && hasSubheadings(top, bottom)) {
        bottom++;
      }
      boolean hasGroups = bottom > top;
      if (hasGroups && hasIndexNames(top, bottom)) {
        bottom++;
      }
      if (hasGroups || isMergedInto(top, top + 1)) {
        GroupedHeader header = join(top, Math.max(bottom, top + 1));
        int matches = matches(header.names());
        // Cells merged down are also usual among records, so only the contract can vouch for
        // them.
        if (hasGroups
            ? filled(header.names()) > widestAbove && matches >= matchesAbove
            : matches > Math.max(matchesAbove, matches(row(top)))) {
          return Optional.of(header);
        }
      }
      widestAbove = Math.max(widestAbove, filled(row(top)));
      matchesAbove = Math.max(matchesAbove, matches(row(top)));
    }
    return Optional.empty();
  }

  /** Returns the titles that end in this row and stand over several cells of the next. */
  private List<CellRange> groups(long top, long row) {
    return Lists.filter(
        merged,
        range ->
            range.bottom() == row
                && range.top() >= top
                && !text(range.top(), range.left()).isEmpty()
                && columnsFilled(row + 1).filter(column -> range.contains(row, column)).count()
                    > 1);
  }

  /** Whether the next row names the columns under this row's groups, and holds no record. */
  private boolean hasSubheadings(long top, long row) {
    List<CellRange> groups = groups(top, row);
    IntPredicate isGrouped =
        column -> groups.stream().anyMatch(range -> range.contains(row, column));
    boolean isTitle =
        row == top && filled(row(top)) == 1 && columnsFilled(row + 1).allMatch(isGrouped);
    if (groups.isEmpty() || isTitle) {
      return false;
    }
    if (matches(row(row + 1)) > 1 || isMergedInto(top, row + 1)) {
      return true;
    }
    // A column beside the groups has one name, where a record would give it a value as well.
    int[] beside = columnsFilled(row + 1).filter(isGrouped.negate()).toArray();
    if (beside.length > 0) {
      return Arrays.stream(beside).allMatch(column -> text(row, column).isEmpty())
          || repeatsUnder(groups, row + 1);
    }
    return repeatsUnder(groups, row + 1)
        || columnsFilled(row + 2).anyMatch(column -> shown(row, column).isEmpty())
        || (!hasNumbers(row + 1) && hasNumbers(row + 2));
  }

  private boolean isMergedInto(long top, long row) {
    return merged.stream()
        .anyMatch(
            range ->
                range.top() >= top
                    && range.top() < row
                    && range.bottom() >= row
                    && range.bottom() - top < MOST_LEVELS);
  }

  /** Whether several groups have the same names under them. */
  private boolean repeatsUnder(List<CellRange> groups, long row) {
    List<List<String>> names =
        Lists.map(
            groups,
            range ->
                IntStream.rangeClosed(range.left(), range.right())
                    .mapToObj(column -> text(row, column))
                    .toList());
    return names.size() > 1 && Set.copyOf(names).size() == 1 && Set.copyOf(names.get(0)).size() > 1;
  }

  /** Whether the next row only names the columns before the groups, as pandas names its index. */
  private boolean hasIndexNames(long top, long row) {
    int before = groups(top, top).stream().mapToInt(CellRange::left).min().orElse(0);
    return filled(row(row + 1)) > 0
        && !hasNumbers(row + 1)
        && columnsFilled(row + 1)
            .allMatch(
                column ->
                    column < before
                        && (shown(row, column).isEmpty()
                            || expected.find(text(row + 1, column)).isPresent()));
  }

  private boolean hasNumbers(long row) {
    return row(row).stream().anyMatch(SheetHead::isNumeric);
  }

  private IntStream columnsFilled(long row) {
    return IntStream.range(0, row(row).size()).filter(column -> !text(row, column).isEmpty());
  }

  private GroupedHeader join(long top, long bottom) {
    List<List<String>> paths = new ArrayList<>();
    for (int column = 0; column < head.width(); column++) {
      int at = column;
      boolean hasOwnName =
          LongStream.rangeClosed(top, bottom).anyMatch(row -> !text(row, at).isEmpty());
      paths.add(
          hasOwnName
              ? LongStream.rangeClosed(top, bottom)
                  .mapToObj(row -> shown(row, at))
                  .filter(text -> !text.isEmpty())
                  .distinct()
                  .toList()
              : List.of());
    }
    List<String> leaves =
        paths.stream().filter(path -> !path.isEmpty()).map(GroupedHeaderFinder::leaf).toList();
    return new GroupedHeader(top, bottom, Lists.map(paths, path -> name(path, leaves)));
  }

  /** A column keeps its own name, unless the contract has the full one or names would repeat. */
  private String name(List<String> path, List<String> leaves) {
    if (path.isEmpty()) {
      return "";
    }
    String own = path.get(path.size() - 1);
    for (int from = 0; from < path.size(); from++) {
      String name = String.join(" ", path.subList(from, path.size()));
      if (expected.find(name).isPresent()
          && (from < path.size() - 1 || Collections.frequency(leaves, leaf(path)) == 1)) {
        return name;
      }
    }
    return Set.copyOf(leaves).size() == leaves.size() ? own : String.join(" ", path);
  }

  private static String leaf(List<String> path) {
    return path.get(path.size() - 1).toLowerCase(Locale.ROOT);
  }

  private List<String> row(long number) {
    return head.rows().getOrDefault(number, List.of());
  }

  private String text(long row, int column) {
    return column < row(row).size() ? row(row).get(column).strip() : "";
  }

  private String shown(long row, int column) {
    return Lists.find(merged, range -> range.contains(row, column))
        .map(range -> text(range.top(), range.left()))
        .orElseGet(() -> text(row, column));
  }

  private int matches(List<String> names) {
    return RecordLookalikes.found(names, expected).size();
  }

  private static long filled(List<String> cells) {
    return cells.stream().filter(cell -> !cell.isBlank()).count();
  }
}
