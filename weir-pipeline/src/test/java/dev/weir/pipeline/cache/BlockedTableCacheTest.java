package dev.weir.pipeline.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Progress;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableSelection;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.RunResult;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.RunMemory;
import dev.weir.pipeline.collect.CollectRequest;
import dev.weir.pipeline.fixture.PipelineProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests what a follower's batches do while a table is blocked. */
class BlockedTableCacheTest {
  private final Instant start = Instant.now();
  private final List<String> steps = new ArrayList<>();
  private Instant now = start;
  private PipelineProject folder;
  private Project project;
  private RunMemory memory;

  private final Clock clock =
      new Clock() {
        @Override
        public Instant instant() {
          return now;
        }

        @Override
        public ZoneId getZone() {
          return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
          return Clock.fixed(now, zone);
        }
      };

  private final Progress progress =
      new Progress() {
        @Override
        public void step(String label) {
          steps.add(label);
        }

        @Override
        public void track(DoubleSupplier fraction) {}
      };

  @BeforeEach
  void createProject(@TempDir Path root) {
    folder = new PipelineProject(root, Map.of(), clock);
    folder.contract(
        "visits",
        "from: {files: 'inbox/*/visits.csv'}\ncolumns: {id: int}\nchecks: [{holds: id > 0}]\n");
    project = Project.read(folder.settings(progress));
    memory = new RunMemory(project);
  }

  @AfterEach
  void closeMemory() {
    memory.close();
  }

  private List<DeliveryState> batchAt(int second) {
    now = start.plusSeconds(second);
    steps.clear();
    RunResult run =
        Pipeline.run(
            project,
            TableSelection.ALL,
            CollectRequest.EVERYTHING,
            memory,
            progress,
            (result, journal) -> {});
    return run.outcomes().stream().map(Outcome::state).toList();
  }

  @Test
  void aBlockedDeliveryIsJudgedOnceAMinute() {
    folder.write("inbox/north/visits.csv", "id\n0\n");
    assertThat(batchAt(0)).containsExactly(DeliveryState.BLOCKED);
    assertThat(steps).contains("Checking visits");

    for (int second : List.of(1, 59)) {
      assertThat(batchAt(second)).containsExactly(DeliveryState.BLOCKED);
      assertThat(steps).doesNotContain("Checking visits");
    }
    assertThat(batchAt(61)).containsExactly(DeliveryState.BLOCKED);
    assertThat(steps).contains("Checking visits");
  }

  @Test
  void aCorrectionIsLoadedByTheNextBatch() {
    folder.write("inbox/north/visits.csv", "id\n1\n2\n0\n");
    assertThat(batchAt(0)).containsExactly(DeliveryState.BLOCKED);
    assertThat(batchAt(1)).containsExactly(DeliveryState.BLOCKED);

    folder.write("inbox/north/visits.csv", "id\n1\n2\n");
    assertThat(batchAt(2)).containsExactly(DeliveryState.PUBLISHED);
    assertThat(folder.rows("select id from visits order by id")).containsExactly("1", "2");
  }

  @Test
  void aChangeThatOnlyPlanningSeesTakesEffectWithinAMinute() throws IOException {
    Path first = folder.write("inbox/north/visits.csv", "id\n1\n2\n");
    assertThat(batchAt(0)).containsExactly(DeliveryState.PUBLISHED);
    folder.write("inbox/south/visits.csv", "id\n1\n2\n");
    assertThat(batchAt(1)).containsExactly(DeliveryState.BLOCKED);
    assertThat(batchAt(30)).containsExactly(DeliveryState.BLOCKED);

    // Without the first file, the second is that file under another path. The batch at 62 judges
    // again by the plan of the batch at 30, and its result must not outlast that plan.
    Files.delete(first);
    assertThat(batchAt(62)).containsExactly(DeliveryState.BLOCKED);
    assertThat(batchAt(90)).containsExactly(DeliveryState.DUPLICATE);
  }
}
