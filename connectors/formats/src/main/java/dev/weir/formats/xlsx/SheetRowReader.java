package dev.weir.formats.xlsx;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.xml.stream.XMLStreamException;

/** Steps through a sheet's rows. */
final class SheetRowReader implements AutoCloseable {
  private static final long MOST_ROWS = 1 << 24;

  long number;

  /** Holds the row's cells up to the last that is not empty. */
  List<Cell> cells = List.of();

  private final Workbook book;
  private final WorkbookPart xml;

  SheetRowReader(Workbook book, Workbook.Sheet sheet) throws IOException, XMLStreamException {
    this.book = book;
    this.xml = new WorkbookPart(book.zip, sheet.part());
  }

  /** Moves to the next row that has a value. */
  boolean next() throws IOException, XMLStreamException {
    while (xml.next()) {
      if (xml.name().equals("row")) {
        readRow();
        if (!cells.isEmpty()) {
          return true;
        }
      }
    }
    return false;
  }

  private void readRow() throws IOException, XMLStreamException {
    // Neither a row nor a cell need state its place.
    String stated = xml.attribute("r");
    number = Math.max(number + 1, stated.isEmpty() ? 0 : Long.parseLong(stated));
    if (number > MOST_ROWS) {
      throw new IOException("a row number that no sheet has");
    }
    cells = new ArrayList<>(cells.size());
    int column = -1;
    while (xml.nextChild()) {
      if (!xml.name().equals("c")) {
        xml.skip();
        continue;
      }
      column = CellRange.columnOf(xml.attribute("r"), column + 1);
      if (column >= CellRange.MOST_COLUMNS || !Cell.at(cells, column).isEmpty()) {
        throw new IOException("a cell beyond the last column, or in another's place");
      }
      Cell cell = readCell();
      if (!cell.isEmpty()) {
        while (cells.size() <= column) {
          cells.add(Cell.EMPTY);
        }
        cells.set(column, cell);
      }
    }
  }

  private Cell readCell() throws IOException, XMLStreamException {
    String type = xml.attribute("t");
    String style = xml.attribute("s");
    String formula = null;
    String value = null;
    while (xml.nextChild()) {
      switch (xml.name()) {
        case "v" -> value = xml.text();
        case "is" -> value = xml.richText();
        case "f" -> formula = xml.text();
        default -> xml.skip();
      }
    }
    boolean isText = type.equals("str") || type.equals("inlineStr");
    if (value == null || (!isText && value.isBlank())) {
      return formula == null ? Cell.EMPTY : new Cell(Cell.Kind.UNSAVED, "=" + formula);
    }
    if (type.equals("e") || (formula != null && CellFormatter.isError(value))) {
      return new Cell(Cell.Kind.ERROR, value.strip());
    }
    return switch (type) {
      case "str", "inlineStr" -> new Cell(Cell.Kind.TEXT, CellFormatter.unescape(value));
      case "s" -> new Cell(Cell.Kind.TEXT, book.strings.get(Integer.parseInt(value.strip())));
      case "b" ->
          new Cell(Cell.Kind.BOOLEAN, String.valueOf(Set.of("1", "true").contains(value.strip())));
      case "d" -> new Cell(Cell.Kind.TIME, CellFormatter.iso(value.strip(), format(style).style()));
      case "", "n" -> book.formatter.number(value.strip(), format(style));
      default -> throw new IOException("a cell of no known type");
    };
  }

  private CellFormatter.NumberStyle format(String index) {
    int at = index.isEmpty() ? 0 : Integer.parseInt(index);
    return at < book.styles.size() ? book.styles.get(at) : CellFormatter.NumberStyle.GENERAL;
  }

  @Override
  public void close() throws IOException {
    xml.close();
  }
}
