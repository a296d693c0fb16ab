package dev.weir.formats.table;

import dev.weir.core.input.ExpectedColumn;
import dev.weir.core.input.ExpectedColumns;
import java.util.ArrayList;
import java.util.List;

/** Compares the lines at the top of a table with its rows, to tell headers from records. */
public final class HeaderRows {
  private static final int MOST_FURTHER_ROWS = 6;
  private static final int FEWEST_ROWS_FOR_ONE_VALUE = 3;

  private final List<String> names;
  private final ExpectedColumns expected;

  HeaderRows(List<String> names, ExpectedColumns expected) {
    this.names = names;
    this.expected = expected;
  }

  /** Tells whether the first of some lines is plainly a record, and so no header of the others. */
  public static boolean startsWithRecord(List<TableLine> lines, int width) {
    TableLine first = lines.get(0);
    // The header may come again, where files were joined.
    List<TableLine> others = new ArrayList<>();
    for (TableLine line : lines) {
      if (!repeats(line, first, width)) {
        others.add(line);
      }
    }
    RowProfile rows = profile(others, 0, width);
    if (rows.rows == 0) {
      return first.cell(0).isFigure() && !first.cell(0).isYear() && !countsColumns(first, width);
    }
    int alike = 0;
    int years = 0;
    int recurring = 0;
    for (int field = 0; field < width; field++) {
      ValueOutline cell = first.cell(field);
      if (rows.isOfFigures(field) && rows.isUnlike(cell, field)) {
        return false;
      }
      if (isOddYear(cell, field, rows)) {
        years++;
      } else if (cell.isFigure() || cell.form() == ValueOutline.Form.ADDRESS) {
        alike += rows.isLike(cell, field) ? 1 : 0;
      } else if (cell.hasValue() && rows.recurs(cell, field)) {
        recurring++;
      }
    }
    return (alike >= Math.max(1, years) && !countsColumns(first, width))
        || (recurring > 1 && recurring * 2 >= width);
  }

  private static boolean repeats(TableLine line, TableLine first, int width) {
    // The first name may follow a byte-order mark.
    for (int field = Math.min(1, width - 1); field < width; field++) {
      if (line.cell(field).key() != first.cell(field).key()) {
        return false;
      }
    }
    return line.cell(0).key() == first.cell(0).key() || width > 2;
  }

  /** Whether the numbers of a line rise by even steps, as the names of a matrix's columns do. */
  private static boolean countsColumns(TableLine line, int width) {
    int first = 0;
    while (first < width && !line.cell(first).isFigure()) {
      first++;
    }
    double start = line.cell(first).amount();
    double step = line.cell(first + 1).amount() - start;
    for (int field = first + 2; field < width && line.cell(field).isFigure(); field++) {
      if (line.cell(field).amount() != start + step * (field - first)) {
        return false;
      }
    }
    boolean isIndex = start == 0 && (step == 1 || line.filled == 1);
    return isIndex || (first > 0 && step > 0 && line.cell(first + 2).isFigure());
  }

  /** Describes the first block of rows from a place on. Notes below it would blur the picture. */
  private static RowProfile profile(List<TableLine> lines, int from, int width) {
    RowProfile rows = new RowProfile(width);
    for (TableLine line : lines.subList(from, lines.size())) {
      if (line.afterBlank && rows.rows > 0) {
        break;
      }
      if (line.fits && (line.filled > 1 || width == 1 || line.cell(line.lead).isFigure())) {
        rows.add(line);
      }
    }
    return rows;
  }

  /** Returns how many of the first lines under the header describe the columns. */
  int count(List<TableLine> top) {
    int candidates = 0;
    while (candidates < Math.min(MOST_FURTHER_ROWS, top.size() - 1)
        && !isMostlyFigures(top.get(candidates))) {
      candidates++;
    }
    // Only the last of them stands over nothing but rows.
    for (int last = candidates - 1; last >= 0; last--) {
      RowProfile rows = profile(top, last + 1, names.size());
      boolean found = describesColumns(top.get(last), rows);
      for (int above = 0; found && above < last; above++) {
        TableLine line = top.get(above);
        found = rows.compare(line).like() == 0 || describesColumns(line, rows);
      }
      if (found) {
        return last + 1;
      }
    }
    return 0;
  }

  private boolean isMostlyFigures(TableLine line) {
    int figures = 0;
    for (int field = 0; field < names.size(); field++) {
      figures += line.cell(field).isFigure() && !line.cell(field).isYear() ? 1 : 0;
    }
    return figures * 2 >= line.filled;
  }

  /** Whether a line's values are unlike those of the rows, as units, types and questions are. */
  boolean describesColumns(TableLine line, RowProfile rows) {
    if (!line.fits || rows.rows == 0 || line.isPlainTotal) {
      return false;
    }
    if (isUnderline(line)) {
      return true;
    }
    // A record has its first value, which a row of units or of subheadings often lacks.
    boolean lacksLead = line.lead > rows.first && rows.isAlwaysFilled(rows.first);
    int values = 0;
    int like = 0;
    int unlike = 0;
    int forFigures = 0;
    boolean isDeclared = false;
    for (int field = 0; field < names.size(); field++) {
      ValueOutline cell = line.cell(field);
      if (!cell.hasValue()) {
        continue;
      }
      values++;
      boolean isNew = !cell.isFigure() && !rows.recurs(cell, field);
      if (rows.isOfFigures(field) && (isNew || (lacksLead && isOddYear(cell, field, rows)))) {
        forFigures += lacksLead || rows.isUnlike(cell, field) ? 1 : 0;
        isDeclared |= expected.find(names.get(field)).map(ExpectedColumn::type).isPresent();
      } else if (isNew && cell.key() == ValueOutline.of(names.get(field)).key()) {
        unlike++;
      } else if (cell.isFigure() || rows.isLike(cell, field)) {
        like++;
      } else if (rows.isUnlike(cell, field)
          || (isNew
              && lacksLead
              && (rows.isOfCategories(field)
                  || (rows.isOfFigures(rows.first) && rows.hasRepeats(field))))) {
        unlike++;
      }
    }
    unlike += forFigures;
    if (like * 3 > unlike || (like > 0 && rows.compare(line).leadIsLike())) {
      return false;
    }
    if (forFigures > 0 && (unlike > 1 || lacksLead)) {
      return true;
    }
    // A lone text among numbers is more likely a bad value, which a declared type reports.
    return forFigures > 0
        ? values <= 2 && names.size() > 1 && !isDeclared && rows.rows >= FEWEST_ROWS_FOR_ONE_VALUE
        : unlike > 1 && unlike * 3 >= values * 2 && (rows.rows > 1 || unlike == names.size());
  }

  /**
   * Whether a line has punctuation alone in each field, as database shells print under a header.
   */
  private boolean isUnderline(TableLine line) {
    boolean isLong = false;
    for (int field = 0; field < names.size(); field++) {
      if (line.cell(field).key() != 0) {
        return false;
      }
      isLong |= line.cell(field).form() == ValueOutline.Form.REMARK;
    }
    return isLong && line.filled == names.size();
  }

  private static boolean isOddYear(ValueOutline cell, int field, RowProfile rows) {
    return cell.isYear() && !rows.isOfYears(field);
  }
}
