package dev.weir.pipeline.evaluate.delivery;

import dev.weir.core.check.Dataset;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.origin.Load;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.Watermark;
import dev.weir.pipeline.plan.DeliveryOrder;
import dev.weir.pipeline.plan.TablePlan;
import dev.weir.pipeline.plan.path.RelativeOrder;
import dev.weir.pipeline.read.LakeView;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells by the watermark column whether a snapshot is older than the one in its table. */
record SnapshotAgeCheck(LakeView view, TablePlan plan) {
  /**
   * The name of the finding on a snapshot that is surely older. Such a snapshot is superseded and
   * blocks nothing.
   */
  static final String OUTDATED = "outdated";

  private static final String STORED = Position.RESERVED_PREFIX + "stored_mark";

  private enum Age {
    NOT_OLDER,
    /** Its newest row is older, but the table's newest may have been deleted since. */
    MAY_BE_OLDER,
    OLDER
  }

  List<CheckResult> findings(
      Delivery delivery, Dataset snapshot, Supplier<Optional<Dataset>> table) {
    Load load = plan.contract().load();
    if (!LoadStrategy.of(load).isSnapshot()
        || load.watermark() == null
        || delivery.release() != null
        || plan.contract().origin().asSource().isEmpty()) {
      return List.of();
    }
    DeliveryOrder.Sorted sorted = plan.order().sorted();
    Delivery current =
        Sql.concat(plan.published(), plan.deliveries()).stream()
            .filter(other -> sorted.compare(other, delivery) < 0)
            .max(sorted)
            .orElse(null);
    // What a manifest or a path states comes before the column.
    if (current == null || plan.order().compare(delivery, current) != RelativeOrder.UNRELATED) {
      return List.of();
    }
    String column = load.watermark();
    Age age = table.get().map(rows -> of(snapshot, rows, column)).orElse(Age.NOT_OLDER);
    // An old snapshot at the path of the current one is no backfill, but a fault of its sender.
    boolean isBackfill = age == Age.OLDER && !current.path().equals(delivery.path());
    if (age == Age.NOT_OLDER || (load.allowsLoss() && !isBackfill)) {
      return List.of();
    }
    String finding =
        ("its greatest %s is below the table's, so it %s older than the published snapshot. Skip it"
                + " or, to publish it all the same, set 'allow_loss: true' in the contract")
            .formatted(column, age == Age.OLDER ? "is" : "may be");
    String rule = "a replacement must be the latest snapshot";
    return List.of(
        CheckResult.builtIn(isBackfill ? OUTDATED : Verdict.ORDER, rule, Status.FAILED, finding));
  }

  private Age of(Dataset snapshot, Dataset table, String name) {
    if (Stream.of(snapshot, table).anyMatch(rows -> rows.schema().find(name).isEmpty())) {
      return Age.NOT_OLDER;
    }
    Watermark newest = view.watermarkIn(Agg.MAX, snapshot, name);
    if (!isBefore(newest, view.watermarkIn(Agg.MAX, table, name))) {
      return Age.NOT_OLDER;
    }
    List<String> key = plan.contract().load().key();
    if (key.isEmpty() || !snapshot.schema().names().containsAll(key)) {
      return isBefore(newest, view.watermarkIn(Agg.MIN, table, name))
          ? Age.OLDER
          : Age.MAY_BE_OLDER;
    }
    Relation stored = table.as(snapshot.schema()).columns(key, Sql.column(name).as(STORED));
    Relation setBack =
        new Relation.LeftJoin(snapshot.rows(), stored, key)
            .where(Sql.column(STORED).gt(Sql.column(name)));
    return view.engine().count(setBack) > 0 ? Age.OLDER : Age.MAY_BE_OLDER;
  }

  private static boolean isBefore(@Nullable Watermark one, @Nullable Watermark other) {
    return one != null
        && other != null
        && one.isTime() == other.isTime()
        && one.compareTo(other) < 0;
  }
}
