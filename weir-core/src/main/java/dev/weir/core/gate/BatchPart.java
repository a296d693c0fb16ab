package dev.weir.core.gate;

import dev.weir.core.Lists;
import dev.weir.core.check.Dataset;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.input.Records;
import dev.weir.core.input.StagingWriter;
import dev.weir.core.origin.Load;
import dev.weir.core.plan.KeyFrequencies;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.typing.RecordErrors;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Some records of a delivery, which a readmission judges apart from the others. */
public record BatchPart(EngineSession session, Batch whole, Relation positions) {
  /** A rank below that of any delivery, however late files have shifted their places. */
  public static final Expr OUTRANKED = Sql.literal(-(1L << 60));

  private static final String LATER = Position.RESERVED_PREFIX + "later";
  private static final String LATER_MARK = Position.RESERVED_PREFIX + "later_mark";
  private static final String ENDS_ALL = Position.RESERVED_PREFIX + "ends_all";

  /** Hands positions to the engine. */
  public static Relation positions(EngineSession session, Collection<Long> positions) {
    if (positions.isEmpty()) {
      return Position.NONE;
    }
    try (StagingWriter writer = new StagingWriter(session.scratch(), List.of(LATER))) {
      positions.forEach(position -> writer.add(position, List.of("")));
      return writer.relation().columns(List.of(Position.COLUMN));
    }
  }

  /** Returns these records as a batch of their own, with no findings. */
  public Batch batch() {
    Records records = whole.records();
    Changes changes = whole.changes();
    Materialized rows = session.materialize(whole.data().rows().where(Position.isIn(positions)));
    Materialized rejects = among(whole.rejects());
    Materialized malformed = among(records.malformed());
    Materialized deletes = among(changes.deletes());
    long split = session.engine().count(positions) - malformed.count();
    long passedOver = split - rows.count() - rejects.count() - deletes.count();
    boolean truncates = changes.truncates() && deletes.count() > 0;
    return new Batch(
        whole.data().with(rows.rows()),
        records.with(records.rows(), split, malformed.rows(), malformed.count()),
        rejects.rows(),
        rejects.count() + malformed.count(),
        List.of(),
        List.of(),
        whole.reading(),
        whole.messages(),
        new Changes(
            deletes.count() == 0 ? Position.NONE : deletes.rows(),
            deletes.count(),
            passedOver,
            truncates,
            changes.isLog()),
        null);
  }

  private Materialized among(Relation records) {
    return records.isKnownEmpty()
        ? new Materialized(records, 0)
        : session.materialize(records.where(Position.isIn(positions)));
  }

  /**
   * Rejects the rows whose key another of them has, or a row that their snapshot has loaded. They
   * join the table as in a merge, in which one of the two would be lost.
   */
  public Batch withoutTakenKeys(Batch own, List<String> key, Relation loaded) {
    List<Expr> values = Sql.columns(key);
    Relation repeated =
        KeyFrequencies.of(own.data().rows(), values)
            .where(KeyFrequencies.COPIES.gt(Sql.literal(1)));
    Expr isTaken = Sql.or(Sql.foundIn(values, loaded), MergePlacer.isAmong(values, repeated));
    Relation taken =
        MergePlacer.keep(
            session, own.data().rows().where(isTaken).columns(List.of(Position.COLUMN)));
    return own.rejecting(
        session,
        List.of(
            new RecordErrors.Cause(
                Position.isIn(taken),
                String.join(", ", key),
                values.get(0),
                "another record of the snapshot has this key")));
  }

  /**
   * Returns the rank by which each of these records competes in a merge. The records of a log share
   * their file's rank, so one that a later line has overwritten needs a lower one.
   *
   * @param isLoaded whether another record of the delivery has been loaded
   */
  public Expr rankInLog(Load load, long rank, Expr isLoaded) {
    if (!whole.changes().isLog()) {
      return Sql.literal(rank);
    }
    Relation later =
        Sql.union(
            followers(load, whole.data().rows().where(isLoaded), Sql.FALSE),
            whole.changes().deletes().isKnownEmpty()
                ? Position.NONE
                : followers(
                    load, whole.changes().deletes().where(isLoaded), Tombstones.isUndated(load)));
    Expr isTied =
        load.watermark() == null
            ? Sql.TRUE
            : Sql.call(Fn.SAME, Sql.column(load.watermark()), Sql.column(LATER_MARK));
    Relation overwritten =
        followed(load, whole.data().rows(), later).where(Sql.or(Sql.column(ENDS_ALL), isTied));
    List<Expr> lost =
        Lists.map(
            session.engine().rows(overwritten.select(Position.ITEM).groupBy(Position.KEY)),
            row -> Sql.literal(row.count(Position.COLUMN)));
    return lost.isEmpty()
        ? Sql.literal(rank)
        : Sql.ifElse(Sql.in(Position.VALUE, lost), OUTRANKED, Sql.literal(rank));
  }

  /**
   * Lowers the rank of the table's rows that come before one of these deletes in their own file, so
   * that the delete ends them.
   */
  public Dataset beforeDeletes(Load load, long rank, Expr isLoaded, Dataset table) {
    Relation deletes = among(whole.changes().deletes()).rows();
    if (session.engine().count(deletes) == 0) {
      return table;
    }
    Relation later = followers(load, whole.data().rows().where(isLoaded), Sql.FALSE);
    Relation last =
        session
            .materialize(deletes.where(Sql.not(Position.isIn(followed(load, deletes, later)))))
            .rows();
    // This is a join, because Spark cannot select a subquery from a table of several parts.
    Relation keys =
        last.columns(load.key(), Sql.max(Position.VALUE).as(LATER))
            .groupBy(Sql.columns(load.key()));
    Expr isBefore = Sql.and(Rank.VALUE.eq(Sql.literal(rank)), Sql.column(LATER).isNotNull());
    List<Select.Item> items = new ArrayList<>(Sql.keep(table.schema().names()));
    items.set(
        table.schema().names().indexOf(Rank.COLUMN),
        Sql.ifElse(isBefore, OUTRANKED, Rank.VALUE).as(Rank.COLUMN));
    return table.rows().isKnownEmpty()
        ? table
        : table.with(new Relation.LeftJoin(table.rows(), keys, load.key()).select(items));
  }

  /** They are computed, because Spark cannot plan a union of parts that filter by a subquery. */
  private Relation followers(Load load, Relation records, Expr endsAll) {
    Expr mark = load.watermark() == null ? Sql.TRUE : Sql.column(load.watermark());
    Relation later =
        records.select(
            Sql.keep(load.key()),
            Position.VALUE.as(LATER),
            mark.as(LATER_MARK),
            endsAll.as(ENDS_ALL));
    return session.materialize(later).rows();
  }

  /** Pairs those of the records that are in this part with each later record of their key. */
  private Relation followed(Load load, Relation records, Relation followers) {
    Relation own =
        records
            .where(Position.isIn(positions))
            .columns(Sql.concat(load.versionColumns(), List.of(Position.COLUMN)));
    return new Relation.LeftJoin(own, followers, load.key())
        .where(Sql.column(LATER).gt(Position.VALUE));
  }
}
