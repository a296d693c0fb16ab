package dev.weir.formats.xlsx;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;

/** Holds a rectangle of cells. Rows count from 1 and columns from 0, and all bounds are inside. */
record CellRange(long top, int left, long bottom, int right) {
  static final int MOST_COLUMNS = 1 << 14;
  private static final int LETTERS = 26;
  private static final Pattern REFERENCE =
      Pattern.compile("([A-Za-z]{1,3})([0-9]{1,9}):([A-Za-z]{1,3})([0-9]{1,9})");

  /** Returns a sheet's merged ranges, from the top down. */
  static List<CellRange> mergedIn(Workbook book, Workbook.Sheet sheet)
      throws IOException, XMLStreamException {
    List<CellRange> ranges = new ArrayList<>();
    // They come after the rows. Searching the bytes spares most sheets a second parse.
    if (WorkbookPart.mayHave(book.zip, sheet.part(), "mergeCell")) {
      try (WorkbookPart xml = new WorkbookPart(book.zip, sheet.part())) {
        while (xml.next()) {
          if (xml.name().equals("mergeCell")) {
            parse(xml.attribute("ref")).ifPresent(ranges::add);
          }
        }
      }
    }
    ranges.sort(Comparator.comparingLong(CellRange::top));
    return ranges;
  }

  private static Optional<CellRange> parse(String reference) {
    Matcher parts = REFERENCE.matcher(reference.replace("$", ""));
    return parts.matches()
        ? Optional.of(
            new CellRange(
                Long.parseLong(parts.group(2)),
                columnOf(parts.group(1), 0),
                Long.parseLong(parts.group(4)),
                columnOf(parts.group(3), 0)))
        : Optional.empty();
  }

  /** Returns the column of an address such as B7. */
  static int columnOf(String address, int otherwise) {
    int column = 0;
    for (int at = 0;
        at < address.length() && address.charAt(at) >= 'A' && column <= MOST_COLUMNS;
        at++) {
      column = LETTERS * column + Character.toUpperCase(address.charAt(at)) - 'A' + 1;
    }
    return column == 0 ? otherwise : column - 1;
  }

  static String address(long row, int column) {
    return letters(column) + row;
  }

  private static String letters(int column) {
    return column < 0 ? "" : letters(column / LETTERS - 1) + (char) ('A' + column % LETTERS);
  }

  boolean contains(long row, int column) {
    return row >= top && row <= bottom && column >= left && column <= right;
  }

  String label() {
    return address(top, left) + ":" + address(bottom, right);
  }
}
