package dev.weir.pipeline.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.settings.Operator;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.ProjectFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the record of what operators decided. */
class DecisionTest {
  private static final String DECISIONS =
      "select kind, table_name, delivery, decided_by, reason, release, details from"
          + " quality.decisions";

  @TempDir Path folder;

  @Test
  void rollbackAndSkipAreOnTheRecord() {
    PipelineProject project = new PipelineProject(folder, Map.of("GITHUB_ACTOR", "on-call"));
    project.contract("orders", ProjectFolder.ORDERS);
    project.orders(1, "1,10");
    project.run(0);
    project.orders(2, "2,20");
    project.run(0);

    project.rollback(1).exits(0);
    var unused = Skip.execute(project.settings(), List.of("2"), "a <test> file");

    assertThat(project.rows(DECISIONS))
        .containsExactly(
            "rollback|null|null|on-call|null|3|Restored release 1.",
            "skip|orders|2|on-call|a <test> file|null|Gave up inbox/2/orders.csv.");
    assertThat(project.docs()).contains("Reason: a &lt;test&gt; file", "Restored release 1.");
  }

  @Test
  void theOperatorIsTheSystemsUserUnlessAVariableNamesAnother() {
    assertThat(operator(Map.of("WEIR_USER", " "))).isEqualTo(System.getProperty("user.name"));
    assertThat(operator(Map.of("WEIR_USER", "owner", "GITHUB_ACTOR", "bot"))).isEqualTo("owner");
  }

  private String operator(Map<String, String> environment) {
    PipelineProject project = new PipelineProject(folder, environment);
    project.contract("orders", ProjectFolder.ORDERS);
    return Operator.of(project.settings(), "").name();
  }
}
