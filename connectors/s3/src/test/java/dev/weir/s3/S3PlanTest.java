package dev.weir.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Scratch;
import dev.weir.core.store.ObjectStore;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.PlanOutcome;
import dev.weir.pipeline.fixture.ProjectFolder;
import dev.weir.s3.fixture.S3Server;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class S3PlanTest {
  private final String bucket = S3Server.newBucket();
  private final Clock clock = Clock.fixed(Instant.now(), ZoneOffset.UTC);

  private PipelineProject project(Path root) {
    PipelineProject project = new PipelineProject(root, S3Server.environment(), clock);
    project.write("weir.yml", "lake: " + bucket + "/lake\n");
    project.contract("orders", ProjectFolder.ORDERS);
    project.orders(1, "1,10");
    return project;
  }

  private List<ObjectStore.Entry> objects() {
    return S3Server.store().list(bucket + "/").toList();
  }

  @Test
  void aPlanWritesNoObjectAndFillsNoCache(@TempDir Path temp) {
    PipelineProject project = project(temp.resolve("project"));
    assertThat(PlanOutcome.of(project).afterRun().rows("orders")).containsExactly("1|10");
    assertThat(objects()).isEmpty();

    project.run(0);
    Scratch.deleteTree(project.root().resolve("lake/cache"));
    project.orders(2, "2,20");
    project.contract("orders", ProjectFolder.ORDERS + "missing: ['10']\n");
    List<ObjectStore.Entry> before = objects();
    PlanOutcome plan = PlanOutcome.of(project);
    assertThat(objects()).isEqualTo(before);
    assertThat(plan.afterReplay().rows("orders")).containsExactly("1|null", "2|20");
    plan.assertComesTrue(project);

    assertThatThrownBy(() -> PlanOutcome.of(project(temp.resolve("without-catalog"))))
        .hasMessageContaining("it is a lake already, with another catalog");
  }
}
