package dev.weir.formats.xlsx;

import dev.weir.core.Lists;
import dev.weir.core.Scratch;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.ExpectedColumn;
import dev.weir.core.input.ExpectedColumns;
import dev.weir.core.input.ReadOptions;
import dev.weir.formats.csv.CsvFormat;
import dev.weir.formats.xlsx.GroupedHeaderFinder.GroupedHeader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says where a sheet has its table, and what its columns are.
 *
 * @param grouped the header, if it has to be joined from several rows
 * @param headerRow 0 if there is no header
 * @param margin the number of empty columns that are left out before a table with no header
 * @param columns one for each of the sheet's, as far as its first rows reach
 */
record SheetTable(
    @Nullable GroupedHeader grouped,
    long headerRow,
    long firstDataRow,
    int margin,
    List<SheetColumn> columns) {

  /** Asks the CSV reader which header it will find in the sheet's first rows. */
  static SheetTable of(
      String file,
      SheetHead head,
      List<CellRange> merged,
      CellFormatter formatter,
      ReadOptions options,
      Scratch scratch) {
    ExpectedColumns expected = options.expected();
    boolean isHeaderless = options.layout().isHeaderless();
    GroupedHeader grouped =
        isHeaderless ? null : GroupedHeaderFinder.find(head, merged, expected).orElse(null);
    int margin =
        isHeaderless
            ? Math.max(0, Math.min(head.margin(), head.width() - expected.all().size()))
            : 0;
    int width = Math.max(head.width(), isHeaderless ? expected.all().size() : 0);

    SheetTable unnamed = new SheetTable(grouped, 0, 0, margin, List.of());
    Path top = scratch.newFile("head.csv");
    try (SheetCsvWriter out = new SheetCsvWriter(top, width - margin)) {
      head.rows().forEach((row, texts) -> out.add(row, unnamed.fields(row, texts)));
    }
    CsvFormat.Layout layout = CsvFormat.layout(new DataFile(top, file), options.forSheetText());

    List<String> header =
        unnamed.fields(
            layout.headerLine(), head.rows().getOrDefault(layout.headerLine(), List.of()));
    List<String> names = Lists.map(layout.names(), SheetCsvWriter::name);
    List<SheetColumn> columns = new ArrayList<>();
    for (int field = -margin; field < width - margin; field++) {
      String name = field >= 0 && field < names.size() ? names.get(field) : "";
      boolean isNamed =
          layout.headerLine() == 0
              ? !name.isEmpty()
              : field < header.size() && !header.get(field).isBlank();
      // Of two names that a column could take, the exact one goes first.
      ExpectedColumn column =
          expected
              .find(name)
              .filter(found -> found.allNames().contains(name) || !names.contains(found.name()))
              .orElse(null);
      columns.add(new SheetColumn(name, isNamed, column, expected, formatter));
    }
    return new SheetTable(grouped, layout.headerLine(), layout.firstDataLine(), margin, columns);
  }

  /** Returns what the CSV reader gets for a row with these texts. */
  List<String> fields(long row, List<String> texts) {
    if (grouped != null && row >= grouped.top() && row <= grouped.bottom()) {
      return row == grouped.bottom() ? grouped.names() : List.of();
    }
    return margin == 0 || texts.stream().limit(margin).anyMatch(text -> !text.isEmpty())
        ? texts
        : texts.subList(Math.min(margin, texts.size()), texts.size());
  }
}
