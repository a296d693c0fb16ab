package dev.weir.formats.xlsx;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.source.ReadOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/**
 * The top of a sheet, where its header is.
 *
 * @param rows the cells of those rows that have any, by row number
 */
record SheetHead(Sheet sheet, Map<Long, List<String>> rows) {
  private static final int MOST_ROWS = 100;

  /** The sheet that the options name, or else the one that has the most expected columns. */
  static SheetHead choose(String file, ReadableWorkbook book, Cells cells, ReadOptions options)
      throws IOException {
    String named = options.sheet();
    List<SheetHead> best = new ArrayList<>();
    long most = 0;
    for (Sheet sheet : book.getSheets().toList()) {
      boolean hidden =
          sheet.getVisibility() == SheetVisibility.HIDDEN
              || sheet.getVisibility() == SheetVisibility.VERY_HIDDEN;
      if (named == null ? hidden : !sheet.getName().strip().equalsIgnoreCase(named.strip())) {
        continue;
      }
      SheetHead head = of(sheet, cells);
      long matches =
          matches(head.rowMostLike(options.expectedColumns()), options.expectedColumns());
      if (!head.rows.isEmpty() && matches >= most) {
        if (matches > most) {
          best.clear();
        }
        best.add(head);
        most = matches;
      }
    }
    if (best.size() == 1) {
      return best.get(0);
    }
    if (best.isEmpty()) {
      throw WeirException.badData(
          file
              + (named == null ? " has no visible sheet" : " has no sheet '" + named + "'")
              + " with data. Its sheets are "
              + names(book.getSheets())
              + "; `sheet` in `from` names the one to read.");
    }
    throw WeirException.badData(
        file
            + " has several sheets that could be the table: "
            + names(best.stream().map(SheetHead::sheet))
            + ". Name one with `sheet` in `from`.");
  }

  private static String names(Stream<Sheet> sheets) {
    return Names.list(sheets.map(sheet -> "'" + sheet.getName() + "'").toList());
  }

  private static SheetHead of(Sheet sheet, Cells cells) throws IOException {
    Map<Long, List<String>> rows = new LinkedHashMap<>();
    try (Stream<Row> all = sheet.openStream()) {
      long number = 0;
      for (Iterator<Row> each = all.iterator(); rows.size() < MOST_ROWS && each.hasNext(); ) {
        Row row = each.next();
        number = numberOf(row, number);
        List<String> texts = new ArrayList<>();
        row.forEach(cell -> texts.add(cells.text(cell, false)));
        while (!texts.isEmpty() && texts.get(texts.size() - 1).isEmpty()) {
          texts.remove(texts.size() - 1);
        }
        if (!texts.isEmpty()) {
          rows.put(number, texts);
        }
      }
    }
    return new SheetHead(sheet, rows);
  }

  /** A row need not state its number. */
  static long numberOf(Row row, long previous) {
    return Math.max(previous + 1, row.getRowNum());
  }

  int width() {
    return rows.values().stream().mapToInt(List::size).max().orElse(1);
  }

  /** The first of the rows that hold the most of these names. */
  List<String> rowMostLike(List<String> names) {
    return rows.values().stream()
        .reduce((first, later) -> matches(later, names) > matches(first, names) ? later : first)
        .orElse(List.of());
  }

  private static long matches(List<String> row, List<String> names) {
    Set<String> found = row.stream().map(Names::loose).collect(Collectors.toSet());
    return names.stream().map(Names::loose).filter(found::contains).count();
  }
}
