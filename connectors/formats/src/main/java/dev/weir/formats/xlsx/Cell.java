package dev.weir.formats.xlsx;

import java.util.List;

/**
 * Holds one cell of a sheet.
 *
 * @param text its value, spelled plainly, or as the sheet shows it if it is a code
 * @param stored the number behind it, or empty if it has none
 */
record Cell(Kind kind, String text, String stored) {
  static final Cell EMPTY = new Cell(Kind.TEXT, "");

  enum Kind {
    TEXT,
    NUMBER,
    /** The cell is a number that its format pads or decorates. */
    CODE,
    TIME,
    BOOLEAN,
    ERROR,
    /** The cell is a formula with no saved value. */
    UNSAVED
  }

  Cell(Kind kind, String text) {
    this(kind, text, "");
  }

  boolean isEmpty() {
    return text.isEmpty();
  }

  /** Whether it is an error or a formula with no saved value. */
  boolean lacksValue() {
    return kind == Kind.ERROR || kind == Kind.UNSAVED;
  }

  /** Returns the number behind it, in the plain spelling. */
  String number() {
    return kind == Kind.NUMBER ? text : CellFormatter.plain(stored);
  }

  /** Returns a row's cell, which is empty beyond the row's end. */
  static Cell at(List<Cell> row, int column) {
    return column < row.size() ? row.get(column) : EMPTY;
  }
}
