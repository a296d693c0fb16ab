package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Pause;
import dev.weir.kafka.fixture.KafkaBroker;
import dev.weir.pipeline.fixture.Poll;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Kills followers and the broker while messages come. {@code .ci/streams} runs it. */
@Tag("slow")
@Tag("streams")
class ExactlyOnceTest extends FollowerFixture {
  private static final int MESSAGES = Integer.getInteger("weir.messages", 20_000);
  private static final int KILLS = Integer.getInteger("weir.kills", 2);
  private static final int BAD_EVERY = 1_000;

  private final Random random = new Random(Long.getLong("weir.seed", 1));

  /** Fails unless the broker took every one, so that a message missing later is Weir's loss. */
  private void produce(int from, int to) {
    Queue<Exception> refusals = new ConcurrentLinkedQueue<>();
    for (int id = from; id < to; id++) {
      String value = "{'id': " + id + ", 'page': 'p" + id % 97 + (id % BAD_EVERY == 0 ? "" : "'}");
      var unused =
          topic
              .producer()
              .send(
                  new ProducerRecord<>(topic.name(), id % 2, null, KafkaBroker.Stream.bytes(value)),
                  (sent, refusal) -> Optional.ofNullable(refusal).ifPresent(refusals::add));
    }
    topic.producer().flush();
    assertThat(refusals.peek())
        .as("why the broker did not take %d messages", refusals.size())
        .isNull();
  }

  @Test
  void eachMessageIsInTheTableOrInQuarantineOnce() throws IOException {
    project.contract(
        "clicks", topic.from("max_messages: " + MESSAGES / KILLS / 4, "timeout: 3s") + CLICKS);
    for (int round = 0; round < KILLS; round++) {
      int from = round * (MESSAGES / KILLS);
      int middle = from + MESSAGES / KILLS / 2;
      produce(from, middle);
      follow("--listen", "off");
      Poll.until(() -> log().contains(" clicks ") || !follower.isAlive());
      if (round % 10 == 1) {
        broker.kill();
        Poll.until(() -> log().contains("did not answer"));
        broker.start();
      }
      produce(middle, round == KILLS - 1 ? MESSAGES : from + MESSAGES / KILLS);
      if (round % 10 == 1) {
        Poll.until(() -> log().contains("Nothing is blocked any longer"));
      }
      Pause.of(Duration.ofMillis(random.nextInt(700)));
      assertThat(follower.isAlive()).as(log()).isTrue();
      endFollower();
    }
    project.run(0);

    String all =
        "select id from clicks union all select regexp_extract(raw, '[0-9]+')::int from"
            + " quarantine.clicks";
    assertThat(
            project.rows(
                "select count(*), count(distinct id), min(id), max(id) from (" + all + ")"))
        .containsExactly(MESSAGES + "|" + MESSAGES + "|0|" + (MESSAGES - 1));
    assertThat(
            project.rows(
                "select count(*) from quarantine.clicks where raw like '{\"id\": ' || (2 *"
                    + " \"offset\" + partition) || ',%'"))
        .containsExactly("" + MESSAGES / BAD_EVERY);
    assertThat(
            project.rows(
                "select sum(delivered), sum(loaded + quarantined) from quality.deliveries"))
        .containsExactly(MESSAGES + "|" + MESSAGES);
  }

  /**
   * As when a replica that was behind becomes the leader: the broker loses the ends of two logs.
   */
  @Test
  void aTruncatedLogBlocksEvenIfItHasGrownAgain() throws IOException {
    KafkaBroker.Stream regrown = broker.newTopic(1);
    project.contract("clicks", topic.from() + CLICKS);
    project.contract("views", regrown.from() + CLICKS);
    Map<Path, Long> sizes = new HashMap<>();
    for (KafkaBroker.Stream each : List.of(topic, regrown)) {
      each.send("{'id': 1}");
      Path segment = broker.data.resolve(each.name() + "-0/" + "0".repeat(20) + ".log");
      sizes.put(segment, Files.size(segment));
      each.send("{'id': 2}", "{'id': 3}");
    }
    project.run(0);
    broker.kill();
    for (Map.Entry<Path, Long> segment : sizes.entrySet()) {
      try (FileChannel file = FileChannel.open(segment.getKey(), StandardOpenOption.WRITE)) {
        file.truncate(segment.getValue());
      }
    }
    broker.start();
    try (KafkaProducer<byte[], byte[]> producer = broker.producer(Map.of())) {
      new KafkaBroker.Stream(topic.name(), producer).send("{'id': 4}");
      new KafkaBroker.Stream(regrown.name(), producer).send("{'id': 4}", "{'id': 5}", "{'id': 6}");
    }
    String loss = ", partition 0 was truncated to offset 1 after Weir had read it up to 2";
    project.run(1).says(topic.name() + loss, regrown.name() + loss);
    project.weir("skip", topic.name() + "/2.kafka", regrown.name() + "/2.kafka").exits(0);
    project.run(0);
    assertThat(project.rows("select id from clicks order by id"))
        .containsExactly("1", "2", "3", "4");
    assertThat(project.rows("select id from views order by id"))
        .containsExactly("1", "2", "3", "4", "5", "6");
  }
}
