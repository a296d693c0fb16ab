package dev.weir.core.gate;

import dev.weir.core.engine.EngineSession;
import dev.weir.core.origin.Load;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;

/** {@code load: append}: each delivery adds its rows to those that the table has. */
record AppendLoad(Load load) implements LoadStrategy {
  @Override
  public boolean displacesRows() {
    return false;
  }

  @Override
  public Placer placer(
      EngineSession session, Batch batch, Relation earlier, Expr rank, Precedence precedence) {
    return (rows, keysSetAside) -> Placement.appending(rows);
  }

  @Override
  public Load forWaitingRows(Schema table) {
    return load.as(Load.Mode.APPEND, null);
  }

  /** The only superseded rows are those that a redelivery has replaced. */
  @Override
  public Relation asOf(RowVersions versions) {
    Expr isWritten = versions.isWritten();
    return versions.present().isKnownEmpty()
        ? versions.present()
        : Sql.union(
            versions.present().where(isWritten),
            versions.superseded(Sql.and(isWritten, Sql.not(isObsolete(versions)))));
  }

  @Override
  public Expr isObsolete(RowVersions versions) {
    return load.watermark() != null
        ? Sql.TRUE
        : versions.isDelivered(Sql.column(Rank.UNTIL.name()));
  }
}
