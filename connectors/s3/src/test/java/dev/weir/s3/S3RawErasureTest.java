package dev.weir.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Scratch;
import dev.weir.core.store.ObjectStore;
import dev.weir.pipeline.fixture.ErasingProject;
import dev.weir.pipeline.fixture.ProjectFolder;
import dev.weir.s3.fixture.S3Server;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class S3RawErasureTest {
  @Test
  void theOldCopiesLeaveTheBucket(@TempDir Path root) {
    String lake = S3Server.newBucket() + "/lake";
    ErasingProject project = new ErasingProject(root, S3Server.environment());
    project.write("weir.yml", "lake: " + lake + "\n");
    project.contract("orders", ProjectFolder.ORDERS);
    project.orders(1, "1,10", "2,20");
    project.run(0);
    project.erase("orders", "id = 1").exits(0);

    project.orders(1, "1,10", "2,20");
    project.orders(2, "1,11", "3,30");
    project.run(0);
    assertThat(project.traces("1,10", "1,11")).noneMatch(trace -> trace.contains("orders.csv"));
    Scratch.deleteTree(root.resolve("lake/cache"));
    project.replay("orders").exits(0);
    assertThat(project.ids()).containsExactly("2", "3");
    assertThat(S3Server.store().list(lake + "/raw/").map(ObjectStore.Entry::location))
        .hasSize(2)
        .allMatch(location -> location.endsWith(".erased"));
  }
}
