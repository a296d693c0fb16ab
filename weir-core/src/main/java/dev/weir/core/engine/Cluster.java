package dev.weir.core.engine;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import java.util.List;
import java.util.Map;

/**
 * What an engine whose workers are other machines does in place of the shortcuts that pass data
 * through this process.
 */
public interface Cluster {
  /**
   * The values of a bigint, never null, that occur more than once: each with its number of copies.
   *
   * @param size the number of rows, or somewhat more
   * @param result the two columns to return
   */
  Relation repeats(Relation rows, Expr value, long size, Schema result);

  /**
   * Examples for many conditions from one pass, ordered by the first column, which is a bigint.
   *
   * @param wanted by the index of a boolean column, how many rows in which it is true
   * @param earliest whether to read on for those that are first in that order
   */
  List<Row> examples(Relation rows, Map<Integer, Integer> wanted, boolean earliest);

  /** Runs an errand on a worker. It and its result see {@code bench} as that of their machine. */
  <T> T run(WorkerTask<T> errand, Relation positions, EngineSession bench);
}
