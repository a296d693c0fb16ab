package dev.weir.core.origin;

import dev.weir.core.result.Outcome;
import dev.weir.core.result.Verdict;
import dev.weir.core.settings.Settings;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An origin whose messages follow one another and never change, so that each range of them is a
 * delivery. A {@code TopicRangeFormat} reads what it writes.
 */
public non-sealed interface Topic extends Origin {
  /** The extension of each delivery. */
  String EXTENSION = "kafka";

  /** Starts the name of a delivery of {@link Kind#RESTART}, within its folder. */
  String RESTART = "anew-";

  String name();

  @Override
  default Optional<Topic> asTopic() {
    return Optional.of(this);
  }

  @Override
  default boolean deliversMessages() {
    return true;
  }

  @Override
  default String describe() {
    return "Each run takes the new messages of the topic " + name() + ".";
  }

  @Override
  default String adviceOnBlock(Outcome block, String contractFile) {
    return block.failed(Verdict.READABLE)
        ? "If " + contractFile + " is the cause, change it and run again."
        : "Messages cannot be corrected, so change "
            + contractFile
            + " (on_fail: quarantine sets the failing ones aside), then run again.";
  }

  /** Returns a connection, which does not contact a broker until it is used. */
  Connection open(Settings project);

  /** A connection that serves many runs, and one thread at a time. */
  interface Connection extends AutoCloseable {
    /** Asks where the topic ends now. */
    Extent look();

    @Override
    void close();
  }

  /** A topic as of one moment. A cursor is null before the first range. */
  interface Extent {
    /** Tells whether {@link #take} would move the cursor. */
    boolean isBeyond(@Nullable String cursor);

    /** Returns about how many messages follow the cursor. */
    long lag(@Nullable String cursor);

    /** Writes the next range, which is bounded in size. */
    Range take(@Nullable String cursor, OutputStream out) throws IOException;
  }

  enum Kind {
    /** No message, though the cursor may have moved. */
    NOTHING,
    MESSAGES,
    /** A record of messages that are lost, which blocks until it is skipped. */
    LOSS,
    /**
     * A record that the topic is not the one that was read before. It blocks, and its cursor
     * applies only once it is skipped, because the change may be a mistake.
     */
    RESTART
  }

  /** What was written: its delivery's path, and the cursor after it. */
  record Range(Kind kind, String path, String cursor) {}
}
