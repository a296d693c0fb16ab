package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.PipelineProject;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The quarantine of format 1 has no positions, so its records are found by their lines. */
@Tag("slow")
class StoredQuarantineTest {
  @Test
  void readmitsWhatAnEarlierVersionQuarantined(@TempDir Path folder) throws IOException {
    PipelineProject project = new PipelineProject(folder);
    StoredFormatTest.unpack(project);
    assertThat(project.quarantineCsv("orders")).contains("\n2,4,");

    project.readmit("orders", "delivery,line,amount\n2,4,123.45\n").says("takes 1 record");

    assertThat(project.rows("select count(*) from quarantine.orders where delivery = 2"))
        .containsExactly("0");
    assertThat(project.rows("select count(*) from orders where amount = 123.45"))
        .containsExactly("1");
  }
}
