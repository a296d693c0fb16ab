package dev.weir.cli;

import dev.weir.cli.LakeDamage.Harm;
import dev.weir.cli.LakeDamage.Harmed;
import dev.weir.cli.LakeDamage.Kind;
import dev.weir.core.Scratch;
import dev.weir.core.parquet.ParquetFooter;
import dev.weir.core.sql.Sql;
import dev.weir.pipeline.fixture.StockIceberg;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.SchemaElement;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

/** Every command that reads a table refuses a damaged one. */
class DamagedLakeCommandTest extends ProjectTest {
  private static final String DAMAGED = "The table orders is damaged";

  @BeforeEach
  void publishTwice() {
    project.orders(1, "1,10");
    project.run(0);
    project.orders(2, "2,20");
    project.run(0);
  }

  @Test
  void everyReaderRefusesAChangedDataFile() throws IOException {
    project.orders(3, "1,30");
    project.run(1);
    for (Path file : LakeDamage.files(project, "tables.orders", Kind.DATA)) {
      LakeDamage.flip(file, 20);
    }
    project.weir("profile", "orders").exits(3).says(DAMAGED);
    project.weir("diff", "orders@1", "orders").exits(3).says(DAMAGED);
    project.weir("rows", "orders", "id_unique").exits(3).says(DAMAGED);
    project.weir("rollback", "1").exits(3).says(DAMAGED);
    project.weir("docs").exits(3).says(DAMAGED);
    assertThat(project.docs()).contains(DAMAGED);
    String suite =
        project.write("s.yml", "columns: {o: {checks: [{references: orders.id}]}}").toString();
    project
        .weir("check", project.write("o.csv", "o\n1\n").toString(), "--suite", suite)
        .exits(3)
        .says(DAMAGED);
  }

}
