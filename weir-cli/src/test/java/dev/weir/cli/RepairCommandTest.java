package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Progress;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.pipeline.RepairRun;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.ProjectFolder;
import dev.weir.pipeline.repair.RepairReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeSet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class RepairCommandTest {
  private static final String DATA_AND_METADATA = "[^/]+/[^/]+/(data|metadata)/.*";

  private static void delete(ProjectFolder project, String pattern) throws IOException {
    Path lake = project.root().resolve("lake");
    assertThat(
            project.files("lake").keySet().stream()
                .filter(file -> lake.relativize(file).toString().matches(pattern)))
        .isNotEmpty()
        .allMatch(file -> file.toFile().delete());
  }

  private static RepairReport repair(ProjectFolder project) {
    return RepairRun.repair(project.settings(), (run, journal) -> {});
  }

  @Test
  void everyKindOfTableComesBackEvenAfterAnErasureAndAClean(@TempDir Path temp) throws IOException {
    RichLake lake =
        new RichLake(
            temp,
            project ->
                project.contract(
                    "sat",
                    "from: {vault: {satellite: order, of: orders, key: [id], attributes:"
                        + " [amount]}}"));
    CommandLineProject project = lake.project;
    String query =
        RichLake.everyRow()
            .replace(" order by name", " union all " + RichLake.rowsOf(List.of("sat")));
    List<String> before = project.rows(query);
    delete(project, DATA_AND_METADATA);

    project
        .weir("verify", "--repair")
        .exits(0)
        .says("repaired", "Published release 4. Nothing is damaged.");
    assertThat(project.rows(query)).isEqualTo(before);

    project.weir("erase", "orders", "--where", "id = 6").exits(0);
    project.weir("clean", "--keep", "1").exits(0);
    before = project.rows(query);
    delete(project, DATA_AND_METADATA);

    project.weir("verify", "--repair").exits(0);
    assertThat(project.rows(query)).isEqualTo(before);
    assertThat(project.ids()).doesNotContain("6");
  }

  @Test
  void aLakeOfFormat1IsRebuiltUnderLaterContracts(@TempDir Path folder) throws IOException {
    PipelineProject project = new PipelineProject(folder);
    StoredFormatTest.unpack(project);
    String query = RichLake.rowsOf(List.of("orders", "prices"));
    List<String> before = project.rows(query);
    Files.delete(new TreeSet<>(project.files("lake/tables/orders/data").keySet()).first());

    try (Lake lake = Lake.require(project.settings());
        Lease lease = lake.lock(Progress.NONE)) {
      lease.write(() -> lake.database().update("DELETE FROM weir_spares"));
    }
    delete(project, "tables/prices/metadata/.*avro");

    RepairReport report = repair(project);

    assertThat(report.damage()).isEmpty();
    assertThat(project.rows(query)).isEqualTo(before);
  }

  @Test
  void messagesAndDatabaseRowsComeBackWithoutTheirSources(@TempDir Path folder) throws IOException {
    PipelineProject project = new PipelineProject(folder);
    StoredFormatTest.unpack(project);
    assertThat(project.replay("clicks", "stock").value().release()).isNotNull();
    String query = RichLake.rowsOf(List.of("clicks", "stock"));
    List<String> before = project.rows(query);
    delete(project, "[^/]+/[^/]+/data/.*");

    assertThat(repair(project).damage())
        .flatExtracting(RepairReport.Entry::tables)
        .doesNotContain("clicks", "stock", "orders");
    assertThat(project.rows(query)).isEqualTo(before);
  }
}
