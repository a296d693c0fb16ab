package dev.weir.formats.csv;

import dev.weir.core.Plural;
import dev.weir.core.sql.Position;
import dev.weir.formats.MalformedRecords;
import dev.weir.formats.table.Surroundings;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sorts each line below one file's header into rows, malformed records and blank lines. */
final class CsvFileStager {
  private static final String ESCAPE_HINT =
      " (if a backslash escapes in this file, set `escape` in `from`)";

  private final int fileIndex;
  private final CsvFile file;
  private final CsvHeader header;
  private final CsvRecordSplitter record;
  private final CsvBatchColumns columns;
  private final StagingRowBuffer rows;
  private final MalformedRecords malformed;
  private final RepeatedHeader repeatedHeader;

  private final CsvNotes notes;
  private final @Nullable Surroundings surroundings;
  private final @Nullable CsvSurroundings sample;
  private final boolean mayBeEscaped;
  private final int[] order;
  private final boolean copyable;
  private final long malformedBefore;

  /** Lists the unnamed fields in which no value has been seen, in ascending order. */
  private final int[] unused;

  private int unusedCount;
  private long blankLines;
  private long headerLines;
  private int rowWidth;
  private long rowCount;
  private boolean isUneven;
  private boolean afterBlank;
  private boolean hasSignOfEscapes;

  /** Counts empty lines in a file of one column, which are nulls if a record follows. */
  private long pendingNulls;

  CsvFileStager(
      int fileIndex,
      CsvFile file,
      CsvFilePlan plan,
      CsvBatchColumns columns,
      StagingRowBuffer rows,
      MalformedRecords malformed,
      CsvNotes notes) {
    this.notes = notes;
    malformedBefore = malformed.count();
    surroundings = plan.surroundings().isEmpty() ? null : plan.surroundings();
    sample = plan.sample(file);
    mayBeEscaped = plan.options().escape() == null;
    this.fileIndex = fileIndex;
    this.file = file;
    this.header = file.header();
    this.record = file.records();
    this.columns = columns;
    this.rows = rows;
    this.malformed = malformed;
    repeatedHeader = new RepeatedHeader(header, file.dialect());
    order = columns.add(name(), header);
    rows.widen(order.length);
    boolean inOrder = true;
    for (int column = 0; column < order.length; column++) {
      inOrder &= order[column] == (column < header.width() ? column : CsvBatchColumns.ABSENT);
    }
    copyable = inOrder && file.dialect().stagingDelimiter() == rows.delimiter();
    unused =
        IntStream.range(0, header.width()).filter(at -> header.names().get(at).isEmpty()).toArray();
    unusedCount = unused.length;
  }

  void stage(RecordOffsetIndex offsets) {
    while (record.next()) {
      offsets.offer(Position.of(fileIndex, record.line), record);
      routeRecord();
    }
    notes.addBlankLines(blankLines + pendingNulls);
    notes.addHeaderLines(headerLines, surroundings != null && surroundings.areHeaderRowsDoubtful());
  }

  boolean hasSignOfEscapes() {
    return hasSignOfEscapes;
  }

  /** Whether some lines that were staged may not be rows. */
  boolean mayHaveSurroundings() {
    return sample != null && sample.isSuspicious();
  }

  /**
   * Whether the file's rows differ in their number of fields, which empty fields at their ends
   * allow. A lone row can differ only from the header.
   */
  boolean isUneven() {
    return isUneven || (rowCount == 1 && rowWidth != header.width());
  }

  private void routeRecord() {
    if (record.isBlank() && !isLoneValue()) {
      if (header.reach() == 1 && unusedCount == header.width() - 1) {
        pendingNulls++;
      } else {
        blankLines += 1 + pendingNulls;
        pendingNulls = 0;
      }
      afterBlank = true;
      return;
    }
    if (sample != null && (header.width() > 1 || !record.isBlank())) {
      sample.offer(record, afterBlank);
    }
    afterBlank = false;
    Surroundings.Kind kind = surroundings == null ? null : surroundings.at(record.line);
    if (kind != null) {
      blankLines += pendingNulls;
      pendingNulls = 0;
    }
    long position = Position.of(fileIndex, record.line);
    for (; pendingNulls > 0; pendingNulls--) {
      rows.copy(position - pendingNulls, record.buffer.bytes, 0, 0, order.length - 1);
    }
    int surplus = Math.max(0, record.fieldCount - header.width());
    if (record.fault != null) {
      addBroken(position, record.fault);
    } else if (kind == Surroundings.Kind.FOOTNOTE) {
      notes.addFootnote();
    } else if (!fits(surplus)) {
      String fields = Plural.of(record.fieldCount, "field");
      int width = surplus > 0 ? header.width() : header.reach();
      addBroken(
          position,
          "has " + fields + (header.line() > 0 ? ", the header has " : ", the table has ") + width);
    } else if (repeatedHeader.matches(record)) {
      malformed.add(position, record.raw(), RepeatedHeader.REASON);
    } else if (kind != null) {
      malformed.add(position, record.raw(), kind.reason());
      notes.addMalformed(kind);
      if (kind == Surroundings.Kind.HEADER_ROW) {
        headerLines = file.skippedRows() + blankLines + malformed.count() - malformedBefore;
      }
    } else {
      isUneven |= rowWidth != 0 && rowWidth != record.fieldCount;
      rowWidth = record.fieldCount;
      rowCount++;
      hasSignOfEscapes =
          hasSignOfEscapes || (!record.plain && mayBeEscaped && hasBareEscapedQuote());
      addRow(position);
    }
  }

  private void addBroken(long position, String reason) {
    boolean isSign = mayBeEscaped && Backslashes.mayEscapeIn(record, file.dialect().separator());
    hasSignOfEscapes |= isSign;
    if (isSign) {
      notes.addDoubtOfEscapes(record.fault != null);
    }
    malformed.add(position, record.raw(), isSign ? reason + ESCAPE_HINT : reason);
  }

  private boolean hasBareEscapedQuote() {
    CsvFields fields = record.fields();
    for (int field = 0; field < fields.count; field++) {
      if (!fields.isQuoted(field) && fields.holds(field, '"') && fields.holds(field, '\\')) {
        return true;
      }
    }
    return false;
  }

  /** Where there is one column, {@code ""} is how writers spell a null, and spaces are a value. */
  private boolean isLoneValue() {
    return header.width() == 1 && record.fieldCount == 1 && record.end > record.buffer.start;
  }

  private boolean fits(int surplus) {
    return surplus == 0
        ? record.fieldCount >= header.reach()
        : record.endsInSeparators(surplus) || header.fits(record.fields());
  }

  private void addRow(long position) {
    if (unusedCount > 0 && !record.endsInSeparators(record.fieldCount - unused[0])) {
      keepUsedFields();
    }
    CsvReadBuffer buffer = record.buffer;
    int surplus = Math.max(0, record.fieldCount - order.length);
    if (copyable && record.endsInSeparators(surplus)) {
      int missing = order.length + surplus - record.fieldCount;
      rows.copy(position, buffer.bytes, buffer.start, record.end - surplus, missing);
    } else {
      rows.rewrite(position, record, order);
    }
  }

  private void keepUsedFields() {
    CsvFields fields = record.fields();
    int still = 0;
    for (int at = 0; at < unusedCount; at++) {
      if (fields.isBlank(unused[at])) {
        unused[still++] = unused[at];
      } else {
        columns.keep(unused[at]);
      }
    }
    unusedCount = still;
  }

  private String name() {
    return record.buffer.input.file().name();
  }
}
