package dev.weir.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.input.ExpectedColumns;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.sql.Position;
import dev.weir.formats.csv.CsvDialect.Padding;
import dev.weir.formats.text.Utf8Input;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * An open CSV file whose dialect and header have been worked out.
 *
 * @param records is at the header, so that its next record is the first below it
 * @param blankLines those above the header
 */
record CsvFile(
    CsvDialect dialect,
    CsvHeader header,
    CsvRecordSplitter records,
    long titleLines,
    long blankLines) {
  static final int MAX_COLUMNS = 10_000;
  private static final int NUL_SAMPLE_BYTES = 8192;
  private static final int LONGEST_HINT = 64;
  private static final int FEWEST_USUAL = 3;

  static CsvFile open(Utf8Input input, ReadOptions options) {
    CsvReadBuffer buffer = new CsvReadBuffer(input);
    refuseBinary(buffer);
    char hinted = hintedSeparator(buffer);
    HeaderFinder head = readHead(buffer, hinted, options);
    if (head.lines.isEmpty()) {
      throw WeirException.badData(
          input.file().name() + " is empty, or starts with blank lines only: it needs a header.");
    }
    LineProfile top = head.header();
    if (head.hasRowsAbove()) {
      throw input.refusal(
          top.line(),
          "the header stands below lines that look like rows, as if the file had been sorted."
              + " Move it to the top or, if those are titles, leave a blank line above it.");
    }
    CsvFields names = head.split(top);
    CsvDialect dialect = new CsvDialect(head.separator, padding(top, names));
    CsvHeader header = header(head, names, input);

    // Titles are split again as the head was, so that the count of lines is exact.
    int start = hinted == 0 ? 0 : buffer.afterBreak(buffer.lineEnd(0));
    long firstLine = hinted == 0 ? 1 : 2;
    CsvRecordSplitter above =
        new CsvRecordSplitter(buffer, new CsvDialect(head.separator), null, start, firstLine);
    long blankLines = 0;
    while (above.next() && above.line < top.line()) {
      blankLines += above.isBlank() ? 1 : 0;
    }
    if (CsvRecordSplitter.HOLDS_NUL.equals(above.fault)) {
      throw input.notText(top.line());
    }
    if (above.fault != null) {
      throw input.refusal(top.line(), "the header " + above.fault + ". Close or remove it.");
    }
    long below = top.line() + buffer.breaksBefore(top.end()) + 1;
    CsvRecordSplitter records =
        new CsvRecordSplitter(buffer, dialect, header, buffer.afterBreak(top.end()), below);
    buffer.slide();
    return new CsvFile(dialect, header, records, top.line() - firstLine - blankLines, blankLines);
  }

  private static HeaderFinder readHead(CsvReadBuffer buffer, char hinted, ReadOptions options) {
    ExpectedColumns expected = options.expected();
    Character declared = options.delimiter();
    if (hinted != 0) {
      int start = buffer.afterBreak(buffer.lineEnd(0));
      return new HeaderFinder(buffer, declared == null ? hinted : declared, start, 2, expected);
    }
    return declared == null
        ? SeparatorDetector.choose(buffer, expected)
        : new HeaderFinder(buffer, declared, 0, 1, expected);
  }

  /** UTF-16 has a NUL in each line end. Rarer ones cost only their records. */
  private static void refuseBinary(CsvReadBuffer buffer) {
    int nuls = 0;
    int breaks = 0;
    int firstNul = 0;
    for (int at = Math.min(buffer.limit, NUL_SAMPLE_BYTES) - 1; at >= 0; at--) {
      breaks += CsvReadBuffer.isBreak(buffer.bytes[at]) ? 1 : 0;
      if (buffer.bytes[at] == 0) {
        nuls++;
        firstNul = at;
      }
    }
    if (nuls * 2 > breaks) {
      throw buffer.input.notText(1L + buffer.breaksBefore(firstNul));
    }
  }

  /** Returns the separator in a first line such as Excel's {@code sep=;}, or 0. */
  private static char hintedSeparator(CsvReadBuffer buffer) {
    int end = buffer.lineEnd(0);
    String line = end > LONGEST_HINT ? "" : new String(buffer.bytes, 0, end, UTF_8);
    String hint = line.replace("\"", "");
    int at = "sep=".length();
    if (hint.length() <= at || !hint.regionMatches(true, 0, "sep=", 0, at)) {
      return 0;
    }
    char separator = hint.charAt(at);
    if (!hint.substring(at).replace(separator, ' ').isBlank()
        || !CsvDialect.canSeparate(separator)) {
      return 0;
    }
    buffer.validate(end, 1);
    return separator;
  }

  private static Padding padding(LineProfile top, CsvFields names) {
    if (!top.spaced()) {
      return Padding.NONE;
    }
    for (int field = 1; field < top.reach(); field++) {
      boolean spaceBefore =
          !names.isBlank(field - 1) && names.bytes[names.end(field - 1) - 1] == ' ';
      if (spaceBefore || names.spacesBefore(field) > 1) {
        return Padding.ALIGNED;
      }
    }
    return Padding.ONE_SPACE;
  }

  private static CsvHeader header(HeaderFinder head, CsvFields fields, Utf8Input input) {
    LineProfile top = head.header();
    if (top.width() > MAX_COLUMNS) {
      throw input.refusal(
          top.line(),
          "the header has %s, and the limit is %s. Split the table, or check the file's line ends."
              .formatted(Plural.of(top.width(), "column"), Plural.number(MAX_COLUMNS)));
    }
    List<String> names = IntStream.range(0, top.width()).mapToObj(fields::trimmed).toList();
    long multiline = head.rows().stream().filter(row -> row.multiline() && row.fits(top)).count();
    boolean usual = multiline >= FEWEST_USUAL && multiline * 4 >= head.rows().size();
    CsvHeader header = new CsvHeader(names, top.reach(), head.mayBeQuoted(), usual);
    refuseBadNames(header, top.line(), input);
    return header;
  }

  private static void refuseBadNames(CsvHeader header, long line, Utf8Input input) {
    Map<String, Integer> seen = new HashMap<>();
    for (int column = 0; column < header.width(); column++) {
      String name = header.names().get(column).toLowerCase(Locale.ROOT);
      if (name.startsWith(Position.RESERVED_PREFIX)) {
        throw input.refusal(
            line,
            "the name of column %s starts with %s, which Weir keeps for itself. Rename it."
                .formatted(column + 1, Position.RESERVED_PREFIX));
      }
      Integer earlier = name.isEmpty() ? null : seen.put(name, column);
      if (earlier != null) {
        String shown = header.certain() ? ", " + header.nameInMessage(List.of(column)) : "";
        throw input.refusal(
            line,
            "columns %s and %s of the header have the same name%s."
                    .formatted(earlier + 1, column + 1, shown)
                + " Rename one, or add a header if this line is data.");
      }
    }
  }
}
