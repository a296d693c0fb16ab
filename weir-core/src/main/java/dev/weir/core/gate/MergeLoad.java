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
  public Batch rejectUnplaceable(EngineSession session, Batch batch, boolean isInOrder) {
    return batch.hasColumnsOf(load)
        ? MergePlacer.rejectUnplaceable(session, load, batch, isInOrder)
        : batch;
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
    if (rows.isKnownEmpty()) {
      return rows;
    }
    Expr isWritten = versions.isWritten();
    Relation superseded = versions.superseded(Sql.TRUE);
    if (load.key().isEmpty() || superseded.isKnownEmpty()) {
      return rows.where(isWritten);
    }
    List<Expr> key = Sql.columns(load.key());
    Relation older =
        superseded.where(Sql.and(isWritten, Sql.foundIn(key, rows.where(Sql.not(isWritten)))));
    return Sql.union(
        rows.where(isWritten),
        MergePlacer.newest(load, older, versions.schema(), versions.precedence()));
  }

  @Override
  public Expr isObsolete(RowVersions versions) {
    List<Expr> key = Sql.columns(load.key());
    return Sql.not(Sql.foundIn(key, versions.present().where(Sql.not(versions.isWritten()))));
  }
}
