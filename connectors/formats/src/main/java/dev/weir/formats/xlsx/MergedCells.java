package dev.weir.formats.xlsx;

import dev.weir.core.ContractEdit;
import dev.weir.core.input.TableLayout;
import dev.weir.formats.table.TotalsLabels;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives the value of each merged range to the cells that it covers, row by row. */
final class MergedCells {
  private final List<CellRange> ranges;
  private final List<SheetColumn> columns;
  private final long firstDataRow;
  private final long headerRow;
  private final TableLayout layout;
  private final SheetFaults faults;
  private final int firstNamed;

  /** Holds for each column the latest range over it. */
  private final @Nullable Merged[] over;

  private final double[] sums;
  private long records;
  private int next;

  private record Merged(CellRange range, Cell value) {}

  /** The ranges are sorted by their top rows. */
  MergedCells(List<CellRange> ranges, SheetTable table, TableLayout layout, SheetFaults faults) {
    this.ranges = ranges;
    this.columns = table.columns();
    this.firstDataRow = table.firstDataRow();
    this.headerRow = table.headerRow();
    this.layout = layout;
    this.faults = faults;
    this.over = new Merged[ranges.isEmpty() ? 0 : columns.size()];
    this.sums = new double[over.length];
    this.firstNamed = (int) columns.stream().takeWhile(column -> !column.isNamed).count();
  }

  /** Moves to a row that has values. A row without any is only the lower part of a tall one. */
  void advance(long row, List<Cell> cells) {
    for (; next < ranges.size() && ranges.get(next).top() <= row; next++) {
      CellRange range = ranges.get(next);
      Cell value = range.top() == row ? Cell.at(cells, range.left()) : Cell.EMPTY;
      if (!value.isEmpty() && range.left() < over.length && range.left() <= range.right()) {
        Arrays.fill(
            over, range.left(), Math.min(over.length, range.right() + 1), new Merged(range, value));
      }
    }
  }

  private @Nullable Merged at(long row, int column) {
    Merged merged = over[column];
    return merged != null && merged.range().bottom() >= row ? merged : null;
  }

  /** Returns the range if the row is one cell merged over most of the table, as a note is. */
  @Nullable CellRange banner(long row, List<Cell> cells) {
    int column = cells.size() - 1;
    Merged merged = column < over.length ? at(row, column) : null;
    if (merged == null || merged.range().top() != row || merged.range().left() != column) {
      return null;
    }
    int covered = 0;
    int named = 0;
    for (int other = 0; other < over.length; other++) {
      boolean isCovered = merged.range().contains(row, other);
      if (!isCovered && (at(row, other) != null || !Cell.at(cells, other).isEmpty())) {
        return null;
      }
      named += columns.get(other).isNamed ? 1 : 0;
      covered += isCovered && columns.get(other).isNamed ? 1 : 0;
    }
    return covered > 1 && 2 * covered >= named ? merged.range() : null;
  }

  /** Fills the covered cells of a record, or notes why it cannot. */
  void fill(long row, List<Cell> cells) {
    for (int column = 0; column < over.length; column++) {
      Merged merged = at(row, column);
      // A column without a name only widens its neighbour.
      boolean isCovered =
          merged != null
              && (column == merged.range().left()
                  ? row > merged.range().top()
                  : columns.get(column).isNamed);
      if (merged != null && isCovered && !columns.get(column).isIgnored()) {
        fillCell(cells, column, merged);
      }
    }
    for (int column = 0; column < over.length; column++) {
      sums[column] += amount(Cell.at(cells, column));
    }
    records++;
  }

  private void fillCell(List<Cell> cells, int column, Merged merged) {
    CellRange range = merged.range();
    Cell own = Cell.at(cells, column);
    if (range.top() < firstDataRow) {
      if (range.top() == headerRow && own.isEmpty()) {
        faults.add(
            "lies beside the header's merged cell " + range.label(),
            ContractEdit.ofFrom("skip_rows", range.bottom() - headerRow)
                .onlyIf("those rows belong to the header"));
      }
    } else if (!own.isEmpty()) {
      if (!own.text().equals(merged.value().text())) {
        faults.add("has another value hidden under the merged cell " + range.label());
      }
    } else if (layout.mergedNumbers() == TableLayout.MergedNumbers.REPEAT
        || !columns.get(column).mayBeAmount(merged.value(), column == firstNamed)) {
      if (column > range.left() && !layout.totalsAreData() && isTotal(merged, cells)) {
        faults.add(
            "is a totals row, with its label in the merged cell " + range.label(),
            ContractEdit.ofFrom("totals", "data").onlyIf("such rows are records"));
      } else {
        while (cells.size() <= column) {
          cells.add(Cell.EMPTY);
        }
        cells.set(column, merged.value());
      }
    } else if (layout.mergedNumbers() == TableLayout.MergedNumbers.INVALID) {
      faults.add(
          "shares the number in the merged cell "
              + range.label()
              + ", and copies could multiply a sum (`merged_numbers` settles it)",
          ContractEdit.ofFrom("merged_numbers", "once")
              .onlyIf("the number is one amount for all its cells"),
          ContractEdit.ofFrom("merged_numbers", "repeat")
              .onlyIf("the number holds for each of its cells"));
    }
  }

  /** Copies of its label would make a totals row look like a record. */
  private boolean isTotal(Merged label, List<Cell> cells) {
    int[] others =
        IntStream.range(0, Math.min(cells.size(), sums.length))
            .filter(column -> column != label.range().left() && !cells.get(column).isEmpty())
            .toArray();
    boolean hasOnlyNumbers =
        others.length > 0
            && Arrays.stream(others)
                .allMatch(column -> cells.get(column).kind() == Cell.Kind.NUMBER);
    return hasOnlyNumbers
        && (TotalsLabels.isIn(label.value().text())
            || (records > 1
                && Arrays.stream(others)
                    .anyMatch(
                        column ->
                            column > label.range().right()
                                && Math.abs(amount(cells.get(column)) / sums[column] - 1) < 1e-9)));
  }

  private static double amount(Cell cell) {
    return cell.kind() == Cell.Kind.NUMBER ? Double.parseDouble(cell.stored()) : 0;
  }
}
