package dev.weir.lake.upkeep;

import static dev.weir.core.ExitCode.COULD_NOT_RUN;
import static dev.weir.core.ExitCode.INVALID;
import static dev.weir.lake.TestLake.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.lake.TestLake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CleanupTest {
  @TempDir Path temp;
  private TestLake lake;

  @BeforeEach
  void publishThrice() {
    lake = new TestLake(temp.resolve("project"));
    lake.write(
        writer -> {
          writer.append("fixed", 1);
          for (long night = 1; night <= 3; night++) {
            writer.append("orders", night).replace("total", 10 * night).publish();
          }
        });
  }

  private Cleanup.Result clean(long keep, boolean dryRun) {
    return Cleanup.execute(
        lake.settings(), new RetentionPolicy(keep, Duration.ZERO, false), dryRun);
  }

  @Test
  void expiredReleaseTakesOnlyItsOwnFiles() throws IOException {
    Path raw = TestLake.write(lake.path("raw/orders/hash/orders.csv"), "kept");
    Map<Path, Integer> tables = lake.files("tables");

    assertThat(clean(2, true).expired()).isEqualTo(1);
    assertThat(lake.files("tables")).isEqualTo(tables);

    assertThat(clean(2, false))
        .extracting("expired", "oldestRelease", "latestRelease")
        .containsExactly(1L, 2L, 3L);
    assertThat(lake.files("tables/total/data")).hasSize(2);
    assertThat(raw).hasContent("kept");
    assertThat(lake.ids("orders", 2)).containsExactly(1L, 2L);
    assertThat(lake.ids("total", 2)).containsExactly(20L);
    assertThat(lake.ids("fixed", 2)).containsExactly(1L);
    assertRefused(
        () -> lake.ids("orders", 1), INVALID, "Release 1 has expired", "The releases are 2 to 3");

    assertThat(clean(9, false))
        .extracting("expired", "files", "oldestRelease")
        .containsExactly(0L, 0L, 2L);
    lake.publish(4);
    assertThat(lake.ids("orders")).containsExactly(1L, 2L, 3L, 4L);
  }

  @Test
  void releasesKeepOnlyTheLastMetadataFiles() throws IOException {
    lake.write(writer -> LongStream.rangeClosed(4, 13).forEach(release -> writer.publish()));

    assertThat(lake.files("tables/orders/metadata").keySet())
        .filteredOn(file -> file.toString().endsWith(".json"))
        .hasSize(11);
    assertThat(lake.ids("total", 1)).containsExactly(10L);
  }

  @Test
  void expiredReleasesMayLeaveGapsThatARestoreCanCross() {
    lake.write(writer -> writer.publish());
    lake.write(writer -> writer.lake.history().expire(List.of(3L)));

    assertThat(clean(9, false))
        .extracting("kept", "oldestRelease", "latestRelease")
        .containsExactly(3L, 1L, 4L);
    assertRefused(() -> lake.ids("total", 3), INVALID, "Release 3 has expired", "kept are 2 and 4");
    lake.write(writer -> writer.restore("total", 2));
    assertThat(lake.ids("total")).containsExactly(20L);
  }

  @Test
  void filesOfAFailedReleaseGoAndStrangersStay() throws IOException {
    TestLake.write(lake.path("tables/orders/notes.txt"), "mine");
    TestLake.write(lake.project().resolve("tables/fresh.yml"), "");
    Map<Path, Integer> before = lake.files("tables");
    lake.failing(
        "INSERT",
        "weir_releases",
        () -> lake.write(writer -> writer.append("fresh", 2).append("orders", 4).publish()));
    assertThat(lake.files("tables")).hasSizeGreaterThan(before.size());

    assertThat(clean(10, false).expired()).isZero();

    assertThat(lake.files("tables")).isEqualTo(before);
  }

  @Test
  void nothingGoesUnlessAllThatIsNeededWasReadAndTheCommitStands() throws IOException {
    Set<Path> before = lake.files("tables").keySet();
    lake.failing("UPDATE", "weir_releases", () -> clean(1, false));
    assertThat(before).allMatch(Files::exists);

    Path manifest = lake.file("tables/fixed", "-m0.avro");
    Files.move(manifest, temp.resolve("away"));
    assertRefused(() -> clean(1, false), COULD_NOT_RUN, manifest.toString(), "Nothing was expired");
    Files.move(temp.resolve("away"), manifest);
    assertThat(before).allMatch(Files::exists);
  }
}
