package dev.weir.pipeline.erase;

import dev.weir.core.engine.Engine;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.CountCorrection;
import dev.weir.lake.iceberg.TableContents;
import dev.weir.lake.iceberg.TableNamespace;
import dev.weir.lake.iceberg.TableRewrite;
import dev.weir.pipeline.evaluate.draft.DraftLoads;
import dev.weir.pipeline.evaluate.draft.Quarantine;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongFunction;

/** Lowers the counts of one table's deliveries by the records that an erasure takes. */
record CountErasure(LakeView view, LakeRewrite rewrite, RecordErasure records) {
  /** Works out the new counts, and returns what stores them. */
  List<Runnable> corrections() {
    Map<Long, Map<Long, Long>> refused = lost(TableNamespace.QUARANTINE, Sql.column("delivery"));
    Map<Long, Map<Long, Long>> waiting = lost(TableNamespace.WAITING, Quarantine.DELIVERY);
    Map<Long, CountCorrection.Erased> all = new TreeMap<>(records.counts());
    // Where the raw copy could not be read, the quarantine alone tells how many records go.
    for (Map<Long, Long> lost : Sql.concat(refused.values(), waiting.values())) {
      lost.forEach(
          (delivery, count) ->
              all.merge(
                  delivery,
                  new CountCorrection.Erased(count, 0, 0),
                  (known, seen) -> known.records() >= count ? known : seen));
    }
    List<Runnable> corrections = new ArrayList<>();
    all.forEach(
        (delivery, erased) -> {
          LongFunction<CountCorrection.SetAside> setAside =
              release -> {
                long waits = waiting.getOrDefault(release, Map.of()).getOrDefault(delivery, 0L);
                return new CountCorrection.SetAside(
                    refused.getOrDefault(release, Map.of()).getOrDefault(delivery, 0L) + waits,
                    waits);
              };
          corrections.add(
              new CountCorrection(view.lake().database())
                  .lowering(delivery, erased, setAside, release -> rowsLeft(delivery, release)));
        });
    return corrections;
  }

  private long rowsLeft(long delivery, long release) {
    Expr isOwn =
        new DraftLoads(view.lake().loads(), records.table(), release).isOf(List.of(delivery));
    return rewrite
        .of(TableNamespace.TABLES, records.table())
        .flatMap(rows -> rows.after(release))
        .map(rows -> view.engine().count(rows.ranked().rows().where(isOwn)))
        .orElse(0L);
  }

  static Map<Long, Long> countByDelivery(
      Engine engine, Optional<TableContents> rows, Expr delivery) {
    Map<Long, Long> found = new HashMap<>();
    rows.filter(some -> some.count() > 0)
        .ifPresent(
            some ->
                engine.query(
                    some.rows()
                        .select(delivery.as("delivery"), Sql.COUNT_ROWS.as("n"))
                        .groupBy(List.of(delivery)),
                    row -> found.put(row.count("delivery"), row.count("n"))));
    return found;
  }

  /** Counts by delivery the rows that each release's quarantine or waiting rows lose. */
  private Map<Long, Map<Long, Long>> lost(TableNamespace kind, Expr delivery) {
    Map<Long, Map<Long, Long>> byRelease = new HashMap<>();
    Map<Long, Map<Long, Long>> byVersion = new HashMap<>();
    TableRewrite store =
        rewrite.of(kind, records.table()).filter(TableRewrite::isChanged).orElse(null);
    for (long release : rewrite.releases().keySet()) {
      if (store != null && store.changes(release)) {
        byRelease.put(
            release,
            byVersion.computeIfAbsent(
                store.version(release).orElseThrow(),
                unused -> {
                  Map<Long, Long> before =
                      countByDelivery(view.engine(), store.before(release), delivery);
                  countByDelivery(view.engine(), store.after(release), delivery)
                      .forEach((id, left) -> before.merge(id, -left, Long::sum));
                  before.values().removeIf(count -> count == 0);
                  return before;
                }));
      }
    }
    return byRelease;
  }
}
