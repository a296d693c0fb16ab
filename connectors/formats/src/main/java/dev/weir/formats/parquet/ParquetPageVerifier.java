package dev.weir.formats.parquet;

import static dev.weir.core.parquet.ParquetFooter.firstPageOf;
import static dev.weir.core.parquet.ParquetFooter.streamFrom;

import dev.weir.core.WeirException;
import dev.weir.core.input.DataFile;
import dev.weir.core.parquet.ParquetFooter;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/** Finds damage in a delivered Parquet file that an engine would read without complaint. */
final class ParquetPageVerifier {
  private static final int BUFFER_BYTES = 1 << 16;

  private ParquetPageVerifier() {}

  /**
   * Engines read as many rows as the footer gives for each row group, so too low a number would
   * drop rows. The headers of one column's pages tell the true number, and reading them skips all
   * data.
   */
  static void verifyRowCounts(DataFile file) {
    try (FileChannel channel = FileChannel.open(file.path())) {
      FileMetaData footer = ParquetFooter.read(file.path()).content();
      // A field at the top of the schema that is not repeated has one value in each row.
      Set<String> flat =
          footer.getSchema().stream()
              .filter(
                  field ->
                      field.isSetType()
                          && field.getRepetition_type() != FieldRepetitionType.REPEATED)
              .map(SchemaElement::getName)
              .collect(Collectors.toSet());
      long rows = 0;
      boolean agrees = true;
      for (RowGroup group : footer.getRow_groups()) {
        rows += group.getNum_rows();
        List<ColumnMetaData> chunks =
            group.getColumns().stream()
                .map(ColumnChunk::getMeta_data)
                .filter(
                    chunk ->
                        chunk.getPath_in_schema().size() == 1
                            && flat.contains(chunk.getPath_in_schema().get(0)))
                .toList();
        agrees =
            agrees
                && chunks.stream().allMatch(chunk -> chunk.getNum_values() == group.getNum_rows())
                && (chunks.isEmpty()
                    || chunks.get(0).getData_page_offset() == 0
                    || valuesInPages(channel, chunks.get(0)).orElse(group.getNum_rows())
                        == group.getNum_rows());
      }
      if (!agrees || rows != footer.getNum_rows()) {
        throw WeirException.badData(
            file.name()
                + " is damaged: its footer and its pages disagree on the number of rows. Have it"
                + " written or sent again.");
      }
    } catch (IOException e) {
      throw WeirException.badData(
          file.name() + " is damaged: its footer cannot be read. Have it sent again.");
    }
  }

  /** Empty if a header cannot be read, which the engine reports once it meets that page. */
  private static OptionalLong valuesInPages(FileChannel channel, ColumnMetaData chunk) {
    long values = 0;
    long end = firstPageOf(chunk) + chunk.getTotal_compressed_size();
    try {
      for (long at = firstPageOf(chunk); at < end; ) {
        BoundedInputStream header =
            BoundedInputStream.builder().setInputStream(streamFrom(channel, at)).get();
        PageHeader page = Util.readPageHeader(header);
        values +=
            page.isSetData_page_header()
                ? page.getData_page_header().getNum_values()
                : page.isSetData_page_header_v2()
                    ? page.getData_page_header_v2().getNum_values()
                    : 0;
        at += header.getCount() + Math.max(0, page.getCompressed_page_size());
      }
    } catch (IOException | IllegalArgumentException unreadableHeader) {
      return OptionalLong.empty();
    }
    return OptionalLong.of(values);
  }

  /**
   * Engines ignore the pages' checksums, and so read a changed byte as another value. A writer
   * gives them to all pages or to none, so a file without costs one look at its first.
   */
  static void verifyChecksums(DataFile file) {
    try (FileChannel channel = FileChannel.open(file.path())) {
      if (startsWithChecksum(channel)) {
        ParquetFooter.read(file.path()).content().getRow_groups().stream()
            .filter(group -> group.getNum_rows() > 0)
            .flatMap(group -> group.getColumns().stream())
            .map(ColumnChunk::getMeta_data)
            .toList()
            .parallelStream()
            .filter(chunk -> !isSound(file, chunk))
            .findFirst()
            .ifPresent(
                chunk -> {
                  throw WeirException.badData(
                      file.name()
                          + " is damaged: a page of the column '"
                          + String.join(".", chunk.getPath_in_schema())
                          + "' does not match its checksum. Have it sent again.");
                });
      }
    } catch (IOException e) {
      throw WeirException.cannot("read " + file.name(), e);
    }
  }

  private static boolean startsWithChecksum(FileChannel channel) {
    try {
      return Util.readPageHeader(streamFrom(channel, ParquetFooter.MAGIC.length())).isSetCrc();
    } catch (IOException noPage) {
      return false;
    }
  }

  private static boolean isSound(DataFile file, ColumnMetaData chunk) {
    byte[] buffer = new byte[BUFFER_BYTES];
    try (FileChannel channel = FileChannel.open(file.path())) {
      BoundedInputStream pages =
          BoundedInputStream.builder()
              .setInputStream(streamFrom(channel, firstPageOf(chunk)))
              .get();
      while (pages.getCount() < chunk.getTotal_compressed_size()) {
        PageHeader page = Util.readPageHeader(pages);
        CRC32 sum = new CRC32();
        for (int left = page.getCompressed_page_size(); left > 0; left -= BUFFER_BYTES) {
          sum.update(buffer, 0, pages.readNBytes(buffer, 0, Math.min(left, BUFFER_BYTES)));
        }
        if (page.isSetCrc() && page.getCrc() != (int) sum.getValue()) {
          return false;
        }
      }
      return true;
    } catch (IOException | IllegalArgumentException unreadableHeader) {
      return false;
    }
  }
}
