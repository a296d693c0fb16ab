package dev.weir.formats.staging;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;

/** The bytes of one row group: for each column one data page, and perhaps a dictionary page. */
final class Pages {
  static final int PLAIN = 0;
  static final int RLE = 3;
  static final int RLE_DICTIONARY = 8;
  private static final int DATA_PAGE = 0;
  private static final int DICTIONARY_PAGE = 2;

  /**
   * One column's pages.
   *
   * @param offset from the start of the group
   * @param count its values that are not null
   */
  record Chunk(long offset, int dictionaryBytes, int bytes, int count, long least, long greatest) {}

  private final int rows;
  private final List<ByteBuffer> parts = new ArrayList<>();
  private long size;

  Pages(int rows) {
    this.rows = rows;
  }

  long size() {
    return size;
  }

  /** The column must stay as it is until these pages are written. */
  Chunk add(ColumnBuffer column) {
    long offset = size;
    addData(column, PLAIN, column.values);
    return new Chunk(offset, 0, (int) (size - offset), column.count, column.least, column.greatest);
  }

  Chunk add(ColumnBuffer column, Dictionary dictionary) {
    long offset = size;
    Thrift header =
        header(DICTIONARY_PAGE, dictionary.entries.size)
            .struct(7, new Thrift().i32(1, dictionary.count).i32(2, PLAIN));
    addPart(header.writeTo(new Bytes()).add(dictionary.entries));
    int dictionaryBytes = (int) (size - offset);
    // Eight bits each, in one run of groups of eight.
    int groups = (column.count + 7) / 8;
    dictionary.indexes.padToBits(groups * Long.SIZE);
    addData(
        column,
        RLE_DICTIONARY,
        new Bytes().add(Byte.SIZE).addVarint(2L * groups + 1).add(dictionary.indexes));
    return new Chunk(offset, dictionaryBytes, (int) (size - offset), column.count, 0, 0);
  }

  private void addData(ColumnBuffer column, int encoding, Bytes values) {
    // Which rows have a value: one repeated level, or one run of bits.
    Bytes levels = new Bytes();
    if (column.count == 0 || column.count == rows) {
      levels.addVarint(2L * rows).add(Math.min(1, column.count));
    } else {
      column.present.padToBits(rows);
      levels.addVarint(2L * column.present.size + 1).add(column.present);
    }
    Thrift header =
        header(DATA_PAGE, Integer.BYTES + levels.size + values.size)
            .struct(5, new Thrift().i32(1, rows).i32(2, encoding).i32(3, RLE).i32(4, RLE));
    addPart(header.writeTo(new Bytes()).addInt(levels.size).add(levels));
    addPart(values);
  }

  private static Thrift header(int type, int bytes) {
    return new Thrift().i32(1, type).i32(2, bytes).i32(3, bytes);
  }

  private void addPart(Bytes bytes) {
    parts.add(bytes.view());
    size += bytes.size;
  }

  void write(FileChannel file, long start) throws IOException {
    long at = start;
    for (ByteBuffer part : parts) {
      at = write(file, part, at);
    }
  }

  /** Returns the offset after the bytes. */
  static long write(FileChannel file, ByteBuffer bytes, long start) throws IOException {
    long at = start;
    // In pieces that stay in the cache, since the channel first copies each to native memory.
    for (int end = bytes.limit(); bytes.position() < end; ) {
      at += file.write(bytes.limit(Math.min(end, bytes.position() + (128 << 10))), at);
    }
    return at;
  }
}
