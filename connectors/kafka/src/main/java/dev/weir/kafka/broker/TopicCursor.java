package dev.weir.kafka.broker;

import dev.weir.core.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a topic has been taken, as the catalog keeps it.
 *
 * @param topicId the broker's, which a topic that is made anew does not keep
 * @param ranges how many deliveries it has made
 * @param partitions by number
 */
public record TopicCursor(String topicId, long ranges, List<Point> partitions) {
  private static final Point START = new Point(0, null);

  /**
   * The next offset to take.
   *
   * @param epoch of the leader that wrote what was last fetched, by which a truncation shows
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
