package dev.weir.formats.csv;

import dev.weir.core.WeirException;
import dev.weir.core.WriteBehind;
import dev.weir.core.sql.Relation;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Writes a batch's staging file from bytes. The latest row can be taken back. */
final class RowFile implements AutoCloseable {
  private static final int FIRST_SIZE = 8 << 10;
  private static final int FLUSH_SIZE = 1 << 20;
  private static final int POSITION_DIGITS = 19;

  private final Path path;
  private final OutputStream out;
  private final byte[] digits = new byte[POSITION_DIGITS];
  private byte[] buffer = new byte[FIRST_SIZE];
  private byte delimiter = ',';
  private int size;
  private int latestRow;
  private int firstDigit = POSITION_DIGITS;
  private long latestPosition = Long.MIN_VALUE;
  private long count;
  private boolean multiline;

  RowFile(Path path) {
    this.path = path;
    try {
      out = new WriteBehind(path);
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  /** To be called before the first row. */
  void delimitBy(char ascii) {
    delimiter = (byte) ascii;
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
  void rewrite(long position, Splitter record, int[] order) {
    Fields fields = record.fields();
    startRow(position, 2 * (record.end - record.window.start) + 3 * order.length);
    multiline |= record.multiline;
    for (int field : order) {
      buffer[size++] = delimiter;
      if (field == Columns.ABSENT || field >= fields.count) {
        continue;
      }
      if (fields.isQuoted(field)) {
        append(fields.bytes, fields.start(field) - 1, fields.end(field) + 1);
      } else {
        appendBare(fields.bytes, fields.start(field), fields.end(field));
      }
    }
    buffer[size++] = '\n';
  }

  private void appendBare(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && bytes[at] != '"' && bytes[at] != delimiter) {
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
    latestRow = size;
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

  /** Takes the latest row back, and returns its position. */
  long retract() {
    size = latestRow;
    count--;
    return latestPosition;
  }

  Relation relation(List<String> columns) {
    return new Relation.TextFile(path, delimiter(), columns, multiline);
  }

  private void flush() {
    try {
      out.write(buffer, 0, size);
      size = 0;
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  @Override
  public void close() {
    try (out) {
      flush();
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  private WeirException cannotWrite(IOException cause) {
    return WeirException.cannot("write " + path, cause);
  }
}
