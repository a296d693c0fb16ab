package dev.weir.core.gate;

import dev.weir.core.Lists;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.ValueRangeFilter;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.origin.Load;
import dev.weir.core.plan.BaseRows;
import dev.weir.core.plan.MetricPlanner;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds the rows of a batch, and of its table, that lose a merge to a newer version. */
final class MergePlacer implements LoadStrategy.Placer {
  private static final String BETTER = Position.RESERVED_PREFIX + "better";
  private static final String RIVAL_MARK = Position.RESERVED_PREFIX + "rival_mark";
  private static final String RIVAL_RANK = Position.RESERVED_PREFIX + "rival_rank";

  private final EngineSession session;
  private final Load load;
  private final List<Expr> key;
  private final Expr rank;
  private final Precedence precedence;
  private final Relation repeated;
  private final Relation rivals;
  private final Expr isNear;
  private final Changes changes;
  private final Relation deletes;
  private final Tombstones remembered;
  private final boolean isLate;

  /** The positions of the table's rows that the batch's deletes end. */
  private final Relation removed;

  MergePlacer(
      EngineSession session,
      Load load,
      Batch batch,
      Relation earlier,
      Expr rank,
      Precedence precedence) {
    this.session = session;
    this.precedence = precedence;
    this.load = load;
    this.key = Sql.columns(load.key());
    this.rank = precedence.place(rank);
    this.repeated = repeatedKeys(session, load, batch);
    this.changes = batch.changes();
    this.isLate = precedence.isLate(rank);
    this.deletes =
        changes.deletes().isKnownEmpty()
            ? changes.deletes()
            : changes.deletes().where(Sql.not(precedence.isRepeated()));
    Relation rows =
        deletes.isKnownEmpty()
            ? batch.data().rows()
            : Sql.union(batch.data().rows().columns(load.key()), deletes.columns(load.key()));
    boolean isFirst = earlier.isKnownEmpty() && precedence.deletes().isKnownEmpty();
    this.isNear =
        isFirst || changes.truncates()
            ? Sql.TRUE
            : ValueRangeFilter.of(session.engine(), rows, batch.data().column(load.key().get(0)));
    Expr isTouched = changes.truncates() ? Sql.TRUE : Sql.foundIn(key, rows);
    List<String> stored = Sql.concat(load.versionColumns(), List.of(Rank.COLUMN));
    this.rivals =
        earlier.isKnownEmpty()
            ? Position.NONE
            : keep(
                session,
                earlier.where(isNear).where(isTouched).select(Sql.keep(stored), Position.ITEM));
    this.remembered = rememberedFor(isTouched, batch.data().schema());
    this.removed =
        keep(
            session,
            new Tombstones(load, deletes, this.rank).ended(rivals, precedence.place(Rank.VALUE)));
  }

  /** Returns the earlier deletes that may concern the batch, in the types of its columns. */
  private Tombstones rememberedFor(Expr isTouched, Schema schema) {
    Relation all = precedence.deletes();
    if (!all.isKnownEmpty()) {
      List<Select.Item> items =
          Lists.map(
              load.versionColumns(),
              name -> Sql.column(name).cast(schema.find(name).orElseThrow().type()).as(name));
      Relation typed = all.select(items, Rank.VALUE.as(Rank.COLUMN));
      all =
          Sql.union(typed.where(isNear).where(isTouched), typed.where(Tombstones.isTruncate(load)));
    }
    return precedence.remembering(keep(session, all)).tombstones(load);
  }

  static Relation repeatedKeys(EngineSession session, Load load, Batch batch) {
    if (batch.repeatedKeys() != null) {
      return batch.repeatedKeys();
    }
    Dataset data = batch.data();
    List<Expr> key = Sql.columns(load.key());
    return keep(
        session,
        new MetricPlanner(
                session, new BaseRows(data.rows(), data.schema(), batch.records().count()))
            .repeatedKeys(data.rows().where(Sql.and(key.stream().map(Expr::isNotNull))), key));
  }

  @Override
  public Placement place(Relation rows, Supplier<Relation> keys) {
    Relation ended = keep(session, Sql.union(endedInBatch(rows), endedEarlier(rows)));
    Relation live = rows.where(Sql.not(Position.isIn(ended)));
    Relation beaten =
        repeated.isKnownEmpty()
            ? Position.NONE
            : live.where(isAmong(key, repeated))
                .select(Position.ITEM, hasBetter(load, rank, Position.KEY).as(BETTER))
                .where(Sql.column(BETTER))
                .columns(List.of(Position.COLUMN));
    Relation losers = keep(session, Sql.union(beaten, ended, beatenByRival(live)));
    Expr loses = Position.isIn(losers);
    Relation added = rows.where(Sql.not(loses));
    Relation displaced =
        rivals.isKnownEmpty()
            ? rivals
            : keep(session, rivals.where(Sql.or(Sql.foundIn(key, added), Position.isIn(removed))));
    Relation lost = losers.isKnownEmpty() ? losers : rows.where(loses);
    return new Placement(
        added,
        lost,
        session.engine().count(lost),
        Sql.and(isNear, Sql.foundIn(key, displaced)),
        displaced);
  }

  @Override
  public Relation outranked(Relation rows) {
    return Sql.union(beatenByRival(rows), endedEarlier(rows));
  }

  private Relation endedInBatch(Relation rows) {
    return new Tombstones(load, deletes, Position.VALUE).ended(rows, Position.VALUE);
  }

