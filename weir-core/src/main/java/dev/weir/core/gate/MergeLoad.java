package dev.weir.core.gate;

import dev.weir.core.engine.EngineSession;
import dev.weir.core.origin.Load;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import java.util.List;

/**
 * {@code load: merge}: the table keeps one version of each key. The greatest watermark wins, and
 * then the delivery that applies later; see {@link Precedence}.
 */
record MergeLoad(Load load) implements LoadStrategy {
  @Override
  public boolean comparesVersions() {
    return true;
  }

  @Override
  public Placer placer(
      EngineSession session, Batch batch, Relation earlier, Expr rank, Precedence precedence) {
    return new MergePlacer(session, load, batch, earlier, rank, precedence);
  }

  @Override
  public Load forWaitingRows(Schema table) {
    String watermark = load.watermark();
    return load.as(
        Load.Mode.MERGE, watermark != null && table.find(watermark).isPresent() ? watermark : null);
  }

  @Override
  public Relation asOf(RowVersions versions) {
    return rewind(versions.present(), versions);
  }

  /**
   * Puts in place of each row that is newer than the watermark the version that its key had then.
   */
  Relation rewind(Relation rows, RowVersions versions) {
    Relation deletes = versions.precedence().deletes();
    if (rows.isKnownEmpty() && deletes.isKnownEmpty()) {
      return rows;
    }
    Expr isWritten = versions.isWritten();
    Relation superseded = versions.superseded(Sql.TRUE);
    if (load.key().isEmpty() || superseded.isKnownEmpty()) {
      return rows.where(isWritten);
    }
    Precedence precedence = versions.precedence();
    Relation written = rows.where(isWritten);
    Expr isGone =
        deletes.isKnownEmpty() ? Sql.TRUE : Sql.not(Sql.foundIn(Sql.columns(load.key()), written));
    Relation older =
        precedence
            .tombstones(load)
            .where(isDeleteWritten(versions))
            .surviving(
                superseded.where(Sql.and(isWritten, changesLater(rows, versions), isGone)),
                versions.schema(),
                precedence.place(Rank.VALUE));
    return Sql.union(written, MergePlacer.newest(load, older, versions.schema(), precedence));
  }

  @Override
  public Expr isObsolete(RowVersions versions) {
    return Sql.not(changesLater(versions.present(), versions));
  }

  /** Tests whether a key has a row or a delete that is newer than the watermark. */
  private Expr changesLater(Relation rows, RowVersions versions) {
    List<Expr> key = Sql.columns(load.key());
    Expr isUpdated = Sql.foundIn(key, rows.where(Sql.not(versions.isWritten())));
    Relation deletes = versions.precedence().deletes();
    if (deletes.isKnownEmpty()) {
      return isUpdated;
    }
    Relation later = deletes.where(Sql.not(isDeleteWritten(versions)));
    return Sql.or(
        isUpdated,
        Sql.foundIn(key, later),
        Sql.foundIn(List.of(Sql.TRUE), later.where(Tombstones.isTruncate(load))));
  }

  /** A delete that lacks the table's watermark has no time, so every read must see it. */
  private Expr isDeleteWritten(RowVersions versions) {
    return Sql.or(
        load.watermark() == null ? Sql.FALSE : Tombstones.isUndated(load), versions.isWritten());
  }
}
