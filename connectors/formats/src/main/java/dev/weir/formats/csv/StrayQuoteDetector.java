package dev.weir.formats.csv;

import java.util.Arrays;

/**
 * Tells text of several lines in quotes from whole records that lie between two stray quotes. Both
 * are valid CSV, so the quotes are believed unless the lines are records on their own: as wide as
 * the header, with the same kinds of value as the first line.
 */
final class StrayQuoteDetector {
  /** This many lines that look like records outweigh any sign that the quotes are meant. */
  private static final int MANY_LINES = 16;

  /** This many separators and numbers must be in place, since short lines agree by chance. */
  private static final int LEAST_EVIDENCE = 3;

  private enum Kind {
    UNKNOWN,
    NUMBER,
    TEXT,
    AFTER_SPACE,
    NEEDLESSLY_QUOTED
  }

  private final CsvFields line;
  private final char separator;
  private final CsvHeader header;
  private final Kind[] first;
  private int evidence;

  StrayQuoteDetector(CsvDialect dialect, CsvHeader header) {
    this.line = new CsvFields(dialect);
    this.separator = dialect.separator();
    this.header = header;
    this.first = new Kind[header.width()];
  }

  /** Whether stray quotes explain the record of several lines at the buffer's start. */
  boolean isStrayPair(CsvReadBuffer buffer, CsvFields record) {
    line.splitLine(buffer.bytes, buffer.start, record.end);
    boolean startsWhole = line.count >= header.reach();
    boolean joinedFits = header.fits(record);
    boolean likelyText = joinedFits && (!startsWhole || header.multilineIsUsual());
    if (header.reach() == 1 || (likelyText && record.breaks < MANY_LINES)) {
      return false;
    }
    Arrays.fill(first, Kind.UNKNOWN);
    for (int field = 0; field < Math.min(first.length, line.count); field++) {
      if (field < line.broken || (field > line.broken && header.fits(line))) {
        first[field] = kind(field);
      }
    }
    int lines = 0;
    int alike = 0;
    evidence = 0;
    while (line.end < record.end) {
      line.splitLine(buffer.bytes, buffer.afterBreak(line.end), record.end);
      if (line.reach() > 0) {
        lines++;
        alike += header.fits(line) && isLikeFirst() ? 1 : 0;
      }
    }
    boolean endsWhole = header.fits(line);
    return alike * 2 > lines
        && (joinedFits ? endsWhole && evidence >= LEAST_EVIDENCE : startsWhole || alike > 1);
  }

  /** Whether a quote is stray that is still open at {@code to}, beyond the longest record. */
  boolean isStrayOpenQuote(CsvReadBuffer buffer, int to) {
    int balance = 0;
    for (int at = buffer.start; at < to; at = buffer.afterBreak(line.end)) {
      line.splitLine(buffer.bytes, at, buffer.limit);
      if (line.reach() > 0) {
        balance += header.fits(line) ? 1 : -1;
      }
    }
    return balance >= 0;
  }

  private boolean isLikeFirst() {
    int compared = 0;
    int same = 0;
    int numbers = 0;
    for (int field = 0; field < Math.min(first.length, line.count); field++) {
      Kind kind = kind(field);
      if (kind != Kind.UNKNOWN && first[field] != Kind.UNKNOWN) {
        compared++;
        same += kind == first[field] ? 1 : 0;
        numbers += kind == first[field] && kind == Kind.NUMBER ? 1 : 0;
      }
    }
    boolean alike = same * 3 >= compared * 2;
    evidence += alike ? header.reach() - 1 + numbers : 0;
    return alike;
  }

  private Kind kind(int field) {
    if (line.isBlank(field)) {
      return Kind.UNKNOWN;
    }
    if (line.isQuoted(field)) {
      boolean needed = line.holds(field, separator) || line.holds(field, '"');
      return needed ? Kind.TEXT : Kind.NEEDLESSLY_QUOTED;
    }
    if (line.bytes[line.start(field)] == ' ') {
      return Kind.AFTER_SPACE;
    }
    return line.isNumeric(field) && !line.holds(field, '"') ? Kind.NUMBER : Kind.TEXT;
  }
}