  private Relation endedEarlier(Relation rows) {
    Expr isRepeated = Sql.and(precedence.isRepeated(), Sql.foundIn(key, remembered.deletes()));
    return Sql.union(
        remembered.ended(rows, rank),
        isRepeated.equals(Sql.FALSE)
            ? Position.NONE
            : rows.where(isRepeated).columns(List.of(Position.COLUMN)));
  }

  @Override
  public Relation overwritten(Relation rows) {
    if (!changes.isLog() || !(rank instanceof Expr.Literal)) {
      return Position.NONE;
    }
    List<String> columns = Sql.concat(load.versionColumns(), List.of(Position.COLUMN));
    Relation own = rows.columns(columns);
    Expr next =
        Sql.aggregate(Agg.NEXT, Sql.TRUE).over(Sql.columns(load.versionColumns()), Position.KEY);
    Relation tied =
        keep(
            session,
            own.select(Position.ITEM, next.isNotNull().as(BETTER))
                .where(Sql.column(BETTER))
                .columns(List.of(Position.COLUMN)));
    return deletes.isKnownEmpty()
        ? tied
        : Sql.union(
            tied,
            before(deletes, own, load.versionColumns()),
            before(undatedDeletes(), own, load.key()));
  }

  /** Returns the positions of the rows that a later record with the same values follows. */
  private Relation before(Relation records, Relation rows, List<String> same) {
    Relation last =
        records.columns(same, Sql.max(Position.VALUE).as(BETTER)).groupBy(Sql.columns(same));
    return keep(
        session,
        new Relation.LeftJoin(rows, last, same)
            .where(Sql.column(BETTER).gt(Position.VALUE))
            .columns(List.of(Position.COLUMN)));
  }

  private Relation undatedDeletes() {
    return deletes.where(Tombstones.isUndated(load));
  }

  @Override
  public long deleted(Placement placement) {
    if (deletes.isKnownEmpty()) {
      return 0;
    }
    Expr stays = Sql.or(Sql.foundIn(key, placement.added()), Sql.foundIn(key, unremoved()));
    return session
        .engine()
        .count(deletes.where(Sql.not(stays.isTrue())).columns(load.key()).groupBy(key));
  }

  @Override
  public Relation deletes() {
    return deletes;
  }

  /** Only a late delete without a watermark can end a row and spare a version that lost to it. */
  @Override
  public boolean uncoversLostVersions() {
    if (!isLate || load.watermark() == null || removed.isKnownEmpty()) {
      return false;
    }
    Expr isUndated = changes.truncates() ? Sql.TRUE : Sql.foundIn(key, undatedDeletes());
    return session.engine().count(rivals.where(Sql.and(Position.isIn(removed), isUndated))) > 0;
  }

  private Relation unremoved() {
    return rivals.where(Sql.not(Position.isIn(removed)));
  }

  private Relation beatenByRival(Relation rows) {
    if (rivals.isKnownEmpty()) {
      return Position.NONE;
    }
    List<Select.Item> theirs = new ArrayList<>(Sql.keep(load.key()));
    theirs.add(precedence.place(Rank.VALUE).as(RIVAL_RANK));
    Expr loses =
        Sql.or(
            Sql.column(RIVAL_RANK).gt(rank),
            Sql.and(Sql.column(RIVAL_RANK).isNotNull(), precedence.isRepeated()));
    for (String watermark : watermark(load)) {
      Expr own = Sql.column(watermark);
      Expr rival = Sql.column(RIVAL_MARK);
      theirs.add(own.as(RIVAL_MARK));
      loses = Sql.ifElse(Sql.call(Fn.SAME, own, rival), loses, Sql.or(own.isNull(), rival.gt(own)));
    }
    return new Relation.LeftJoin(rows, unremoved().select(theirs), load.key())
        .where(loses)
        .columns(List.of(Position.COLUMN));
  }

  /** Each key's winning version among rows that have a {@link Rank}. */
  static Relation newest(Load load, Relation rows, Schema schema, Precedence precedence) {
    List<String> names = schema.names();
    return rows.columns(names, hasBetter(load, precedence.place(Rank.VALUE), List.of()).as(BETTER))
        .where(Sql.not(Sql.column(BETTER)))
        .columns(names);
  }

  /**
   * Returns a window that is true if a row's key has a better version. A null watermark is the
   * oldest.
   */
  private static Expr hasBetter(Load load, Expr rank, List<Expr> lastly) {
    List<Expr> order = new ArrayList<>();
    watermark(load)
        .forEach(name -> order.addAll(List.of(Sql.column(name).isNotNull(), Sql.column(name))));
    if (!(rank instanceof Expr.Literal)) {
      order.add(rank);
    }
    order.addAll(lastly);
    return Sql.aggregate(Agg.NEXT, Sql.TRUE).over(Sql.columns(load.key()), order).isNotNull();
  }

  static List<String> watermark(Load load) {
    return Stream.ofNullable(load.watermark()).toList();
  }

  static Expr isAmong(List<Expr> keys, Relation frequencies) {
    return Sql.foundIn(keys, frequencies, Sql.keyColumns(keys.size()));
  }

  /**
   * Computes a relation once. If it has no rows the result is empty, which spares later queries a
   * join.
   */
  static Relation keep(EngineSession session, Relation rows) {
    if (rows.isKnownEmpty()) {
      return rows;
    }
    Materialized kept = session.materialize(rows);
    return kept.count() == 0 ? Position.NONE : kept.rows();
  }
}
