package dev.weir.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Plural;
import dev.weir.core.sql.Position;
import dev.weir.formats.MalformedRecords;
import java.util.Set;
import java.util.stream.IntStream;

/** Sorts each line below one file's header into rows, malformed records and blank lines. */
final class CsvFileStager {
  private static final int LABEL_FIELDS = 2;

  private final int fileIndex;
  private final CsvFile file;
  private final CsvHeader header;
  private final CsvRecordSplitter record;
  private final CsvBatchColumns columns;
  private final StagingRowBuffer rows;
  private final MalformedRecords malformed;
  private final RepeatedHeader repeatedHeader;

  private final Set<Long> totals;
  private final int[] order;
  private final boolean copyable;

  /** Lists the unnamed fields in which no value has been seen, in ascending order. */
  private final int[] unused;

  private int unusedCount;
  private long blankLines;
  private int rowWidth;
  private long rowCount;
  private boolean isUneven;
  private long rowsWithTotalsLabel;
  private boolean latestHasTotalsLabel;

  /** Counts empty lines in a file of one column, which are nulls if a record follows. */
  private long pendingNulls;

  /** {@code totals} has the lines of the totals rows that are known. */
  CsvFileStager(
      int fileIndex,
      CsvFile file,
      CsvBatchColumns columns,
      StagingRowBuffer rows,
      MalformedRecords malformed,
      Set<Long> totals) {
    this.totals = totals;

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

  /** Stages the file's records, and returns the number of blank lines. */
  long stage(RecordOffsetIndex offsets) {
    while (record.next()) {
      offsets.offer(Position.of(fileIndex, record.line), record);
      routeRecord();
    }
    return blankLines + pendingNulls;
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
      return;
    }
    long position = Position.of(fileIndex, record.line);
    for (; pendingNulls > 0; pendingNulls--) {
      rows.copy(position - pendingNulls, record.buffer.bytes, 0, 0, order.length - 1);
      record.buffer.release();
    }
    int surplus = Math.max(0, record.fieldCount - header.width());
    if (record.fault != null) {
      malformed.add(position, record.raw(), record.fault);
    } else if (!fits(surplus)) {
      String fields = Plural.of(record.fieldCount, "field");
      int width = surplus > 0 ? header.width() : header.reach();
      malformed.add(position, record.raw(), "has " + fields + ", the header has " + width);
    } else if (repeatedHeader.matches(record)) {
      malformed.add(position, record.raw(), RepeatedHeader.REASON);
    } else if (!totals.isEmpty() && totals.contains(record.line)) {
      malformed.add(position, record.raw(), TotalsRow.REASON);
    } else {
      isUneven |= rowWidth != 0 && rowWidth != record.fieldCount;
      rowWidth = record.fieldCount;
      rowCount++;
      latestHasTotalsLabel = TotalsRow.hasLabel(record, file.dialect().separator(), LABEL_FIELDS);
      rowsWithTotalsLabel += latestHasTotalsLabel ? 1 : 0;
      addRow(position);
    }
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
    buffer.hold(record.end);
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

  /** Sets aside a last row that is plainly a total, and tells whether other rows may be totals. */
  boolean setLastTotalAside() {
    byte[] last = record.buffer.held();
    CsvFields fields = new CsvFields(file.dialect());
    fields.splitRecord(last, 0, last.length);
    if (TotalsRow.matches(fields)) {
      malformed.add(rows.retract(), new String(last, UTF_8), TotalsRow.REASON);
      return rowsWithTotalsLabel > (latestHasTotalsLabel ? 1 : 0);
    }
    return rowsWithTotalsLabel > 0 || TotalsRow.hasLabel(fields) || TotalsRow.isBareSums(fields);
  }

  private String name() {
    return record.buffer.input.file().name();
  }
}
