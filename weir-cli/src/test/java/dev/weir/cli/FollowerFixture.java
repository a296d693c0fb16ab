package dev.weir.cli;

import dev.weir.core.sql.Sql;
import dev.weir.kafka.fixture.KafkaBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Gives each test an empty project and a new topic of two partitions, and starts a follower on
 * them.
 */
@Timeout(600)
abstract class FollowerFixture {
  static final String CLICKS = "columns: {id: int, page: text}\n";

  @TempDir Path temp;
  final KafkaBroker broker = KafkaBroker.get();
  KafkaBroker.Stream topic;
  CommandLineProject project;
  Process follower;

  @BeforeEach
  void createProject() {
    topic = broker.newTopic(2);
    project =
        new CommandLineProject(temp.resolve("project"), Map.of("SECRET", KafkaBroker.PASSWORD));
  }

  void follow(String... options) throws IOException {
    List<String> command =
        Sql.concat(List.of("run", "--follow", "--interval", "100ms"), List.of(options));
    follower = JavaProcess.weir(project, temp.resolve("log"), command.toArray(String[]::new));
  }

  @AfterEach
  void endFollower() {
    if (follower != null) {
      follower.destroyForcibly().onExit().join();
    }
  }

  String log() {
    return new CommandLineProject(temp).read("log");
  }

  List<String> clicks() {
    return project.rows("select * from clicks order by all");
  }
}
