package dev.weir.formats.xlsx;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.input.ExpectedColumns;
import dev.weir.core.input.ReadOptions;
import dev.weir.formats.RecordLookalikes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamException;

/**
 * Holds the first rows of a sheet, by which the sheet with the table is chosen.
 *
 * @param rows the cells of those rows that have any, by row number
 */
record SheetHead(Workbook.Sheet sheet, Map<Long, List<String>> rows) {
  private static final int MOST_ROWS = 100;
  private static final String DIGITS = "digits";

  /** Returns the sheet that the options name, or else the one with the most expected columns. */
  static SheetHead choose(String file, Workbook book, ReadOptions options)
      throws IOException, XMLStreamException {
    String named = options.sheet();
    List<SheetHead> all = new ArrayList<>();
    for (Workbook.Sheet sheet : book.sheets) {
      if (named == null || sheet.name().strip().equalsIgnoreCase(named.strip())) {
        all.add(of(book, sheet));
      }
    }
    List<SheetHead> best =
        withMostColumns(
            Lists.filter(
                all, head -> !head.rows.isEmpty() && (named != null || !head.sheet.hidden())),
            book,
            options.expected());
    if (best.size() == 1) {
      SheetHead chosen = best.get(0);
      all.stream()
          .filter(other -> !other.equals(chosen) && chosen.continuesIn(other, options.expected()))
          .forEach(best::add);
      if (best.size() == 1) {
        return chosen;
      }
    }
    if (best.isEmpty()) {
      String wanted = named == null ? "visible sheet" : "sheet '" + named + "'";
      throw WeirException.badData(
          "%s has no %s with data. Its sheets are %s; `sheet` in `from` names the one to read."
              .formatted(file, wanted, names(book.sheets.stream())));
    }
    throw WeirException.badData(
            "%s has several sheets that could be the table: %s. Name one with `sheet` in `from`."
                .formatted(file, names(best.stream().map(SheetHead::sheet))))
        .suggesting(
            RecordLookalikes.choices("sheet", Lists.map(best, head -> head.sheet().name())));
  }

  private static List<SheetHead> withMostColumns(
      List<SheetHead> heads, Workbook book, ExpectedColumns expected)
      throws IOException, XMLStreamException {
    long[] counts =
        heads.stream().mapToLong(head -> matches(head.rowMostLike(expected), expected)).toArray();
    long required = expected.all().stream().filter(column -> !column.optional()).count();
    // Merged cells come last in a sheet, so they are looked for only if no plain header will do.
    if (heads.size() > 1 && Arrays.stream(counts).allMatch(count -> count < required)) {
      for (int at = 0; at < counts.length; at++) {
        SheetHead head = heads.get(at);
        List<String> joined =
            GroupedHeaderFinder.find(head, CellRange.mergedIn(book, head.sheet), expected)
                .map(header -> header.names())
                .orElse(List.of());
        counts[at] = Math.max(counts[at], matches(joined, expected));
      }
    }
    long most = Arrays.stream(counts).max().orElse(0);
    return IntStream.range(0, counts.length)
        .filter(at -> counts[at] == most)
        .mapToObj(heads::get)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** Whether another sheet has a header like this one's, or starts with a row like its records. */
  private boolean continuesIn(SheetHead other, ExpectedColumns expected) {
    List<List<String>> own = List.copyOf(rows.values());
    List<String> header =
        expected.all().isEmpty()
            ? own.stream().filter(row -> row.size() == width()).findFirst().orElseThrow()
            : rowMostLike(expected);
    RecordLookalikes names = new RecordLookalikes(header, expected);
    List<String> record = kinds(own.get(Math.min(own.indexOf(header) + 1, own.size() - 1)));
    // A label beside a number, as on a cover sheet, is no record.
    boolean isRecord =
        record.size() > 2
            ? record.contains(DIGITS)
            : record.size() == 2 && record.get(0).equals(DIGITS);
    return other.rows.values().stream().anyMatch(names::matchesMost)
        || (isRecord
            && other.rows.values().stream().limit(1).anyMatch(row -> kinds(row).equals(record)));
  }

  private static List<String> kinds(List<String> row) {
    return row.stream().map(cell -> isNumeric(cell) ? DIGITS : "text").toList();
  }

  /** Whether a cell's text is a number, a date or a time. */
  static boolean isNumeric(String cell) {
    return cell.matches("-?[0-9][0-9.: -]*");
  }

  private static String names(Stream<Workbook.Sheet> sheets) {
    return Names.list(
        sheets.map(sheet -> "'" + sheet.name() + (sheet.hidden() ? "' (hidden)" : "'")).toList());
  }

  private static SheetHead of(Workbook book, Workbook.Sheet sheet)
      throws IOException, XMLStreamException {
    Map<Long, List<String>> rows = new LinkedHashMap<>();
    try (SheetRowReader row = new SheetRowReader(book, sheet)) {
      while (rows.size() < MOST_ROWS && row.next()) {
        rows.put(row.number, Lists.map(row.cells, Cell::text));
      }
    }
    return new SheetHead(sheet, rows);
  }

  int width() {
    return rows.values().stream().mapToInt(List::size).max().orElse(1);
  }

  /** Returns the number of empty columns on the left. */
  int margin() {
    return rows.values().stream()
        .mapToInt(row -> (int) row.stream().takeWhile(String::isEmpty).count())
        .min()
        .orElse(0);
  }

  /** Returns the first of the rows that hold the most of these names. */
  private List<String> rowMostLike(ExpectedColumns names) {
    return rows.values().stream()
        .reduce((first, later) -> matches(later, names) > matches(first, names) ? later : first)
        .orElse(List.of());
  }

  private static long matches(List<String> row, ExpectedColumns names) {
    return RecordLookalikes.found(row, names).size();
  }
}
