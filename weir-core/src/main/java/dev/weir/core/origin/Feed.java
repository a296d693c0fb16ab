package dev.weir.core.origin;

import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.DataFile;
import dev.weir.core.result.Outcome;
import dev.weir.core.settings.Settings;
import java.io.IOException;
import java.io.OutputStream;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An origin that has no files to list, and is asked instead for what follows a cursor. What it
 * writes is kept and parsed as any delivery is, and the cursor is kept with it.
 */
public non-sealed interface Feed extends Origin {

  /** Feeds of one group are read in one session, and publish together or not at all. */
  String group();

  /** Names the format of what it writes. */
  String extension();

  /**
   * Tells whether each delivery has all rows, so that it makes the earlier unpublished ones
   * needless.
   */
  boolean isWhole();

  @Override
  default Optional<Feed> asFeed() {
    return Optional.of(this);
  }

  @Override
  default String describe() {
    return "Each run reads it from " + group() + ".";
  }

  @Override
  default String adviceOnBlock(Outcome block, String contractFile) {
    return "Correct the rows at their source or change " + contractFile + ", then run again.";
  }

  /**
   * Returns the columns that identify a delivery's rows at the source, if some may be changed old
   * rows.
   */
  default List<String> keyInDoubt(DataFile delivery) {
    return List.of();
  }

  /** Starts reading the feeds of this one's group. */
  Session open(Settings project, List<Feed> group, EngineSession session);

  /** One consistent view of a group's source. */
  interface Session extends AutoCloseable {
    /** Writes what follows the last delivery, or everything if there is none. */
    Taken take(Feed feed, @Nullable Past past, OutputStream out) throws IOException;

    @Override
    void close();
  }

  /**
   * Where a table's deliveries left off.
   *
   * @param fingerprint of the last one
   * @param deliveries those whose records count as taken, the oldest first
   */
  record Past(String cursor, String fingerprint, Supplier<List<Delivered>> deliveries) {}

  /**
   * An earlier delivery.
   *
   * @param removed the numbers of its rows that a later read did not find at the source
   */
  record Delivered(long id, DataFile copy, BitSet removed) {}

  /**
   * The delivered rows that a read is the first not to find.
   *
   * @param rows their numbers, by delivery
   * @param areChanged whether the read delivers some of them with other values. If that delivery is
   *     given up because the change was taken back, they were never removed.
   */
  record Removed(Map<Long, BitSet> rows, boolean areChanged) {
    public static final Removed NONE = new Removed(Map.of(), false);
  }

  /**
   * What a session wrote.
   *
   * @param isNew false if the table would gain nothing by it; the cursor moves on all the same
   * @param fingerprint equal for equal records, in whatever order
   */
  record Taken(boolean isNew, String cursor, String fingerprint, Removed removed) {}
}
