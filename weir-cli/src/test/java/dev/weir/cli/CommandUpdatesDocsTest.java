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

/** Each command that changes the lake brings the Data Docs up to date. */
class CommandUpdatesDocsTest extends ProjectTest {
  private static final String INDEX = "lake/docs/index.html";

  @BeforeEach
  void publish() {
    project.orders(1, "1,10");
    project.run(0);
  }

  @Test
  void skipTakesTheAdviceOffThePage() {
    project.orders(2, "2,20", "3,-1");
    project.run(1);
    assertThat(project.read(INDEX)).contains("weir skip 2");
    project.weir("skip", "2").exits(0).says("Skipped delivery 2");
    assertThat(project.read(INDEX)).doesNotContain("weir skip 2");
  }

  @Test
  void aRunThatClearsABlockWithoutAReleaseTakesTheAdviceOffThePage() {
    project.orders(1, "2,20");
    project.run(1);
    assertThat(project.read(INDEX)).contains("weir skip 2");
    project.orders(1, "1,10");
    project.run(0);
    assertThat(project.read(INDEX)).doesNotContain("weir skip 2");
  }
}
