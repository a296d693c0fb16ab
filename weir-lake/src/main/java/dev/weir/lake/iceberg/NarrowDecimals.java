package dev.weir.lake.iceberg;

import dev.weir.core.WeirException;
import dev.weir.core.parquet.ParquetFooter;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.iceberg.types.TypeUtil;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;

/**
 * Copies a Parquet file's pages with each decimal cut to the bytes that its precision needs. DuckDB
 * gives 16 bytes to every decimal of more than 18 digits, and the rest only repeat the sign.
 */
final class NarrowDecimals {

  private final FileChannel in;
  private final FileChannel out;

  /**
   * Describes a column that holds values.
   *
   * @param levelRuns how many of the two kinds of level, repetition and definition, a page has
   */
  private record Leaf(SchemaElement field, int levelRuns) {}

  private NarrowDecimals(FileChannel in, FileChannel out) {
    this.in = in;
    this.out = out;
  }

  static boolean isNeeded(FileMetaData footer) {
    return footer.getSchema().stream().anyMatch(NarrowDecimals::isWide);
  }

  private static boolean isWide(SchemaElement field) {
    return field.getConverted_type() == ConvertedType.DECIMAL
        && field.getType() == org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY
        && field.getType_length() > width(field);
  }

  private static int width(SchemaElement decimal) {
    return TypeUtil.decimalRequiredBytes(decimal.getPrecision());
  }

