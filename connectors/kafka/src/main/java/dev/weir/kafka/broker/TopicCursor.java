package dev.weir.kafka.broker;

import dev.weir.core.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Records how far a topic has been read. The catalog stores it as JSON.
 *
 * @param topicId the broker's id for the topic, which changes if the topic is created again
 * @param ranges how many deliveries the topic has made
 * @param partitions the position in each partition, by its number
 */
public record TopicCursor(String topicId, long ranges, List<Point> partitions) {
  private static final Point START = new Point(0, null);

  /**
   * The next offset to read in a partition.
   *
   * @param epoch the leader epoch of the last fetched message, which reveals a truncated log
   */
  public record Point(long offset, @Nullable Integer epoch) {}

  static TopicCursor read(String text) {
    return Json.read(text, TopicCursor.class);
  }

  /** A partition that was added since is taken from its beginning. */
  Point of(int partition) {
    return partition < partitions.size() ? partitions.get(partition) : START;
  }

  String text() {
    return Json.compact(this);
  }
}
