package dev.weir.core.gate;

import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.origin.Load;
import dev.weir.core.result.CheckResult;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What a kind of {@code load} does to a table's rows. {@link AppendLoad}, {@link MergeLoad} and
 * {@link ReplaceLoad} are its three implementations.
 */
public sealed interface LoadStrategy permits AppendLoad, MergeLoad, ReplaceLoad {
  static LoadStrategy of(Contract contract) {
    return of(contract.load());
  }

  static LoadStrategy of(Load load) {
    return switch (load.mode()) {
      case APPEND -> new AppendLoad(load);
      case MERGE -> new MergeLoad(load);
      case REPLACE -> new ReplaceLoad(load);
    };
  }

  /** Tells whether a delivery can take the place of rows that the table has. */
  default boolean displacesRows() {
    return true;
  }

  /** Tells whether each delivery is the whole table. */
  default boolean isSnapshot() {
    return false;
  }

  /** Tells whether a delivered row can lose to the table's version of its key. */
  default boolean comparesVersions() {
    return false;
  }

  /**
   * Prepares to place a batch among the table's {@code earlier} rows, which have a {@link Rank} and
   * a {@link Position}.
   */
  Placer placer(
      EngineSession session, Batch batch, Relation earlier, Expr rank, Precedence precedence);

  /**
   * Returns the load by which rows that have waited for their parents join a table of this schema.
   */
  Load forWaitingRows(Schema table);

  /** Returns each row, with its rank, in the version that it had at a watermark. */
  Relation asOf(RowVersions versions);

  /**
   * Returns a condition that is true of the superseded versions that no read at this watermark, or
   * at a later one, needs.
   */
  Expr isObsolete(RowVersions versions);

  /** Returns the same condition for waiting rows that something newer has superseded. */
  default Expr isObsoleteWhileWaiting(RowVersions versions) {
    return isObsolete(versions);
  }

  /** Works out what the rows of one batch do to their table. */
  interface Placer {
    /** The {@code keysSetAside} are the key columns of the records that were set aside. */
    Placement place(Relation rows, Supplier<Relation> keysSetAside);

    /** Returns the positions of the rows that lose to the table's version of their key. */
    default Relation outranked(Relation rows) {
      return Position.NONE;
    }

    /**
     * Returns the positions of the rows that a later record of the batch overwrites. The rows of a
     * file share a rank, so once they are stored, nothing tells that these have lost.
     */
    default Relation overwritten(Relation rows) {
      return Position.NONE;
    }

    /** Counts the keys that the batch deletes and that have no row afterwards. */
    default long deleted(Placement placement) {
      return 0;
    }

    /** Returns the deletes to remember, with the key, the watermark and the {@link Position}. */
    default Relation deletes() {
      return Position.NONE;
    }

    /** Tells whether the batch ends a row that may have beaten a version which should now stand. */
    default boolean uncoversLostVersions() {
      return false;
    }

    /**
     * Returns a finding if the table would lose rows that the sender may not have meant to remove.
     */
    default Optional<CheckResult> loss(ScreenedBatch batch) {
      return Optional.empty();
    }
  }

  /**
   * A table's present and superseded rows, seen from one watermark. All have their {@link Rank}.
   */
  interface RowVersions {
    Relation present();

    /** Returns the snapshot that was the table at the watermark, if it has had deliveries. */
    Optional<Relation> snapshot();

    /** Returns the superseded versions that meet a condition. */
    Relation superseded(Expr condition);

    /** Returns a condition that is true of the rows that were written by the watermark. */
    Expr isWritten();

    /** Returns a condition that is true if the delivery of a rank had come by the watermark. */
    Expr isDelivered(Expr rank);

    Precedence precedence();

    Schema schema();
  }
}
