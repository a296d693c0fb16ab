package dev.weir.formats.orc;

import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.jspecify.annotations.Nullable;

/** The place of one value in a batch. */
record OrcCell(ColumnVector vector, int row) {
  /** Null if the value is. */
  static @Nullable OrcCell of(ColumnVector vector, int row) {
    int at = vector.isRepeating ? 0 : row;
    return vector.noNulls || !vector.isNull[at] ? new OrcCell(vector, at) : null;
  }
}
