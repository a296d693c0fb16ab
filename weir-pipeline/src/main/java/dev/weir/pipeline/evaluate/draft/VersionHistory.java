package dev.weir.pipeline.evaluate.draft;

import dev.weir.core.check.Dataset;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.gate.Rank;
import dev.weir.core.gate.ScreenedBatch;
import dev.weir.core.origin.Load;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.catalog.Watermark;
import dev.weir.lake.iceberg.StagedTable;
import dev.weir.lake.iceberg.TableContents;
import dev.weir.pipeline.read.LakeView;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a table's watermark, and the superseded versions of its rows that products have yet to
 * read.
 */
final class VersionHistory {
  private final LakeView view;
  private final Load load;
  private final LoadStrategy strategy;
  private final StagedTable history;
  private final List<String> aligning;
  private final List<String> following;
  private @Nullable Watermark watermark;
  private @Nullable Watermark horizon;
  private @Nullable Watermark highest;

  VersionHistory(LakeView view, Contract contract, TableState before, StagedTable history) {
    this.view = view;
    this.load = contract.load();
    this.strategy = LoadStrategy.of(load);
    this.history = history;
    this.aligning = view.dependencies().aligning(contract.table());
    this.following = view.dependencies().following(contract.table());
    this.watermark = before.watermark();
    this.horizon = before.horizon();
  }

  @Nullable Watermark watermark() {
    return watermark;
  }

  @Nullable Watermark horizon() {
    return horizon;
  }

  Optional<TableContents> history() {
    return history.contents();
  }

  void restart(Schema schema) {
    watermark = null;
    horizon = null;
    if (history.exists()) {
      history.replace(schema.with(Rank.UNTIL));
    }
  }

  /**
   * Moves the watermark to the one that a manifest states, or else to the greatest among the new
   * rows.
   */
  void advance(@Nullable Watermark stated, Dataset rows) {

    boolean isFirst = watermark == null;
    Watermark greatest = null;
    if (load.watermark() != null && rows.schema().find(load.watermark()).isPresent()) {
      greatest = view.watermarkIn(Agg.MAX, rows, load.watermark());
    }
    watermark = Watermark.greatest(watermark, stated != null ? stated : greatest);
    highest = Watermark.greatest(Watermark.greatest(highest, greatest), watermark);
    if (isFirst && strategy.isSnapshot() && load.watermark() == null) {
      // Nothing tells what the table held before its first snapshot.
      horizon = watermark;
    }
  }

  /** Takes the watermark from rows that were loaded before the contract named that column. */
  void begin(Dataset rows) {
    advance(null, rows);
    if (strategy.displacesRows()) {
      horizon = watermark;
    }
  }

  /** Keeps versions that a delivery has superseded, if a product may read them. */
  void supersede(Dataset versions, long count, Expr until, Schema schema) {
    if (count == 0) {
      return;
    }
    if (!isRead()) {
      horizon = Watermark.greatest(horizon, highest);
      return;
    }
    history.reshape(schema.with(Rank.UNTIL));
    Schema ranked = Rank.addTo(schema);
    Relation rows =
        versions.as(ranked).columns(ranked.names(), until.cast(Type.BIGINT).as(Rank.UNTIL.name()));
    history.add(new Dataset(rows, ranked.with(Rank.UNTIL)), count, view.session());
  }

  /** Keeps the versions of a batch that the table never held, if a product may read them. */
  void addLosers(ScreenedBatch screened, Expr rankOfRow) {
    Schema schema = screened.accepted().schema();
    Relation losers = isRead() ? screened.earlierVersions() : screened.placement().losers();
    long count = isRead() ? view.engine().count(losers) : screened.placement().superseded();
    supersede(Rank.of(losers, schema, rankOfRow), count, Sql.literal(0), schema);
  }

  private boolean isRead() {
    return !aligning.isEmpty() || !following.isEmpty();
  }

  /** Keeps appended rows that a redelivery replaces, unless they tell their own time. */
  void withdraw(Dataset rows, long count, long until, Schema schema) {
    if (load.watermark() == null && !aligning.isEmpty()) {
      supersede(rows, count, Sql.literal(until), schema);
    }
  }

  Expr isObsoleteWhileWaiting(Supplier<TableTimeline> timeline) {
    if (aligning.isEmpty() || !strategy.displacesRows()) {
      return Sql.TRUE;
    }
    List<Watermark> cutoffs = cutoffs(product -> Optional.ofNullable(view.states().get(product)));
    return cutoffs.size() < aligning.size()
        ? Sql.FALSE
        : strategy.isObsoleteWhileWaiting(timeline.get().at(Collections.min(cutoffs)));
  }

  private List<Watermark> cutoffs(Function<String, Optional<TableState>> products) {
    return aligning.stream()
        .flatMap(product -> products.apply(product).map(TableState::cutoff).stream())
        .toList();
  }

  /** Drops the versions that all products have left behind, once the table is in this state. */
  void prune(
      Supplier<TableTimeline> timeline,
      TableState table,
      Function<String, Optional<TableState>> products) {
    List<Watermark> cutoffs = cutoffs(products);
    boolean isFollowed =
        following.stream()
            .map(products)
            .allMatch(built -> built.isPresent() && built.get().release() >= table.release());
    if (history.rows() == 0 || cutoffs.size() < aligning.size() || !isFollowed) {
      return;
    }
    Watermark oldest = cutoffs.isEmpty() ? null : Collections.min(cutoffs);
    Expr isObsolete = oldest == null ? Sql.TRUE : strategy.isObsolete(timeline.get().at(oldest));
    if (history.delete(isObsolete, view.session()) > 0) {
      Watermark lost = oldest == null ? Watermark.greatest(highest, watermark) : oldest;
      horizon = Watermark.greatest(horizon, lost);
    }
  }
}
