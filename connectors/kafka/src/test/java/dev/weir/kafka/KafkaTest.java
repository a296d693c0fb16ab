package dev.weir.kafka;

import static dev.weir.kafka.fixture.KafkaBroker.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Pause;
import dev.weir.core.Progress;
import dev.weir.core.origin.Topic;
import dev.weir.core.project.Project;
import dev.weir.kafka.fixture.KafkaBroker;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.Poll;
import dev.weir.pipeline.fixture.ProjectFolder;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KafkaTest extends TopicFixture {
  private void expire(long before) {
    await(
        broker
            .admin
            .deleteRecords(
                Map.of(new TopicPartition(topic.name(), 0), RecordsToDelete.beforeOffset(before)))
            .all());
  }

  @Test
  void eachMessageIsLoadedOrQuarantinedAndOutlivesItsTopic() {
    String columns =
        """
        columns:
          id: {type: int, checks: [{between: {min: 0}, on_fail: quarantine}]}
          page: text
        """;
    project.contract("clicks", topic.from("max_messages: 4") + columns);
    project.run(0).says("Nothing new");
    topic.send(
        "{'id': 1, 'page': 'a'}",
        "{\n 'ID': 2}\n",
        "{'id': 'x'}",
        "{'id': 4",
        "{'id': 5, 'ref': 1}",
        "[1]",
        "",
        "{'id': '1,234'}");
    topic.sendBytes(null, new byte[] {'{', '"', (byte) 0xFF, '"', ':', '1', '}'});
    topic.put("k", null);
    topic.queue(1, null, "{'id': -7}");
    topic.producer().flush();

    project.run(0).says("partition 0, offset 3:");
    List<String> rows = List.of("1|a", "2|null");
    assertThat(clicks()).isEqualTo(rows);
    List<String> refused = quarantine();
    assertThat(refused)
        .zipSatisfy(
            List.of(
                "0|2|not an int",
                "0|3|the JSON is cut short",
                "0|4|has the key 'ref'",
                "0|5|is not a JSON object",
                "0|6|is empty",
                "0|7|not an int",
                "0|8|is not text",
                "0|9|has no value",
                "1|0|id_between"),
            (found, start) -> assertThat(found).startsWith(start));
    assertThat(project.rows("select delivered from quality.deliveries order by delivery"))
        .containsExactly("4", "4", "3");
    project.run(0).says("Nothing new");
    assertThat(await(broker.admin.listGroups().all())).isEmpty();

    await(broker.admin.deleteTopics(List.of(topic.name())).all());
    assertThat(project.failingRows("clicks", "id_between").exits(0).value().csv())
        .contains("delivery,partition,offset,id,page\n3,1,0,-7,");
    assertThat(project.failingRows("clicks", "records").exits(0).value().csv()).contains("1,0,2,");
    project.replay("clicks").exits(0);
    assertThat(clicks()).isEqualTo(rows);
    assertThat(quarantine()).isEqualTo(refused);
    project.contract("clicks", topic.from() + "columns: {id: int}");
    project.replay("clicks").exits(1).says("'page', which the contract no longer declares");
    project.contract("clicks", topic.from() + columns + "  ref: int");
    project.replay("clicks").exits(0);
    assertThat(clicks()).contains("5|null|1");
    project.run(3).says("has no topic '" + topic.name() + "'");
    assertThat(await(broker.admin.listTopics().names())).doesNotContain(topic.name());
  }

  @Test
  void aBlockKeepsLaterMessagesAndRollbackLosesNone() {
    project.contract(
        "clicks", topic.from() + "columns: {id: {type: int, checks: [not_null]}, page: text}");
    topic.send("{'id': 1}");
    project.run(0);
    topic.send("{'page': 'a'}");
    project.run(1).says("partition 0, offset 1", "on_fail: quarantine", "skip 2");
    topic.send("{'id': 1}");
    project.run(1);
    project.skip("2").exits(0);
    project.run(0);
    assertThat(clicks()).containsExactly("1|null", "1|null");
    project.rollback(1).exits(0);
    topic.send("{'id': 4}");
    project.run(1).says("replay clicks");
    project.replay("clicks").exits(0);
    assertThat(clicks()).containsExactly("1|null", "1|null", "4|null");

    // It dies once the offsets have moved, and before the release.
    topic.send("{'id': 5}");
    assertThatThrownBy(
            () ->
                project.runPausedAt(
                    "Publishing",
                    () -> {
                      throw new AssertionError("killed");
                    }))
        .hasMessage("killed");
    project.rollback(2).exits(0);
    topic.send("{'id': 6}");
    project.run(1);
    project.skip("4").exits(0);
    project.run(0);
    List<String> rows = List.of("1|null", "1|null", "5|null", "6|null");
    assertThat(clicks()).isEqualTo(rows);
    project.replay("clicks").exits(0);
    project.run(0).says("Nothing new");
    assertThat(clicks()).isEqualTo(rows);
    assertThat(project.states("clicks"))
        .containsExactly("published", "skipped", "published", "skipped", "published", "published");
  }

  @Test
  void onlyCommittedTransactionsAreReadAndTheirMarkersAreNoLoss() {
    project.contract("clicks", topic.from() + CLICKS);
    try (KafkaProducer<byte[], byte[]> producer =
        broker.producer(Map.of("transactional.id", topic.name()))) {
      KafkaBroker.Stream inside = new KafkaBroker.Stream(topic.name(), producer);
      producer.initTransactions();
      producer.beginTransaction();
      inside.send("{'id': 1}");
      producer.abortTransaction();
      producer.beginTransaction();
      inside.send("{'id': 2}");
      topic.send("{'id': 3}");
      project.run(0).says("Nothing new");
      producer.commitTransaction();
    }
    Poll.until(
        () ->
            await(
                        broker
                            .admin
                            .listOffsets(
                                Map.of(new TopicPartition(topic.name(), 0), OffsetSpec.latest()))
                            .all())
                    .values()
                    .iterator()
                    .next()
                    .offset()
                == 5);
    project.run(0);
    expire(5);
    await(broker.admin.createPartitions(Map.of(topic.name(), NewPartitions.increaseTo(3))).all());
    broker.awaitPartitions(topic, 3);
    try (KafkaProducer<byte[], byte[]> producer = broker.producer(Map.of())) {
      new KafkaBroker.Stream(topic.name(), producer).queue(2, null, "{'id': 4}");
    }
    project.run(0);
    assertThat(clicks()).containsExactly("2|null", "3|null", "4|null");
  }

  @Test
  void anOldLookAtTheTopicNeverTakesTheCursorBack() throws IOException {
    project.contract("clicks", topic.from() + CLICKS);
    Project read = Project.read(project.settings(Progress.NONE));
    try (Topic.Connection tap = ((Topic) read.contract("clicks").origin()).open(read.settings())) {
      topic.send("{'id': 1}");
      Topic.Extent old = tap.look();
      await(broker.admin.createPartitions(Map.of(topic.name(), NewPartitions.increaseTo(3))).all());
      broker.awaitPartitions(topic, 3);
      try (KafkaProducer<byte[], byte[]> producer = broker.producer(Map.of())) {
        new KafkaBroker.Stream(topic.name(), producer).queue(2, null, "{'id': 2}");
      }
      String cursor = tap.look().take(null, OutputStream.nullOutputStream()).cursor();
      Topic.Range again = old.take(cursor, OutputStream.nullOutputStream());
      assertThat(again.kind()).isEqualTo(Topic.Kind.NOTHING);
      assertThat(again.cursor()).isEqualTo(cursor);
    }
  }

  @Test
  void withoutColumnsTheFirstGoodMessagesDecideThem() {
    project.contract("clicks", topic.from());
    topic.send("oops");
    project.run(0);
    topic.send("{'id': 1, 'tags': ['a']}");
    project.run(0);
    topic.send("{'id': 2}", "{'id': 3, 'more': 1}");
    project.run(0);
    assertThat(clicks()).containsExactly("1|[\"a\"]", "2|null");
    assertThat(quarantine()).hasSize(2);
  }

  @Test
  void nestedValuesAreFittedOneByOne() {
    project.contract(
        "clicks",
        topic.from()
            + "columns: {id: {type: int, checks: [{not_null: , on_fail: quarantine}]}, at:"
            + " 'struct<x int, y int>'}");
    topic.send(
        "\uFEFF{'id': 1, 'at': {'x': 1}}\r\n",
        "{'id': 2, 'at': {'x': 1, 'z': 2}}",
        "{'id': 3, 'at': 5}",
        "{}",
        "{'id': 5} {'id': 6}",
        "null",
        "{'id': 7, 'id': 8}");
    project.run(0);
    assertThat(clicks()).containsExactly("1|{\"x\":1,\"y\":null}");
    assertThat(quarantine()).hasSize(6);
  }

  @Test
  void aNumberMayHaveAnExponent() {
    project.contract("clicks", topic.from() + "columns: {id: int, price: 'decimal(12,2)'}");
    topic.send(
        "{'id': 1e2, 'price': 1.23456785E7}",
        "{'id': '2', 'price': '1.5'}",
        "{'price': 1E-3}",
        "{'id': '007'}",
        "{'id': '1_000'}");
    project.run(0);
    assertThat(project.rows("select id, price::text from clicks order by id"))
        .containsExactly("2|1.50", "100|12345678.50");
    assertThat(quarantine()).hasSize(3);
  }

  @Test
  void compactionIsNoLoss() {
    topic =
        broker.newTopic(
            "compacted",
            1,
            Map.of(
                "cleanup.policy", "compact", "segment.ms", "1", "min.cleanable.dirty.ratio", "0"));
    project.contract("clicks", topic.from() + CLICKS);
    project.run(0);
    for (int id = 1; id <= 4; id++) {
      Pause.of(Duration.ofMillis(20));
      topic.put("same", "{'id': " + id + "}");
    }
    Path first = broker.data.resolve("cleaner-offset-checkpoint");
    Poll.until(
        () ->
            Files.exists(first)
                && new PipelineProject(broker.data)
                    .read("cleaner-offset-checkpoint")
                    .contains("compacted 0 3"));
    project.run(0);
    assertThat(clicks()).containsExactly("3|null", "4|null");
  }

  @Test
  void expiredOffsetsBlockUntilTheyAreGivenUp() {
    project.contract("clicks", topic.from() + CLICKS);
    project.run(0);
    topic.send("{'id': 1}", "{'id': 2}", "{'id': 3}");
    expire(2);
    project.run(1).says("offsets 0 to 1 of partition 0 were removed", "skip 1");
    expire(3);
    project.run(1);
    project.skip("1").exits(0);
    project.run(0);
    assertThat(clicks()).containsExactly("3|null");
  }

  @Test
  void anotherTopicBlocksUntilItIsAcceptedOrTheFirstIsBack() {
    project.contract("clicks", topic.from() + CLICKS);
    topic.send("{'id': 1}");
    project.run(0);
    KafkaBroker.Stream other = broker.newTopic(1);
    other.send("{'id': 7}", "{'id': 8}");
    project.contract("clicks", other.from() + CLICKS);
    project.run(1).says("is not the one that was read before");
    project.contract("clicks", topic.from() + CLICKS);
    project.run(0);

    await(broker.admin.deleteTopics(List.of(topic.name())).all());
    broker.newTopic(topic.name(), 1, Map.of());
    try (KafkaProducer<byte[], byte[]> producer = broker.producer(Map.of())) {
      new KafkaBroker.Stream(topic.name(), producer).send("{'id': 2}");
    }
    project.run(1).says("it was made anew", "skip 3");
    project.run(1);
    project.skip("3").exits(0);
    project.run(0);
    assertThat(clicks()).containsExactly("1|null", "2|null");
    assertThat(project.states("clicks"))
        .containsExactly("published", "superseded", "skipped", "published");
  }

  @Test
  void aTableMayHaveEachMessagesEnvelope() {
    topic.send("{'id': 0}");
    project.contract(
        "clicks",
        topic.from("start: latest")
            + "columns: {id: int, kafka_partition: , kafka_offset: , kafka_timestamp: timestamp,"
            + " kafka_key: text, kafka_headers: text}");
    project.run(0);
    topic.queue(
        new ProducerRecord<>(
            topic.name(),
            1,
            1_000_000_000_123L,
            "007".getBytes(UTF_8),
            "{\"id\": 1}".getBytes(UTF_8),
            List.of(new RecordHeader("trace", new byte[] {'a', 0}))));
    topic.sendBytes(new byte[] {-1}, "{\"id\": 2}".getBytes(UTF_8));
    project.run(0);
    assertThat(project.rows("select kafka_key from clicks where id = 2")).containsExactly("\\xFF");
    assertThat(clicks())
        .hasSize(2)
        .startsWith(
            "1|1|0|2001-09-09T01:46:40.123|007|[{\"key\":\"trace\",\"value\":\"a\\\\x00\"}]");
  }

  @Test
  void sensitiveValuesStayOutOfReports() {
    project.contract("clicks", topic.from() + "columns: {id: {type: int, sensitive: true}}");
    topic.send("{'id': 'hush-1'}", "{'id': 'hush-2'");
    assertThat(project.run(0).toString()).contains("offset 1").doesNotContain("hush");
  }

  @Test
  void aBrokerThatIsDownStopsOnlyItsTables() {
    project.contract(
        "clicks",
        "from: {kafka: {servers: '127.0.0.1:"
            + KafkaBroker.freePort()
            + "', topic: t, timeout: 1s}}");
    project.contract("orders", ProjectFolder.ORDERS);
    project.orders(1, "1,1");
    project.run(3).says("BLOCKED clicks", "did not answer within");
    assertThat(project.ids()).containsExactly("1");
    project.status().says("did not answer");
  }

  @Test
  void tlsAndSaslPassThrough() {
    String contract =
        """
        from:
          kafka:
            servers: %s
            topic: %s
            properties:
              security.protocol: SASL_SSL
              sasl.mechanism: PLAIN
              sasl.jaas.config: org.apache.kafka.common.security.plain.PlainLoginModule required username="reader" password="${env:SECRET}";
              ssl.truststore.location: %s
              ssl.truststore.password: ${env:SECRET}
        """
            .formatted(broker.secureServers, topic.name(), project.root().relativize(broker.keys));
    topic.send("{'id': 1}");
    project.contract("clicks", contract.replace("reader", "other"));
    project.run(3).says("refused access");
    project.contract("clicks", contract.replaceAll(" *ssl.truststore.*\n", ""));
    project.run(3).says("SSL handshake failed");
    project.contract("clicks", contract.replace("password=\"${env:SECRET}\"", "${env:SECRET}"));
    assertThat(project.run(2).says("sasl.jaas.config must be").out()).doesNotContain("s3cret");
    project.contract("clicks", contract);
    project.run(0);
    assertThat(clicks()).containsExactly("1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "properties: {group.id: g}||keeps offsets in its own catalog",
        "security.protocol: SSL||Put it under 'properties'",
        "properties: {security.protocol: TLS}||client refuses its settings",
        "max_messages: 0||a number from 1 up",
        "start: latest|load: replace|is not a whole table"
      })
  void wrongSettingsAreRefused(String setting, String more, String message) {
    project.contract("clicks", topic.from(setting) + Objects.requireNonNullElse(more, ""));
    project.run(2).says("tables/clicks.yml:", message);
  }

  @Test
  @Tag("slow")
  void anAcceptedRangeIsLoadedOnce() {
    project.contract(
        "clicks", topic.from() + "columns: {id: {type: int, checks: [not_null]}, page: text}");
    topic.send("{'page': 'a'}");
    project.run(1);
    topic.send("{'id': 1}");
    project.accept("1").exits(0);
    project.run(0);
    project.replay("clicks").exits(0);
    assertThat(clicks()).containsExactlyInAnyOrder("1|null", "null|a");
  }
}
