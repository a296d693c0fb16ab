package dev.weir.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.ErasingProject;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class KafkaRawErasureTest extends TopicFixture {
  private void send(int id, String name, int visit) {
    topic.queue(
        0,
        name + "-key",
        "{'id': %d, 'email': '%s@mail.org', 'visit': %d}".formatted(id, name, visit));
    topic.producer().flush();
  }

  @Test
  void messagesGoWithTheirKeysAndTheOthersKeepTheirOrder() {
    ErasingProject lake = new ErasingProject(project.root(), project.environment());
    lake.contract(
        "clicks",
        topic.from("max_messages: 4")
            + "load: merge\nkey: [id]\ncolumns: {id: int, email: text, visit: int}");
    send(1, "ann", 1);
    send(1, "ann", 2);
    topic.queue(0, "3", "{'id': 3, 'visit': 'bad'}");
    send(2, "bob", 1);
    send(2, "bob", 2);
    lake.run(0);
    List<String> setAside = quarantine();

    lake.erase("clicks", "email = 'ann@mail.org'").exits(0);
    lake.assertGone("ann@mail.org", "ann-key");
    lake.replay("clicks").exits(0);
    assertThat(clicks()).containsExactly("2|bob@mail.org|2");
    assertThat(quarantine()).hasSize(1).isEqualTo(setAside);

    send(1, "ann", 3);
    lake.run(0);
    send(1, "ann", 4);
    send(2, "bob", 3);
    lake.run(0);
    assertThat(clicks()).containsExactly("2|bob@mail.org|3");
    assertThat(lake.rows("select sum(erased) from quality.deliveries")).containsExactly("4");
    lake.assertGone("ann@mail.org", "ann-key");
  }
}
