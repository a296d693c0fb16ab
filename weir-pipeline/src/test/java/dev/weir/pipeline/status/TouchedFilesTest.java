package dev.weir.pipeline.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.InboxFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TouchedFilesTest extends InboxFixture {
  /** Gives files new inodes and times, as a copy of the inbox or a fresh checkout does. */
  private void copyAnew(String... paths) throws IOException {
    for (String path : paths) {
      String text = project.read("in/" + path);
      Files.delete(project.root().resolve("in/" + path));
      Files.setLastModifiedTime(
          project.write("in/" + path, text), FileTime.from(Instant.now().minusSeconds(30)));
    }
  }

  private void assertStaysReady() throws IOException {
    List<String> deliveries = project.states("t");
    Map<Path, Integer> lake = project.files("lake");
    project.readiness().exits(0);
    assertThat(project.files("lake")).isEqualTo(lake);
    assertThat(project.run(0).value().hasNews()).isFalse();
    project.readiness().exits(0);
    assertThat(project.states("t")).isEqualTo(deliveries);
  }

  @Test
  void onlyOtherBytesMakeATableUnready() throws IOException {
    contract("merge");
    load("a.csv", "1,1");
    copyAnew("a.csv");
    assertStaysReady();
    send("a.csv", "1,2");
    project.readiness().exits(1).says("1 new file, from in/a.csv on");
    send("a.csv", "1,22");
    project.readiness().exits(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"_SUCCESS", "manifest.json"})
  @Tag("slow")
  void aFolderStaysReadyWhateverIsTouched(String manifest) throws IOException {
    contract("append", "  delivery: folder", "  settle: 0s", "  manifest: " + manifest);
    send("day/a.csv", "1,1");
    send("day/b.csv", "2,1");
    project.write(
        "in/day/" + manifest, "{\"files\": [{\"name\": \"a.csv\"}, {\"name\": \"b.csv\"}]}");
    project.run(0);
    assertTable("1,1 2,1");

    copyAnew("day/a.csv");
    assertStaysReady();
    copyAnew("day/" + manifest);
    assertStaysReady();
    copyAnew("day/" + manifest, "day/b.csv", "day/a.csv");
    assertStaysReady();
    send("day/b.csv", "2,2");
    project.readiness().exits(1).says("in/day/");
  }

  @Test
  @Tag("slow")
  void aTouchedManifestChangesNothing() throws IOException {
    contract("merge", "  manifest: manifest.json");
    send("day/a.csv", "1,1");
    send("day/b.csv", "2,1");
    project.write(
        "in/day/manifest.json", "{\"files\": [{\"name\": \"a.csv\"}, {\"name\": \"b.csv\"}]}");
    project.run(0);
    copyAnew("day/manifest.json");
    assertStaysReady();
    copyAnew("day/a.csv");
    assertStaysReady();
  }
}
