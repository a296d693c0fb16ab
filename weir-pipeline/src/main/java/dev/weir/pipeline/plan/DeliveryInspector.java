package dev.weir.pipeline.plan;

import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.DeliveryIdentityStore;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Answers the planner's questions about the files of deliveries. It is asked only where paths leave
 * a doubt, and it changes nothing. A test can answer from memory, with no engine and no disk.
 */
public interface DeliveryInspector {
  /** Returns a delivery's identity, which is its content after unpacking. */
  DeliveryIdentityStore.Content content(Delivery delivery);

  /** Returns the contents that the catalog does not know yet, by delivery. */
  Map<Long, DeliveryIdentityStore.Content> newContents(String table);

  /**
   * Returns the SHA-256 of each file in an archive of several, and nothing for any other delivery.
   */
  List<String> entries(Delivery archive);

  /** Returns the files of a folder's delivery, or any other delivery itself. */
  default List<Delivery> files(Delivery delivery) {
    return List.of(delivery);
  }

  /** Tells whether a marker said that a folder was whole. */
  default boolean isMarkedWhole(Delivery folder) {
    return false;
  }

  /** Returns the number of its records. A file whose bytes cannot be read counts as having one. */
  long count(Delivery delivery);

  /**
   * Compares records. The result is empty if a file cannot be read, or no column is common to all.
   */
  Optional<RecordOverlap> overlap(List<Delivery> earlier, Delivery later);

  /** Tells whether a later file is an earlier one with more at its end. */
  boolean hasGrown(Delivery earlier, Delivery later);

  /** Returns what a later file lacks, if it is only the beginning of an earlier one. */
  Optional<Shortfall> shortfall(Delivery earlier, Delivery later);

  /** Returns the lines in the first bytes of a file, with one character for each byte. */
  List<String> firstLines(Delivery delivery, int bytes);

  /** Tells whether a delivery's file is no longer at its source. */
  boolean isGone(Delivery delivery);

  /** Returns the path of what shows that further parts of a file's export are being written. */
  default Optional<String> unfinishedPartBeside(Delivery part) {
    return Optional.empty();
  }

  /** Returns the paths that a delivery's manifest lists, or none if that cannot be read. */
  List<String> listedPaths(Delivery delivery);

  /** Returns the text that the wildcards of a table's pattern match in a path. */
  String batchOf(String table, String path);

  /**
   * How a file falls short of an earlier one that begins with all of its bytes.
   *
   * @param lines the whole lines that it has, its header included
   */
  record Shortfall(long lines, long missingLines, boolean endsInsideLine) {}
}
