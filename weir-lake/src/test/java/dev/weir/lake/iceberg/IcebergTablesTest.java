package dev.weir.lake.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.engine.TableName;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Sql;
import dev.weir.lake.TestLake;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(TestLake.Backend.class)
class IcebergTablesTest {
  @Parameter TestLake.Backend backend;
  @TempDir Path temp;
  private TestLake lake;

  @BeforeEach
  void chooseCatalog() {
    lake = new TestLake(temp.resolve("project"), backend);
  }

  @Test
  void stagedRowsAreVisibleOnlyOncePublished() {
    lake.publish(1);

    lake.write(
        writer -> {
          writer.append("orders", 2, 3);
          assertThat(writer.stage("orders").rows()).isEqualTo(3);
          assertThat(lake.ids("orders")).containsExactly(1L);
          writer.publish();
        });

    assertThat(lake.ids("orders")).containsExactly(1L, 2L, 3L);
    assertThat(lake.ids("orders", 1)).containsExactly(1L);
  }

  @Test
  void everyReleaseHasEveryTableThatExistedThen() {
    lake.publish(1);
    lake.write(writer -> writer.append("returns", 7).publish());

    assertThat(lake.ids("orders", 2)).containsExactly(1L);
    assertThat(
            lake.<Optional<TableContents>>read(
                opened -> opened.iceberg().read(TableName.of("returns"), 1)))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"UPDATE, iceberg_tables", "INSERT, weir_checksums", "INSERT, weir_releases"})
  void failedCommitMovesNoTable(String statement, String table) {
    lake.publish(1);
    Runnable release =
        () -> lake.write(writer -> writer.append("returns", 7).append("orders", 2).publish());

    lake.failing(statement, table, release);

    assertThat(lake.latestRelease()).isEqualTo(1);
    assertThat(lake.ids("orders")).containsExactly(1L);
    release.run();
    assertThat(lake.ids("orders")).containsExactly(1L, 2L);
    assertThat(lake.ids("returns")).containsExactly(7L);
  }

  @Test
  void deletingRewritesOnlyTheFileThatKeepsSomeRows() throws IOException {
    lake.write(
        writer -> writer.append("orders", 1, 2).append("orders", 3).append("orders", 0).publish());

    lake.write(
        writer -> {
          Expr isLarge = Sql.column("id").gt(Sql.literal(1L));
          assertThat(writer.stage("orders").delete(isLarge, writer.session)).isEqualTo(2);
          writer.publish();
        });

    assertThat(lake.ids("orders")).containsExactly(0L, 1L);
    assertThat(lake.files("tables/orders/data")).hasSize(4);
  }

  @Test
  void restoringTakesATableBackInANewRelease() {
    lake.publish(1);
    lake.write(writer -> writer.replace("orders", 2).publish());

    lake.write(writer -> writer.restore("orders", 1));

    assertThat(lake.ids("orders", 3)).containsExactly(1L);
    assertThat(lake.ids("orders", 2)).containsExactly(2L);
  }
}
