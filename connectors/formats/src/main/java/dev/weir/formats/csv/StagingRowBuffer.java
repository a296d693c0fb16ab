package dev.weir.formats.csv;

import dev.weir.formats.staging.RecordStaging;
import java.util.Arrays;

/** Hands a batch's rows to its staging as strict CSV. */
final class StagingRowBuffer {
  private static final int FIRST_SIZE = 8 << 10;
  private static final int FLUSH_SIZE = 64 << 10;
  private static final int POSITION_DIGITS = 19;

  private final RecordStaging staging;
  private final byte[] digits = new byte[POSITION_DIGITS];
  private byte[] buffer = new byte[FIRST_SIZE];
  private byte delimiter = ',';
  private int size;
  private int firstDigit = POSITION_DIGITS;
  private long latestPosition = Long.MIN_VALUE;
  private long count;
  private int width;

  StagingRowBuffer(RecordStaging staging) {
    this.staging = staging;
  }

  /** This must be called before the first row. */
  void start(char ascii) {
    delimiter = (byte) ascii;
  }

  /** Makes room for the columns of a further file. Earlier rows are null in them. */
  void widen(int columns) {
    width = columns;
  }

  char delimiter() {
    return (char) delimiter;
  }

  long count() {
    return count;
  }

  /** Adds fields that are already strict CSV under this file's delimiter, then some empty ones. */
  void copy(long position, byte[] bytes, int from, int to, int emptyFields) {
    startRow(position, to - from + emptyFields + 1);
    buffer[size++] = delimiter;
    append(bytes, from, to);
    for (int field = 0; field < emptyFields; field++) {
      buffer[size++] = delimiter;
    }
    buffer[size++] = '\n';
  }

  /** Adds the given fields of the current record, each quoted as it needs. */
  void rewrite(long position, CsvRecordSplitter record, int[] order) {
    CsvFields fields = record.fields();
    startRow(position, 2 * (record.end - record.buffer.start) + 3 * order.length);

    for (int field : order) {
      buffer[size++] = delimiter;
      if (field == CsvBatchColumns.ABSENT || field >= fields.count) {
        continue;
      }
      if (fields.hasEscapes(field)) {
        byte[] value = fields.unescaped(field);
        appendBare(value, 0, value.length);
      } else if (fields.isQuoted(field)) {
        append(fields.bytes, fields.start(field) - 1, fields.end(field));
        buffer[size++] = '"';
      } else {
        appendBare(fields.bytes, fields.start(field), fields.end(field));
      }
    }
    buffer[size++] = '\n';
  }

  private void appendBare(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to
        && bytes[at] != '"'
        && bytes[at] != delimiter
        && !CsvReadBuffer.isBreak(bytes[at])) {
      at++;
    }
    if (at == to) {
      append(bytes, from, to);
      return;
    }
    buffer[size++] = '"';
    for (at = from; at < to; at++) {
      buffer[size++] = bytes[at];
      if (bytes[at] == '"') {
        buffer[size++] = '"';
      }
    }
    buffer[size++] = '"';
  }

  private void append(byte[] bytes, int from, int to) {
    System.arraycopy(bytes, from, buffer, size, to - from);
    size += to - from;
  }

  private void startRow(long position, int mostBytes) {
    if (size >= FLUSH_SIZE) {
      flush();
    }
    int needed = size + POSITION_DIGITS + mostBytes + 1;
    if (needed > buffer.length) {
      buffer = Arrays.copyOf(buffer, 2 * needed);
    }
    count++;
    // Nine times in ten, only the last digit changes.
    if (position == latestPosition + 1 && digits[POSITION_DIGITS - 1] != '9') {
      digits[POSITION_DIGITS - 1]++;
    } else {
      firstDigit = POSITION_DIGITS;
      for (long rest = position; rest > 0; rest /= 10) {
        digits[--firstDigit] = (byte) ('0' + rest % 10);
      }
    }
    latestPosition = position;
    append(digits, firstDigit, POSITION_DIGITS);
  }

  void flush() {
    staging.add(buffer, 0, size, delimiter(), width);
    size = 0;
  }
}
