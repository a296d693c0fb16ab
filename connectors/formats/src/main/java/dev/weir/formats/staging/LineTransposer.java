package dev.weir.formats.staging;

import dev.weir.core.sql.Type;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Splits staged CSV lines into column buffers. It copies eight bytes at a time. */
final class LineTransposer {
  private static final long EACH = 0x0101010101010101L;
  private static final long TOP = EACH << 7;

  final GrowingBytes lines = new GrowingBytes();
  final ColumnBuffer positions = new ColumnBuffer();
  ColumnBuffer[] columns = {};
  int rows;

  private final char delimiter;
  private final boolean keepsEmptyText;

  LineTransposer(char delimiter, boolean keepsEmptyText) {
    this.delimiter = delimiter;
    this.keepsEmptyText = keepsEmptyText;
  }

  /** Moves the content of {@link #lines} into this many columns. */
  void transpose(int width) {
    columns = Arrays.copyOf(columns, width);
    for (int i = 0; i < width; i++) {
      columns[i] = columns[i] == null ? new ColumnBuffer() : columns[i];
      columns[i].clear();
    }
    positions.clear();
    lines.reserve(Long.BYTES);
    rows = 0;
    for (int at = 0; at < lines.size; rows++) {
      at = line(at);
    }
    lines.size = 0;
  }

  private int line(int start) {
    byte[] text = lines.array;
    int at = start;
    long position = 0;
    for (; text[at] >= '0' && text[at] <= '9'; at++) {
      position = 10 * position + text[at] - '0';
    }
    positions.add(rows, Type.BIGINT, position);
    for (int column = 0; text[at++] != '\n'; column++) {
      at = field(at, columns[column]);
    }
    return at;
  }

  /** Returns the place of the delimiter or line end after the field. */
  private int field(int start, ColumnBuffer column) {
    byte[] text = lines.array;
    byte first = text[start];
    if (first == delimiter || first == '\n') {
      return start;
    }
    GrowingBytes out = column.values;
    int lengthAt = out.size;
    out.size += Integer.BYTES;
    int at;
    if (first != '"') {
      at = copyUntil(start, delimiter * EACH, '\n' * EACH, out);
    } else {
      at = copyUntil(start + 1, '"' * EACH, '"' * EACH, out) + 1;
      while (text[at] == '"') {
        at = copyUntil(at + 1, '"' * EACH, '"' * EACH, out.add('"')) + 1;
      }
    }
    int length = out.size - lengthAt - Integer.BYTES;
    if (length > 0 || keepsEmptyText) {
      out.words.putInt(lengthAt, length);
      column.added(rows);
    } else {
      out.size = lengthAt;
    }
    return at;
  }

  private int copyUntil(int from, long stops, long otherStops, GrowingBytes out) {
    ByteBuffer words = lines.words;
    for (int at = from; ; at += Long.BYTES) {
      long word = words.getLong(at);
      out.addLong(word);
      long found = firstZero(word ^ stops) | firstZero(word ^ otherStops);
      if (found != 0) {
        int taken = Long.numberOfTrailingZeros(found) >>> 3;
        out.size += taken - Long.BYTES;
        return at + taken;
      }
    }
  }

  /** The lowest bit of the result marks the word's first zero byte. */
  private static long firstZero(long word) {
    return (word - EACH) & ~word & TOP;
  }
}
