package dev.weir.formats.xlsx;

import dev.weir.core.input.ColumnShape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.xml.stream.XMLStreamException;

/** Steps through a sheet's rows, with each cell as text. */
final class SheetRowReader implements AutoCloseable {
  private static final long MOST_ROWS = 1 << 24;
  private static final int MOST_COLUMNS = 1 << 14;
  private static final int LETTERS = 26;

  long number;
  List<String> texts = List.of();

  /** Records, by column, which kinds of cell the rows so far have had. */
  final Map<Integer, ColumnShape> shapes = new HashMap<>();

  /** Says why the row is malformed, if it is. */
  final List<String> faults = new ArrayList<>();

  private final Workbook book;
  private final CellFormatter cells;
  private final BitSet dateColumns;
  private final WorkbookPart xml;

  /** In a column of dates, a number is a date whatever its style. */
  SheetRowReader(Workbook book, Workbook.Sheet sheet, BitSet dateColumns)
      throws IOException, XMLStreamException {
    this.book = book;
    this.cells = new CellFormatter(book.from1904);
    this.dateColumns = dateColumns;
    this.xml = new WorkbookPart(book.zip, sheet.part());
  }

  boolean next() throws IOException, XMLStreamException {
    while (xml.next()) {
      if (xml.name().equals("row")) {
        readRow();
        return true;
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
    texts = new ArrayList<>(texts.size());
    faults.clear();
    int column = -1;
    while (xml.nextChild()) {
      if (!xml.name().equals("c")) {
        xml.skip();
        continue;
      }
      column = columnOf(xml.attribute("r"), column + 1);
      if (column >= MOST_COLUMNS || (column < texts.size() && !texts.get(column).isEmpty())) {
        throw new IOException("a cell beyond the last column, or in another's place");
      }
      String text = readCell(column);
      if (!text.isEmpty()) {
        while (texts.size() <= column) {
          texts.add("");
        }
        texts.set(column, text);
      }
    }
  }

  private static int columnOf(String address, int otherwise) {
    int column = 0;
    for (int at = 0;
        at < address.length() && address.charAt(at) >= 'A' && column <= MOST_COLUMNS;
        at++) {
      column = LETTERS * column + Character.toUpperCase(address.charAt(at)) - 'A' + 1;
    }
    return column == 0 ? otherwise : column - 1;
  }

  private String readCell(int column) throws IOException, XMLStreamException {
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
      return formula == null ? "" : fault("a formula with no saved value", column, "=" + formula);
    }
    if (type.equals("e") || (formula != null && CellFormatter.isError(value))) {
      return fault("an error", column, value);
    }
    String text =
        switch (type) {
          case "str", "inlineStr" -> CellFormatter.unescape(value);
          case "s" -> book.strings.get(Integer.parseInt(value.strip()));
          case "b" -> String.valueOf(Set.of("1", "true").contains(value.strip()));
          case "d" -> CellFormatter.iso(value.strip(), style(style));
          case "", "n" -> cells.number(value.strip(), style(style), dateColumns.get(column));
          default -> throw new IOException("a cell of no known type");
        };
    ColumnShape shape = shapes.computeIfAbsent(column, unused -> ColumnShape.empty(false));
    if (type.isEmpty() || type.equals("n")) {
      shape.addNumber(text);
    } else {
      shape.addText(text.strip());
    }
    return text;
  }

  private CellFormatter.Style style(String index) {
    int at = index.isEmpty() ? 0 : Integer.parseInt(index);
    return at < book.styles.size() ? book.styles.get(at) : CellFormatter.Style.NUMBER;
  }

  private String fault(String what, int column, String text) {
    faults.add("has " + what + " in cell " + letters(column) + number);
    return text;
  }

  private static String letters(int column) {
    return column < 0 ? "" : letters(column / LETTERS - 1) + (char) ('A' + column % LETTERS);
  }

  @Override
  public void close() throws IOException {
    xml.close();
  }
}
