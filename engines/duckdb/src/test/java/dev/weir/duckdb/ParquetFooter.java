package dev.weir.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.formats.ParquetFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;

/** Makes files as a faulty writer would. */
final class ParquetFooter {
  private static final int TAIL_BYTES = 8;

  private ParquetFooter() {}

  /** Gives every row group the statistics of another file's first. */
  static Path withStatisticsOf(Path other, Path file, Path target) throws IOException {
    RowGroup model = ParquetFile.footer(other).getRow_groups().get(0);
    return edited(
        file,
        target,
        footer -> {
          for (RowGroup group : footer.getRow_groups()) {
            for (int i = 0; i < group.getColumnsSize(); i++) {
              Statistics claim =
                  model.getColumns().get(i).getMeta_data().getStatistics().deepCopy();
              claim.setNull_count(claim.getNull_count() == 0 ? 0 : group.getNum_rows());
              group.getColumns().get(i).getMeta_data().setStatistics(claim);
            }
          }
        });
  }

  /** Lowers every count of the footer, so that only the pages contradict it. */
  static Path withOneRowLess(Path file, Path target) throws IOException {
    return edited(
        file,
        target,
        footer -> {
          RowGroup group = footer.getRow_groups().get(0);
          footer.setNum_rows(footer.getNum_rows() - 1);
          group.setNum_rows(group.getNum_rows() - 1);
          group
              .getColumns()
              .forEach(column -> column.getMeta_data().setNum_values(group.getNum_rows()));
        });
  }

  private static Path edited(Path file, Path target, Consumer<FileMetaData> edit)
      throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int length =
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - TAIL_BYTES);
    int start = bytes.length - TAIL_BYTES - length;
    FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes, start, length));
    edit.accept(footer);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(bytes, 0, start);
    Util.writeFileMetaData(footer, out);
    out.write(
        ByteBuffer.allocate(TAIL_BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(out.size() - start)
            .put("PAR1".getBytes(UTF_8))
            .array());
    return Files.write(target, out.toByteArray());
  }
}
