package dev.weir.core.gate;

import dev.weir.core.origin.Load;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import java.util.List;

/**
 * Says which versions of a key its deletes end. A delete with a watermark ends the versions that an
 * update with that watermark would beat. One without ends all that apply before it, and one without
 * a key is a truncate, which does so for every key. Each version is judged by itself, so it makes
 * no difference how changes are cut into deliveries.
 *
 * @param deletes the key and the watermark of each, and what {@code order} reads
 * @param order a number that is greater for the delete that applies later
 */
record Tombstones(Load load, Relation deletes, Expr order) {
  private static final String OWN = Position.RESERVED_PREFIX + "own_order";
  private static final String UNDATED = Position.RESERVED_PREFIX + "undated_order";
  private static final String DATED = Position.RESERVED_PREFIX + "dated_order";
  private static final String MARK = Position.RESERVED_PREFIX + "deleted_mark";
  private static final String LATER = Position.RESERVED_PREFIX + "later";
  private static final String TRUNCATED = Position.RESERVED_PREFIX + "truncated_order";
  private static final String ANY_KEY = Position.RESERVED_PREFIX + "any_key";

  static Expr isTruncate(Load load) {
    return Sql.column(load.key().get(0)).isNull();
  }

  static Expr isUndated(Load load) {
    return load.watermark() == null ? Sql.TRUE : Sql.column(load.watermark()).isNull();
  }

  Tombstones where(Expr condition) {
    return deletes.isKnownEmpty() ? this : new Tombstones(load, deletes.where(condition), order);
  }

  /** Returns the positions of the versions that are ended. Their order is {@code theirs}. */
  Relation ended(Relation versions, Expr theirs) {
    return deletes.isKnownEmpty() || versions.isKnownEmpty()
        ? Position.NONE
        : joined(versions, Sql.concat(load.versionColumns(), List.of(Position.COLUMN)), theirs)
            .where(isEnded())
            .columns(List.of(Position.COLUMN));
  }

  /** Returns the versions that are not ended. */
  Relation surviving(Relation versions, Schema schema, Expr theirs) {
    return deletes.isKnownEmpty()
        ? versions
        : joined(versions, schema.names(), theirs)
            .where(Sql.not(isEnded()))
            .columns(schema.names());
  }

  /** Puts beside each version the strongest delete of each kind. */
  private Relation joined(Relation versions, List<String> columns, Expr theirs) {
    List<String> key = load.key();
    Relation undated =
        deletes
            .where(isUndated(load))
            .columns(key, Sql.max(order).as(UNDATED))
            .groupBy(Sql.columns(key));
    Relation truncated =
        deletes.where(isTruncate(load)).select(Sql.TRUE.as(ANY_KEY), Sql.max(order).as(TRUNCATED));
    Relation all = versions.select(Sql.keep(columns), theirs.as(OWN), Sql.TRUE.as(ANY_KEY));
    all = new Relation.LeftJoin(all, truncated, List.of(ANY_KEY));
    all = new Relation.LeftJoin(all, undated, key);
    if (load.watermark() == null) {
      return all;
    }
    List<String> strongest = Sql.concat(key, List.of(MARK, DATED));
    Expr next =
        Sql.aggregate(Agg.NEXT, Sql.TRUE).over(Sql.columns(key), Sql.columns(List.of(MARK, DATED)));
    Relation dated =
        deletes
            .where(Sql.not(isUndated(load)))
            .select(Sql.keep(key), Sql.column(load.watermark()).as(MARK), order.as(DATED))
            .columns(strongest, next.as(LATER))
            .where(Sql.column(LATER).isNull())
            .columns(strongest);
    return new Relation.LeftJoin(all, dated, key);
  }

  private Expr isEnded() {
    Expr own = Sql.column(OWN);
    Expr ended = Sql.or(Sql.column(TRUNCATED).gt(own), Sql.column(UNDATED).gt(own));
    if (load.watermark() != null) {
      Expr theirs = Sql.column(load.watermark());
      Expr mark = Sql.column(MARK);
      ended =
          Sql.or(
              ended,
              Sql.and(mark.isNotNull(), theirs.isNull()),
              mark.gt(theirs),
              Sql.and(mark.eq(theirs), Sql.column(DATED).gt(own)));
    }
    return ended.isTrue();
  }
}
