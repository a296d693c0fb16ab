package dev.weir.formats.parquet;

import static dev.weir.core.parquet.ParquetFooter.firstPageOf;
import static dev.weir.core.parquet.ParquetFooter.streamFrom;
import static org.apache.parquet.format.FieldRepetitionType.REPEATED;

import dev.weir.core.WeirException;
import dev.weir.core.input.DataFile;
import dev.weir.core.parquet.ParquetFooter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/** Finds damage in a delivered Parquet file that an engine would read without complaint. */
record ParquetPageVerifier(DataFile file, ParquetFooter footer) {
  private static final int BUFFER_BYTES = 1 << 16;

  /** Makes sure that the schema is a tree, and that each row group has a chunk for each leaf. */
  void verifyFooter() throws IOException {
    List<SchemaElement> schema = footer.content().getSchema();
    long open = 1;
    for (SchemaElement element : schema) {
      if (open == 0 || element.getNum_children() < 0) {
        throw new IOException("its schema is no tree");
      }
      open += element.getNum_children() - 1;
    }
    int leaves = ParquetLayout.leavesOf(schema).size();
    if (open != 0
        || footer.content().isSetEncryption_algorithm()
        || footer.content().getRow_groups().stream()
            .anyMatch(
                group ->
                    group.getColumnsSize() != leaves
                        || chunksOf(group)
                            .anyMatch(
                                chunk -> chunk == null || chunk.getPath_in_schemaSize() == 0))) {
      throw new IOException("its columns cannot be found");
    }
  }

  /**
   * Engines read as many rows as the footer gives for each row group, so too low a number would
   * drop rows. The headers of one column's pages tell the true number, and reading them skips all
   * data.
   */
  void verifyRowCounts() {
    // A field at the top of the schema that is not repeated has one value in each row.
    Set<List<String>> flat =
        footer.columns().stream()
            .map(ParquetFooter.Column::top)
            .filter(field -> field.isSetType() && field.getRepetition_type() != REPEATED)
            .map(field -> List.of(field.getName()))
            .collect(Collectors.toSet());
    List<RowGroup> groups = footer.content().getRow_groups();
    if (groups.stream().mapToLong(RowGroup::getNum_rows).sum() != footer.rows()
        || !groups.stream().allMatch(group -> hasItsRows(group, flat))) {
      throw damaged(
          file,
          "its footer and its pages disagree on the number of rows. Have it written or sent"
              + " again.");
    }
  }

  private boolean hasItsRows(RowGroup group, Set<List<String>> flat) {
    long rows = group.getNum_rows();
    List<ColumnMetaData> chunks =
        chunksOf(group).filter(chunk -> flat.contains(chunk.getPath_in_schema())).toList();
    // The engine reports a header that cannot be read, once it meets that page.
    return chunks.stream().allMatch(chunk -> chunk.getNum_values() == rows)
        && (chunks.isEmpty()
            || chunks.get(0).getData_page_offset() == 0
            || sumOverPages(chunks.get(0), ParquetPageVerifier::countValues).orElse(rows) == rows);
  }

  /**
   * Engines ignore the pages' checksums, and so read a changed byte as another value. A writer
   * gives them to all pages or to none, so a file without them costs one look at its first page.
   */
  void verifyChecksums() {
    try (FileChannel channel = FileChannel.open(file.path())) {
      if (!Util.readPageHeader(streamFrom(channel, ParquetFooter.MAGIC.length())).isSetCrc()) {
        return;
      }
    } catch (IOException noPage) {
      return;
    }
    Optional<String> column =
        footer.content().getRow_groups().stream()
            .filter(group -> group.getNum_rows() > 0)
            .flatMap(ParquetPageVerifier::chunksOf)
            .toList()
            .parallelStream()
            .filter(chunk -> sumOverPages(chunk, ParquetPageVerifier::countMismatch).orElse(1) > 0)
            .map(chunk -> String.join(".", chunk.getPath_in_schema()))
            .findFirst();
    if (column.isPresent()) {
      throw damaged(
          file,
          "a page of the column '%s' does not match its checksum. Have it sent again."
              .formatted(column.get()));
    }
  }

  private interface PageCounter {
    long count(PageHeader page, InputStream data) throws IOException;
  }

  /** Returns nothing if a page's header cannot be read. */
  private OptionalLong sumOverPages(ColumnMetaData chunk, PageCounter counter) {
    long sum = 0;
    long end = firstPageOf(chunk) + chunk.getTotal_compressed_size();
    try (FileChannel channel = FileChannel.open(file.path())) {
      for (long at = firstPageOf(chunk); at < end; ) {
        BoundedInputStream in =
            BoundedInputStream.builder().setInputStream(streamFrom(channel, at)).get();
        PageHeader page = Util.readPageHeader(in);
        at += in.getCount() + Math.max(0, page.getCompressed_page_size());
        sum += counter.count(page, in);
      }
      return OptionalLong.of(sum);
    } catch (IOException | IllegalArgumentException unreadableHeader) {
      return OptionalLong.empty();
    }
  }

  private static long countValues(PageHeader page, InputStream unused) {
    return page.isSetData_page_header()
        ? page.getData_page_header().getNum_values()
        : page.isSetData_page_header_v2() ? page.getData_page_header_v2().getNum_values() : 0;
  }

  private static long countMismatch(PageHeader page, InputStream data) throws IOException {
    byte[] buffer = new byte[Math.max(0, Math.min(page.getCompressed_page_size(), BUFFER_BYTES))];
    CRC32 sum = new CRC32();
    for (int left = page.getCompressed_page_size(); left > 0; left -= BUFFER_BYTES) {
      sum.update(buffer, 0, data.readNBytes(buffer, 0, Math.min(left, BUFFER_BYTES)));
    }
    return page.isSetCrc() && page.getCrc() != (int) sum.getValue() ? 1 : 0;
  }

  private static Stream<ColumnMetaData> chunksOf(RowGroup group) {
    return group.getColumns().stream().map(ColumnChunk::getMeta_data);
  }

  private static WeirException damaged(DataFile file, String how) {
    return WeirException.badData(file.name() + " is damaged: " + how);
  }
}
