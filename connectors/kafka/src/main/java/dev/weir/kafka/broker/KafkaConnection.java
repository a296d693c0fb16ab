package dev.weir.kafka.broker;

import static java.util.Objects.requireNonNull;

import dev.weir.core.WeirException;
import dev.weir.core.origin.Topic;
import dev.weir.kafka.registry.SchemaRegistryClient;
import dev.weir.kafka.registry.SchemaRegistrySettings;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Holds the clients of one topic. They are created when first needed, and after any failure. */
final class KafkaConnection implements Topic.Connection {
  private final KafkaClientFactory clients;
  private final KafkaTopic topic;
  private final @Nullable SchemaRegistryClient registry;
  private @Nullable Admin admin;
  private @Nullable KafkaConsumer<byte[], byte[]> consumer;
  private String consumedId = "";
  private boolean isClosed;

  KafkaConnection(KafkaClientFactory clients) {
    this.clients = clients;
    this.topic = clients.topic();
    SchemaRegistrySettings address = topic.registry();
    this.registry =
        address == null
            ? null
            : new SchemaRegistryClient(address, clients.project(), topic.timeout());
  }

  KafkaTopic topic() {
    return topic;
  }

  @Nullable SchemaRegistryClient registry() {
    return registry;
  }

  @Override
  public TopicOffsets look() {
    try {
      TopicDescription description = describe();
      List<TopicPartition> partitions =
          IntStream.range(0, description.partitions().size())
              .mapToObj(number -> new TopicPartition(topic.name(), number))
              .toList();
      // The starts are read first, so that none is past its end.
      List<Long> starts = offsets(partitions, OffsetSpec.earliest());
      return new TopicOffsets(
          this, description.topicId().toString(), starts, offsets(partitions, OffsetSpec.latest()));
    } catch (KafkaException
        | IllegalArgumentException
        | ExecutionException
        | InterruptedException e) {
      throw failure(e);
    }
  }

  String topicId() {
    try {
      return describe().topicId().toString();
    } catch (ExecutionException | InterruptedException e) {
      throw failure(e);
    }
  }

  private TopicDescription describe() throws ExecutionException, InterruptedException {
    return requireNonNull(
        admin().describeTopics(List.of(topic.name())).allTopicNames().get().get(topic.name()));
  }

  private List<Long> offsets(List<TopicPartition> partitions, OffsetSpec which)
      throws ExecutionException, InterruptedException {
    var asked = partitions.stream().collect(Collectors.toMap(each -> each, each -> which));
    var options = new ListOffsetsOptions(IsolationLevel.READ_COMMITTED);
    var found = admin().listOffsets(asked, options).all().get();
    return partitions.stream().map(each -> requireNonNull(found.get(each)).offset()).toList();
  }

  private synchronized Admin admin() {
    if (isClosed) {
      throw new KafkaException("it was closed");
    }
    if (admin == null) {
      admin = clients.admin();
    }
    return admin;
  }

  /** Replaces a consumer that read an earlier topic of this name, as it keeps that one's epochs. */
  synchronized KafkaConsumer<byte[], byte[]> consumer(String topicId, int partitions) {
    if (consumer == null || !consumedId.equals(topicId)) {
      dropConsumer();
      consumer = clients.consumer(partitions);
      consumedId = topicId;
    }
    return consumer;
  }

  synchronized void dropConsumer() {
    if (consumer != null) {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
      consumer = null;
    }
  }

  WeirException failure(Exception cause) {
    disconnect();
    if (cause instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
    return clients.failure(cause);
  }

  private synchronized void disconnect() {
    dropConsumer();
    if (admin != null) {
      admin.close(Duration.ZERO);
      admin = null;
    }
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    disconnect();
  }
}
