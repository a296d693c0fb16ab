package dev.weir.formats.xlsx;

import dev.weir.core.ContractEdit;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.ExpectedColumn;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.sql.Relation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.xml.stream.XMLStreamException;

/** Writes the table of one sheet as CSV, and notes what that text cannot say about its cells. */
final class SheetConverter {
  private static final int MOST_FOOTERS = 100;

  /**
   * Holds one sheet as CSV.
   *
   * @param faults the positions of the rows that are malformed for their cells, with the reasons
   */
  record Converted(
      Path text,
      List<SheetColumn> columns,
      boolean hasBreaks,
      Optional<Relation> faults,
      List<String> notes,
      List<ContractEdit> suggestions) {}

  /** Holds a row that is one merged cell, until it is known whether any record follows. */
  private record Banner(long row, List<String> texts, CellRange range) {}

  private final String file;
  private final Workbook book;
  private final Workbook.Sheet sheet;
  private final ReadOptions options;
  private final Scratch scratch;
  private final List<CellRange> ranges;
  private final SheetTable table;
  private final List<SheetColumn> columns;

  SheetConverter(String file, Workbook book, SheetHead head, ReadOptions options, Scratch scratch)
      throws IOException, XMLStreamException {
    this.file = file;
    this.book = book;
    this.sheet = head.sheet();
    this.options = options;
    this.scratch = scratch;
    this.ranges = CellRange.mergedIn(book, sheet);
    this.table = SheetTable.of(file, head, ranges, book.formatter, options, scratch);
    this.columns = table.columns();
  }

  /** Reads the sheet twice only if its later cells change how an earlier number is spelled. */
  Converted convert(int fileIndex) throws IOException, XMLStreamException {
    Converted first = write(fileIndex);
    boolean changes = false;
    for (SheetColumn column : columns) {
      changes |= column.finish();
    }
    if (!changes) {
      return first;
    }
    columns.forEach(column -> column.shape = ColumnShape.empty(false));
    return write(fileIndex);
  }

  private Converted write(int fileIndex) throws IOException, XMLStreamException {
    Path text = scratch.newFile("sheet.csv");
    List<Banner> banners = new ArrayList<>();
    int reach = 0;
    try (SheetRowReader row = new SheetRowReader(book, sheet);
        SheetCsvWriter out = new SheetCsvWriter(text, columns.size() - table.margin());
        SheetFaults faults = new SheetFaults(scratch, fileIndex)) {
      MergedCells merged = new MergedCells(ranges, table, options.layout(), faults);
      while (row.next()) {
        merged.advance(row.number, row.cells);
        if (row.number < table.firstDataRow()) {
          out.add(row.number, table.fields(row.number, Lists.map(row.cells, Cell::text)));
          continue;
        }
        if (hasOnlyIgnoredErrors(row.cells)) {
          continue;
        }
        CellRange banner = merged.banner(row.number, row.cells);
        if (banner == null || banners.size() == MOST_FOOTERS) {
          writeHeadings(banners, out, faults);
        }
        if (banner != null && !options.layout().notesAreData()) {
          banners.add(new Banner(row.number, Lists.map(row.cells, Cell::text), banner));
          continue;
        }
        if (banner == null) {
          merged.fill(row.number, row.cells);
        }
        reach = Math.max(reach, row.cells.size());
        out.add(row.number, table.fields(row.number, spell(row.number, row.cells, faults)));
        faults.endRow(row.number);
      }
      requireAllColumns(reach - table.margin());
      return new Converted(
          text,
          columns,
          out.hasBreaks(),
          faults.relation(),
          notes(banners.size()),
          List.copyOf(faults.suggestions));
    }
  }

  /** Formulas are often filled down beyond the table, where they make no record. */
  private boolean hasOnlyIgnoredErrors(List<Cell> cells) {
    for (int at = 0; at < cells.size(); at++) {
      Cell cell = cells.get(at);
      if (!cell.isEmpty()
          && !(cell.lacksValue() && at < columns.size() && columns.get(at).isIgnored())) {
        return false;
      }
    }
    return true;
  }

  /** A heading among the records says something about them, so it is not passed over. */
  private void writeHeadings(List<Banner> banners, SheetCsvWriter out, SheetFaults faults) {
    for (Banner banner : banners) {
      out.add(banner.row(), table.fields(banner.row(), banner.texts()));
      faults.add(
          "is a heading or a note in the merged cell " + banner.range().label(),
          ContractEdit.ofFrom("notes", "data").onlyIf("such rows are records"));
      faults.endRow(banner.row());
    }
    banners.clear();
  }

  private List<String> spell(long row, List<Cell> cells, SheetFaults faults) {
    List<String> texts = new ArrayList<>(cells.size());
    for (int at = 0; at < cells.size(); at++) {
      Cell cell = cells.get(at);
      if (cell.isEmpty() || at >= columns.size()) {
        texts.add(cell.text());
        continue;
      }
      SheetColumn column = columns.get(at);
      texts.add(column.spell(cell));
      if (at < table.margin()) {
        faults.add("has a value left of the table, in cell " + CellRange.address(row, at));
      } else if (cell.kind() == Cell.Kind.UNSAVED && column.isBroken(cell)) {
        faults.add("has a formula with no saved value in cell " + CellRange.address(row, at));
      } else if (column.isBroken(cell)) {
        faults.add(
            "has an error in cell " + CellRange.address(row, at),
            CellFormatter.isError(cell.text())
                ? new ContractEdit[] {column.listingAsMissing(cell.text())}
                : new ContractEdit[0]);
      }
    }
    return texts;
  }

  /** Without a header, an empty last column looks just like a sheet that has lost some column. */
  private void requireAllColumns(int reach) {
    List<ExpectedColumn> all = options.expected().all();
    if (options.layout().isHeaderless() && reach > 0 && reach < all.size()) {
      List<ExpectedColumn> absent =
          Lists.filter(all.subList(reach, all.size()), column -> !column.optional());
      if (!absent.isEmpty()) {
        throw WeirException.badData(
                "%s has no header, and values in only %s of %s. If the last are just empty, set `optional: true` on %s."
                    .formatted(
                        file,
                        reach,
                        Plural.of(all.size(), "column"),
                        Names.list(absent, ExpectedColumn::name)))
            .suggesting(
                Lists.map(
                    absent,
                    column ->
                        ContractEdit.ofColumn(column.name(), "optional", true)
                            .onlyIf("no earlier column is lost")));
      }
    }
  }

  private List<String> notes(int footers) {
    List<String> notes = new ArrayList<>();
    if (book.sheets.size() > 1) {
      notes.add("sheet '" + sheet.name() + "'");
    }
    if (table.grouped() != null) {
      notes.add("header in rows " + table.grouped().top() + " to " + table.grouped().bottom());
    }
    if (footers > 0) {
      notes.add(Plural.of(footers, "merged footer") + " skipped");
    }
    return notes;
  }
}