  /** Writes all of the file but its footer, and changes that to describe the copy. */
  static void copyPages(Path file, FileMetaData footer, Path target) throws IOException {
    List<Leaf> leaves = new ArrayList<>();
    Iterator<SchemaElement> fields = footer.getSchema().listIterator(1);
    while (fields.hasNext()) {
      addLeaves(fields, false, false, leaves);
    }
    try (FileChannel in = FileChannel.open(file);
        FileChannel out =
            FileChannel.open(target, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      NarrowDecimals copy = new NarrowDecimals(in, out);
      copy.transfer(0, ParquetFooter.MAGIC.length());
      for (RowGroup group : footer.getRow_groups()) {
        copy.copy(group, leaves);
      }
      for (RowGroup group : footer.getRow_groups()) {
        for (ColumnChunk chunk : group.getColumns()) {
          copy.copyBloomFilter(chunk.getMeta_data());
        }
      }
    }
    for (Leaf leaf : leaves) {
      if (isWide(leaf.field())) {
        leaf.field().setType_length(width(leaf.field()));
      }
    }
  }

  private static void addLeaves(
      Iterator<SchemaElement> fields, boolean inRepeated, boolean inOptional, List<Leaf> leaves) {
    SchemaElement field = fields.next();
    boolean isRepeated = inRepeated || field.getRepetition_type() == FieldRepetitionType.REPEATED;
    boolean isOptional = inOptional || field.getRepetition_type() != FieldRepetitionType.REQUIRED;
    if (field.isSetType()) {
      leaves.add(new Leaf(field, (isRepeated ? 1 : 0) + (isOptional ? 1 : 0)));
    }
    for (int i = 0; i < field.getNum_children(); i++) {
      addLeaves(fields, isRepeated, isOptional, leaves);
    }
  }

  private void copy(RowGroup group, List<Leaf> leaves) throws IOException {
    group.setFile_offset(out.position());
    long uncompressed = 0;
    for (int i = 0; i < leaves.size(); i++) {
      ColumnMetaData chunk = group.getColumns().get(i).getMeta_data();
      long from = ParquetFooter.firstPageOf(chunk);
      long to = out.position();
      if (isWide(leaves.get(i).field())) {
        narrow(chunk, leaves.get(i));
      } else {
        transfer(from, chunk.getTotal_compressed_size());
        chunk.setData_page_offset(chunk.getData_page_offset() + to - from);
      }
      if (chunk.getDictionary_page_offset() > 0) {
        chunk.setDictionary_page_offset(to);
      }
      uncompressed += chunk.getTotal_uncompressed_size();
    }
    group.setTotal_byte_size(uncompressed);
    group.setTotal_compressed_size(out.position() - group.getFile_offset());
  }

  private void copyBloomFilter(ColumnMetaData chunk) throws IOException {
    if (chunk.isSetBloom_filter_offset()) {
      long to = out.position();
      transfer(chunk.getBloom_filter_offset(), chunk.getBloom_filter_length());
      chunk.setBloom_filter_offset(to);
    }
  }

  private void transfer(long from, long bytes) throws IOException {
    for (long done = 0; done < bytes; ) {
      done += in.transferTo(from + done, bytes - done, out);
    }
  }

  private void narrow(ColumnMetaData chunk, Leaf leaf) throws IOException {
    require(chunk.getCodec() == CompressionCodec.SNAPPY, chunk.getCodec());
    InputStream pages = ParquetFooter.streamFrom(in, ParquetFooter.firstPageOf(chunk));
    long start = out.position();
    long uncompressed = 0;
    for (long values = 0; values < chunk.getNum_values(); ) {
      PageHeader header = Util.readPageHeader(pages);
      byte[] stored = pages.readNBytes(header.getCompressed_page_size());
      if (header.isSetDictionary_page_header()) {
        stored = narrowPage(header, stored, 0, leaf.field());
      } else {
        require(header.isSetData_page_header(), header.getType());
        if (values == 0) {
          chunk.setData_page_offset(out.position());
        }
        values += header.getData_page_header().getNum_values();
        Encoding encoding = header.getData_page_header().getEncoding();
        if (encoding == Encoding.PLAIN) {
          stored = narrowPage(header, stored, leaf.levelRuns(), leaf.field());
        } else {
          require(
              encoding == Encoding.PLAIN_DICTIONARY || encoding == Encoding.RLE_DICTIONARY,
              encoding);
        }
      }
      ByteArrayOutputStream page = new ByteArrayOutputStream();
      Util.writePageHeader(header, page);
      uncompressed += page.size() + (long) header.getUncompressed_page_size();
      page.write(stored);
      page.writeTo(Channels.newOutputStream(out));
    }
    chunk.setTotal_compressed_size(out.position() - start);
    chunk.setTotal_uncompressed_size(uncompressed);
    // A Bloom filter holds hashes of the wide values.
    chunk.unsetBloom_filter_offset();
    chunk.unsetBloom_filter_length();
    if (chunk.isSetStatistics()) {
      narrow(chunk.getStatistics(), width(leaf.field()));
    }
  }

  private static void narrow(Statistics found, int width) {
    UnaryOperator<byte[]> end = wide -> Arrays.copyOfRange(wide, wide.length - width, wide.length);
    if (found.isSetMin_value() && found.isSetMax_value()) {
      found.setMin_value(end.apply(found.getMin_value()));
      found.setMax_value(end.apply(found.getMax_value()));
    }
    // Readers ignore these older fields for a decimal.
    found.unsetMin();
    found.unsetMax();
  }

  /** Each run of levels starts with its length. The values follow, big-endian and without gaps. */
  private static byte[] narrowPage(
      PageHeader header, byte[] stored, int levelRuns, SchemaElement field) {
    byte[] page = new byte[header.getUncompressed_page_size()];
    new SnappyDecompressor().decompress(stored, 0, stored.length, page, 0, page.length);
    int length = 0;
    for (int i = 0; i < levelRuns; i++) {
      length += Integer.BYTES + ByteBuffer.wrap(page).order(ByteOrder.LITTLE_ENDIAN).getInt(length);
    }
    int wide = field.getType_length();
    int narrow = width(field);
    for (int from = length; from < page.length; from += wide) {
      System.arraycopy(page, from + wide - narrow, page, length, narrow);
      length += narrow;
    }
    SnappyCompressor compressor = new SnappyCompressor();
    byte[] packed = new byte[compressor.maxCompressedLength(length)];
    header.setCompressed_page_size(compressor.compress(page, 0, length, packed, 0, packed.length));
    header.setUncompressed_page_size(length);
    return Arrays.copyOf(packed, header.getCompressed_page_size());
  }

  private static void require(boolean isKnown, Object form) {
    if (!isKnown) {
      throw WeirException.couldNotRun(
          "the engine wrote decimals as " + form + ". This is a fault in Weir; please report it.");
    }
  }
}
