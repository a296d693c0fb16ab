package dev.weir.formats.staging;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;

/** Holds the bytes of a row group: for each column a data page, and perhaps a dictionary page. */
final class RowGroupPages {
  /**
   * Locates and summarises one column's pages.
   *
   * @param offset from the start of the group
   * @param count its values that are not null
   */
  record Chunk(long offset, int dictionaryBytes, int bytes, int count, long least, long greatest) {}

  private final int rows;
  private final List<ByteBuffer> parts = new ArrayList<>();
  private long size;

  RowGroupPages(int rows) {
    this.rows = rows;
  }

  long size() {
    return size;
  }

  /** The column must stay as it is until these pages are written. */
  Chunk add(ColumnBuffer column) {
    long offset = size;
    addData(column, Encoding.PLAIN, column.values);
    return new Chunk(offset, 0, (int) (size - offset), column.count, column.least, column.greatest);
  }

  Chunk add(ColumnBuffer column, DictionaryEncoder dictionary) {
    long offset = size;
    addHeader(
        new PageHeader(PageType.DICTIONARY_PAGE, dictionary.entries.size, dictionary.entries.size)
            .setDictionary_page_header(new DictionaryPageHeader(dictionary.count, Encoding.PLAIN)));
    addPart(new GrowingBytes().add(dictionary.entries));
    int dictionaryBytes = (int) (size - offset);
    // The indexes take eight bits each, in one run of groups of eight.
    int groups = (column.count + 7) / 8;
    dictionary.indexes.padToBits(groups * Long.SIZE);
    addData(
        column,
        Encoding.RLE_DICTIONARY,
        new GrowingBytes().add(Byte.SIZE).addVarint(2L * groups + 1).add(dictionary.indexes));
    return new Chunk(offset, dictionaryBytes, (int) (size - offset), column.count, 0, 0);
  }

  private void addData(ColumnBuffer column, Encoding encoding, GrowingBytes values) {
    // The levels say which rows have a value, as one repeated level or one run of bits.
    GrowingBytes levels = new GrowingBytes();
    if (column.count == 0 || column.count == rows) {
      levels.addVarint(2L * rows).add(Math.min(1, column.count));
    } else {
      column.present.padToBits(rows);
      levels.addVarint(2L * column.present.size + 1).add(column.present);
    }
    int bytes = Integer.BYTES + levels.size + values.size;
    addHeader(
        new PageHeader(PageType.DATA_PAGE, bytes, bytes)
            .setData_page_header(new DataPageHeader(rows, encoding, Encoding.RLE, Encoding.RLE)));
    addPart(new GrowingBytes().addInt(levels.size).add(levels));
    addPart(values);
  }

  private void addHeader(PageHeader header) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      Util.writePageHeader(header, bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    parts.add(ByteBuffer.wrap(bytes.toByteArray()));
    size += bytes.size();
  }

  private void addPart(GrowingBytes bytes) {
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
    // Pieces are small enough to stay in the cache, since the channel copies each to native memory.
    for (int end = bytes.limit(); bytes.position() < end; ) {
      at += file.write(bytes.limit(Math.min(end, bytes.position() + (128 << 10))), at);
    }
    return at;
  }
}
