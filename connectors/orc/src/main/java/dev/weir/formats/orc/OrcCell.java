package dev.weir.formats.orc;

import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.jspecify.annotations.Nullable;

/** Points to one value in a batch of ORC's column vectors. */
record OrcCell(ColumnVector vector, int row) {
  /** Returns null if the value is null. */
  static @Nullable OrcCell of(ColumnVector vector, int row) {
    int at = vector.isRepeating ? 0 : row;
    return vector.noNulls || !vector.isNull[at] ? new OrcCell(vector, at) : null;
  }
}
