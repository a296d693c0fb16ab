package dev.weir.pipeline.overlay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Json;
import dev.weir.core.engine.TableName;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableSelection;
import dev.weir.core.result.RunResult;
import dev.weir.lake.LakeOverlay;
import dev.weir.pipeline.OverlayRun;
import dev.weir.pipeline.fixture.LakeState;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.PlanOutcome;
import dev.weir.pipeline.fixture.ProjectFolder;
import dev.weir.testkit.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plans on lakes that are absent, in use, or left by a crash. */
class LakeOverlayTest {
  private PipelineProject project;

  @BeforeEach
  void create(@TempDir Path root) {
    project = new PipelineProject(root, Map.of(), Clock.fixed(Instant.now(), ZoneOffset.UTC));
    project.contract("orders", ProjectFolder.ORDERS);
    project.orders(1, "1,10");
  }

  @Test
  void plansWhereNoLakeExistsAndLeavesNoWorkingFile() {
    Path working =
        OverlayRun.plan(
            Project.read(project.settings()),
            TableSelection.ALL,
            plan -> {
              assertThat(plan.run().before()).isZero();
              assertThat(plan.run().after()).isOne();
              return plan.run().view().session().scratch().newFile("any");
            });
    assertThat(project.root().resolve("lake")).doesNotExist();
    Path temporary = Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
    assertThat(temporary.resolve(temporary.relativize(working).getName(0))).doesNotExist();
  }

  @Test
  void refusesAFolderInWhichARunWouldStartNoLake() {
    project.write("lake/notes.txt", "mine");
    assertThatThrownBy(() -> PlanOutcome.of(project)).hasMessageContaining("it holds 'notes.txt'");
  }

  @Test
  void neitherAPlanNorADryRunWaitsForARunThatIsPublishing() {
    project.run(0);
    project.orders(2, "2,20");
    List<PlanOutcome> plans = new ArrayList<>();
    project.runPausedAt(
        "Publishing",
        () -> {
          plans.add(PlanOutcome.of(project.settings()));
          project.replayDryRun("orders").exits(0);
        });
    assertThat(plans.get(0).afterRun()).isEqualTo(LakeState.of(project));
    assertThat(plans.get(0).run().notices()).isEmpty();
  }

  @Tag("slow")
  @Test
  void readsWhatOnlyTheWriteAheadLogHasAndLeavesThatAsItIs() throws SQLException {
    project.run(0);
    // While one connection is open, SQLite does not move the log into the database.
    try (Connection reader = DriverManager.getConnection(project.catalogUrl());
        Statement statement = reader.createStatement()) {
      statement.execute("SELECT count(*) FROM weir_lake");
      project.orders(2, "2,20");
      project.run(0);
      assertThat(project.root().resolve("lake/catalog.db-wal")).isNotEmptyFile();
      PlanOutcome plan = PlanOutcome.of(project);
      assertThat(plan.run().outcomes()).isEmpty();
      assertThat(plan.afterRun().rows("orders")).containsExactly("1|10", "2|20");
    }
  }

  @Tag("slow")
  @Test
  void keepsItsSnapshotWhileRunsPublishAndDeleteOldMetadata() {
    project.run(0);
    try (LakeOverlay overlay = LakeOverlay.of(project.settings())) {
      for (int night = 2; night < 15; night++) {
        project.orders(night, night + ",1");
        project.run(0);
      }
      assertThat(overlay.lake().history().latestRelease()).isOne();
      assertThat(overlay.lake().iceberg().read(TableName.of("orders"), 1).orElseThrow().count())
          .isOne();
    }
  }

  @Tag("slow")
  @Test
  void reportsDamageAsTheRunDoesAndRecordsNone() throws IOException {
    project.run(0);
    project.files("lake/tables/orders/data").keySet().forEach(file -> file.toFile().delete());
    project.orders(2, "2,20");
    Map<Path, String> before = PlanOutcome.footprint(project.root());
    RunResult planned =
        OverlayRun.plan(
            Project.read(project.settings()), TableSelection.ALL, plan -> plan.run().result());
    assertThat(PlanOutcome.footprint(project.root())).isEqualTo(before);
    assertThat(Json.pretty(planned)).isEqualTo(Json.pretty(project.run(3).value()));
  }

  @Tag("slow")
  @Test
  void needsOnlyARoleThatMayReadAPostgresCatalog() {
    PostgresServer.Database database = project.usePostgres();
    assertThat(PlanOutcome.of(project).afterRun().rows("orders")).containsExactly("1|10");
    assertThat(database.column("select count(*) from pg_tables where tablename like 'weir%'"))
        .containsExactly("0");
    project.run(0);
    project.orders(2, "2,20");
    project.contract("orders", ProjectFolder.ORDERS + "missing: ['10']\n");

    String role = "reader_" + database.name();
    database.execute(
        "create role %s login password 'reads'".formatted(role),
        "revoke temporary on database %s from public".formatted(database.name()),
        "grant select on all tables in schema public to " + role);
    String owner = project.read("weir.yml");
    project.write(
        "weir.yml",
        "catalog: {url: '%s', user: %s, password: reads}".formatted(database.jdbcUrl(), role));
    PlanOutcome plan = PlanOutcome.of(project);
    project.write("weir.yml", owner);
    assertThat(plan.afterReplay().rows("orders")).containsExactly("1|null", "2|20");
    plan.assertComesTrue(project);
  }
}
