package dev.weir.pipeline.evaluate.draft;

import dev.weir.core.lineage.ColumnName;
import dev.weir.pipeline.cache.BlockedTableCache;
import dev.weir.pipeline.plan.RunScope;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeView;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Holds what all parts of the evaluate step share: the lake, the raw copies and a cache.
 *
 * @param lineage collects the sources of each product's columns. Failed and trial builds add to it
 *     too, because results may quote their values.
 */
public record EvaluationContext(
    LakeView view,
    RunScope scope,
    DeliveryReader reader,
    BlockedTableCache cache,
    Map<ColumnName, Set<ColumnName>> lineage) {

  /** Returns an evaluation for a command that publishes nothing. */
  public static EvaluationContext readOnly(LakeView view) {
    BlockedTableCache cache = new BlockedTableCache(view.clock());
    return new EvaluationContext(
        view, RunScope.NONE, new DeliveryReader(view), cache, new TreeMap<>());
  }

  /** Does some tables' work, unless it ended in a block a moment ago with equal inputs. */
  public PendingChanges unlessStillBlocked(
      List<String> tables, Object inputs, Supplier<PendingChanges> work) {
    return cache.get(PendingChanges.class, tables, inputs, work, PendingChanges::ifOnlyBlocks);
  }

  public EvaluationContext on(LakeView other) {
    return new EvaluationContext(other, scope, reader, cache, lineage);
  }

  /**
   * Returns an evaluation for a trial, whose results must not be taken for those of the real build.
   */
  public EvaluationContext withEmptyCache() {
    return new EvaluationContext(view, scope, reader, new BlockedTableCache(view.clock()), lineage);
  }
}
