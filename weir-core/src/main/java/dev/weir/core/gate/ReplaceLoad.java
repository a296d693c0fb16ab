package dev.weir.core.gate;

import dev.weir.core.engine.EngineSession;
import dev.weir.core.origin.Load;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import java.util.Optional;

/** {@code load: replace}: each delivery is a snapshot, which takes the place of all rows. */
record ReplaceLoad(Load load) implements LoadStrategy {
  @Override
  public boolean isSnapshot() {
    return true;
  }

  @Override
  public Placer placer(
      EngineSession session, Batch batch, Relation earlier, Expr rank, Precedence precedence) {
    return new ReplacePlacer(session, load, earlier);
  }

  /** A row with a key takes the place of the earlier version that the table kept for it. */
  @Override
  public Load forWaitingRows(Schema table) {
    return load.as(load.key().isEmpty() ? Load.Mode.APPEND : Load.Mode.MERGE, null);
  }

  @Override
  public Relation asOf(RowVersions versions) {
    Optional<Relation> snapshot = versions.snapshot();
    return snapshot.isPresent() && load.watermark() == null
        ? snapshot.get()
        : new MergeLoad(load).rewind(snapshot.orElseGet(versions::present), versions);
  }

  @Override
  public Expr isObsolete(RowVersions versions) {
    return versions.isDelivered(Sql.column(Rank.UNTIL.name()));
  }

  @Override
  public Expr isObsoleteWhileWaiting(RowVersions versions) {
    return versions.isDelivered(Rank.NEXT);
  }
}
