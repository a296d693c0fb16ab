package dev.weir.core.gate;

import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import java.util.List;

/**
 * Holds the keys that a batch of messages deletes. Each ends all earlier versions of its key,
 * whatever the watermarks, so that it makes no difference where a stream is cut into batches.
 *
 * @param rows the key and the {@link Position} of each
 */
public record Tombstones(List<String> key, Relation rows, long count) {
  static final Tombstones NONE = new Tombstones(List.of(), Position.NONE, 0);

  private static final String LAST = Position.RESERVED_PREFIX + "deleted_at";

  /** Tells whether a row has a key that is deleted at some point of the batch. */
  Expr touches() {
    return Sql.foundIn(Sql.columns(key), rows);
  }

  /** Returns the positions of those of the batch's rows that a later tombstone ends. */
  Relation ended(Relation batch) {
    return count == 0
        ? Position.NONE
        : before(batch, Position.VALUE, Position.VALUE).columns(List.of(Position.COLUMN));
  }

  /**
   * Returns a condition that is true of the versions that a later tombstone ends.
   *
   * @param versions rows that are stored, with their {@link Rank}
   * @param rank that of a row of the batch
   */
  public Expr ends(EngineSession session, Relation versions, Expr rank) {
    if (count == 0 || versions.isKnownEmpty()) {
      return Sql.FALSE;
    }
    List<String> version = Sql.concat(key, List.of(Rank.COLUMN));
    Materialized ended =
        session.materialize(before(versions.columns(version), Rank.VALUE, rank).columns(version));
    return ended.count() == 0 ? Sql.FALSE : Sql.foundIn(Sql.columns(version), ended.rows());
  }

  private Relation before(Relation versions, Expr theirs, Expr own) {
    Relation last = rows.columns(key, Sql.max(own).as(LAST)).groupBy(Sql.columns(key));
    return new Relation.LeftJoin(versions, last, key).where(Sql.column(LAST).gt(theirs));
  }
}
