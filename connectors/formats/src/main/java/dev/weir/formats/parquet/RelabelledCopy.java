package dev.weir.formats.parquet;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SPARSE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.weir.core.Lists;
import dev.weir.core.parquet.ParquetFooter;
import dev.weir.formats.typed.LegacyCalendar;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;

/**
 * Copies a Parquet file with other types in its footer. The pages stay as they are, so an engine
 * decodes them in whatever encoding and compression they have, and hands over the stored values.
 */
final class RelabelledCopy {
  /** Old writers left the header of a dictionary page out of a chunk's size. */
  private static final int SPARE_BYTES = 100;

  private RelabelledCopy() {}

  /**
   * Writes the copy.
   *
   * @param leaves by their number in the schema, from 0
   * @param isPartial whether to copy only the columns of those leaves, and leave holes between
   */
  static void write(Path file, Path copy, Map<Integer, Misreading> leaves, boolean isPartial)
      throws IOException {
    ParquetFooter footer = ParquetFooter.read(file);
    FileMetaData content = footer.content();
    try (FileChannel from = FileChannel.open(file);
        FileChannel to = FileChannel.open(copy, CREATE_NEW, WRITE, SPARSE)) {
      transfer(from, to, 0, isPartial ? ParquetFooter.MAGIC.length() : footer.start());
      for (ColumnMetaData chunk :
          isPartial ? chunksBeside(content, leaves.keySet()) : List.<ColumnMetaData>of()) {
        long start = ParquetFooter.firstPageOf(chunk);
        long end = start + chunk.getTotal_compressed_size() + SPARE_BYTES;
        transfer(from, to, start, Math.min(end, footer.start()));
      }
    }
    List<SchemaElement> schema = ParquetLayout.leavesOf(content.getSchema());
    leaves.forEach((number, misreading) -> misreading.relabel(schema.get(number)));
    for (RowGroup group : content.getRow_groups()) {
      for (int number : leaves.keySet()) {
        ColumnChunk chunk = group.getColumns().get(number);
        chunk.getMeta_data().setType(schema.get(number).getType()).unsetStatistics();
        chunk.unsetColumn_index_offset();
        chunk.unsetColumn_index_length();
      }
    }
    if (content.isSetKey_value_metadata()) {
      // Spark would go by its own note of the schema, and would change the calendar a second time.
      content
          .getKey_value_metadata()
          .removeIf(each -> each.getKey().startsWith(LegacyCalendar.SPARK));
    }
    new ParquetFooter(copy, content, footer.start()).write();
  }

  /** An engine may read a nested column whole, though only one of its leaves is asked for. */
  private static List<ColumnMetaData> chunksBeside(FileMetaData content, Set<Integer> leaves) {
    List<ColumnMetaData> wanted = new ArrayList<>();
    for (RowGroup group : content.getRow_groups()) {
      List<ColumnMetaData> chunks = Lists.map(group.getColumns(), ColumnChunk::getMeta_data);
      List<String> columns = Lists.map(leaves, leaf -> chunks.get(leaf).getPath_in_schema().get(0));
      wanted.addAll(
          Lists.filter(chunks, chunk -> columns.contains(chunk.getPath_in_schema().get(0))));
    }
    return wanted;
  }

  private static void transfer(FileChannel from, FileChannel to, long start, long end)
      throws IOException {
    to.position(start);
    while (to.position() < end) {
      if (from.transferTo(to.position(), end - to.position(), to) <= 0) {
        throw new EOFException("it has become shorter");
      }
    }
  }
}
