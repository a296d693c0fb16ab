package dev.weir.core.engine;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;

/** Streams a column to the planner, on an engine that runs inside this process. */
public interface ColumnScanner {
  /** Streams a bigint that is never null, in any order, far faster than {@link Engine#query}. */
  void streamLongs(Relation rows, Expr value, LongSink sink);

  /** Receives values in batches. Each is the first {@code count} of an array that is reused. */
  interface LongSink {
    void accept(long[] values, int count);
  }
}
