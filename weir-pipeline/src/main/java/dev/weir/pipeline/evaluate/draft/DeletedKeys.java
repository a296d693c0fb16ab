package dev.weir.pipeline.evaluate.draft;

import dev.weir.core.Lists;
import dev.weir.core.check.Dataset;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.gate.Rank;
import dev.weir.core.gate.ScreenedBatch;
import dev.weir.core.origin.Load;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.lake.iceberg.StagedTable;
import dev.weir.lake.iceberg.TableContents;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Remembers a merge's deletes, each with its key, watermark and rank. Deletes are only ever added,
 * so a load writes no more than it was sent.
 */
record DeletedKeys(EngineSession session, Load load, StagedTable table) {
  /** Returns the deletes, unless they were made under another kind of load, key or watermark. */
  static Relation of(Load load, Optional<TableContents> stored) {
    return stored
        .filter(deletes -> deletes.count() > 0 && fits(load, deletes))
        .map(deletes -> deletes.ranked().rows())
        .orElse(Position.NONE);
  }

  private static boolean fits(Load load, TableContents stored) {
    return LoadStrategy.of(load).comparesVersions()
        && Set.copyOf(stored.schema().names()).equals(Set.copyOf(load.versionColumns()));
  }

  /** Tells whether it holds deletes that this merge cannot compare with its rows. */
  boolean isOfOtherColumns() {
    return LoadStrategy.of(load).comparesVersions()
        && table.contents().filter(stored -> stored.count() > 0 && !fits(load, stored)).isPresent();
  }

  Relation all() {
    return of(load, table.contents());
  }

  void restart() {
    table.contents().ifPresent(stored -> table.replace(stored.schema()));
  }

  void add(ScreenedBatch screened, Expr rankOfRow) {
    if (screened.deletes().isKnownEmpty()) {
      return;
    }
    List<String> names = load.versionColumns();
    Schema rows = screened.accepted().schema();
    Schema schema = new Schema(Lists.map(names, name -> rows.find(name).orElseThrow()));
    if (table.contents().filter(stored -> fits(load, stored)).isPresent()) {
      table.reshape(schema);
    } else {
      table.replace(schema);
    }
    Relation latest =
        Rank.of(screened.deletes(), schema, rankOfRow)
            .rows()
            .columns(names, Sql.max(Rank.VALUE).as(Rank.COLUMN))
            .groupBy(Sql.columns(names));
    table.add(new Dataset(latest, Rank.addTo(schema)), session.engine().count(latest), session);
  }

  /**
   * Tells whether the deliveries of these ranks made a delete that the one of a later rank lacks.
   */
  boolean hasAnyOf(List<Expr> ranks, long replacing) {
    Relation all = all();
    if (all.isKnownEmpty()) {
      return false;
    }
    // A further key makes a null watermark equal another.
    List<Expr> version = Sql.concat(Sql.columns(load.versionColumns()), List.of(Sql.TRUE));
    Expr isRepeated = Sql.foundIn(version, all.where(Rank.VALUE.eq(Sql.literal(replacing))));
    return session.engine().count(all.where(Sql.in(Rank.VALUE, ranks)).where(Sql.not(isRepeated)))
        > 0;
  }
}
