package dev.weir.pipeline.evaluate.draft;

import dev.weir.core.contract.Contract;
import dev.weir.core.engine.TableName;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.gate.Precedence;
import dev.weir.core.gate.Rank;
import dev.weir.core.origin.Load;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.LoadRecord;
import dev.weir.lake.catalog.Watermark;
import dev.weir.lake.iceberg.TableContents;
import dev.weir.lake.iceberg.TableNamespace;
import dev.weir.pipeline.plan.DeliveryOrder;
import dev.weir.pipeline.read.LakeSnapshotReader;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * A table's present and superseded rows, which can be read as of a watermark.
 *
 * @param history its superseded versions; see {@link Rank#UNTIL}
 * @param deliveries those that it holds or has replaced, one for each rank and in their order
 */
public record TableTimeline(
    Load load,
    TableContents rows,
    Optional<TableContents> history,
    List<LoadRecord> deliveries,
    Supplier<Precedence> precedence) {
  public static TableTimeline of(Lake lake, Contract contract, long release) {
    return of(lake, contract, release, name -> lake.iceberg().read(name, release));
  }

  /** Does the same with the rows that {@code read} gives for the release. */
  public static TableTimeline of(
      Lake lake,
      Contract contract,
      long release,
      Function<TableName, Optional<TableContents>> read) {
    String table = contract.table();
    List<LoadRecord> deliveries = new DraftLoads(lake.loads(), table, release).timeline();
    TableContents rows = read.apply(TableName.of(table)).orElseThrow();
    Optional<TableContents> history = read.apply(TableNamespace.HISTORY.of(table));
    Supplier<DeliveryOrder> order = () -> LakeSnapshotReader.order(lake, contract);
    Optional<TableContents> deleted = read.apply(TableNamespace.DELETED.of(table));
    Supplier<Precedence> wins =
        () ->
            precedence(contract, () -> byRank(deliveries), order)
                .remembering(DeletedKeys.of(contract.load(), deleted));
    return new TableTimeline(contract.load(), rows, history, deliveries, wins);
  }

  /** Only files can come late, and only a merge must then let earlier rows win. */
  static Precedence precedence(
      Contract contract,
      Supplier<Map<Long, Long>> deliveriesByRank,
      Supplier<DeliveryOrder> order) {
    return LoadStrategy.of(contract).comparesVersions() && contract.origin().asSource().isPresent()
        ? order.get().precedence(deliveriesByRank.get())
        : Precedence.AS_LOADED;
  }

  public static Map<Long, Long> byRank(List<LoadRecord> deliveries) {
    Map<Long, Long> byRank = new TreeMap<>();
    deliveries.forEach(load -> byRank.put(load.rank(), load.delivery()));
    return byRank;
  }

  /** Returns each row in the version that it had at a watermark. */
  public Relation asOf(Watermark watermark) {
    Relation then = LoadStrategy.of(load).asOf(at(watermark));
    return then instanceof Relation.Empty
        ? new Relation.Empty(rows.schema())
        : then.columns(rows.schema().names());
  }

  /** Returns its rows, and the superseded versions that it once held, with their ranks. */
  public Relation versions() {
    return Sql.union(
        List.of(present(), superseded(Sql.column(Rank.UNTIL.name()).gt(Sql.literal(0)))));
  }

  LoadStrategy.RowVersions at(Watermark watermark) {
    return new At(this, watermark);
  }

  private Relation present() {
    return rows.ranked().as(Rank.addTo(rows.schema()));
  }

  private Relation superseded(Expr condition) {
    Schema ranked = Rank.addTo(rows.schema());
    return history
        .filter(versions -> versions.count() > 0)
        .map(TableContents::ranked)
        .map(versions -> versions.with(versions.rows().where(condition)).as(ranked))
        .orElse(new Relation.Empty(ranked));
  }

  /** Returns the table as the delivery of this rank left it. */
  private Relation snapshot(long rank) {
    Expr isIn = Sql.not(Rank.VALUE.gt(Sql.literal(rank)));
    Expr wasHeld = Sql.and(isIn, Sql.column(Rank.UNTIL.name()).gt(Sql.literal(rank)));
    Relation all = Sql.union(List.of(present().where(isIn), superseded(wasHeld)));
    if (load.key().isEmpty()) {
      return all;
    }
    // A waiting row that was loaded after its snapshot had gone hides the version that stayed for
    // it.
    List<Expr> key = Sql.columns(load.key());
    Expr isOwn = Rank.VALUE.eq(Sql.literal(rank));
    Expr isHidden = Sql.and(Sql.not(isOwn), Sql.foundIn(key, superseded(isOwn), key));
    return isHidden.equals(Sql.FALSE) ? all : all.where(Sql.not(isHidden));
  }

  /** The timeline as seen from one watermark. */
  private record At(TableTimeline table, Watermark watermark) implements LoadStrategy.RowVersions {
    @Override
    public Relation present() {
      return table.present();
    }

    @Override
    public Relation superseded(Expr condition) {
      return table.superseded(condition);
    }

    @Override
    public Precedence precedence() {
      return table.precedence.get();
    }

    @Override
    public Schema schema() {
      return Rank.addTo(table.rows.schema());
    }

    /**
     * If rows tell their time, only a snapshot taken at the watermark or after it has all of them.
     */
    @Override
    public Optional<Relation> snapshot() {
      long last = lastRank();
      boolean isExact =
          table.deliveries.stream()
              .anyMatch(
                  load -> load.watermark() != null && load.watermark().compareTo(watermark) == 0);
      LongStream later =
          table.deliveries.stream().mapToLong(LoadRecord::rank).filter(its -> its > last);
      long rank = isExact || table.load.watermark() == null ? last : later.min().orElse(last);
      return table.deliveries.isEmpty() ? Optional.empty() : Optional.of(table.snapshot(rank));
    }

    /** The watermark column tells, or else the manifest of the row's delivery does. */
    @Override
    public Expr isWritten() {
      String column = table.load.watermark();
      return column == null || table.rows.schema().find(column).isEmpty()
          ? isDelivered(Rank.VALUE)
          : watermark.covers(table.rows.ranked().column(column));
    }

    @Override
    public Expr isDelivered(Expr rank) {
      long last = lastRank();
      boolean mayBeLate = !LoadStrategy.of(table.load).isSnapshot();
      List<Expr> late =
          table.deliveries.stream()
              .filter(load -> mayBeLate && load.rank() > last && covers(load))
              .<Expr>map(load -> Sql.literal(load.rank()))
              .toList();
      return Sql.or(Sql.not(rank.gt(Sql.literal(last))), Sql.in(rank, late));
    }

    private boolean covers(LoadRecord delivery) {
      return delivery.watermark() == null || delivery.watermark().compareTo(watermark) <= 0;
    }

    private long lastRank() {
      return table.deliveries.stream()
          .takeWhile(this::covers)
          .mapToLong(LoadRecord::rank)
          .max()
          .orElse(0);
    }
  }
}
