package dev.weir.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.engine.EngineSession;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutsideParquetTest {
  @Test
  void rowBeyondTheFootersBoundsIsFound(@TempDir Path folder) throws IOException, SQLException {
    Path file = folder.resolve("t.parquet");
    try (Connection other = DriverManager.getConnection("jdbc:duckdb:");
        Statement copy = other.createStatement()) {
      copy.execute(
          "COPY (SELECT range AS v FROM range(300)) TO '" + file + "' (COMPRESSION uncompressed)");
    }
    try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
      bytes.seek(1000);
      bytes.writeLong(0x7F7F7F7F7F7F7F7FL);
    }
    Expr isBeyond = Sql.column("v").gt(Sql.literal(299));
    try (EngineSession spark = LocalSpark.session()) {
      Relation believed = new Relation.ParquetFiles(List.of(file), false);
      Relation outside = new Relation.ParquetFiles(List.of(file), false, /* outside= */ true);

      assertThat(spark.engine().count(believed.where(isBeyond))).isZero();
      assertThat(spark.engine().count(outside.where(isBeyond))).isPositive();
    }
  }
}
