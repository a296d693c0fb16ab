package dev.weir.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.ErasingProject;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class KafkaErasureTest extends TopicFixture {
  @Test
  void takesAKeyFromAllRangesOfMessages() {
    ErasingProject lake = new ErasingProject(project.root(), project.environment());
    lake.contract(
        "users",
        topic.from("max_messages: 3")
            + "load: merge\nkey: [id]\ncolumns: {id: text, email: text, age: int}");
    topic.put("user-one", "{'id': 'user-one', 'email': 'ann@old.org', 'age': 30}");
    topic.put("user-two", "{'id': 'user-two', 'email': 'bob@old.org', 'age': 40}");
    topic.put("user-one", "{'id': 'user-one', 'email': 'ann@new.org', 'age': 'thirtyish'}");
    topic.put("user-two", "{'id': 'user-two', 'email': 'bob@new.org', 'age': 'fortyish'}");
    topic.put("user-one", null);
    lake.run(0);

    lake.erase("users", "email = 'ann@old.org'").exits(0);

    lake.assertGone("ann@", "user-one", "thirtyish");
    lake.replay("users").exits(0);
    assertThat(lake.rows("select email from users")).containsExactly("bob@old.org");
    assertThat(lake.rows("select count(*) from quarantine.users")).containsExactly("1");
  }
}
