package dev.weir.lake.catalog.database;

import static dev.weir.core.ExitCode.COULD_NOT_RUN;
import static dev.weir.lake.TestLake.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Progress;
import dev.weir.core.Scratch;
import dev.weir.core.engine.TableName;
import dev.weir.lake.Lake;
import dev.weir.lake.LakeOverlay;
import dev.weir.lake.TestLake;
import dev.weir.lake.upkeep.CatalogRepair;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Makes a catalog of format 1 by taking away what format 2 adds. */
@ParameterizedClass
@EnumSource(TestLake.Backend.class)
class CatalogMigrationTest {
  @Parameter TestLake.Backend backend;
  @TempDir Path temp;
  private TestLake lake;

  @BeforeEach
  void chooseCatalog() {
    lake = new TestLake(temp.resolve("project"), backend);
  }

  @Test
  void readersChangeNothingAndTheFirstWriterMigrates() {
    publishInFormat1();

    assertThat(lake.ids("orders")).containsExactly(1L);
    try (LakeOverlay overlay = LakeOverlay.of(lake.settings())) {
      assertThat(CatalogSchema.version(overlay.lake().database())).isEqualTo(2);
      assertThat(overlay.lake().iceberg().read(TableName.of("orders"), 1).orElseThrow().count())
          .isOne();
    }
    assertThat(number("SELECT count(*) FROM weir_checksums")).isZero();
    assertThat(number("SELECT format_version FROM weir_lake")).isEqualTo(1);

    try (Lake opened = Lake.require(lake.settings())) {
      opened.lock(Progress.NONE).close();
    }

    assertThat(number("SELECT format_version FROM weir_lake")).isEqualTo(2);
    assertThat(number("SELECT count(*) FROM weir_checksums WHERE path LIKE '%.parquet'"))
        .isEqualTo(1);
    lake.publish(2);
    assertThat(lake.ids("orders")).containsExactly(1L, 2L);
  }

  private long number(String sql) {
    return lake.read(opened -> opened.database().number(sql));
  }

  private void publishInFormat1() {
    lake.publish(1);
    String added =
        "spellings bases moments removed_rows checksums damage markings lineage contents file_times"
            + " erased_copies erased_hashes erased_tables"
            + " contracts clocks spares metadata row_digests lost_files"
            + " corrections parts deletes deadlines log decisions generations";
    Stream.of(added.split(" ")).forEach(table -> lake.alterCatalog("DROP TABLE weir_" + table));
    lake.alterCatalog("UPDATE weir_lake SET format_version = 1");
    Scratch.deleteTree(lake.path("catalog-log"));
  }

  /** Each step is one transaction or one new file, so a failure leaves what a kill would. */
  @ParameterizedTest
  @Tag("slow")
  @ValueSource(strings = {"tables", "checkpoint", "checksums"})
  void migrationThatStopsAtAStepLeavesALakeThatOpens(String step) throws IOException {
    publishInFormat1();
    if (step.equals("tables")) {
      lake.failing("UPDATE", "weir_lake", lake::create);
    } else {
      Scratch.deleteTree(lake.path("work"));
      Path obstacle = TestLake.write(lake.path("work"), "");
      assertRefused(lake::create, COULD_NOT_RUN, "work");
      Files.delete(obstacle);
      if (step.equals("checksums")) {
        lake.failing("INSERT", "weir_checksums", lake::create);
      }
    }
    assertThat(lake.ids("orders")).containsExactly(1L);

    lake.create();
    Map<String, List<String>> rows = lake.catalogRows();
    assertThat(rows.get("weir_checksums")).isNotEmpty();
    lake.loseCatalog();
    CatalogRepair.execute(lake.settings());
    assertThat(lake.catalogRows()).isEqualTo(rows);
  }
}
