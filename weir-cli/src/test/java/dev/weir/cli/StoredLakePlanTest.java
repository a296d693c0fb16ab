package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.change.PlanResult;
import dev.weir.core.diff.VersionDiff;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableSelection;
import dev.weir.pipeline.OverlayRun;
import dev.weir.pipeline.changes.ChangeFinder;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.PlanOutcome;
import dev.weir.report.text.PlanMarkdown;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Plans on the lake of format 1, which has manifests, waiting rows, rules, a vault and entities.
 */
@Tag("slow")
class StoredLakePlanTest {
  private PipelineProject project;

  @BeforeEach
  void unpack(@TempDir Path folder) throws IOException {
    project = new PipelineProject(folder, Map.of(), Clock.fixed(Instant.now(), ZoneOffset.UTC));
    StoredFormatTest.unpack(project);
    // Their servers are gone.
    for (String table : List.of("clicks", "stock")) {
      Files.delete(folder.resolve("tables/" + table + ".yml"));
    }
  }

  @Test
  void theUpgradeAloneCallsForNoReplay() {
    PlanOutcome plan = PlanOutcome.of(project);
    assertThat(plan.reasons()).isEmpty();
    plan.assertComesTrue(project);
  }

  @Test
  void foreseesARunAndAReplayOfEveryKindOfTable() {
    StoredLake.orders(project, 4, "7,1,1.00,2026-01-04");
    StoredLake.customers(project, 4, "9,c@example.com,FR,2026-01-04");
    String lower = "country: {type: text, compute: lower(country)}";
    project.contract(
        "customers", project.read("tables/customers.yml").replace("country: text", lower));

    Project read = Project.read(project.settings());
    PlanResult shown =
        OverlayRun.plan(
            read,
            TableSelection.ALL,
            planned -> ChangeFinder.describe(planned, TableSelection.ALL, VersionDiff::compare));
    assertThat(PlanMarkdown.of(read, shown))
        .contains("A replay is needed.", "country \"DE\" -> \"de\"")
        .doesNotContain("@example.com");

    PlanOutcome plan = PlanOutcome.of(project);
    assertThat(plan.reasons()).containsOnlyKeys("customers");
    assertThat(plan.afterReplay().rows("revenue"))
        .containsExactly("de|11.75", "fr|3.00", "kz|12.00");
    plan.assertComesTrue(project);
  }
}
