package dev.weir.lake.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.lake.TestLake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Cuts or changes {@code catalog.db} at seeded places. */
@Tag("slow")
class CorruptCatalogTest {
  @Test
  void commandsNameTheRepairWhichBringsEveryRowBack(@TempDir Path temp) throws IOException {
    TestLake lake = new TestLake(temp.resolve("project"));
    lake.publish(1);
    lake.publish(2);
    Map<String, List<String>> rows = lake.catalogRows();
    Path file = lake.path("catalog.db");
    byte[] whole = Files.readAllBytes(file);
    // Most of a small catalog is empty space.
    int[] used = IntStream.range(0, whole.length).filter(at -> whole[at] != 0).toArray();
    Map<Path, byte[]> log = new HashMap<>();
    for (Path each : lake.files("catalog-log").keySet()) {
      log.put(each, Files.readAllBytes(each));
    }
    Random random = new Random(Long.getLong("weir.seed", 1));
    int rebuilt = 0;

    for (int attempt = 0; attempt < Integer.getInteger("weir.attempts", 40); attempt++) {
      int at = attempt % 4 == 1 ? random.nextInt(100) : used[random.nextInt(used.length)];
      byte[] damaged =
          Arrays.copyOf(whole, attempt % 8 == 0 ? at * (attempt / 8 % 2) : whole.length);
      if (at < damaged.length) {
        damaged[at] ^= (byte) (1 << random.nextInt(8));
      }
      Files.write(file, damaged);
      Scratch.deleteTree(lake.path("catalog-log"));
      Files.createDirectory(lake.path("catalog-log"));
      for (Map.Entry<Path, byte[]> each : log.entrySet()) {
        Files.write(each.getKey(), each.getValue());
      }

      boolean isUsable = CatalogRepair.check(lake.settings()).isUsable();
      if (isUsable) {
        lake.create();
      } else {
        try {
          lake.latestRelease();
        } catch (WeirException e) {
          assertThat(e)
              .as("byte %s", at)
              .hasMessageFindingMatch("weir verify --repair|weir relocate");
        }
        rebuilt++;
      }
      CatalogRepair.execute(lake.settings());
      assertThat(lake.catalogRows()).as("byte %s", at).isEqualTo(rows);
      assertThat(CatalogRepair.check(lake.settings()).findings()).isEmpty();
    }
    assertThat(rebuilt).isGreaterThan(10);
  }
}
