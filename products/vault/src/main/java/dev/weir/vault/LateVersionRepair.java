package dev.weir.vault;

import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import java.util.List;

/**
 * Keeps a late file of an appended source from taking a satellite back in time. Its old version of
 * a key is history, so it is recorded, and the newest version is repeated after it.
 *
 * @param order the order of a key's versions: by load time, and then by {@code effective}
 */
record LateVersionRepair(
    EngineSession session, Schema schema, String hash, String effective, List<Expr> order) {
  private static final String TIME = VaultTable.LOAD_TIME.name();
  private static final String NEWEST = Position.RESERVED_PREFIX + "newest";
  private static final String NEXT = Position.RESERVED_PREFIX + "next";
  private static final String LATE_TIME = Position.RESERVED_PREFIX + "late_time";

  /** Adds, after each late delivery of a key, a copy of the newest version before it. */
  Relation withRepeats(Relation versions) {
    Materialized late = session.materialize(lateDeliveries(versions));
    if (late.count() == 0) {
      return versions;
    }
    Expr time = Sql.column(TIME);
    Expr lateTime = Sql.column(LATE_TIME);
    // Of several versions with the same watermark, the one that was loaded last counts.
    Expr next =
        VaultTable.neighbour(
            Agg.NEXT, Sql.TRUE, List.of(Sql.column(hash), lateTime), List.of(time));
    Relation repeats =
        new Relation.LeftJoin(versions, late.rows(), List.of(hash, effective))
            .where(lateTime.gt(time))
            .columns(Sql.concat(schema.names(), List.of(LATE_TIME)), next.as(NEXT))
            .where(Sql.column(NEXT).isNull())
            .select(
                schema.names().stream()
                    .map(name -> (name.equals(TIME) ? lateTime : Sql.column(name)).as(name))
                    .toList());
    return Sql.union(versions, repeats);
  }

  /** Finds each key's loads that hold only older versions, with the newest watermark before. */
  private Relation lateDeliveries(Relation versions) {
    List<Expr> key = List.of(Sql.column(hash));
    Expr time = Sql.column(TIME);
    Expr own = Sql.column(effective);
    Expr newest = Sql.column(NEWEST);
    return versions
        .select(
            Sql.column(hash).as(hash),
            time.as(TIME),
            own.as(effective),
            Sql.max(own).upToRow(key, order).as(NEWEST),
            VaultTable.neighbour(Agg.NEXT, time, key, order).as(NEXT))
        .where(
            Sql.and(
                Sql.not(Sql.call(Fn.SAME, Sql.column(NEXT), time)),
                Sql.not(Sql.call(Fn.SAME, newest, own))))
        .select(Sql.column(hash).as(hash), newest.as(effective), time.as(LATE_TIME));
  }
}
