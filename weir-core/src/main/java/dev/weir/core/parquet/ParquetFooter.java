package dev.weir.core.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/**
 * The footer of a Parquet file, which holds its schema, its row groups and their statistics. This
 * is the project's only reader and writer of footers.
 *
 * @param content may be changed, and then saved with {@link #write}
 * @param start the offset of the footer in the file
 */
public record ParquetFooter(Path file, FileMetaData content, long start) {
  /** The text with which every Parquet file starts and ends. */
  public static final String MAGIC = "PAR1";

  /** The size of what follows the footer: its length, and {@link #MAGIC}. */
  public static final int TAIL_BYTES = Integer.BYTES + MAGIC.length();

  /** A top-level column, with all the elements of the schema that belong to it. */
  public record Column(SchemaElement top, List<SchemaElement> elements) {}

  public static ParquetFooter read(Path file) throws IOException {
    long start = startIn(file);
    try (FileChannel channel = FileChannel.open(file)) {
      return new ParquetFooter(file, Util.readFileMetaData(streamFrom(channel, start)), start);
    }
  }

  /** Finds the offset of a file's footer, and reads only the last {@link #TAIL_BYTES} for that. */
  public static long startIn(Path file) throws IOException {
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      long end = in.length() - TAIL_BYTES;
      in.seek(end);
      int length = Integer.reverseBytes(in.readInt());
      byte[] magic = new byte[MAGIC.length()];
      in.readFully(magic);
      if (!new String(magic, US_ASCII).equals(MAGIC) || length < 0 || length > end) {
        throw new IOException("it does not end as Parquet does");
      }
      return end - length;
    }
  }

  /** Writes the content at {@link #start}, and ends the file there. */
  public void write() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Util.writeFileMetaData(content, bytes);
    try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
      out.setLength(start);
      out.seek(start);
      out.write(bytes.toByteArray());
      out.writeInt(Integer.reverseBytes(bytes.size()));
      out.writeBytes(MAGIC);
    }
  }

  public long rows() {
    return content.getNum_rows();
  }

  public List<Column> columns() {
    List<SchemaElement> all = content.getSchema();
    List<Column> columns = new ArrayList<>();
    int next = 1;
    while (next < all.size()) {
      int first = next;
      for (int open = 1; open > 0; next++) {
        open += all.get(next).getNum_children() - 1;
      }
      columns.add(new Column(all.get(first), all.subList(first, next)));
    }
    return columns;
  }

  /** Returns the column chunks of all row groups, by the name of their top-level column. */
  public Map<String, List<ColumnMetaData>> chunks() {
    return content.getRow_groups().stream()
        .flatMap(group -> group.getColumns().stream())
        .map(ColumnChunk::getMeta_data)
        .collect(Collectors.groupingBy(chunk -> chunk.getPath_in_schema().get(0)));
  }

  /** Returns the offset of a column chunk's first page. */
  public static long firstPageOf(ColumnMetaData chunk) {
    long dictionary = chunk.getDictionary_page_offset();
    long data = chunk.getData_page_offset();
    return dictionary > 0 ? Math.min(dictionary, data) : data;
  }

  /** Returns a buffered stream from an offset, for reading a footer or the headers of pages. */
  public static InputStream streamFrom(FileChannel channel, long offset) throws IOException {
    return new BufferedInputStream(Channels.newInputStream(channel.position(offset)));
  }
}
