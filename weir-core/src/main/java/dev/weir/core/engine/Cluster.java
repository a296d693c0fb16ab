package dev.weir.core.engine;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import java.util.List;
import java.util.Map;

/** Runs work on an engine's remote workers, so that the rows do not pass through this process. */
public interface Cluster {
  /**
   * Finds the repeated values of a bigint that is never null, each with its number of copies.
   *
   * @param size the number of rows, or somewhat more
   * @param result the two columns to return
   */
  Relation repeats(Relation rows, Expr value, long size, Schema result);

  /**
   * Finds example rows for many conditions in one pass, ordered by the first column, a bigint.
   *
   * @param wanted by the index of a boolean column, how many rows in which it is true
   * @param earliest whether to read on for those that are first in that order
   */
  List<Row> examples(Relation rows, Map<Integer, Integer> wanted, boolean earliest);

  /** Runs a task on a worker. The task and its result each see their own machine's session. */
  <T> T run(WorkerTask<T> task, Relation positions, EngineSession session);
}
