package dev.weir.formats.csv;

import dev.weir.core.input.ReadOptions;
import dev.weir.formats.table.Surroundings;
import dev.weir.formats.table.SurroundingsFinder;
import dev.weir.formats.table.TableLine;
import dev.weir.formats.table.TotalsLabels;

/**
 * Hands a CSV file's lines to a {@link SurroundingsFinder}. Judging every line would slow the load,
 * so while a file is staged only a sample is judged: its top, its end, and some lines between that
 * stand out. A pass of its own judges all lines, if the sample shows a reason.
 */
final class CsvSurroundings {
  /** This is a power of two. */
  private static final int LAST_LINES = 64;

  private static final int MOST_ODD_LINES = 256;
  private static final int LABEL_FIELDS = 2;

  /** A space and a quote differ in this bit alone, so one comparison finds both. */
  private static final int SPACE_TO_QUOTE = ' ' ^ '"';

  private final CsvFile file;
  private final SurroundingsFinder finder;
  private final RepeatedHeader repeatedHeader;
  private final char separator;
  private final boolean ignoresTotals;
  private final long[] offsets = new long[LAST_LINES];
  private final long[] lines = new long[LAST_LINES];
  private long count;
  private int oddLines;
  private boolean hasTotalsLabel;

  CsvSurroundings(CsvFile file, ReadOptions options) {
    this.file = file;
    finder = new SurroundingsFinder(file.header().names(), options);
    repeatedHeader = new RepeatedHeader(file.header(), file.dialect());
    separator = file.dialect().separator();
    ignoresTotals = options.layout().totalsAreData();
  }

  /** Judges all lines of a file that has just been opened. */
  static Surroundings in(CsvFile file, ReadOptions options) {
    CsvSurroundings all = new CsvSurroundings(file, options);
    all.addRest(file.records());
    return all.finder.finish();
  }

  static TableLine describe(long line, CsvFields fields, boolean afterBlank, boolean fits) {
    int count = Math.min(fields.count, CsvFile.MAX_COLUMNS);
    TableLine described = new TableLine(line, count, afterBlank, fits);
    for (int field = 0; field < count; field++) {
      described.add(fields.bytes, fields.start(field), fields.end(field));
    }
    return described;
  }

  private void addRest(CsvRecordSplitter record) {
    for (boolean afterBlank = false; record.next(); afterBlank = record.isBlank()) {
      if (!record.isBlank()) {
        add(record, afterBlank);
      }
    }
  }

  private void add(CsvRecordSplitter record, boolean afterBlank) {
    CsvFields fields = record.fields();
    boolean fits = record.fault == null && file.header().fits(fields);
    if (fits && repeatedHeader.matches(record)) {
      finder.addHeader();
    } else {
      finder.add(describe(record.line, fields, afterBlank, fits));
    }
  }

  /** Offers the sample a line that is not blank. */
  void offer(CsvRecordSplitter record, boolean afterBlank) {
    int slot = (int) count++ & (LAST_LINES - 1);
    offsets[slot] = record.buffer.offset();
    lines[slot] = record.line;
    if (count <= SurroundingsFinder.TOP_LINES) {
      add(record, afterBlank);
    } else if (oddLines < MOST_ODD_LINES && (afterBlank || record.hasOneValue())) {
      oddLines++;
      finder.addGap();
      add(record, afterBlank);
    }
    hasTotalsLabel = hasTotalsLabel || (!ignoresTotals && hasTotalsLabel(record));
  }

  /** Splits a record only if its first fields suggest a label, and is cheap otherwise. */
  private boolean hasTotalsLabel(CsvRecordSplitter record) {
    byte[] text = record.buffer.bytes;
    int from = record.buffer.start;
    boolean mayHave = TotalsLabels.mayStartAt(text, from);
    for (int at = from, fields = 0, end = record.end; !mayHave && at < end; at++) {
      byte b = text[at];
      // Empty fields do not count.
      if (b == separator && at > from && text[at - 1] != b && ++fields == LABEL_FIELDS) {
        break;
      }
      if (b == separator || (b | SPACE_TO_QUOTE) == '"') {
        mayHave = TotalsLabels.mayStartAt(text, at + 1);
      }
    }
    return mayHave && hasTotalsLabel(record.fields());
  }

  private static boolean hasTotalsLabel(CsvFields fields) {
    for (int field = 0; field < fields.count; field++) {
      if (!fields.isNumeric(field) && TotalsLabels.isIn(fields.trimmed(field))) {
        return true;
      }
    }
    return false;
  }

  /** Tells, once the file has been read, whether all of its lines should be judged. */
  boolean isSuspicious() {
    if (hasTotalsLabel) {
      return true;
    }
    if (count > SurroundingsFinder.TOP_LINES) {
      CsvReadBuffer buffer = file.records().buffer;
      long first = count - LAST_LINES;
      while (first < count && !buffer.holds(offsets[(int) first & (LAST_LINES - 1)])) {
        first++;
      }
      if (first == count) {
        return true;
      }
      int slot = (int) first & (LAST_LINES - 1);
      finder.addGap();
      addRest(
          new CsvRecordSplitter(
              buffer, file.dialect(), file.header(), buffer.skipTo(offsets[slot]), lines[slot]));
    }
    return finder.isSuspicious();
  }
}
