package dev.weir.formats.table;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;

/** Remembers which forms of value each column's rows have, and compares other lines with them. */
final class RowProfile {
  private static final int MOST_VALUES = 64;
  private static final int MANY_VALUES = 12;

  /** A column is one of figures if it has this many for each text. */
  private static final int FIGURES_PER_TEXT = 8;

  /**
   * Says how a line differs from the rows. Plain text in a column of text counts for neither side.
   *
   * @param unlike the number of values in a form that no row has in their column
   * @param like the number of figures, codes and addresses in columns of those, and of values that
   *     their column has had before
   * @param gaps the number of blanks in columns that every row fills
   * @param textForFigures how many of the unlike values are text in a column of figures
   */
  record Comparison(
      int unlike,
      int like,
      int gaps,
      int textForFigures,
      boolean leadIsUnlike,
      boolean leadIsLike) {}

  private static final class Column {
    final Set<ValueOutline.Form> forms = EnumSet.noneOf(ValueOutline.Form.class);
    final Set<Long> keys = new HashSet<>();
    long figures;
    long texts;
    long years;
    int mostWords;
    double latest = Double.NaN;

    boolean has(ValueOutline.Form form) {
      return forms.contains(form);
    }

    boolean isOfFigures() {
      return figures > texts * FIGURES_PER_TEXT;
    }
  }

  long rows;

  /** Whether blank lines stand between rows, so that another says nothing about the line below. */
  boolean hasGroups;

  /** The first column that has values. A sheet may leave some empty before it. */
  int first;

  private final Column[] columns;

  RowProfile(int width) {
    columns = new Column[width];
    for (int field = 0; field < width; field++) {
      columns[field] = new Column();
    }
  }

  void add(TableLine row) {
    hasGroups |= row.afterBlank && rows > 0;
    rows++;
    first = rows == 1 ? row.lead : Math.min(first, row.lead);
    for (int field = 0; field < columns.length; field++) {
      Column column = columns[field];
      ValueOutline cell = row.cell(field);
      column.forms.add(cell.form());
      column.latest = cell.amount();
      if (cell.isFigure()) {
        column.figures++;
        column.years += cell.isYear() ? 1 : 0;
      } else if (cell.hasValue()) {
        column.texts++;
        column.mostWords = Math.max(column.mostWords, cell.words());
        if (column.keys.size() < MOST_VALUES) {
          column.keys.add(cell.key());
        }
      }
    }
  }

  Comparison compare(TableLine line) {
    int unlike = 0;
    int like = 0;
    int gaps = 0;
    int textForFigures = 0;
    for (int field = 0; field < columns.length && rows > 0; field++) {
      ValueOutline cell = line.cell(field);
      if (cell.isBlank()) {
        gaps += columns[field].has(ValueOutline.Form.BLANK) ? 0 : 1;
      } else if (isLike(cell, field)) {
        like++;
      } else if (isUnlike(cell, field)) {
        unlike++;
        textForFigures += !cell.isFigure() && isOfFigures(field) ? 1 : 0;
      }
    }
    boolean hasLead = line.lead < columns.length;
    ValueOutline lead = line.cell(line.lead);
    return new Comparison(
        unlike,
        like,
        gaps,
        textForFigures,
        hasLead && isUnlike(lead, line.lead),
        hasLead && isLike(lead, line.lead));
  }

  boolean isLike(ValueOutline cell, int field) {
    Column column = columns[field];
    return switch (cell.form()) {
      case BLANK, MISSING -> false;
      case NUMBER, DATE, ADDRESS -> column.has(cell.form());
      case CODE -> column.has(cell.form()) && !column.isOfFigures() && !isLong(cell, column);
      case TEXT, REMARK, TYPE -> recurs(cell, field);
    };
  }

  boolean isUnlike(ValueOutline cell, int field) {
    Column column = columns[field];
    if (!cell.hasValue() || column.figures + column.texts == 0 || isLike(cell, field)) {
      return false;
    }
    if (column.isOfFigures()) {
      // Codes such as 12A and 13 mix in one column.
      return cell.form() != ValueOutline.Form.CODE || cell.words() > 1;
    }
    if (cell.form() != ValueOutline.Form.TEXT && cell.form() != ValueOutline.Form.CODE) {
      return !column.has(cell.form()) || isLong(cell, column);
    }
    // Names with and without digits mix freely, so it takes many to show that a column has one
    // kind.
    return isLong(cell, column) || (!column.has(cell.form()) && column.texts >= MANY_VALUES);
  }

  private static boolean isLong(ValueOutline cell, Column column) {
    return column.texts > 1 && cell.words() > 2 * column.mostWords;
  }

  /** Whether a text has been in its column before. */
  boolean recurs(ValueOutline cell, int field) {
    return !cell.isFigure() && columns[field].keys.contains(cell.key());
  }

  /** Whether a column has a few texts that come again and again. */
  boolean isOfCategories(int field) {
    int distinct = columns[field].keys.size();
    return distinct > 0 && distinct < MOST_VALUES && columns[field].texts >= 3L * distinct;
  }

  boolean isOfFigures(int field) {
    return columns[field].isOfFigures();
  }

  /** Whether some column has a figure in every row. */
  boolean hasFigures() {
    return Arrays.stream(columns).anyMatch(column -> column.figures == rows);
  }

  /** Whether some text has come twice in a column. */
  boolean hasRepeats(int field) {
    int distinct = columns[field].keys.size();
    return distinct < MOST_VALUES && columns[field].texts > distinct;
  }

  boolean isOfYears(int field) {
    return columns[field].years * 2 > columns[field].figures;
  }

  boolean isAlwaysFilled(int field) {
    return !columns[field].has(ValueOutline.Form.BLANK);
  }

  /** Whether a number is the year of the row above, which a total may repeat. */
  boolean isPeriod(ValueOutline cell, int field) {
    return cell.isYear() && cell.amount() == columns[field].latest;
  }
}
