package dev.weir.duckdb;

import dev.weir.core.parquet.ParquetFooter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;

/** Makes copies of Parquet files whose footers are wrong, as a faulty writer would. */
final class FalseFooters {

  private FalseFooters() {}

  /** Gives every row group the statistics of another file's first. */
  static Path withStatisticsOf(Path other, Path file, Path target) throws IOException {
    RowGroup model = ParquetFooter.read(other).content().getRow_groups().get(0);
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
    ParquetFooter footer = ParquetFooter.read(Files.copy(file, target));
    edit.accept(footer.content());
    footer.write();
    return target;
  }
}
