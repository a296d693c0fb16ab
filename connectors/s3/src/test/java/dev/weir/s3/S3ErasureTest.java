package dev.weir.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.store.ObjectStore;
import dev.weir.pipeline.fixture.ErasingProject;
import dev.weir.pipeline.fixture.LakeSearch;
import dev.weir.s3.fixture.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class S3ErasureTest {
  @Test
  void leavesNothingInTheBucketOrTheCache(@TempDir Path temp) throws IOException {
    String lake = S3Server.newBucket() + "/lake";
    ErasingProject project = new ErasingProject(temp.resolve("project"), S3Server.environment());
    project.write("weir.yml", "lake: " + lake + "\n");
    project.contract("customers", "from: {files: 'inbox/*/customers.csv'}\nload: merge\nkey: [id]");
    project.contract("mailing", "from: {sql: 'select email from customers'}");
    project.deliver(1, "customers", "id,email", "1,ann@old.org", "2,bob@old.org");
    project.run(0);
    project.deliver(2, "customers", "id,email", "1,ann@new.org");
    project.run(0);
    project.eraseDryRun("customers", "id = 1").exits(0).says("mailing: 1 row");

    project.erase("customers", "id = 1").exits(0);

    Path copy = Files.createDirectory(temp.resolve("copy"));
    for (ObjectStore.Entry object : S3Server.store().list(lake + "/").toList()) {
      Path file = copy.resolve(object.location().substring(lake.length() + 1).replace('/', '_'));
      assertThat(S3Server.store().get(object.location(), file)).isTrue();
    }
    assertThat(LakeSearch.find(copy, List.of("ann@"))).isEmpty();
    assertThat(LakeSearch.find(copy, List.of("bob@"))).isNotEmpty();
    project.assertGone("ann@");
    assertThat(project.rows("from mailing", 1)).containsExactly("bob@old.org");
  }
}
