package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Pause;
import dev.weir.lake.upkeep.CatalogRepair;
import dev.weir.testkit.CatalogRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kills the first command that locks the kept lake of format 1, at each step of its migration. */
@Tag("slow")
@Timeout(600)
class KilledMigrationTest extends CommandLineFixture {
  /** The file or folder that appears in the lake when a step is done. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "catalog.db-wal",
        "work",
        "catalog-log",
        "catalog-log/0.*-.*",
        "catalog-log/0*[1-9][0-9]*-.*"
      })
  void lakeOpensAndItsCatalogCanThenBeRebuilt(String sign) throws IOException {
    StoredFormatTest.unzip(project);
    Path lake = project.root().resolve("lake");
    Process process = JavaProcess.weir(project, temp.resolve("log"), "relocate");
    while (process.isAlive() && !has(lake, sign)) {
      Pause.of(Duration.ofMillis(1));
    }
    process.destroyForcibly().onExit().join();
    assertThat(has(lake, sign)).isTrue();

    project.weir("relocate").exits(0);
    project.weir("clean", "--keep", "99").exits(0);
    assertThat(CatalogRepair.check(project.settings()).findings()).isEmpty();
    Map<String, List<String>> rows = CatalogRows.of(project.catalogUrl());
    Files.delete(lake.resolve("catalog.db"));
    CatalogRepair.execute(project.settings());

    assertThat(CatalogRows.of(project.catalogUrl())).isEqualTo(rows);
    assertThat(project.ids()).containsExactly("1", "2", "4");
  }

  private static boolean has(Path lake, String sign) {
    String folder = sign.substring(0, sign.indexOf('/') + 1);
    String[] names = lake.resolve(folder).toFile().list();
    return names != null && Stream.of(names).anyMatch(name -> (folder + name).matches(sign));
  }
}
