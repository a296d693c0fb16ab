package dev.weir.kafka.broker;

import dev.weir.core.Lists;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Reads partitions up to their ends as one sequence: each in the order of its offsets, and between
 * them by timestamp. So the order does not depend on how fetches fall, and a key that moved to an
 * added partition keeps its own.
 */
final class PartitionMerger {
  private static final Duration POLL = Duration.ofMillis(200);

  private final Supplier<KafkaConsumer<byte[], byte[]>> consumer;
  private final Duration timeout;
  private final List<Lane> lanes = new ArrayList<>();
  private final List<Lane> drained = new ArrayList<>();
  private final PriorityQueue<Lane> ready =
      new PriorityQueue<>(
          Comparator.<Lane>comparingLong(lane -> lane.fetched.element().timestamp())
              .thenComparingInt(lane -> lane.partition.partition()));
  private final List<TopicPartition> assigned;

  private static final class Lane {
    final TopicPartition partition;
    final long end;
    final Deque<ConsumerRecord<byte[], byte[]>> fetched = new ArrayDeque<>();
    // This is past all that was fetched, including transaction markers and aborted messages.
    TopicCursor.Point position;

    Lane(TopicPartition partition, TopicCursor.Point position, long end) {
      this.partition = partition;
      this.position = position;
      this.end = end;
    }

    long next() {
      return Math.min(end, fetched.isEmpty() ? position.offset() : fetched.element().offset());
    }
  }

  /** The consumer is asked for only if there is something to read. */
  PartitionMerger(
      Supplier<KafkaConsumer<byte[], byte[]>> consumer,
      KafkaTopic topic,
      TopicCursor from,
      List<Long> ends) {
    this.consumer = consumer;
    this.timeout = topic.timeout();
    for (int number = 0; number < ends.size(); number++) {
      lanes.add(
          new Lane(new TopicPartition(topic.name(), number), from.of(number), ends.get(number)));
    }
    lanes.forEach(this::enqueue);
    this.assigned = Lists.map(drained, lane -> lane.partition);
    if (!assigned.isEmpty()) {
      consumer.get().assign(assigned);
      drained.forEach(lane -> seek(consumer.get(), lane.partition, lane.position));
    }
  }

  /** With an epoch, the client first has the broker confirm that the log was not cut before it. */
  private static void seek(
      KafkaConsumer<byte[], byte[]> consumer, TopicPartition partition, TopicCursor.Point point) {
    consumer.seek(
        partition, new OffsetAndMetadata(point.offset(), Optional.ofNullable(point.epoch()), ""));
  }

  /** Returns the first offset at which the log differs from what was read of it up to a point. */
  static long divergence(
      KafkaConsumer<byte[], byte[]> consumer, String topic, int number, TopicCursor.Point point) {
    TopicPartition partition = new TopicPartition(topic, number);
    consumer.assign(List.of(partition));
    // The client confirms a position only once it knows the leader.
    consumer.endOffsets(List.of(partition));
    seek(consumer, partition, point);
    try {
      return consumer.position(partition);
    } catch (LogTruncationException e) {
      OffsetAndMetadata kept = e.divergentOffsets().get(partition);
      return kept == null ? point.offset() : kept.offset();
    }
  }

  private void enqueue(Lane lane) {
    if (lane.next() < lane.end) {
      (lane.fetched.isEmpty() ? drained : ready).add(lane);
    }
  }

  /** Returns null once all partitions are at their ends. */
  @Nullable ConsumerRecord<byte[], byte[]> next() {
    if (!drained.isEmpty()) {
      fetch();
    }
    Lane lane = ready.poll();
    if (lane == null) {
      return null;
    }
    ConsumerRecord<byte[], byte[]> message = lane.fetched.remove();
    enqueue(lane);
    return message;
  }

  /** Fetches only for the drained partitions, so that each holds one fetch at most. */
  private void fetch() {
    KafkaConsumer<byte[], byte[]> client = consumer.get();
    long lastProgress = System.nanoTime();
    while (!drained.isEmpty()) {
      List<Lane> asked = List.copyOf(drained);
      drained.clear();
      client.pause(assigned);
      client.resume(Lists.map(asked, lane -> lane.partition));
      ConsumerRecords<byte[], byte[]> polled = client.poll(POLL);
      for (Lane lane : asked) {
        lane.fetched.addAll(polled.records(lane.partition));
        OffsetAndMetadata next = polled.nextOffsets().get(lane.partition);
        long offset = next != null ? next.offset() : client.position(lane.partition);
        if (offset > lane.position.offset()) {
          lane.position =
              new TopicCursor.Point(offset, next == null ? null : next.leaderEpoch().orElse(null));
          lastProgress = System.nanoTime();
        }
        enqueue(lane);
      }
      if (System.nanoTime() - lastProgress > timeout.toNanos()) {
        throw new TimeoutException();
      }
    }
  }

  /** Releases the partitions, and returns where to continue in each. */
  List<TopicCursor.Point> finish() {
    if (!assigned.isEmpty()) {
      consumer.get().assign(List.of());
    }
    return Lists.map(lanes, lane -> new TopicCursor.Point(lane.next(), lane.position.epoch()));
  }
}
