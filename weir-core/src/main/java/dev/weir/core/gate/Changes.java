package dev.weir.core.gate;

import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;

/**
 * The records of a batch that are not rows. They count as loaded, and no check judges them.
 *
 * @param deletes the {@link Position} and the columns of each; see {@link Tombstones}
 * @param passedOver the number of events that change no row, such as heartbeats
 * @param truncates whether one of the deletes is for every key
 * @param isLog whether the batch is a log of changes, so that a later record of a key is newer
 */
public record Changes(
    Relation deletes, long deleteCount, long passedOver, boolean truncates, boolean isLog) {
  static final Changes NONE = new Changes(Position.NONE, 0, 0, false, false);

  Changes passingOver(long more) {
    return new Changes(deletes, deleteCount, passedOver + more, truncates, isLog);
  }
}
