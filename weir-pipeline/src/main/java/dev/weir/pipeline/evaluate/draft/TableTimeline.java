package dev.weir.pipeline.evaluate.draft;

import dev.weir.core.check.Dataset;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.TableName;
import dev.weir.core.gate.MergePlacer;
import dev.weir.core.gate.Precedence;
import dev.weir.core.gate.Rank;
import dev.weir.core.origin.Load;
import dev.weir.core.origin.Source;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.LoadRecord;
import dev.weir.lake.catalog.Watermark;
import dev.weir.lake.iceberg.TableContents;
import dev.weir.lake.iceberg.TableNamespace;
import dev.weir.pipeline.plan.DeliveryOrder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * A table through time, which can be read as of a watermark.
 *
 * @param history its superseded versions; see {@link #UNTIL}
 * @param deliveries those that it holds or has replaced, one for each rank and in their order
 */
public record TableTimeline(
    Load load,
    TableContents rows,
    Optional<TableContents> history,
    List<LoadRecord> deliveries,
    Supplier<Precedence> precedence) {
  /** The rank of the delivery that superseded a version; 0 if the table never held it. */
  static final Field UNTIL = new Field(Position.RESERVED_PREFIX + "until", Type.BIGINT);

  static final Expr NEXT_RANK = Sql.call(Fn.ADD, Rank.VALUE, Sql.literal(1));

  public static TableTimeline of(Lake lake, Contract contract, long release) {
    String table = contract.table();
    List<LoadRecord> deliveries = new DraftLoads(lake.loads(), table, release).timeline();
    return new TableTimeline(
        contract.load(),
        lake.iceberg().read(TableName.of(table), release).orElseThrow(),
        lake.iceberg().read(TableNamespace.HISTORY.of(table), release),
        deliveries,
        () ->
            precedence(contract, () -> byRank(deliveries), () -> DeliveryOrder.of(lake, contract)));
  }

  /** Only files can come late, and only a merge must then let earlier rows win. */
  static Precedence precedence(
      Contract contract,
      Supplier<Map<Long, Long>> deliveriesByRank,
      Supplier<DeliveryOrder> order) {
    return contract.load().mode() == Load.Mode.MERGE && contract.origin() instanceof Source
        ? order.get().precedence(deliveriesByRank.get())
        : Precedence.AS_LOADED;
  }

  public static Map<Long, Long> byRank(List<LoadRecord> deliveries) {
    Map<Long, Long> byRank = new TreeMap<>();
    deliveries.forEach(tally -> byRank.put(tally.rank(), tally.delivery()));
    return byRank;
  }

  /** Each row in the version that it had at the mark. */
  public Relation asOf(Watermark mark) {
    Schema ranked = Rank.addTo(rows.schema());
    boolean bySnapshot = load.mode() == Load.Mode.REPLACE && !deliveries.isEmpty();
    Relation base = bySnapshot ? snapshot(snapshotFor(mark)) : rows.ranked().as(ranked);
    if (base instanceof Relation.Empty) {
      return new Relation.Empty(rows.schema());
    }
    if (bySnapshot && load.watermark() == null) {
      return base.columns(rows.schema().names());
    }
    Expr isWritten = isWritten(mark);
    Relation then = base.where(isWritten);
    if (load.mode() == Load.Mode.APPEND) {
      then = Sql.union(List.of(then, kept(Sql.and(isWritten, Sql.not(isObsolete(mark))))));
    } else if (!load.key().isEmpty()
        && history.filter(versions -> versions.count() > 0).isPresent()) {
      List<Expr> key = Sql.columns(load.key());
      Relation older =
          history
              .orElseThrow()
              .ranked()
              .as(ranked)
              .where(Sql.and(isWritten, Sql.foundIn(key, base.where(Sql.not(isWritten)), key)));
      then =
          Sql.union(
              List.of(
                  then,
                  MergePlacer.newest(
                      load, new Dataset(older, ranked, Set.of()), precedence.get())));
    }
    return then.columns(rows.schema().names());
  }

  /** Its rows and those kept versions that it once held, with their ranks. */
  public Relation versions() {
    return Sql.union(
        List.of(
            rows.ranked().as(Rank.addTo(rows.schema())),
            kept(Sql.column(UNTIL.name()).gt(Sql.literal(0)))));
  }

  /** The versions in the history that meet a condition, with their ranks. */
  private Relation kept(Expr condition) {
    Schema ranked = Rank.addTo(rows.schema());
    return history
        .filter(versions -> versions.count() > 0)
        .map(TableContents::ranked)
        .map(versions -> versions.with(versions.rows().where(condition)).as(ranked))
        .orElse(new Relation.Empty(ranked));
  }

  /** Whether a version in the history is of no use to any read as of this mark or a later one. */
  Expr isObsolete(Watermark mark) {
    if (load.mode() == Load.Mode.APPEND && load.watermark() != null) {
      return Sql.TRUE;
    }
    if (load.mode() != Load.Mode.MERGE) {
      return isDelivered(Sql.column(UNTIL.name()), mark);
    }
    List<Expr> key = Sql.columns(load.key());
    return Sql.not(Sql.foundIn(key, rows.ranked().rows().where(Sql.not(isWritten(mark))), key));
  }

  /** The same of a waiting row that a newer version or snapshot has superseded. */
  Expr isPassed(Watermark mark) {
    return load.mode() == Load.Mode.REPLACE ? isDelivered(NEXT_RANK, mark) : isObsolete(mark);
  }

  /** By the watermark column, or else by the manifest of the row's delivery. */
  private Expr isWritten(Watermark mark) {
    return load.watermark() == null || rows.schema().find(load.watermark()).isEmpty()
        ? isDelivered(Rank.VALUE, mark)
        : mark.covers(rows.ranked().column(load.watermark()));
  }

  private Expr isDelivered(Expr rank, Watermark mark) {
    long last = lastRankBy(mark);
    List<Expr> late =
        deliveries.stream()
            .filter(
                tally ->
                    load.mode() != Load.Mode.REPLACE && tally.rank() > last && isBy(tally, mark))
            .<Expr>map(tally -> Sql.literal(tally.rank()))
            .toList();
    return Sql.or(Sql.not(rank.gt(Sql.literal(last))), Sql.in(rank, late));
  }

  private static boolean isBy(LoadRecord delivery, Watermark mark) {
    return delivery.watermark() == null || delivery.watermark().compareTo(mark) <= 0;
  }

  private long lastRankBy(Watermark mark) {
    return deliveries.stream()
        .takeWhile(tally -> isBy(tally, mark))
        .mapToLong(LoadRecord::rank)
        .max()
        .orElse(0);
  }

  /** Where rows tell their time, only a snapshot taken at the mark or after it has all of them. */
  private long snapshotFor(Watermark mark) {
    long last = lastRankBy(mark);
    boolean isExact =
        deliveries.stream()
            .anyMatch(tally -> tally.watermark() != null && tally.watermark().compareTo(mark) == 0);
    return isExact || load.watermark() == null
        ? last
        : deliveries.stream()
            .mapToLong(LoadRecord::rank)
            .filter(rank -> rank > last)
            .min()
            .orElse(last);
  }

  /** The table as the delivery of this rank left it. */
  private Relation snapshot(long rank) {
    Expr isIn = Sql.not(Rank.VALUE.gt(Sql.literal(rank)));
    Relation all =
        Sql.union(
            List.of(
                rows.ranked().as(Rank.addTo(rows.schema())).where(isIn),
                kept(Sql.and(isIn, Sql.column(UNTIL.name()).gt(Sql.literal(rank))))));
    if (load.key().isEmpty()) {
      return all;
    }
    // A row that was admitted after its snapshot had gone hides the version that stayed for it.
    List<Expr> key = Sql.columns(load.key());
    Expr isOwn = Rank.VALUE.eq(Sql.literal(rank));
    Expr isHidden = Sql.and(Sql.not(isOwn), Sql.foundIn(key, kept(isOwn), key));
    return isHidden.equals(Sql.FALSE) ? all : all.where(Sql.not(isHidden));
  }
}
