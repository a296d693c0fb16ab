package dev.weir.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.CallResult;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.SuiteCheck;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnevenStoreTest {
  private static final String ORDERS = "id\n1\n2\n3\n";

  @AutoClose private final UnevenStore store = new UnevenStore();
  private PipelineProject project;

  UnevenStoreTest() throws IOException {}

  @BeforeEach
  void createProject(@TempDir Path folder) {
    project = new PipelineProject(folder, store.environment());
    source("");
    store.put("inbox/1/orders.csv", ORDERS);
  }

  private void source(String more) {
    project.contract(
        "orders",
        "from: {files: 's3://bucket/inbox/*/orders.csv', settle: 0s%s}\nchecks: [row_count: {min: 3}]"
            .formatted(more));
  }

  private CallResult<?> check() {
    return new SuiteCheck(
            "s3://bucket/inbox/1/orders.csv", project.root().resolve("tables/orders.yml"))
        .environment(store.environment())
        .run();
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false"})
  void aDownloadThatBreaksOffIsTriedAgain(boolean tellsLengths, boolean heedsRanges) {
    store.tellsLengths = tellsLengths;
    store.heedsRanges = heedsRanges;
    store.breaks.set(2);
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "2", "3");
    store.breaks.set(1);
    check().exits(0);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDownloadThatAlwaysBreaksOffDeliversNothing(boolean tellsLengths) {
    store.tellsLengths = tellsLengths;
    store.breaks.set(1_000);
    project.run(3).says("Cannot read s3://bucket/inbox/1/orders.csv", "broke off");
    assertThat(project.states("orders")).isEmpty();
    check().exits(3);
  }

  @Test
  void twoVersionsAreNeverJoined() {
    store.breaks.set(1);
    store.afterBreak = () -> store.put("inbox/1/orders.csv", "id\n4\n5\n6\n");
    project.run(0).says("still being written");
    project.run(0);
    assertThat(project.ids()).containsExactly("4", "5", "6");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", manifest: manifest.json"})
  void timesThatAreRoundedDifferentlyMakeNothingNew(String manifest) {
    source(manifest);
    store.put("inbox/1/manifest.json", "{\"files\": [{\"name\": \"orders.csv\", \"rows\": 3}]}");
    project.run(0);
    // Format 1 noted the time of the header.
    for (String time : List.of("00:00:00Z", "00:00:01Z")) {
      project.alterCatalog(
          "update weir_files set version = substr(version, 1, length(version) - 9) || '%s'"
              .formatted(time));
      store.downloads.set(0);
      assertThat(project.readiness().exits(0).out()).doesNotContain("new file");
      project.run(0);
      assertThat(store.downloads).hasValue(0);
    }
    assertThat(project.states("orders")).containsExactly("published");
    assertThat(project.ids()).containsExactly("1", "2", "3");
  }
}
