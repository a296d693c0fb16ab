package dev.weir.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.WeirException;
import dev.weir.core.input.BackslashEscape;
import dev.weir.formats.csv.CsvDialect.Padding;
import org.jspecify.annotations.Nullable;

/** Splits CSV into records. The current one lies from the buffer's start to {@link #end}. */
final class CsvRecordSplitter {
  /** This is small enough to fit an engine's limit even if every byte is a doubled quote. */
  static final int MAX_RECORD_BYTES = 2 << 20;

  static final String BROKEN_QUOTE = "has a quote that is not closed at the end of its field";
  static final String HOLDS_NUL = "holds a NUL byte";

  final CsvReadBuffer buffer;
  long line;
  int end;
  int fieldCount;
  boolean multiline;

  /** Whether the record is strict CSV on one line, under {@link CsvDialect#stagingDelimiter}. */
  boolean plain;

  /** Says why the record is malformed, whatever the header says. */
  @Nullable String fault;

  private final CsvFields fields;
  private final StrictLineScanner plainLine;
  private final byte separator;
  private final int mostPlainFields;
  private final boolean hasEscapes;
  private final @Nullable StrayQuoteDetector strayQuotes;
  private boolean isSplit;
  private int nextStart;
  private long nextLine;

  /**
   * A quote left open above this line is broken. A search from further up was inside quotes at the
   * same line ends and failed, so searching again would only make the work quadratic.
   */
  private long singleLinesUntil;

  /** Without a header, quotes that are sound are always believed. */
  CsvRecordSplitter(
      CsvReadBuffer buffer, CsvDialect dialect, @Nullable CsvHeader header, int start, long line) {
    this.buffer = buffer;
    fields = new CsvFields(dialect);
    plainLine = new StrictLineScanner(dialect.stagingDelimiter());
    separator = (byte) dialect.stagingDelimiter();
    if (dialect.separator() == CsvDialect.NO_SEPARATOR) {
      mostPlainFields = 1;
    } else {
      boolean copyable = dialect.separator() == separator && dialect.padding() == Padding.NONE;
      mostPlainFields = copyable ? Integer.MAX_VALUE : 0;
    }
    strayQuotes = header == null ? null : new StrayQuoteDetector(dialect, header);
    hasEscapes = dialect.escape() != BackslashEscape.NONE;
    nextStart = start;
    nextLine = line;
  }

  /** Moves to the next record or blank line, if there is one. */
  boolean next() {
    buffer.start = nextStart;
    line = nextLine;
    fault = null;
    plain =
        mostPlainFields > 0
            && plainLine.scan(buffer.words, buffer.start)
            && plainLine.fields <= mostPlainFields
            && !buffer.needsMore(plainLine.end)
            && !isTooLong(plainLine.end)
            && !((hasEscapes || plainLine.hasDoubledQuote) && needsDecoding(plainLine.end));
    isSplit = !plain;
    if (plain) {
      end = plainLine.end;
      fieldCount = plainLine.fields;
      if (!plainLine.ascii) {
        buffer.validate(end, line);
      }
    } else if (!splitCarefully()) {
      return false;
    }
    int breaks = plain ? 0 : fields.breaks;
    multiline = breaks > 0;
    nextLine = line + breaks + 1;
    nextStart = buffer.afterBreak(end);
    return true;
  }

  /** Whether a strict line may still not be copied, for an escape or a formula in it. */
  private boolean needsDecoding(int lineEnd) {
    byte[] bytes = buffer.bytes;
    for (int at = buffer.start; at < lineEnd; at++) {
      if (bytes[at] == '=' ? bytes[at + 1] == '"' : hasEscapes && bytes[at] == '\\') {
        return true;
      }
    }
    return hasEscapes && plainLine.hasDoubledQuote;
  }

  long nextLine() {
    return nextLine;
  }

  /** Whether the current record splits the same way without those before it. */
  boolean startsAfresh() {
    return line >= singleLinesUntil;
  }

  /** Makes the record at an offset the next one, if that is ahead. */
  void skipTo(long offset, long itsLine) {
    if (itsLine > nextLine) {
      nextStart = buffer.skipTo(offset);
      nextLine = itsLine;
    }
  }

  private boolean splitCarefully() {
    splitLine();
    if (buffer.start == buffer.limit) {
      return false;
    }
    if (fields.broken >= 0 && line >= singleLinesUntil && !joinLines()) {
      singleLinesUntil = line + fields.breaks;
      splitLine();
    }
    end = fields.end;
    fieldCount = fields.count;
    byte[] bytes = buffer.bytes;
    int lowest = 1;
    for (int at = buffer.start; at < end; at++) {
      lowest = Math.min(lowest, bytes[at]);
      if (bytes[at] == 0) {
        fault = HOLDS_NUL;
      }
    }
    if (lowest < 0) {
      buffer.validate(end, line);
    }
    if (fault == null && fields.broken >= 0) {
      fault = BROKEN_QUOTE;
    }
    return true;
  }

  private void splitLine() {
    do {
      fields.splitLine(buffer.bytes, buffer.start, buffer.limit);
    } while (readMore());
    if (isTooLong(fields.end)) {
      throw tooLong("Check that this is a CSV file and that it has line ends.");
    }
  }

  /** Tries to read the line's open quote as the start of text that runs over several lines. */
  private boolean joinLines() {
    do {
      fields.splitRecord(buffer.bytes, buffer.start, buffer.limit);
    } while (readMore());
    if (!isTooLong(fields.end)) {
      return fields.broken < 0 && (strayQuotes == null || !strayQuotes.isStrayPair(buffer, fields));
    }
    if (strayQuotes != null && !strayQuotes.isStrayOpenQuote(buffer, fields.end)) {
      throw tooLong("Shorten its quoted text, or close the quote that opens on this line.");
    }
    return false;
  }

  private boolean readMore() {
    boolean needed = buffer.needsMore(fields.end) && !isTooLong(fields.end);
    if (needed) {
      buffer.readMore();
    }
    return needed;
  }

  private boolean isTooLong(int recordEnd) {
    return recordEnd - buffer.start > MAX_RECORD_BYTES;
  }

  private WeirException tooLong(String advice) {
    return buffer.input.refusal(line, "the record is longer than the limit of 2 MiB. " + advice);
  }

  CsvFields fields() {
    if (!isSplit) {
      fields.splitLine(buffer.bytes, buffer.start, end);
      isSplit = true;
    }
    return fields;
  }

  /** Whether no field has a value. */
  boolean isBlank() {
    if (plain) {
      byte[] bytes = buffer.bytes;
      for (int at = buffer.start; at < end; at++) {
        byte b = bytes[at];
        if (b != separator && b != '"' && b != ' ' && b != '\t') {
          return false;
        }
      }
    }
    return fields().reach() == 0;
  }

  /** Whether the record is plain and ends in this many bare separators. */
  boolean endsInSeparators(int count) {
    for (int at = end - 1; plain && at >= end - count; at--) {
      if (at < buffer.start || buffer.bytes[at] != separator) {
        return false;
      }
    }
    return plain;
  }

  String raw() {
    return new String(buffer.bytes, buffer.start, end - buffer.start, UTF_8);
  }

  /** Passes over some records or blank lines, and returns how many there were. */
  long skip(long most) {
    long skipped = 0;
    while (skipped < most && next()) {
      skipped++;
    }
    return skipped;
  }

  /** Whether the record is plain, and all fields after its first are empty. */
  boolean hasOneValue() {
    return fieldCount > 1 && endsInSeparators(fieldCount - 1);
  }
}
