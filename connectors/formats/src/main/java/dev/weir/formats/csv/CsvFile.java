package dev.weir.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.input.ReadOptions;
import dev.weir.formats.csv.CsvDialect.Padding;
import dev.weir.formats.text.Utf8Input;

/**
 * An open CSV file whose dialect and header have been worked out.
 *
 * @param records is above the first line that may be a row
 * @param blankLines those above the header
 * @param skippedRows those that {@code skip_rows} passed over
 */
record CsvFile(
    CsvDialect dialect,
    CsvHeader header,
    CsvRecordSplitter records,
    long titleLines,
    long blankLines,
    long skippedRows) {
  static final int MAX_COLUMNS = 10_000;
  private static final int NUL_SAMPLE_BYTES = 8192;
  private static final int LONGEST_HINT = 64;

  static CsvFile open(Utf8Input input, ReadOptions options) {
    CsvReadBuffer buffer = new CsvReadBuffer(input);
    refuseBinary(buffer);
    char hinted = hintedSeparator(buffer);
    int start = hinted == 0 ? 0 : buffer.afterBreak(buffer.lineEnd(0));
    long firstLine = hinted == 0 ? 1 : 2;
    char given = options.delimiter() == null ? hinted : options.delimiter();
    HeaderFinder head =
        given == 0
            ? SeparatorDetector.choose(buffer, options)
            : new HeaderFinder(buffer, given, start, firstLine, options);
    CsvHeader header = HeaderNames.of(head, options, input);
    CsvDialect dialect = head.lines.isEmpty() ? head.dialect : head.dialect.padded(padding(head));
    long titleLines = 0;
    long blankLines = 0;
    if (head.hasHeader) {
      LineProfile top = head.header();
      blankLines =
          blankLinesAbove(top, new CsvRecordSplitter(buffer, head.dialect, null, start, firstLine));
      titleLines = top.line() - firstLine - blankLines;
      firstLine = top.line() + buffer.breaksBefore(top.end()) + 1;
      start = buffer.afterBreak(top.end());
    }
    CsvRecordSplitter records = new CsvRecordSplitter(buffer, dialect, header, start, firstLine);
    buffer.slide();
    boolean skippedAtTop = head.hasHeader && options.layout().isHeaderless();
    long skippedRows = records.skip(skippedAtTop ? 0 : options.layout().skipRows());
    return new CsvFile(dialect, header, records, titleLines, blankLines, skippedRows);
  }

  /** Splits the titles again as the head was, so that the count of lines is exact. */
  private static long blankLinesAbove(LineProfile top, CsvRecordSplitter above) {
    long blankLines = 0;
    while (above.next() && above.line < top.line()) {
      blankLines += above.isBlank() ? 1 : 0;
    }
    Utf8Input input = above.buffer.input;
    if (CsvRecordSplitter.HOLDS_NUL.equals(above.fault)) {
      throw input.notText(top.line());
    }
    if (above.fault != null) {
      throw input.refusal(top.line(), "the header " + above.fault + ". Close or remove it.");
    }
    return blankLines;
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

  private static Padding padding(HeaderFinder head) {
    LineProfile top = head.header();
    CsvFields names = head.split(top);
    // One record's spaces may be its own.
    if (!top.spaced()
        || (!head.hasHeader
            && !head.rows().stream().filter(top::fits).allMatch(LineProfile::spaced))) {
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
}
