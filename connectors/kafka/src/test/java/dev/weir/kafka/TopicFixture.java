package dev.weir.kafka;

import dev.weir.kafka.fixture.KafkaBroker;
import dev.weir.pipeline.fixture.PipelineProject;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty project and a new topic of two partitions. */
@Timeout(600)
abstract class TopicFixture {
  static final String CLICKS = "columns: {id: int, page: text}\n";

  @TempDir Path temp;
  final KafkaBroker broker = KafkaBroker.get();
  KafkaBroker.Stream topic;
  PipelineProject project;

  @BeforeEach
  void createProject() {
    topic = broker.newTopic(2);
    project = new PipelineProject(temp.resolve("project"), Map.of("SECRET", KafkaBroker.PASSWORD));
  }

  List<String> clicks() {
    return project.rows("select * from clicks order by all");
  }

  List<String> quarantine() {
    return project.rows(
        "select partition, \"offset\", errors[1].reason from quarantine.clicks order by all");
  }
}
