package dev.weir.lake.iceberg;

import static dev.weir.core.ExitCode.COULD_NOT_RUN;
import static dev.weir.lake.TestLake.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.lake.TestLake;
import dev.weir.lake.damage.TableDamage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableRepairTest {
  @TempDir Path temp;
  private TestLake lake;

  @BeforeEach
  void publishOnce() {
    lake = new TestLake(temp.resolve("project"));
    lake.publish(1);
  }

  private Map<String, Set<String>> suspects() {
    return lake.read(opened -> new ChecksumScan(opened.database(), opened.storage()).find());
  }

  @ParameterizedTest
  @ValueSource(strings = {".parquet", "-m0.avro", ".metadata.json"})
  void changedFileIsAnErrorUntilItIsRestored(String ending) throws IOException {
    Path file = lake.file("tables/orders", ending);
    byte[] sound = Files.readAllBytes(file);
    byte[] changed = sound.clone();
    changed[changed.length / 2] ^= 1;
    Files.write(file, changed);

    assertRefused(
        () -> lake.ids("orders"), COULD_NOT_RUN, file + " has changed", "weir replay orders");
    assertRefused(() -> lake.publish(2), COULD_NOT_RUN, file + " has changed");
    assertThat(suspects())
        .isEqualTo(Map.of("orders", Set.of(lake.path("").relativize(file).toString())));

    Files.write(file, sound);
    assertThat(suspects()).isEmpty();
    assertThat(lake.ids("orders")).containsExactly(1L);
  }

  @Test
  void tableThatLostAFileStartsAfreshOnceItIsDiscarded() throws IOException {
    Path file = lake.file("tables/orders", ".parquet");
    Files.delete(file);

    lake.write(
        writer -> {
          assertThat(writer.lake.iceberg().repair().discardDamaged("orders"))
              .singleElement()
              .extracting(TableDamage::finding)
              .isEqualTo("The table orders is damaged: " + file + " is missing.");
          writer.append("orders", 2).publish();
        });

    assertThat(lake.ids("orders")).containsExactly(2L);
    assertRefused(() -> lake.ids("orders", 1), COULD_NOT_RUN, "is missing");
  }
}
