package dev.weir.spark;

import dev.weir.api.Suite;
import dev.weir.api.Validation;
import dev.weir.api.ValidationException;
import dev.weir.core.WeirException;
import dev.weir.core.sql.Position;
import dev.weir.core.typing.RecordErrors;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.LogicalRDD;

/**
 * Holds a frame's rows, computed once and checked. Later work sees exactly those rows or fails:
 * they are never computed again. Spark frees them once this and its frames are unreachable, and
 * {@link #close} does so at once.
 */
public final class Split implements AutoCloseable {
  /** Names the column of {@link #quarantined} with each error's column, value and reason. */
  public static final String ERRORS = "weir_errors";

  private final Validation validation;
  private final Dataset<Row> rows;
  private final Dataset<Row> errors;

  Split(Dataset<?> frame, Suite suite, Map<String, ? extends Dataset<?>> tables) {
    SparkSession spark = frame.sparkSession();
    Dataset<Row> numbered = DataFrameChecker.numbered(frame);
    if (Stream.of(frame.columns()).anyMatch(ERRORS::equalsIgnoreCase)) {
      throw WeirException.invalid(
          "The frame has a column " + ERRORS + " already. Drop or rename it.");
    }
    if (!hasCheckpointFolder(frame)
        && spark.sparkContext().getConf().getBoolean("spark.speculation", false)
        && !SparkPlans.isPlainScan(frame)) {
      throw WeirException.invalid(
          "Under spark.speculation, two executors could keep different rows for one partition. Call"
              + " SparkContext.setCheckpointDir, or turn speculation off.");
    }
    try (DataFrameChecker check = new DataFrameChecker(spark)) {
      this.rows = pinned(numbered);
      DataFrameChecker.Judged judged = check.judge(rows, suite.contract(), tables);
      this.validation = judged.validation();
      this.errors = SparkSessions.move(check.engine().with(judged.errors(), Split::pinned), spark);
    }
  }

  private static boolean hasCheckpointFolder(Dataset<?> frame) {
    return frame.sparkSession().sparkContext().getCheckpointDir().isDefined();
  }

  /** Makes a checkpoint, because after a mere persist Spark would compute lost rows anew. */
  private static Dataset<Row> pinned(Dataset<Row> frame) {
    return hasCheckpointFolder(frame) ? frame.checkpoint() : frame.localCheckpoint();
  }

  public Validation validation() {
    return validation;
  }

  /**
   * Returns the rows that were not set aside, with the frame's own columns and types.
   *
   * @throws ValidationException unless the frame passed
   */
  public Dataset<Row> valid() {
    return (validation.orThrow().rejected() == 0
            ? rows
            : rows.join(errors, Position.COLUMN, "left_anti"))
        .drop(Position.COLUMN);
  }

  /** Returns the rows that were set aside, with {@link #ERRORS}, even if the frame failed. */
  public Dataset<Row> quarantined() {
    return rows.join(errors, Position.COLUMN)
        .drop(Position.COLUMN)
        .withColumnRenamed(RecordErrors.COLUMN, ERRORS);
  }

  @Override
  public void close() {
    Stream.of(rows, errors)
        .forEach(frame -> ((LogicalRDD) frame.queryExecution().analyzed()).rdd().unpersist(false));
  }
}
