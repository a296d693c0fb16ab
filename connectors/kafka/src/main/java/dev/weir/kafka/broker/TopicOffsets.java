package dev.weir.kafka.broker;

import dev.weir.core.Fingerprint;
import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.origin.Topic;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Holds the first and last offsets of a topic's partitions at one moment, and copies the messages
 * up to them. Only these bounds show a loss, because compaction and transactions leave gaps too.
 *
 * @param ends the end of each partition, or the first offset of a transaction that is still open
 */
record TopicOffsets(KafkaConnection connection, String topicId, List<Long> starts, List<Long> ends)
    implements Topic.Extent {
  private static final long MOST_BYTES = 128 << 20;
  private static final String REPLACED =
      "the topic %s is not the one that was read before (its id is %s, and was %s): it was made"
          + " anew, or 'topic' or 'servers' changed. What the old one held beyond the last delivery"
          + " is unknown. If this is a mistake, put the settings back. Skipping this delivery reads"
          + " the new topic from its beginning";
  private static final String REMOVED =
      "offsets %s to %s of partition %s were removed before Weir read them, by retention or by"
          + " hand";
  private static final String TRUNCATED =
      "partition %s was truncated to offset %s after Weir had read it up to %s, so the table has"
          + " messages that the topic has lost";

  @Override
  public boolean isBeyond(@Nullable String text) {
    if (text == null) {
      return true;
    }
    TopicCursor cursor = TopicCursor.read(text);
    return !cursor.topicId().equals(topicId)
        || IntStream.range(0, ends.size())
            .anyMatch(partition -> cursor.of(partition).offset() != ends.get(partition));
  }

  @Override
  public long lag(@Nullable String text) {
    TopicCursor cursor = cursor(text);
    TopicCursor from = cursor.topicId().equals(topicId) ? cursor : at(starts, 0);
    return IntStream.range(0, ends.size())
        .mapToLong(partition -> Math.max(0, ends.get(partition) - from.of(partition).offset()))
        .sum();
  }

  private TopicCursor cursor(@Nullable String text) {
    return text != null
        ? TopicCursor.read(text)
        : at(connection.topic().startsLatest() ? ends : starts, 0);
  }

  private TopicCursor at(List<Long> offsets, long ranges) {
    return new TopicCursor(
        topicId, ranges, Lists.map(offsets, offset -> new TopicCursor.Point(offset, null)));
  }

  @Override
  public Topic.Range take(@Nullable String text, OutputStream out) throws IOException {
    TopicCursor from = cursor(text);
    RawCopyWriter copy = new RawCopyWriter(out, connection.topic(), connection.registry());
    // Another run may have gone past these ends since they were asked for.
    TopicOffsets now =
        from.topicId().equals(topicId) && hasPartitionsOf(from) && losses(from).isEmpty()
            ? this
            : connection.look();
    if (from.topicId().equals(now.topicId) && !now.hasPartitionsOf(from)) {
      // Going on would forget how far the others were read.
      throw WeirException.couldNotRun(
          "The broker does not know all partitions of " + connection.topic().name() + " yet.");
    }
    Topic.Range range =
        !from.topicId().equals(now.topicId)
            ? now.restart(from, copy)
            : now.losses(from).isEmpty()
                ? now.read(from, copy)
                : now.lose(from, now.losses(from), copy);
    copy.flush();
    return range;
  }

  private boolean hasPartitionsOf(TopicCursor cursor) {
    return ends.size() >= cursor.partitions().size();
  }

  private Topic.Range restart(TopicCursor from, RawCopyWriter copy) throws IOException {
    String name = connection.topic().name();
    copy.loss(REPLACED.formatted(name, topicId, from.topicId()));
    String id = Fingerprint.of(List.of(from.text(), topicId)).substring(0, 8);
    String path = name + "/" + Topic.RESTART + id + "." + Topic.EXTENSION;
    return new Topic.Range(Topic.Kind.RESTART, path, at(starts, from.ranges()).text());
  }

  /** Returns where to continue in each partition that no longer has the cursor's offset. */
  private Map<Integer, Long> losses(TopicCursor from) {
    Map<Integer, Long> resumes = new TreeMap<>();
    for (int partition = 0; partition < ends.size(); partition++) {
      long next = from.of(partition).offset();
      if (next < starts.get(partition)) {
        resumes.put(partition, starts.get(partition));
      } else if (next > ends.get(partition)) {
        resumes.put(partition, ends.get(partition));
      }
    }
    return resumes;
  }

  private Topic.Range lose(TopicCursor from, Map<Integer, Long> resumes, RawCopyWriter copy)
      throws IOException {
    List<TopicCursor.Point> points =
        new ArrayList<>(IntStream.range(0, ends.size()).mapToObj(from::of).toList());
    StringJoiner found = new StringJoiner("; ");
    for (Map.Entry<Integer, Long> entry : resumes.entrySet()) {
      int partition = entry.getKey();
      long next = from.of(partition).offset();
      long resume =
          entry.getValue() < next
              ? Math.min(entry.getValue(), divergence(from, partition))
              : entry.getValue();
      found.add(
          resume > next
              ? REMOVED.formatted(next, resume - 1, partition)
              : TRUNCATED.formatted(partition, resume, next - 1));
      points.set(partition, new TopicCursor.Point(resume, null));
    }
    copy.loss(
        "in the topic "
            + connection.topic().name()
            + ", "
            + found
            + ". Skipping this delivery accepts that, and later messages are kept meanwhile");
    return range(Topic.Kind.LOSS, from, points);
  }

  /** A log may have been cut below its present end, and written to since. */
  private long divergence(TopicCursor from, int partition) {
    try {
      return PartitionMerger.divergence(
          connection.consumer(topicId, ends.size()),
          connection.topic().name(),
          partition,
          from.of(partition));
    } catch (KafkaException e) {
      throw connection.failure(e);
    } finally {
      connection.dropConsumer();
    }
  }

  private Topic.Range read(TopicCursor from, RawCopyWriter copy) throws IOException {
    KafkaTopic topic = connection.topic();
    List<TopicCursor.Point> reached;
    try {
      PartitionMerger messages =
          new PartitionMerger(() -> connection.consumer(topicId, ends.size()), topic, from, ends);
      while (copy.messages() < topic.maxMessages() && copy.bytes() < MOST_BYTES) {
        ConsumerRecord<byte[], byte[]> message = messages.next();
        if (message == null) {
          break;
        }
        copy.message(message);
      }
      reached = messages.finish();
    } catch (LogTruncationException e) {
      connection.dropConsumer();
      Map<Integer, Long> resumes = new TreeMap<>();
      e.divergentOffsets()
          .forEach((partition, kept) -> resumes.put(partition.partition(), kept.offset()));
      if (copy.messages() > 0 || resumes.isEmpty()) {
        throw changed();
      }
      return lose(from, resumes, copy);
    } catch (OffsetOutOfRangeException e) {
      throw changed();
    } catch (KafkaException | IllegalArgumentException e) {
      throw connection.failure(e);
    } catch (WeirException | IOException e) {
      connection.dropConsumer();
      throw e;
    }
    if (!connection.topicId().equals(topicId)) {
      throw changed();
    }
    if (from.ranges() == 0) {
      copy.requireSomeSchema();
    }
    return range(copy.messages() == 0 ? Topic.Kind.NOTHING : Topic.Kind.MESSAGES, from, reached);
  }

  private WeirException changed() {
    connection.dropConsumer();
    return WeirException.couldNotRun(
        "Messages left the topic %s while it was being read. The next run says which.",
        connection.topic().name());
  }

  private Topic.Range range(Topic.Kind kind, TopicCursor from, List<TopicCursor.Point> reached) {
    long number = from.ranges() + (kind == Topic.Kind.NOTHING ? 0 : 1);
    return new Topic.Range(
        kind,
        connection.topic().name() + "/" + number + "." + Topic.EXTENSION,
        new TopicCursor(topicId, number, reached).text());
  }
}
