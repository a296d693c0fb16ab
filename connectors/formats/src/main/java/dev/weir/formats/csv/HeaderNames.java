package dev.weir.formats.csv;

import dev.weir.core.ContractEdit;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.sql.Position;
import dev.weir.formats.text.Utf8Input;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Names the fields of a CSV file, from its header or else from the contract. */
final class HeaderNames {
  private static final int FEWEST_USUAL = 3;

  private HeaderNames() {}

  /** Refuses a file whose header is missing or cannot name columns. */
  static CsvHeader of(HeaderFinder head, ReadOptions options, Utf8Input input) {
    List<String> expected = options.expectedColumns();
    if (head.lines.isEmpty()) {
      if (options.layout().isHeaderless() && !expected.isEmpty()) {
        return new CsvHeader(0, expected, expected.size(), true, false);
      }
      throw WeirException.badData(
          "%s is empty, or starts with blank lines only: it needs %s.",
          input.file().name(), options.layout().isHeaderless() ? "a record" : "a header");
    }
    LineProfile top = head.header();
    if (top.width() > CsvFile.MAX_COLUMNS) {
      throw input.refusal(
          top.line(),
          "the header has %s, and the limit is %s. Split the table, or check the file's line ends."
              .formatted(Plural.of(top.width(), "column"), Plural.number(CsvFile.MAX_COLUMNS)));
    }
    long multiline = head.rows().stream().filter(row -> row.multiline() && row.fits(top)).count();
    boolean usual = multiline >= FEWEST_USUAL && multiline * 4 >= head.rows().size();
    if (!head.hasHeader) {
      return byPlace(head, expected, usual);
    }
    if (head.hasRowsAbove()) {
      throw input.refusal(
          top.line(),
          "the header stands below lines that look like rows, as if the file had been sorted."
              + " Move it to the top or, if those are titles, leave a blank line above it.");
    }
    if (options.layout().header() == null && head.startsWithRecord()) {
      throw input
          .refusal(
              top.line(),
              "the file has no header, since this line looks like the records below it. Set"
                  + " `header: false` in `from` or use --no-header. If it is the header, set"
                  + " `header: true` or use --header.")
          .suggesting(
              ContractEdit.ofFrom("header", false)
                  .commented("the fields must be in the order of the columns"));
    }
    CsvFields fields = head.split(top);
    List<String> names = IntStream.range(0, top.width()).mapToObj(fields::trimmed).toList();
    CsvHeader header = new CsvHeader(top.line(), names, top.reach(), head.mayBeQuoted(), usual);
    refuseBadNames(header, input);
    return header;
  }

  /**
   * Gives the fields the contract's names. The gate judges a file that has too few or too many.
   * Further fields stay unnamed, so that a separator at the end of each line makes no column.
   */
  private static CsvHeader byPlace(HeaderFinder head, List<String> expected, boolean multiline) {
    int width = head.header().width();
    List<String> names =
        IntStream.range(0, width)
            .mapToObj(
                field ->
                    field < expected.size()
                        ? expected.get(field)
                        : expected.isEmpty() ? Names.byPlace(field) : "")
            .toList();
    int reach = expected.isEmpty() ? width : Math.min(width, expected.size());
    return new CsvHeader(0, names, reach, true, multiline);
  }

  private static void refuseBadNames(CsvHeader header, Utf8Input input) {
    Map<String, Integer> seen = new HashMap<>();
    for (int column = 0; column < header.width(); column++) {
      String name = header.names().get(column).toLowerCase(Locale.ROOT);
      if (name.startsWith(Position.RESERVED_PREFIX)) {
        throw input.refusal(
            header.line(),
            "the name of column %s starts with %s, which Weir keeps for itself. Rename it."
                .formatted(column + 1, Position.RESERVED_PREFIX));
      }
      Integer earlier = name.isEmpty() ? null : seen.put(name, column);
      if (earlier != null) {
        String shown = header.certain() ? ", " + header.nameInMessage(List.of(column)) : "";
        throw input.refusal(
            header.line(),
            "columns %s and %s of the header have the same name%s."
                    .formatted(earlier + 1, column + 1, shown)
                + " Rename one or, if this line is data, set `header: false`.");
      }
    }
  }
}
